import pytest

from support.pages import RECORD, SOURCE, TARGET, change_source, pair_files, rules, start


def test_a_waiver_excuses_one_rule_until_its_block_changes(repo):
    start(repo, generated=False).replace(TARGET, "`digest`", "`checksum`")
    assert "still finds 1 code" in repo.twinpage("accept", SOURCE).out
    assert "1 code finding waived" in repo.twinpage("accept", SOURCE, "--waive", "code").out
    assert repo.findings() == []
    change_source(repo)
    repo.twinpage("accept", SOURCE)
    assert repo.findings() == []
    repo.replace(TARGET, "Each entry", "Every entry")
    assert rules(repo.findings()) == ["code"]
    repo.twinpage("accept", SOURCE)
    assert "waive" not in repo.read(RECORD)


def test_a_finding_about_the_whole_page_can_be_waived(repo):
    start(repo).replace(TARGET, repo.read(TARGET).split("\n")[2], "")
    assert rules(repo.findings()) == ["banner"]
    repo.twinpage("accept", TARGET, "--waive", "banner")
    assert repo.findings() == []


def test_accepting_twice_changes_no_byte(repo):
    start(repo).twinpage("accept", "docs")
    before = repo.files()
    assert "already recorded" in repo.twinpage("accept", "docs").out
    assert repo.files() == before


def test_the_record_follows_a_renamed_pair(repo):
    start(repo).git("mv", "docs/research", "docs/notes")
    repo.twinpage("accept", "docs/notes")
    assert not (repo.root / RECORD).exists()
    assert (repo.root / RECORD.replace("research", "notes")).exists()


def test_a_page_with_no_translation_cannot_be_accepted(repo):
    start(repo).twinpage("accept", "docs")
    repo.write("docs/research/zh-CN/new.md", "# 新\n")
    before = repo.files()
    run = repo.twinpage("accept", "docs/research/zh-CN/new.md")
    assert run.code == 2 and "twinpage translate docs/research/zh-CN/new.md" in run.err
    assert "passed over" in repo.twinpage("accept", "docs").out
    assert repo.files() == before


def test_accept_mends_a_damaged_record(repo):
    start(repo).write(RECORD, "garbage")
    assert [(f["rule"], f["path"]) for f in repo.findings()] == [("unreadable", RECORD)]
    repo.twinpage("accept", SOURCE)
    assert repo.findings() == []


def test_a_record_from_a_newer_version_is_never_overwritten(repo):
    start(repo).write(RECORD, "twinpage-sync 99\n")
    for args in (["check"], ["accept", SOURCE], ["init"], ["diff"]):
        run = repo.twinpage(*args)
        assert run.code == 2 and "upgrade twinpage" in run.err
    assert repo.read(RECORD) == "twinpage-sync 99\n"


@pytest.mark.parametrize("rule", [".*", "*.sync"])
def test_the_lines_that_the_help_gives_let_git_see_an_ignored_record(repo, rule):
    repo.commit(files=pair_files() | {".gitignore": f"{rule}\n"})
    lines = repo.twinpage("accept", ".").err.split("`")[1::2]
    repo.write(".gitignore", "\n".join([rule, *lines]))
    assert len(lines) == 2 and repo.twinpage("accept", ".").code == 0
