import pytest

from support.landing import on_a_terminal
from support.pages import RECORD, pair_files, start
from support.team import branch, edit, gate


def test_init_counts_the_findings_of_an_untidy_repository_and_points_to_base(repo):
    repo.commit("docs: add", pair_files() | {f"docs/research/zh-CN/{n}.md": "# 标题\n" for n in range(40)})
    run = repo.twinpage("init")
    assert run.code == 0
    assert "docs/*/zh-CN/**/*.md -> docs/*/en/**/*.md  (generated, 41 pairs)" in run.out
    assert ["missing", "40", "errors"] in [line.split() for line in run.out.splitlines()]
    assert "--base main" in run.out and len(run.out.splitlines()) < 15


def test_init_again_writes_nothing(repo):
    before = start(repo).files()
    assert "Nothing to write." in repo.twinpage("init").out
    assert repo.files() == before


def test_a_dry_run_shows_the_diff_and_writes_nothing(repo):
    before = start(repo, recorded=False).files()
    assert RECORD in repo.twinpage("init", "--dry-run").out
    assert repo.files() == before


def test_a_repository_with_no_pages_yet_gets_a_site_with_a_recorded_home_page(repo):
    repo.commit("chore: begin")
    assert repo.twinpage("init", "--site").code == 0
    [pair] = repo.project().pairs
    assert (repo.root / f".twinpage/{pair.target}.sync").exists() and (repo.root / "mkdocs.yml").exists()
    assert repo.findings() == []


def people_translate(repo, more=()):
    files = pair_files(False, "docs/zh/a.md", "docs/en/a.md")
    repo.commit("docs: add", files | dict(more))
    return repo


def test_the_source_language_can_be_chosen_and_many_targets_share_a_table(repo):
    people_translate(repo, {"docs/ja/a.md": "# キャッシュ\n\nいつでも削除できます。\n"})
    run = repo.twinpage("init", "--source-language", "en")
    assert run.code == 0 and "Chose English as the source" in run.out
    assert 'target = "docs/{lang}/**/*.md"' in repo.read("twinpage.toml")
    assert 'target-languages = ["ja", "zh"]' in repo.read("twinpage.toml")
    assert [pair.name for pair in repo.project().pairs] == ["docs/ja/a.md", "docs/zh/a.md"]
    assert (repo.root / ".twinpage/docs/zh/a.md.sync").exists()


@pytest.mark.parametrize(
    ("earlier", "tag", "expected"),
    [
        ((), "English", "BCP 47"),
        ((), "ja", "use one of en, zh-CN"),
        (("accept", "docs"), "en", "made with Chinese as the source"),
        (("init",), "en", "already has pairs"),
    ],
)
def test_a_source_language_that_cannot_be_is_refused(repo, earlier, tag, expected):
    people_translate(repo)
    if earlier:
        repo.twinpage(*earlier)
    before = repo.files()
    run = repo.twinpage("init", "--source-language", tag)
    assert run.code == 2 and expected in run.err
    assert repo.files() == before


def test_init_asks_for_no_changelog_and_no_translation_that_the_project_does_without(repo):
    own = '# Ours.\n[rules]\nlength = "off"\n'
    people_translate(repo, {"twinpage.toml": own, "docs/zh/b.md": "# 二\n", "docs/zh/c.md": "# 三\n"})
    run = repo.twinpage("init")
    config = repo.project().config
    assert (config.rules, config.gate.changelog) == ({"length": "off"}, "off")
    assert {finding["severity"] for finding in repo.findings()} == {"warning"}
    assert "No changelog was found" in run.out and repo.read("twinpage.toml").startswith(own)
    assert not (repo.root / "docs/changelogs").exists()


def test_a_project_with_a_changelog_and_its_translations_keeps_both_checks(repo):
    people_translate(repo, {"CHANGELOG.md": "# Changelog\n\n## Unreleased\n"}).twinpage("init")
    config = repo.project().config
    assert (config.rules, config.gate.changelog) == ({}, "error")


def with_history(repo, *steps):
    """A pair, and then a commit for each of these steps, which names the sides that it adds a sentence to."""
    people_translate(repo)
    for number, sides in enumerate(steps):
        texts = {
            "zh": f"\n第 {number // len(steps[:2])} 步写入日志。\n",
            "en": f"\nStep {number // len(steps[:2])} writes the log.\n",
        }
        repo.commit(
            files={f"docs/{side}/a.md": repo.read(f"docs/{side}/a.md") + texts[side] for side in sides}
        )
    return repo


@pytest.mark.parametrize("adopted", [True, False])
def test_a_team_that_changes_both_sides_together_is_mirrored_and_not_guessed_at(repo, adopted):
    with_history(repo, *[("zh", "en")] * 3)
    if adopted:
        assert "Chose `mirrored`" in repo.twinpage("init").out and "lag" not in repo.read("twinpage.toml")
        repo.commit()
    edit(branch(repo), ("docs/en/a.md", "may be deleted", "must never be deleted"))
    assert not gate(repo).ready
    edit(repo, ("docs/zh/a.md", "随时可以", "绝不可以"))
    assert gate(repo).ready and not gate(repo).findings


@pytest.mark.parametrize(("typed", "expected"), [("en", 'source-language = "en"'), ("", 'mode = "mirrored"')])
def test_on_a_terminal_init_asks_which_language_leads(repo, typed, expected):
    code, shown = on_a_terminal(people_translate(repo), "init", typed, prompt=b"[either] ")
    assert code == 0 and "Which one leads?" in shown and expected in repo.read("twinpage.toml")


def test_init_sets_lag_where_translations_follow_later(repo):
    run = with_history(repo, *[("en",), ("zh",)] * 4).twinpage("init")
    assert (
        "Set `lag = true`" in run.out
        and "docs/en/**/*.md -> docs/zh/**/*.md  (translated, lag, 1 pair)" in run.out
    )
    assert [pair.lag for pair in repo.project().pairs] == [True]
