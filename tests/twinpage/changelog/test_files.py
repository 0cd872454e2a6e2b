import codecs

import pytest

from twinpage.changelog.additions import find_added_entries
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.files import add_entries

OPEN = "## [Unreleased]\n"
RELEASED = "## [Unreleased]\n\n## [{}] - 2026-01-01\n\n### Added\n- The start, at last.\n"
SERIES = "docs/changelogs/{}.x.md".format


@pytest.mark.parametrize(
    ("files", "tags", "group", "path"),
    [
        ({}, [], "Fixed", SERIES("0.1")),
        ({}, ["v2.3.1", "nightly"], "Added", SERIES("2.4")),
        ({}, ["v2.3.1", "v9.0.0-rc1"], "Added", SERIES("9.0")),
        ({"CHANGELOG.md": OPEN}, ["v1.0.0"], "Added", "CHANGELOG.md"),
        ({SERIES("0.9"): RELEASED.format("0.9.0")}, [], "Fixed", SERIES("0.9")),
        ({SERIES("0.9"): RELEASED.format("0.9.0")}, [], "Added", SERIES("0.10")),
        ({SERIES("0.9"): RELEASED.format("0.9.0")}, [], "Removed", SERIES("0.10")),
        ({SERIES("1.2"): RELEASED.format("1.2.0")}, [], "Removed", SERIES("2.0")),
        ({SERIES("0.9"): RELEASED.format("0.9.0"), SERIES("0.10"): OPEN}, [], "Fixed", SERIES("0.10")),
        ({SERIES("0.9"): OPEN + "<!--\n## [0.9.0]\n-->\n"}, [], "Added", SERIES("0.9")),
        ({SERIES("0.9"): OPEN}, ["v0.9.0"], "Added", SERIES("0.10")),
        ({"twinpage.toml": 'changelog = "news/v{series}.md"'}, [], "Added", "news/v0.1.x.md"),
    ],
)
def test_an_entry_goes_to_the_series_that_will_ship_it(repo, files, tags, group, path):
    repo.commit("start", files)
    for tag in tags:
        repo.git("tag", tag)
    assert [change.path for change in add_entries(repo.project(), [ChangelogEntry(group, "It.")])] == [path]


def test_a_maintenance_branch_ignores_the_tags_of_later_series(repo):
    start = repo.commit("start", {SERIES("1.2"): RELEASED.format("1.2.0")})
    repo.git("tag", "v1.3.0", repo.commit("later"))
    repo.git("switch", "-qc", "1.2.x", start)
    assert add_entries(repo.project(), [ChangelogEntry("Fixed", "It.")])[0].path == SERIES("1.2")


@pytest.mark.parametrize(
    ("bom", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "gb18030")]
)
def test_the_encoding_and_each_line_ending_are_kept(repo, bom, encoding):
    head, tail = "## [Unreleased]\r\n### Added\n- 中文说明\r\n", "\n[a]: b"
    repo.write("twinpage.toml", '[encodings]\n"CHANGELOG.md" = "gb18030"\n')
    repo.commit("start", {"CHANGELOG.md": bom + (head + tail).encode(encoding)})
    [change] = add_entries(repo.project(), [ChangelogEntry("Added", "It.")])
    assert change.after == bom + f"{head}- It.\r\n{tail}".encode(encoding)


@pytest.mark.parametrize(
    ("old", "new", "added"),
    [
        ("- Waiting here.", "* Waiting\r\n  here.", []),
        ("[Unreleased]\n", "[Unreleased]\n\n## [1.1.0] - 2026-02-02\n", []),
        ("The start, at last.", "The beginning.", []),
        ("Waiting here.", "Waiting here, and more.", [("Waiting here, and more.", 3, "Unreleased")]),
        ("at last.\n", "at last.\n- Late.\n", [("Late.", 9, "1.0.0")]),
        ("here.\n", "here.\n- The start, at last.\n", [("The start, at last.", 4, "Unreleased")]),
    ],
)
def test_only_news_counts_as_an_added_entry(repo, old, new, added):
    text = RELEASED.format("1.0.0").replace(OPEN, f"{OPEN}### Added\n- Waiting here.\n")
    repo.commit("start", {"CHANGELOG.md": text})
    repo.replace("CHANGELOG.md", old, new)
    project = repo.project()
    assert [(e.text, e.line, e.section) for e in find_added_entries(project.at("HEAD"), project)] == added
