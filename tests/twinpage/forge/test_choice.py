import os
import shutil

import pytest

from twinpage.forge.address import parse_address
from twinpage.forge.choice import choose_forge
from twinpage.forge.hosts.github import GitHub
from twinpage.forge.local import Local
from twinpage.forge.remotes import remote_beside
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import redact


def github_token(host):
    return GitHub(parse_address(f"https://{host}/octo/docs")).find_token()


@pytest.mark.parametrize(
    ("remote", "key"), [(None, None), ("/srv/docs.git", None), ("http://127.0.0.1/a/b", "local")]
)
def test_with_no_server_or_when_asked_the_forge_is_plain_git(repo, remote, key):
    if remote:
        repo.git("remote", "add", "origin", remote)
    forge, behind = choose_forge(Git(repo.root), key)
    assert isinstance(forge, Local)
    assert behind is None


def test_a_host_that_does_not_tell_asks_for_the_key(repo):
    repo.git("remote", "add", "origin", "http://127.0.0.1/octo/docs")
    with pytest.raises(TwinpageError, match="what kind of forge") as raised:
        choose_forge(Git(repo.root), None)
    assert "forge = " in raised.value.help


def test_a_github_token_is_never_offered_to_gitea(repo, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "for-github-only")
    repo.git("remote", "add", "origin", "http://127.0.0.1/octo/docs")
    with pytest.raises(TwinpageError, match="no token") as raised:
        choose_forge(Git(repo.root), "gitea")[0].sign_in()
    assert "GITEA_TOKEN" in raised.value.help


def test_the_users_own_git_configuration_can_give_the_web_address_of_an_ssh_remote(repo):
    repo.git("remote", "add", "origin", "git@work:octo/docs.git")
    repo.git("config", "twinpage.url", "http://127.0.0.1:3000/octo/docs")
    forge, _ = choose_forge(Git(repo.root), "gitea")
    assert forge.file_url("v1.0.0", "a b.md") == "http://127.0.0.1:3000/octo/docs/src/tag/v1.0.0/a%20b.md"


def test_tokens_are_taken_from_the_environment_first_and_then_from_gh(tmp_path, monkeypatch):
    (tmp_path / "gh").write_text('#!/bin/sh\necho "from-gh-for-$4"\n')
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert github_token("github.example.com").secret == "from-gh-for-github.example.com"
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN"):
        monkeypatch.setenv(name, f"from-{name}\n")
        assert github_token("octo.ghe.com").secret == f"from-{name.replace('_ENTERPRISE', '')}"
    assert github_token("github.example.com").secret == "from-GH_ENTERPRISE_TOKEN"
    assert github_token("github.com").secret == "from-GH_TOKEN"
    assert "from-" not in repr(github_token("github.com"))


def test_a_mangled_token_is_refused_without_being_quoted(monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "secret\nsecret")
    with pytest.raises(TwinpageError, match="GH_TOKEN") as raised:
        github_token("github.com")
    assert "secret" not in raised.value.message


def test_another_programs_words_lose_tokens_and_passwords(monkeypatch):
    monkeypatch.setenv("GITEA_TOKEN", "0123456789")
    assert redact("http://me:p@ss@host/a took 0123456789") == "http://host/a took [hidden]"


def test_github_coms_token_goes_to_another_host_only_when_the_user_has_named_it(repo, tmp_path, monkeypatch):
    (tmp_path / "gh").write_text('#!/bin/sh\necho "$GH_TOKEN"\n')
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GH_TOKEN", "for-github-com")
    repo.git("remote", "add", "origin", "https://github.example/octo/docs")
    forge = choose_forge(Git(repo.root), None)[0]
    assert (forge.find_token(), "GH_ENTERPRISE_TOKEN" in forge.token_advice()) == (None, True)
    repo.git("config", "twinpage.url", "https://github.example/octo/docs")
    assert choose_forge(Git(repo.root), None)[0].find_token().secret == "for-github-com"


@pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH is not installed")
@pytest.mark.parametrize("alias", ["github.example", "work"])
def test_an_ssh_alias_stands_for_its_real_host(repo, tmp_path, alias):
    (tmp_path / "ssh").write_text(f"Host {alias}\n  HostName ssh.github.com\n")
    repo.git("config", "core.sshCommand", f"ssh -F {tmp_path / 'ssh'}")
    repo.git("remote", "add", "origin", f"git@{alias}:octo/docs.git")
    assert choose_forge(Git(repo.root), None)[0].api_root() == "https://api.github.com"


@pytest.mark.parametrize("url", ["git@github.com:{}.git", "https://me:secret@example.com/git/{}/"])
def test_a_fork_is_reached_the_way_the_remote_is_or_through_its_own_remote(repo, url):
    repo.git("remote", "add", "origin", url.format("octo/docs"))
    origin = Remote(Git(repo.root), "origin")
    fork = remote_beside(origin, "someone/docs.js")
    assert (fork.url, "secret" in repr(fork)) == (url.format("someone/docs.js"), False)
    repo.git("remote", "add", "theirs", url.format("Someone/docs.js"))
    assert remote_beside(origin, "someone/docs.js").name == "theirs"
