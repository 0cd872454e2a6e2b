import re
from pathlib import Path

import twinpage
from support.landing import hook
from twinpage.git.branch import base_branch
from twinpage.git.repository import Git
from twinpage.git.write import commit_paths


def test_no_git_command_line_is_spelt_outside_the_git_folder():
    package = Path(twinpage.__file__).parent
    raw_call = re.compile(r"(git|repository)\.(run|write|fields|attempt|attempt_write)\(")
    spelling = {file.parent for file in package.rglob("*.py") if raw_call.search(file.read_text("utf-8"))}
    assert spelling == {package / "git"}


def test_the_base_is_the_configured_branch_else_the_remotes_default_else_main(repo):
    repo.commit("chore: begin", {"a.md": "a\n"})
    repo.git("remote", "add", "origin", "/srv/docs.git")
    assert base_branch(Git(repo.root)) == "main"
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    assert base_branch(Git(repo.root)) == "trunk"
    assert base_branch(Git(repo.root), "origin/stable") == "stable"


def test_a_commit_keeps_its_text_and_leaves_the_users_locale_to_their_hooks(repo, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    hook(repo.root / ".git", "pre-commit", 'test "$LC_ALL" = C.UTF-8')
    repo.write("说明 *.md", "文\n")
    commit_paths(Git(repo.root), ["说明 *.md"], "docs: 说明 $HOME")
    assert repo.git("log", "--format=%s") == "docs: 说明 $HOME"
    assert Git(repo.root).tracked_files() == ["说明 *.md"]
