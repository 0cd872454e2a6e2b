"""A branch does not choose its own judge, and what cannot be read is never in sync."""

import shutil

import pytest

import twinpage
from support.pages import CHINESE, ENGLISH, page, pair_files
from support.team import CONFIG, COPY_EDIT, EN, RECORD, ZH, begin, branch, check, edit, found, gate, step

SOURCE = (ZH, "随时可以删除", "重启之后仍然有效")
OTHER = {"docs/zh-CN/log.md": "# 日志\n", "docs/en/log.md": "# Logs\n"}


@pytest.mark.parametrize(
    ("config", "said"),
    [
        (CONFIG + f'exclude = ["{ZH}"]\n', f"{EN} is no longer checked"),
        (CONFIG.replace("translated", "mirrored"), f"{EN} goes from translated to mirrored"),
        (CONFIG + "lag = true\n", f"{EN} may now follow later"),
        (CONFIG + '[gate]\ndocs = "warning"\n', "the step `docs` from error to warning"),
        (CONFIG + '[rules]\nstale = "off"\n', "the rule `stale` from error to off"),
        (CONFIG + '[rules]\n"stale.behind" = "off"\n', "the rule `stale.behind` from error to off"),
        (CONFIG + '[gate]\ndocs = "off"\naccepted = "off"\n', "the step `docs` from error to off"),
    ],
)
def test_a_softer_configuration_passes_with_a_warning_but_does_not_judge_its_own_branch(repo, config, said):
    branch(begin(repo, files=OTHER)).commit("chore: soften", {"twinpage.toml": config})
    report = gate(repo)
    assert report.ready and step(report, "accepted")[0] == "warning" and said in step(report, "accepted")[1]
    edit(repo, SOURCE)
    report = gate(repo)
    assert not report.ready and found(report) == [("error", "stale", ZH, 3)]


@pytest.mark.parametrize("softer", [CONFIG + '[gate]\ndocs = "off"\n', CONFIG + f'exclude = ["{ZH}"]\n'])
def test_what_was_detected_on_the_base_judges_a_branch_that_adds_a_configuration(repo, softer):
    repo.commit("docs: add", pair_files(False, ZH, EN) | OTHER)
    branch(repo).write("twinpage.toml", softer)
    edit(repo, SOURCE)
    assert found(gate(repo)) == [("error", "stale", ZH, 3)]


def test_a_branch_cannot_approve_itself_by_softening_the_accepted_step(repo):
    branch(begin(repo, config=CONFIG + '[gate]\naccepted = "error"\n')).commit(
        files={"twinpage.toml": CONFIG}
    )
    assert gate(repo).ready
    edit(repo, SOURCE, message=COPY_EDIT)
    assert step(gate(repo), "accepted")[0] == "blocked"


def test_a_stricter_configuration_judges_its_own_branch(repo):
    branch(begin(repo, config=CONFIG + "lag = true\n")).write("twinpage.toml", CONFIG)
    edit(repo, SOURCE)
    assert found(gate(repo)) == [("error", "stale", ZH, 3)]


def test_a_folder_may_move_together_with_its_pattern(repo):
    branch(begin(repo)).git("mv", "docs/zh-CN", "docs/zh")
    repo.commit("docs: move", {"twinpage.toml": CONFIG.replace("docs/zh-CN", "docs/zh")})
    report = gate(repo)
    assert report.ready and not report.findings


def test_another_base_is_named_with_the_pages_that_it_hides(repo):
    edit(branch(begin(repo), "first"), SOURCE)
    branch(repo).commit("chore: stack", {"twinpage.toml": f'base = "first"\n{CONFIG}'})
    assert f"to first, which leaves the changes to {ZH} unjudged" in step(gate(repo), "accepted")[1]


def test_unpushed_commits_on_the_local_base_are_named(repo, tmp_path):
    clone = begin(repo).clone(tmp_path / "clone")
    edit(clone, SOURCE)
    branch(clone).commit("chore: other", {"other.txt": "x"})
    status, detail = step(gate(clone), "merge")
    assert status == "warning" and "1 commit that origin/main lacks" in detail
    assert not gate(clone, "origin/main").ready


def test_gate_settings_soften_a_step_or_harden_it(repo):
    config = CONFIG + '[gate]\ndocs = "warning"\nchangelog = "off"\ncommits = "error"\n'
    branch(begin(repo, config=config)).write("src/app.py", "a = 1\n")
    edit(repo, SOURCE, message="add things")
    report = twinpage.gate(repo.root)
    assert [step(report, name)[0] for name in ("docs", "changelog", "commits")] == [
        "warning",
        "skipped",
        "blocked",
    ]
    assert found(report) == [("warning", "stale", ZH, 3)]


