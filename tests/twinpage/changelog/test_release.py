import pytest

from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.release import cut_changelog, find_pending, read_release_notes
from twinpage.changelog.tags import detect_tag_form, find_later_release, find_version_tags
from twinpage.changelog.versions import Version, next_version
from twinpage.messages.errors import TwinpageError
from twinpage.store.changes import apply

OLD = "## [0.7.0] - 2026-01-01\n\n### Added\n- The start.\n"
SITE = "https://example.com/compare"


def release(repo, version):
    apply(repo.root, cut_changelog(repo.project(), Version.parse(version), f"v{version}", "2026-02-02"))


@pytest.mark.parametrize(
    ("latest", "group", "text", "expected"),
    [
        ("1.2.3", "Fixed", "It.", "1.2.4"),
        ("1.2.3", "Security", "Stop breaking in.", "1.2.4"),
        ("1.2.3", "Deprecated", "It.", "1.3.0"),
        ("1.2.3", "Removed", "It.", "2.0.0"),
        ("1.2.3", "Fixed", "**Breaking:** It.", "2.0.0"),
        ("1.2.3", "Changed", "It (breaking).", "2.0.0"),
        ("0.2.3", "Removed", "It.", "0.3.0"),
        ("2.1", "Fixed", "It.", "2.1.1"),
        ("2.0.0rc1", "Removed", "It.", "2.0.0"),
        ("1.3.0-beta.2", "Added", "It.", "1.3.0"),
        ("1.3.0-beta.2", "Removed", "It.", "2.0.0"),
        ("1.3.1rc1", "Added", "It.", "1.4.0"),
        ("1.3.1.post2", "Fixed", "It.", "1.3.2"),
    ],
)
def test_the_entries_decide_the_next_version(latest, group, text, expected):
    assert (
        str(next_version(Version.parse(latest), [ChangelogEntry("Fixed", "x"), ChangelogEntry(group, text)]))
        == expected
    )


def test_versions_of_both_standards_are_ordered_and_their_spellings_are_equal():
    spelt = [
        "1.9",
        "2.0.0.dev3",
        "2.0.0a1",
        "2.0.0-beta.10",
        "2.0.0-next.1",
        "2.0.0rc1",
        "2.0.0",
        "2.0.0.post1",
    ]
    assert sorted(set(spelt), key=Version.parse) == spelt
    assert Version.parse("v2.0.0-rc.1") == Version.parse("2.0rc1")
    assert [Version.parse(text) for text in ("soon", "1!2.0", "1.0.0-1", "1.2.x", "9" * 5000)] == [None] * 5


@pytest.mark.parametrize(
    ("tags", "form", "own"),
    [
        ("v0.10.0 0.9.0 v1.0.0-rc1 v2 latest", "v{version}", "0.9.0 v0.10.0 v1.0.0-rc1"),
        ("v1.2.0 1.4.0", "{version}", "v1.2.0 1.4.0"),
        ("cli/3.0.0 core/1.2.0 core/1.1.0", "core/{version}", "core/1.1.0 core/1.2.0"),
        ("@acme/my-app@1.2.0 v0.1.0", "@acme/my-app@{version}", "@acme/my-app@1.2.0"),
        ("app-v1.3.0-rc.1", "app-v{version}", "app-v1.3.0-rc.1"),
        ("nightly-2024.01.02", "v{version}", ""),
    ],
)
def test_the_form_of_a_tag_follows_those_of_the_changelogs_versions(tags, form, own):
    assert detect_tag_form(tags.split(), {Version(1, 2, 0)}) == form
    assert list(find_version_tags(tags.split(), form).values()) == own.split()


def test_underlined_headings_and_anchors_are_kept_whole_and_followed(repo):
    old = "{#v0-7-0}\n0.7.0\n-----\n\n### Added\n- The start.\n"
    repo.commit("start", {"CHANGELOG.md": f"Changes\n=======\n\nUnreleased\n----------\n\n{old}"})
    repo.twinpage("changelog", "add", "Fixed", "It.")
    release(repo, "0.7.1")
    new = f"[0.7.1] - 2026-02-02\n{'-' * 20}\n\n### Fixed\n- It.\n"
    assert repo.read("CHANGELOG.md") == f"Changes\n=======\n\nUnreleased\n----------\n\n{new}\n{old}"


