import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twinpage.changelog.document import parse
from twinpage.changelog.editing import insert_entries
from twinpage.changelog.entries import GROUPS, ChangelogEntry

TEMPLATE = "<!--\nA model for the next one:\n\n## [9.9.9] - YYYY-MM-DD\n\n### Added\n- Nothing\n-->\n"


def entries_of(text):
    return [(s.name, i.entry.group, i.entry.text) for s in parse(text).sections for i in s.items]


def test_comments_and_code_hold_no_sections_or_entries():
    text = f"```\n## [5.0.0]\n- no\n```\n## Unreleased\n### Added\n- One\n  two\n\n  - three\n\n{TEMPLATE}"
    assert entries_of(text) == [("Unreleased", "Added", "One two - three")]
    assert len(parse(text).sections) == 1


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("## [1.2.3] - 2026-01-02", "1.2.3"),
        ("## v1.2.3 (2026-01-02)", "1.2.3"),
        ("# [1.2.3](https://example.com/compare/a...b)", "1.2.3"),
        ("## [1.2.3-rc.1]", "1.2.3-rc.1"),
        ("## [unreleased]", "Unreleased"),
        ("## [1.3.0] - Unreleased", "Unreleased"),
    ],
)
def test_headings_are_read_in_their_usual_spellings(heading, name):
    assert entries_of(f"{heading}\n### 🐛 Fixed\n* It\n") == [(name, "Fixed", "It")]


def test_groups_go_in_order_and_follow_the_habits_of_the_file():
    before = f"## [Unreleased]\n\n### Changed\n* Old,\n  wrapped\n\n{TEMPLATE}"
    after = insert_entries(
        before, [ChangelogEntry("Fixed", "F"), ChangelogEntry("Changed", "C"), ChangelogEntry("Added", "A")]
    )
    assert after == (
        f"## [Unreleased]\n\n### Added\n* A\n\n### Changed\n* Old,\n  wrapped\n* C\n\n"
        f"### Fixed\n* F\n\n{TEMPLATE}"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "## [Unreleased]\n\n### Added\n\n- A\n"),
        ("# Log\n\n## [1.0.0]\n", "# Log\n\n## [Unreleased]\n\n### Added\n\n- A\n\n## [1.0.0]\n"),
        ("## [Unreleased]\n### Added\n- Z", "## [Unreleased]\n### Added\n- Z\n- A"),
        ("## Unreleased\r\n\r\n[a]: b\n", "## Unreleased\r\n\r\n### Added\r\n\r\n- A\r\n\r\n[a]: b\n"),
        ("## Unreleased\n<!-- below -->\n", "## Unreleased\n<!-- below -->\n\n### Added\n\n- A\n"),
        ("## Unreleased\n\n### Added\n\n### Fixed\n", "## Unreleased\n\n### Added\n\n- A\n\n### Fixed\n"),
    ],
)
def test_an_entry_finds_its_place(before, after):
    assert insert_entries(before, [ChangelogEntry("Added", "A")]) == after


PIECES = [
    *("# Log", "## [Unreleased]", "## [1.0.0] - 2026-01-01", "### Added", "### Fixed", "### Notes", "- old"),
    *("* 旧", "  more", "prose", "", "", "[1.0.0]: https://example.com", "```\n- x\n```", TEMPLATE, "---"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\r\n"])).map("".join)).map("".join),
    st.lists(st.sampled_from(GROUPS), min_size=1, unique=True),
)
def test_adding_only_inserts_lines_and_a_second_time_changes_nothing(before, groups):
    entries = [ChangelogEntry(group, f"New in {group}") for group in groups]
    after = insert_entries(before, entries)
    remaining = iter(after.splitlines(keepends=True))
    assert all(line in remaining for line in before.splitlines(keepends=True))
    assert set(entries_of(after)) == {
        *entries_of(before),
        *(("Unreleased", e.group, e.text) for e in entries),
    }
    assert insert_entries(after, entries) == after
