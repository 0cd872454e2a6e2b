from support.github import TOKEN
from support.landing import feature, start

HOMEFORGE = '''"""A forge that speaks GitHub's API, with a host and a token of its own."""

from twinpage.forge.hosts.github import GitHub


class HomeForge(GitHub):
    hosts = ("127.0.0.1",)
    token_variables = ("HOMEFORGE_TOKEN",)


FORGE = HomeForge
'''


def test_one_new_file_adds_a_forge_that_is_recognised_and_lands_a_branch(extended, github, repo, monkeypatch):
    github.host(start(repo))
    head = feature(repo).git("rev-parse", "HEAD")
    assert "what kind of forge" in repo.twinpage("land").err

    extended.add("forge/hosts/homeforge.py", HOMEFORGE)
    monkeypatch.delenv("GH_ENTERPRISE_TOKEN")
    monkeypatch.setenv("HOMEFORGE_TOKEN", TOKEN)
    land = "land", "--no-changelog", "it is internal", "--format", "json"
    waiting = extended.twinpage(repo, *land)
    assert waiting.code == 3, waiting.out + waiting.err
    assert extended.twinpage(repo, *land, "--confirm", waiting.json["token"]).code == 0
    assert github.bare.git("rev-parse", "main^2") == head

    repo.write("twinpage.toml", 'forge = "homeforg"\n')
    assert "did you mean `homeforge`?" in extended.twinpage(repo, "check").err
