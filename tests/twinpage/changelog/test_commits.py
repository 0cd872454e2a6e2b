import pytest

from twinpage.changelog.commits import Commit, Subject, parse_subject, read_commits


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("feat: add it", Subject("feat", None, False, "add it")),
        ("Fix(a b)!: mend it", Subject("fix", "a b", True, "mend it")),
        *((bad, None) for bad in ("add it", "feat:add it", "feat: ", "feat(): x", "feat：中文", "WIP: x")),
    ],
)
def test_a_subject_is_conventional_or_not(subject, expected):
    assert parse_subject(subject) == expected


def test_footers_run_on_until_the_next_one():
    body = "Why.\n\nBREAKING CHANGE: the key\nis gone\nChangelog: One\n  and two\nnot this\nRefs: #1"
    commit = Commit("0", "fix: x", body)
    assert commit.breaking
    assert commit.breaking_notes == ["the key is gone"]
    assert commit.changelog_trailers == ["One and two"]


def test_commits_come_oldest_first_with_their_files_and_without_merges(repo):
    repo.commit("start", {"旧 名.txt": "one\ntwo\n"})
    repo.git("switch", "-qc", "topic")
    repo.git("mv", "旧 名.txt", ":new\nname")
    repo.commit(":first\n\n:body")
    repo.git("switch", "-q", "main")
    repo.commit("on main", {"other": "x"})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "--no-edit", "main")
    repo.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
    project = repo.project()
    first, empty = read_commits(project.git, project.branch())
    assert (first.subject, first.body) == (":first", ":body")
    assert [(edit.old_path, edit.path) for edit in first.edits] == [("旧 名.txt", ":new\nname")]
    assert (empty.subject, empty.edits) == ("", ())
