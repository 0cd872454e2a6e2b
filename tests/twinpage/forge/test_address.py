import pytest

from twinpage.forge.address import parse_address
from twinpage.forge.choice import forge_kind
from twinpage.forge.hosts.gitea import Gitea
from twinpage.forge.hosts.github import GitHub
from twinpage.messages.errors import TwinpageError


@pytest.mark.parametrize(
    ("remote", "url", "forge"),
    [
        ("https://github.com/octo/docs.git", "https://github.com/octo/docs", GitHub),
        ("git@github.com:octo/docs.git", "https://github.com/octo/docs", GitHub),
        ("ssh://git@ssh.github.com:443/octo/docs", "https://github.com/octo/docs", GitHub),
        ("http://GitHub.com/octo/docs/", "https://github.com/octo/docs", GitHub),
        ("git@github.example.com:octo/docs", "https://github.example.com/octo/docs", GitHub),
        ("git@gitlab.com:group/team/docs.git", "https://gitlab.com/group/team/docs", None),
        ("https://codeberg.org/octo/docs.git", "https://codeberg.org/octo/docs", Gitea),
        ("http://me:secret@[::1]:3000/git/octo/docs.git", "http://[::1]:3000/git/octo/docs", None),
        ("https://github.com@example.com/octo/docs", "https://example.com/octo/docs", None),
    ],
)
def test_a_remote_gives_its_web_address_without_credentials(remote, url, forge):
    address = parse_address(remote)
    assert (address.url, forge_kind(address.host)) == (url, forge)
    assert "secret" not in repr(address)


@pytest.mark.parametrize(
    "remote", ["/srv/docs.git", "../a:b/docs", "file:///srv/a/b", "C:\\docs", "docs.bundle"]
)
def test_a_path_has_no_address(remote):
    assert parse_address(remote) is None


@pytest.mark.parametrize(
    "remote", ["https://me:secret@example.com/docs", "https://me:secret@example.com:x/a/b"]
)
def test_a_url_that_names_no_repository_is_refused_without_being_quoted(remote):
    with pytest.raises(TwinpageError) as raised:
        parse_address(remote)
    assert "secret" not in raised.value.message


@pytest.mark.parametrize(
    ("remote", "root"),
    [
        ("git@github.com:octo/docs", "https://api.github.com"),
        ("https://octo.ghe.com/octo/docs", "https://api.octo.ghe.com"),
        ("https://github.example.com:8443/octo/docs", "https://github.example.com:8443/api/v3"),
    ],
)
def test_each_kind_of_github_has_its_own_api_root(remote, root):
    assert GitHub(parse_address(remote)).api_root() == root
