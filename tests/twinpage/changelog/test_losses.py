"""The gate keeps released sections in the changelog."""

import pytest

from support.landing import run

TOP = "# Changelog\n\n## [Unreleased]\n\n"
NEW = "## [1.0.0] - 2026-02-01\n\n### Added\n\n- Tables can be exported.\n\n"
OLD = "## [0.9.0] - 2026-01-05\n\n### Added\n\n- The start.\n"
LOG, CHINESE = "CHANGELOG.md", "CHANGELOG.zh-CN.md"
TOP_ZH = "# 更新日志\n\n## [未发布]\n\n"
NEW_ZH = "## [1.0.0] - 2026-02-01\n\n### 新增\n\n- 表格可以导出。\n\n"
OLD_ZH = "## [0.9.0] - 2026-01-05\n\n### 新增\n\n- 起点。\n"
SINGLE = {LOG: TOP + NEW + OLD}
SERIES = {"docs/changelogs/0.9.x.md": TOP + OLD, "docs/changelogs/1.0.x.md": TOP + NEW}
NAMED = {"twinpage.toml": 'changelog = "NOTES.md"\n', "NOTES.md": TOP + NEW + OLD}
BILINGUAL = SINGLE | {CHINESE: TOP_ZH + NEW_ZH + OLD_ZH}
IN_FOLDERS = {
    "twinpage.toml": 'changelog = "docs/en/log.md"\n',
    "docs/en/log.md": TOP + NEW + OLD,
    "docs/zh-CN/log.md": TOP_ZH + NEW_ZH + OLD_ZH,
}


def change(repo, before, after):
    """Commit `before` on main, and `after` on a branch. None deletes a file."""
    repo.commit("chore: begin", before)
    repo.git("tag", "v0.9.0")
    repo.git("switch", "-qc", "topic")
    for path, text in after.items():
        if text is None:
            repo.git("rm", "-q", path)
        else:
            repo.write(path, text)
    repo.commit("docs: tidy the changelog")


def changelog_step(repo):
    steps = repo.twinpage("land", "--check", "--no-changelog", "tidying", "--format", "json").json["steps"]
    return next(f"{step['status']}: {step['detail']}" for step in steps if step["name"] == "changelog")


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        (SINGLE, {LOG: TOP + OLD}, f"1.0.0 from {LOG}"),
        (SINGLE, {LOG: f"{TOP}{NEW}## [0.9.0]\n\n### Added\n"}, f"0.9.0 from {LOG}"),
        (SINGLE, {LOG: f"{TOP}{NEW}<!--\n{OLD}-->\n"}, f"0.9.0 from {LOG}"),
        (SINGLE, {LOG: TOP + NEW + OLD.partition("\n")[2]}, f"0.9.0 from {LOG}"),
        (SINGLE, {LOG: None}, f"1.0.0, 0.9.0 from {LOG}"),
        (SINGLE, {LOG: None, "CHANGELOG.old.md": SINGLE[LOG]}, f"1.0.0, 0.9.0 from {LOG}"),
        (SERIES, {"docs/changelogs/0.9.x.md": None}, "0.9.0 from docs/changelogs/0.9.x.md"),
        (NAMED, {"twinpage.toml": "", "NOTES.md": None, LOG: TOP + NEW}, "0.9.0 from NOTES.md"),
        (BILINGUAL, {CHINESE: TOP_ZH + NEW_ZH}, f"0.9.0 from {CHINESE}"),
        (BILINGUAL, {LOG: TOP + NEW}, f"0.9.0 from {LOG}"),
        (BILINGUAL, {LOG: TOP + NEW, CHINESE: TOP_ZH + NEW_ZH, "old/changes.md": OLD}, CHINESE),
        (IN_FOLDERS, {"docs/zh-CN/log.md": None}, "1.0.0, 0.9.0 from docs/zh-CN/log.md"),
        ({LOG: TOP + "## 2026-01-05\n\n- The start.\n"}, {LOG: TOP}, f"2026-01-05 from {LOG}"),
    ],
)
def test_a_lost_section_blocks_whatever_the_reason_for_having_no_entry(repo, before, after, lost):
    change(repo, before, after)
    step = changelog_step(repo)
    assert step.startswith("blocked: the branch removes") and f"{lost}\n" in step


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SINGLE, {LOG: SINGLE[LOG].replace("The start", "First release").replace("[0.9.0]", "v0.9")}),
        (SINGLE, {LOG: None, "HISTORY.md": SINGLE[LOG]}),
        (SINGLE, {LOG: None, **SERIES}),
        (SINGLE, {LOG: None, **NAMED}),
        (SINGLE, {LOG: TOP + NEW, "docs/changelog-archive.md": OLD}),
        (SINGLE, {LOG: TOP + NEW.partition("\n\n")[2] + OLD}),
        (BILINGUAL, {CHINESE: None, "CHANGELOG.zh.md": BILINGUAL[CHINESE]}),
        (
            BILINGUAL,
            {LOG: TOP + NEW, CHINESE: TOP_ZH + NEW_ZH, "old/changes.md": OLD, "old/changes.zh.md": OLD_ZH},
        ),
        ({LOG: TOP + NEW + NEW.replace("1.0.0", "1.0.0-rc.1") + OLD}, SINGLE),
        ({LOG: TOP + NEW + NEW + OLD}, SINGLE),
        (SINGLE | {"vendor/CHANGELOG.md": OLD}, {"vendor/CHANGELOG.md": None}),
    ],
)
def test_a_section_that_is_reworded_moved_or_superseded_is_not_lost(repo, before, after):
    change(repo, before, after)
    assert changelog_step(repo).startswith("passed")


def test_a_release_that_the_base_made_meanwhile_is_not_lost(repo):
    change(repo, {LOG: TOP + OLD}, {LOG: TOP + OLD.replace("start", "beginning")})
    repo.git("switch", "-q", "main")
    repo.commit("chore: release", SINGLE)
    repo.git("switch", "-q", "topic")
    assert changelog_step(repo).startswith("passed")


def test_land_stops_at_a_lost_section_and_commits_no_draft(repo):
    change(repo, SINGLE, {LOG: TOP + OLD})
    head = repo.commit("feat: add retries", {"app.py": "retries = 3\n"})
    assert "1.0.0" in run(repo, "land", "--no-changelog", "internal", code=1)["changelog"]
    assert (repo.git("rev-parse", "HEAD"), repo.git("show", f"main:{LOG}")) == (head, SINGLE[LOG].strip())
    assert f"`git show main:{LOG}`" in repo.twinpage("land", "--check").out