@pytest.mark.parametrize("anchor", ["{#v7}\n", '<a name="v7"></a>\n\n', "(v7)=\n"])
def test_a_new_unreleased_goes_above_the_anchor_of_the_last_release(repo, anchor):
    repo.commit("start", {"CHANGELOG.md": f"# Changes\n\n{anchor}{OLD}"})
    repo.twinpage("changelog", "add", "Fixed", "It.")
    assert repo.read("CHANGELOG.md") == f"# Changes\n\n## [Unreleased]\n\n### Fixed\n- It.\n\n{anchor}{OLD}"


def test_a_tag_that_is_a_date_is_no_later_release():
    version = Version(1, 4, 0)
    assert find_later_release(["v2024.01.02"], "v1.4.0", version) is None
    assert find_later_release(["v2024.01.02", "v2.0.0"], "v1.4.0", version) == "v2.0.0"


def test_mending_a_typo_in_a_waiting_entry_is_not_an_entry_of_ones_own(repo):
    repo.commit("start", {"CHANGELOG.md": f"## [Unreleased]\n\n### Added\n- A chache on disk.\n\n{OLD}"})
    repo.git("switch", "-qc", "topic")
    repo.replace("CHANGELOG.md", "chache", "cache")
    repo.commit("feat: add retries", {"app.py": "retries = 3\n"})
    draft = repo.twinpage("changelog", "draft", "--format", "json").json
    assert (draft["written"], [entry["text"] for entry in draft["entries"]]) == (False, ["Add retries."])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_cut_leaves_a_fresh_unreleased_and_moves_the_comparison_links(repo, newline):
    body = "### Fixed\n- It, see [the guide].\n"
    guide = "[the guide]: guide.md\n"
    before = f"## [Unreleased]\n\n### Added\n\n{body}\n{OLD}\n[Unreleased]: {SITE}/v0.7.0...HEAD\n{guide}"
    repo.commit("start", {"CHANGELOG.md": before.replace("\n", newline)})
    release(repo, "0.7.1")
    assert repo.read("CHANGELOG.md") == (
        f"## [Unreleased]\n\n## [0.7.1] - 2026-02-02\n\n{body}\n{OLD}\n"
        f"[Unreleased]: {SITE}/v0.7.1...HEAD\n[0.7.1]: {SITE}/v0.7.0...v0.7.1\n{guide}"
    ).replace("\n", newline)
    assert read_release_notes(repo.project(), Version(0, 7, 1)) == f"{body}\n{guide}".strip()
    assert read_release_notes(repo.project(), Version(0, 7, 2)) is None


def test_a_feature_in_a_released_series_moves_to_the_next_file_with_its_links(repo):
    body = "### Added\n- [It][1].\n"
    repo.commit("start", {"docs/changelogs/0.7.x.md": f"## [Unreleased]\n\n{body}\n{OLD}\n[1]: it.md\n"})
    assert str(find_pending(repo.project()).proposed) == "0.8.0"
    release(repo, "0.8.0")
    assert repo.read("docs/changelogs/0.7.x.md") == f"## [Unreleased]\n\n{OLD}\n[1]: it.md\n"
    expected = f"## [Unreleased]\n\n## [0.8.0] - 2026-02-02\n\n{body}\n[1]: it.md\n"
    assert repo.read("docs/changelogs/0.8.x.md").endswith(expected)


def test_entries_in_an_older_series_are_stranded_unless_that_series_is_released(repo):
    waiting = "## [Unreleased]\n### Fixed\n- {}\n\n".format
    repo.write("docs/changelogs/0.7.x.md", waiting("Left.") + OLD)
    repo.commit("start", {"docs/changelogs/0.8.x.md": waiting("New.")})
    found = find_pending(repo.project())
    assert [[entry.text for entry in side] for side in (found.entries, found.stranded)] == [
        ["New."],
        ["Left."],
    ]
    assert str(found.proposed) == "0.8.0"
    assert [entry.text for entry in find_pending(repo.project(), Version(0, 7, 1)).entries] == ["Left."]


