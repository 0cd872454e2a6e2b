import pytest


@pytest.fixture
def topic(repo):
    repo.commit("start", {"src/app.py": "1\n"})
    repo.git("switch", "-qc", "topic")
    return repo


def test_a_draft_needs_no_pairs_or_changelog_and_changes_nothing(topic):
    topic.commit("fix: log in", {"src/app.py": "2\n"})
    topic.commit("feat: add export", {"src/export.py": "3\n"})
    before = topic.files()
    assert topic.twinpage("changelog", "draft", "--format", "json", cwd="src").json == {
        "version": 1,
        "file": "docs/changelogs/0.1.x.md",
        "entries": [{"group": "Added", "text": "Add export."}, {"group": "Fixed", "text": "Log in."}],
        "reason": None,
        "written": False,
        "notes": [],
    }
    assert "### Added\n- Add export.\n\n### Fixed\n- Log in.\n" in topic.twinpage("changelog", "draft").out
    assert topic.files() == before


def test_writing_twice_is_writing_once_even_after_the_wording_is_polished(topic):
    topic.commit("feat: add export", {"src/export.py": "3\n"})
    assert "Written to docs/changelogs/0.1.x.md" in topic.twinpage("changelog", "draft", "--write").out
    topic.replace("docs/changelogs/0.1.x.md", "- Add export.", "- Tables can be exported.")
    before = topic.files()
    assert "Already written" in topic.twinpage("changelog", "draft", "--write").out
    assert topic.files() == before


def test_internal_work_gets_none_and_no_file(topic):
    topic.commit("refactor: tidy", {"src/app.py": "2\n"})
    before = topic.files()
    run = topic.twinpage("changelog", "draft", "--write")
    assert (run.code, run.out) == (0, "none, because the branch is internal work (refactor)\n")
    assert topic.files() == before


def test_add_keeps_any_text_inside_one_entry_and_adds_it_once(topic):
    topic.write("CHANGELOG.md", "## [Unreleased]\n")
    for _ in range(2):
        assert topic.twinpage("changelog", "add", "fixed", "--json works\n## [9.0.0]").code == 0
    assert topic.read("CHANGELOG.md") == "## [Unreleased]\n\n### Fixed\n\n- --json works ## [9.0.0]\n"


@pytest.mark.parametrize(
    ("content", "args", "message"),
    [
        (b"", ("add", "Broken", "x"), "is not one of"),
        (b"", ("add", "Added", " "), "no text"),
        (b"", ("draft", "--base", "nowhere"), "nowhere"),
        (b"\xff\x00\xfe", ("add", "Added", "x"), "CHANGELOG.md is not valid UTF-8"),
        (b"<<<<<<< ours\n=======\n>>>>>>> theirs\n", ("add", "Added", "x"), "conflict markers"),
    ],
)
def test_bad_input_is_refused_with_nothing_written(topic, content, args, message):
    topic.write("CHANGELOG.md", content)
    before = topic.files()
    run = topic.twinpage("changelog", *args)
    assert run.code == 2 and message in run.err
    assert topic.files() == before
