import pytest
import yaml

from support.pages import change_source, start

SYNC, COMMENT = ".github/workflows/twinpage-sync.yml", ".github/workflows/twinpage-comment.yml"
PAGES = {"docs/zh-CN/a.md": "等待 3 秒。\n", "docs/en/a.md": "Wait 3 seconds.\n"}
PAIR = 'source = "docs/zh-CN/*.md"\ntarget = "docs/en/*.md"'


def job(repo, path):
    [only] = yaml.safe_load(repo.read(path))["jobs"].values()
    return only


@pytest.mark.parametrize("is_configured", [False, True])
def test_after_it_a_change_to_the_source_alone_may_land(repo, is_configured):
    done = start(repo, recorded=is_configured).twinpage("init", "--sync")
    assert done.code == 0 and "Set `lag = true`" in done.out
    for said in ("secret OPENAI_API_KEY or ANTHROPIC_API_KEY", "TWINPAGE_TOKEN", "Allow GitHub Actions"):
        assert said in done.out
    repo.commit("ci: translate")
    assert "Nothing to write" in repo.twinpage("init", "--sync").out
    repo.git("switch", "-qc", "topic")
    change_source(repo)
    repo.commit()
    assert repo.twinpage("land", "--check").code == 0


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        (
            "twinpage.toml",
            f"\ufeff[[pairs]]\n{PAIR} # mine\n\n# About rules\n[rules]\n".replace("\n", "\r\n"),
            f"\ufeff[[pairs]]\n{PAIR} # mine\nlag = true\n\n# About rules\n[rules]\n".replace("\n", "\r\n"),
        ),
        (
            "pyproject.toml",
            f"[[tool.twinpage.pairs]]\n{PAIR}",
            f"[[tool.twinpage.pairs]]\n{PAIR}\nlag = true",
        ),
        ("twinpage.toml", f"[[pairs]]\n{PAIR}\nlag = false\n", None),
        ("twinpage.toml", f'[[pairs]]\n{PAIR}\nmode = "mirrored"\n', None),
    ],
)
def test_lag_is_added_and_nothing_else_in_the_configuration_changes(repo, file, before, after):
    repo.commit("docs: start", PAGES | {file: before})
    assert repo.twinpage("init", "--sync").code == 0
    assert repo.read(file) == (after or before)


def test_lag_is_added_to_inline_tables(repo):
    keys = PAIR.replace("\n", ", ")
    repo.commit("docs: start", PAGES | {"twinpage.toml": f"pairs = [{{ {keys} }}]\n"})
    assert repo.twinpage("init", "--sync").code == 0
    assert [pair.lag for pair in repo.project().pairs] == [True]


def test_the_workflows_follow_the_base_the_engine_and_the_name_of_the_users_own_gate(repo):
    settings = 'base = "trunk"\n[translate]\nengine = "openai"\nmodel = "m"\napi-key-env = "QWEN_KEY"\n'
    own = {".github/workflows/twinpage.yml": "name: 'Docs: gate'\n", "twinpage.toml": settings}
    repo.commit("docs: start", PAGES | own)
    repo.git("branch", "-m", "trunk")
    out = repo.twinpage("init", "--sync").out
    assert "secret QWEN_KEY." in out and "Choose an engine" not in out
    assert repo.read(".github/workflows/twinpage.yml") == "name: 'Docs: gate'\n"
    assert 'workflows: ["Docs: gate"]' in repo.read(COMMENT)
    assert 'branches: ["trunk", ' in repo.read(SYNC)
    assert set(job(repo, SYNC)["steps"][-1]["env"]) == {"GH_TOKEN", "QWEN_KEY"}

    repo.write(SYNC, "mine")
    assert f"Kept your {SYNC}" in repo.twinpage("init", "--sync").out and repo.read(SYNC) == "mine"


@pytest.mark.parametrize(
    ("existing", "folder"), [({}, ".gitea"), ({".github/workflows/a.yml": ""}, ".github")]
)
def test_on_gitea_its_workflows_go_where_they_hide_none_of_the_users(repo, existing, folder):
    repo.commit("docs: start", PAGES | existing)
    repo.git("remote", "add", "origin", "https://gitea.example/team/docs.git")
    assert "Allow GitHub Actions" not in repo.twinpage("init", "--sync").out
    assert "GITEA_TOKEN" in job(repo, f"{folder}/workflows/twinpage-comment.yml")["steps"][-1]["env"]


def test_a_host_of_an_unknown_kind_is_asked_about(repo):
    repo.commit("docs: start", PAGES)
    repo.git("remote", "add", "origin", "https://code.example/team/docs.git")
    assert 'set forge = "github" in twinpage.toml' in repo.twinpage("init", "--sync").out