def test_a_page_that_gains_a_twin_is_judged_with_the_links_to_it(repo):
    files = {ZH: page([*CHINESE, "见[日志](log.md)。"]), EN: page([*ENGLISH, "See [logs](../zh-CN/log.md)."])}
    branch(begin(repo, files=files | {"docs/zh-CN/log.md": "# 日志\n"})).commit("docs: translate", OTHER)
    assert found(gate(repo)) == check(repo) == [("error", "link-language", EN, 16)]


def test_a_renamed_heading_is_judged_with_the_links_to_it(repo):
    files = {
        ZH: page([*CHINESE, "见[日志](log.md#日志)。"]),
        EN: page([*ENGLISH, "See [logs](log.md#logs)."]),
    }
    edit(branch(begin(repo, files=files | OTHER)), ("docs/en/log.md", "Logs", "Logging"))
    assert found(gate(repo)) == check(repo) != []


def test_a_page_is_followed_through_a_symbolic_link(repo):
    repo.write("shared/cache.txt", page(CHINESE))
    repo.write(EN, page(ENGLISH))
    (repo.root / ZH).parent.mkdir()
    (repo.root / ZH).symlink_to("../../shared/cache.txt")
    repo.commit("docs: add", {"twinpage.toml": CONFIG})
    edit(branch(repo), ("shared/cache.txt", *SOURCE[1:]))
    assert found(gate(repo)) == [("error", "stale", ZH, 3)]


@pytest.mark.parametrize("path", [EN, RECORD])
def test_a_touched_pair_blocks_although_it_was_unreadable_before(repo, path):
    begin(repo).commit("docs: damage", {path: "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"})
    edit(branch(repo), SOURCE)
    assert [finding[:3] for finding in found(gate(repo))] == [("error", "unreadable", path)]


def test_a_partial_clone_that_cannot_fetch_says_so_and_caches_nothing(repo, tmp_path):
    edit(branch(begin(repo, recorded=False)), SOURCE)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    away = shutil.move(repo.root, tmp_path / "away")
    for command in (("check",), ("land", "--check", "--base", "origin/main")):
        run = clone.twinpage(*command)
        assert run.code and "fetch" in run.out + run.err
    shutil.move(away, repo.root)
    assert [finding[1] for finding in check(clone)] == ["stale"]


def test_a_sparse_checkout_is_judged_whole_and_is_not_written_outside(repo):
    edit(begin(repo), SOURCE)
    repo.git("sparse-checkout", "set", "docs/zh-CN")
    assert check(repo) == [("error", "stale", ZH, 3)]
    run = repo.twinpage("accept", ZH)
    assert run.code == 2 and "git sparse-checkout add .twinpage/docs/en" in run.err


def test_a_translation_in_a_submodule_is_not_called_missing(repo):
    head = repo.commit("docs: add", {ZH: page(CHINESE), "twinpage.toml": CONFIG})
    (repo.root / "docs/en").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{head},docs/en")
    [finding] = repo.findings()
    assert finding["rule"] == "unreadable" and "docs/en, a submodule" in finding["message"]


def test_a_record_that_git_would_ignore_is_refused(repo):
    run = begin(repo, recorded=False, files={".gitignore": ".*\n!.gitignore\n"}).twinpage("accept", ZH)
    assert run.code == 2 and "(.gitignore:1)" in run.err and not (repo.root / RECORD).exists()
    repo.write(".gitignore", ".*\n!.twinpage/\n")
    assert "`!.twinpage/`" in run.err and repo.twinpage("accept", ZH).code == 0


@pytest.mark.parametrize("folder", [".", "docs"])
def test_a_configuration_below_the_root_is_not_ignored_in_silence(repo, folder):
    repo.commit("docs: add", {ZH: page(CHINESE), EN: page(ENGLISH), "docs/twinpage.toml": CONFIG})
    run = repo.twinpage("check", cwd=folder)
    assert run.code == 2 and "docs/twinpage.toml would be ignored" in run.err


def test_a_branch_cannot_allow_itself_a_word_or_instruct_the_translator_unseen(repo):
    strict = '[rules]\navoid = "error"\n'
    branch(begin(repo, config=f'{CONFIG}{strict}[translate.avoid]\nen = ["reboot"]\n'))
    repo.write("twinpage.toml", f'{CONFIG}{strict}[translate.instructions]\nen = "Say reboot."\n')
    edit(repo, SOURCE, (EN, "may be deleted at any time", "stays valid after a reboot"))
    report = gate(repo)
    assert found(report) == [("error", "avoid", EN, 3)]
    assert "the words to avoid" in step(report, "accepted")[1]
    assert "the translator's instructions" in repo.twinpage("land", "--check").out