@pytest.mark.parametrize(("version", "message"), [("0.7.0", "already has"), ("0.7.1", "no entries")])
def test_a_cut_that_makes_no_sense_is_refused(repo, version, message):
    repo.commit("start", {"CHANGELOG.md": f"## [Unreleased]\n\n{OLD}"})
    with pytest.raises(TwinpageError, match=message):
        release(repo, version)


@pytest.mark.corpora
def test_the_sample_history_gets_its_next_release_and_keeps_its_closing_comment(nano):
    found = find_pending(nano.project())
    assert (str(found.proposed), len(found.entries), len(found.stranded)) == ("0.8.0", 3, 3)
    before = nano.read("docs/changelogs/0.8.x.md")
    release(nano, "0.8.0")
    expected = before.replace("## [Unreleased]\n", "## [Unreleased]\n\n## [0.8.0] - 2026-02-02\n")
    assert nano.read("docs/changelogs/0.8.x.md") == expected


def test_a_heading_with_no_text_is_no_version(repo):
    repo.commit("docs: add", {"CHANGELOG.md": f"## [Unreleased]\n\n### Fixed\n- It.\n\n## ##\n\n{OLD}"})
    assert str(find_pending(repo.project()).proposed) == "0.7.1"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("between", ["", "## [Unreleased]\n\n"], ids=["groups", "sections"])
def test_a_cut_joins_the_groups_that_stand_twice(repo, between, newline):
    first = "### Added\n\n- One.\n\n### Fixed\n\n- Two:\n  - nested\n\n"
    again = "### added\n\n- Three.\n\n### Fixed\n\nA remark.\n\n- Four.\n\n### Added\n\n"
    text = f"## [Unreleased]\n\n{first}{between}{again}{OLD}"
    repo.commit("start", {"CHANGELOG.md": text.replace("\n", newline)})
    release(repo, "0.8.0")
    joined = "### Added\n\n- One.\n- Three.\n\n### Fixed\n\n- Two:\n  - nested\n\nA remark.\n\n- Four.\n\n"
    expected = f"## [Unreleased]\n\n## [0.8.0] - 2026-02-02\n\n{joined}{OLD}"
    assert repo.read("CHANGELOG.md") == expected.replace("\n", newline)


def test_a_translation_is_joined_in_the_same_places_whatever_it_calls_the_groups(repo):
    files = {
        "CHANGELOG.md": "## [Unreleased]\n\n### Added\n\n- One.\n\n### Added\n\n- Two.",
        "CHANGELOG.zh-CN.md": "## [未发布]\n\n### 新增\n\n- 甲。\n\n### 添加\n\n- 乙。\n",
    }
    repo.commit("start", files)
    release(repo, "0.1.0")
    assert repo.read("CHANGELOG.md").endswith("2026-02-02\n\n### Added\n\n- One.\n- Two.\n")
    assert repo.read("CHANGELOG.zh-CN.md").endswith("2026-02-02\n\n### 新增\n\n- 甲。\n- 乙。\n")


def test_entries_under_an_unreleased_heading_below_a_release_are_stranded(repo):
    buried = "\n## 0.6.0 (unreleased)\n\n### Removed\n- Never shipped.\n"
    repo.commit("start", {"CHANGELOG.md": f"## [Unreleased]\n\n### Fixed\n- It.\n\n{OLD}{buried}"})
    found = find_pending(repo.project())
    assert (str(found.proposed), [entry.text for entry in found.stranded]) == ("0.7.1", ["Never shipped."])


def test_a_final_release_repeats_the_entries_of_its_pre_releases_as_they_were_written(repo):
    body = "### Added\n\n- Two formats:\n  - CSV\n  - TSV\n"
    repo.commit("start", {"CHANGELOG.md": f"## [Unreleased]\n\n## [0.8.0-rc.1] - 2026-02-01\n\n{body}"})
    release(repo, "0.8.0")
    assert read_release_notes(repo.project(), Version(0, 8, 0)) == body.strip()
