import pytest

from twinpage.changelog.merging import merge_entries, merge_keeping_entries
from twinpage.git.repository import Git

RELEASED = "## [0.1.0] - 2020-01-01\n\n### Added\n\n- A start.\n"


def log(unreleased, released=RELEASED):
    return f"# Changelog\n\n## [Unreleased]\n\n{unreleased}{released}"


def test_both_sides_entries_are_kept_as_written_each_in_its_group():
    wrapped = "- Retries, which\n  wrap ([#7]).\n  - Nested.\n"
    link = "\n[#7]: https://example.com/7\n"
    branch = log(f"### Added\n\n{wrapped}\n### Fixed\n\n- A slip.\n\n") + link
    merged = merge_entries(log(""), log("### Added\n\n- Colours.\n\n"), branch)
    assert merged == log(f"### Added\n\n- Colours.\n{wrapped}\n### Fixed\n\n- A slip.\n\n") + link


def test_the_branchs_link_definitions_keep_their_order():
    links = "\n[#7]: https://example.com/7\n[#8]: https://example.com/8\n"
    merged = merge_entries(log(""), log("- Colours.\n\n"), log("- Retries ([#7], [#8]).\n\n") + links)
    assert merged.endswith(links)


def test_an_entry_stays_unreleased_when_the_base_has_been_released_meanwhile():
    cut = f"## [0.2.0] - 2020-02-02\n\n### Added\n\n- A cache.\n\n{RELEASED}"
    ancestor, branch = log("### Added\n\n- A cache.\n\n"), log("### Added\n\n- A cache.\n- Retries.\n\n")
    assert merge_entries(ancestor, log("", cut), branch) == log("### Added\n\n- Retries.\n\n", cut)


def test_two_branches_may_each_have_created_the_file():
    assert merge_entries(None, log("- One.\n", ""), log("- Two.\n", "")) == log("- One.\n- Two.\n", "")


@pytest.mark.parametrize(
    "branch",
    [
        log("- A better cache.\n\n"),
        log("- Retries.\n\n"),
        log("A remark.\n\n- A cache.\n- Retries.\n\n"),
        log("- A cache.\n- Retries.\n\n", RELEASED.replace("A start", "A beginning")),
    ],
    ids=["reworded", "removed", "prose", "released"],
)
def test_any_other_change_is_left_to_a_person(branch):
    assert merge_entries(log("- A cache.\n\n"), log("- A cache.\n- Colours.\n\n"), branch) is None


def test_the_merge_keeps_the_files_bom_and_line_endings_and_names_only_the_other_conflicts(repo):
    def saved(entries):
        return ("\ufeff" + log(entries).replace("\n", "\r\n")).encode()

    first = repo.commit("start", {"CHANGELOG.md": saved("")})
    base = repo.commit("one", {"CHANGELOG.md": saved("- One.\n\n"), "a.md": "1"})
    repo.git("switch", "-q", "--detach", first)
    head = repo.commit("two", {"CHANGELOG.md": saved("- Two\n  lines.\n\n")})
    git = Git(repo.root)
    tree, conflicts, resolved = merge_keeping_entries(git, base, head, {})
    assert (conflicts, resolved) == (None, ("CHANGELOG.md",))
    assert git.blob(f"{tree}:CHANGELOG.md") == saved("- One.\n- Two\n  lines.\n\n")
    assert merge_keeping_entries(git, base, repo.commit("three", {"a.md": "2"}), {}).conflicts == ["a.md"]
