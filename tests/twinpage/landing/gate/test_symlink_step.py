"""The gate names the symbolic links that a branch brings in and that may not be followed."""

import pytest

from support.landing import CHANGELOG, feature, run, start

CHECK = "land", "--check", "--no-changelog", "none"


def link(repo, path, destination):
    place = repo.root / path
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)
    place.symlink_to(destination)
    repo.commit("chore: link")


def test_a_link_that_the_base_has_is_not_the_branchs_to_answer_for(repo):
    link(start(repo), "tool", "/opt/tool/bin/x")
    assert "symlinks" not in run(feature(repo), *CHECK, code=0)


@pytest.mark.parametrize("path", ["NOTES.md", "docs/logo.png", "docs/more", ".twinpage/a", CHANGELOG])
def test_a_new_link_among_the_docs_blocks(repo, path):
    link(feature(start(repo)), path, "/etc")
    step = run(repo, *CHECK, code=1)["symlinks"]
    assert step.startswith(f"blocked: {path} is a symbolic link that leaves the repository")


def test_a_new_link_elsewhere_warns_and_one_to_an_own_file_is_not_named(repo):
    link(feature(start(repo)), "tests/fixture", "absent")
    link(repo, "docs/app.py", "../src/app.py")
    step = run(repo, *CHECK, code=0)["symlinks"]
    assert step.startswith("warning: tests/fixture is") and "app.py" not in step


def test_a_link_is_named_when_the_branch_makes_the_file_behind_it_private(repo):
    link(start(repo), "docs/app.py", "../src/app.py")
    feature(repo).git("rm", "-q", "--cached", "src/app.py")
    repo.commit("chore: ignore", {".gitignore": "src/\n"})
    assert "docs/app.py is a symbolic link that leads to src/app.py" in run(repo, *CHECK, code=1)["symlinks"]


def test_the_step_can_be_made_a_warning(repo):
    link(feature(start(repo, 'gate.symlinks = "warning"\n')), "docs/api", "../build/api")
    assert run(repo, *CHECK, code=0)["symlinks"].startswith("warning: docs/api")
