"""Subjects that follow no convention, and those that a squash merge wrote."""

import pytest

from twinpage.changelog.classify import classify
from twinpage.changelog.commits import Commit
from twinpage.git.history import FileEdit


def entries(subject, body="", branch="", paths=("app.py",)):
    edits = tuple(FileEdit(path=path, old_path=path, before="a", after="b") for path in paths)
    return [
        (entry.group, entry.text) for entry in classify(Commit("1", subject, body, edits), branch).entries
    ]


@pytest.mark.parametrize(
    ("subject", "signs", "group"),
    [
        ("Handle an empty file", {}, "Fixed"),
        ("Respect NO_COLOR", {}, "Fixed"),
        ("don't follow links", {}, "Fixed"),
        ("Replace the lock that could deadlock", {}, "Fixed"),
        ("Expose the timeout", {}, "Added"),
        ("Use one pool", {}, "Changed"),
        ("Use one pool", {"branch": "fix/pool"}, "Fixed"),
        ("Use one pool", {"branch": "prefix-pool"}, "Changed"),
        ("Use one pool", {"body": "Fixes #12"}, "Fixed"),
        ("Add a pool", {"body": "Fixes #12", "branch": "fix/12"}, "Added"),
        ("Rename the pool", {"paths": ("app.py", "tests/test_app.py")}, "Changed"),
        ("Pools", {"branch": "feature/pools"}, "Added"),
        ("Pools", {"paths": ("app.py", "tests/test_app.py")}, "Fixed"),
        ("Pools", {"paths": ("app.py", "tests/test_app.py", "docs/pools.md")}, "Added"),
    ],
)
def test_the_words_the_branch_the_closing_keyword_and_the_diff_decide_the_group(subject, signs, group):
    assert entries(subject, **signs)[0][0] == group


@pytest.mark.parametrize("subject", ["Docs and typing", "Update tests, lint (#4)", "More type hints"])
def test_a_subject_that_names_only_chores_gets_no_entry(subject):
    assert entries(subject) == []


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("fix(pypi): retry uploads (#3669)", "Retry uploads (pypi) (#3669)."),
        ("feat: add a plugin. (#3713)", "Add a plugin (#3713)."),
        ("fix: export it from pkg/__init__.py", "Export it from `pkg/__init__.py`."),
        ("fix: call __init__ and _private_ once", "Call `__init__` and `_private_` once."),
    ],
)
def test_a_squash_suffix_comes_last_and_underscores_are_not_emphasis(subject, text):
    assert entries(subject)[0][1] == text


def test_a_squashed_body_brings_its_features_and_breaking_changes_but_not_its_own_fixes():
    body = "* feat: add pools\n\n* fix: typo in pools\n\n* feat!: remove the old flag\n\n* test: pools"
    assert entries("feat: add pools (#7)", body)[0] == ("Added", "Add pools (#7).")
    assert len(entries("feat: add pools (#7)", body)) == 2
    assert entries("chore: weekly work (#7)", body) == [
        ("Added", "Add pools."),
        ("Removed", "**Breaking:** Remove the old flag."),
    ]
    assert entries("Pools (#7)", "* feat!: use pools") == [("Added", "**Breaking:** Pools (#7).")]


def test_an_entry_takes_the_name_that_a_later_commit_gave(repo):
    repo.commit("chore: begin", {"app.py": "flags = []\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit("feat: add a --quiet flag", {"app.py": "flags = ['--quiet']\n"})
    repo.commit("fix: rename `--quiet` to `--silent`", {"app.py": "flags = ['--silent']\n"})
    drafted = repo.twinpage("changelog", "draft", "--format", "json").json["entries"]
    assert drafted == [{"group": "Added", "text": "Add a --silent flag."}]
