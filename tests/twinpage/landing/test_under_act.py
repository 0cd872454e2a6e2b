"""The workflows that `init --sync` writes, and the composite action, run by act against loopback servers."""

import sys
from pathlib import Path

import pytest

from support.act import OUR_ACTION, ROOT, Act
from support.gitea import Runner, wait_for
from support.github import TOKEN, WORKFLOWS_TOKEN
from support.model_server import ModelServer
from support.repo import Repo
from twinpage.autosync.commits import write_own_commit
from twinpage.git.repository import Git

pytestmark = pytest.mark.act

SOURCE, TARGET = "docs/en/a.md", "docs/zh-CN/a.md"
CHANGED, TRANSLATED = "Entries are kept in memory.", "条目保存在内存中。"
SETTINGS = """\
forge = "{forge}"

[[pairs]]
source = "docs/en/*.md"
target = "docs/zh-CN/*.md"
source-language = "en"
target-language = "zh-CN"

[translate]
engine = "openai"
model = "loopback"
base-url = "{url}"
"""
WITH_THE_ACTION = f"""\
on: [push, workflow_run]
jobs:
  only:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: {OUR_ACTION}
        with:
          command: ${{{{ github.event_name == 'push' && 'sync' || 'comment' }}}}
          languages: zh-CN
          limit: 5
"""
PUSH = {"ref": "refs/heads/main", "repository": {"fork": False}}
KEY = {"OPENAI_API_KEY": "sk-loopback"}


class Setup:
    """A repository after `init --sync`, on its forge, with a model server."""

    def __init__(self, request, forge):
        self.repo = repo = request.getfixturevalue("repo")
        self.model = request.getfixturevalue("model")
        pages = {SOURCE: "# Cache\n\nEntries are kept on disk.\n", TARGET: "# 缓存\n\n条目保存在磁盘上。\n"}
        repo.commit(
            "docs: start", pages | {"twinpage.toml": SETTINGS.format(forge=forge, url=self.model.url())}
        )
        assert repo.twinpage("init", "--sync").code == 0
        self.folder = repo.root / f".{forge}" / "workflows"
        for path in self.folder.iterdir():
            repo.replace(path, 'TWINPAGE_SOURCE: ""', f'TWINPAGE_SOURCE: "git+{ROOT.as_uri()}"')
        repo.commit("ci: translate")
        server = request.getfixturevalue(forge)
        self.hosted = server.host(repo)
        program, home = request.getfixturevalue("act_program"), repo.root.with_name("act")
        url = repo.git("config", "remote.origin.url")
        if forge == "github":
            self.act = Act(program, home, url, WORKFLOWS_TOKEN, server.bare.root)
        else:
            self.act = Act(program, home, url.replace(server.token, "TOKEN"), token=None)

    def propose(self):
        """Open a fork's pull request, and return the events that it sets off, by name."""
        fork = self.hosted.fork(self.repo.root.with_name("theirs"))
        fork.git("switch", "-qc", "topic")
        head = fork.commit("docs: say memory", {SOURCE: f"# Cache\n\n{CHANGED}\n"})
        fork.git("push", "-q", "origin", "topic")
        number = self.hosted.propose("topic", "docs: say memory", "")
        run = {"event": "pull_request", "head_sha": head, "head_branch": "topic", "pull_requests": []}
        return {
            "pull_request": {"pull_request": self.hosted.pull(number)},
            "workflow_run": {"workflow_run": run},
        }

    def change_the_base(self):
        self.repo.commit("docs: say memory", {SOURCE: f"# Cache\n\n{CHANGED}\n"})
        self.repo.git("push", "-q")

    def run(self, name, event, payload, **options):
        code, log = self.act.run(self.folder / name, event, payload, **options)
        assert code == 0, log
        return log

    def run_for_gitea(self, runner, name):
        """Run the job that Gitea has started, with its event and its token."""
        job = runner.take(name)
        self.act.token = job["token"]
        return self.run(name, job["event_name"], job["event"])

    def offered(self, number):
        """The author of a pull request, and the translation on its branch."""
        wait_for(lambda: self.hosted.pull_count() == number)
        self.repo.git("fetch", "-q", "origin", "twinpage/sync")
        return self.hosted.pull(number)["user"]["login"], self.repo.git("show", f"FETCH_HEAD:{TARGET}")


@pytest.fixture
def model():
    with ModelServer({CHANGED: TRANSLATED}) as server:
        yield server


@pytest.mark.gitea
@pytest.mark.parametrize("is_private", [False, True])
def test_a_gitea_jobs_own_token_keeps_the_comment(request, is_private):
    setup = Setup(request, "gitea")
    runner = Runner(setup.hosted)
    setup.propose()
    setup.hosted.call("PUT", "/collaborators/contributor", permission="read")
    setup.hosted.call("PATCH", "", private=is_private)
    setup.run_for_gitea(runner, "twinpage-comment.yml")
    fork = Repo(setup.repo.root.with_name("theirs"))
    fork.commit("docs: translate", {TARGET: f"# 缓存\n\n{TRANSLATED}\n"})
    fork.git("push", "-q", "origin", "topic")
    setup.run_for_gitea(runner, "twinpage-comment.yml")
    [comment] = setup.hosted.comments(1)
    assert comment["user"]["login"] == "gitea-actions" and "all is mended" in comment["body"]


@pytest.mark.gitea
def test_a_gitea_job_asks_for_a_users_token_and_with_it_opens_the_pull_request(request):
    setup = Setup(request, "gitea")
    setup.change_the_base()
    runner = Runner(setup.hosted)
    job = runner.take("twinpage-sync.yml", setup.repo.git("rev-parse", "HEAD"))
    setup.act.token = job["token"]
    code, log = setup.act.run(setup.folder / "twinpage-sync.yml", "push", job["event"], KEY)
    assert code != 0 and "add it as the secret TWINPAGE_TOKEN" in log, log
    secrets = KEY | {"TWINPAGE_TOKEN": setup.hosted.server.token}
    setup.run("twinpage-sync.yml", "push", job["event"], secrets=secrets)
    assert TRANSLATED in setup.offered(1)[1] and len(setup.model.requests) == 1
    assert "in sync" in setup.run_for_gitea(runner, "twinpage.yml")


@pytest.mark.parametrize("forge", ["github", pytest.param("gitea", marks=pytest.mark.gitea)])
def test_a_push_that_sync_made_starts_no_further_run_but_a_reviewers_does(request, forge):
    def starts_a_run(message):
        event = {"ref": "refs/heads/twinpage/sync", "head_commit": {"message": message}}
        return "Set up job" in setup.act.run(setup.folder / "twinpage-sync.yml", "push", event)[1]

    setup = Setup(request, forge)
    setup.act.token = setup.act.token or setup.hosted.server.token
    own = write_own_commit(Git(setup.repo.root), setup.repo.git("write-tree"), [], "docs: sync translations")
    assert not starts_a_run(setup.repo.git("log", "-1", "--format=%B", own))
    assert starts_a_run("docs: reword")


def test_a_forks_change_to_a_source_passes_the_gate_and_gets_one_comment(request):
    setup = Setup(request, "github")
    events = setup.propose()
    assert "may follow later" in setup.run("twinpage.yml", "pull_request", events["pull_request"])
    for _ in range(2):
        setup.run("twinpage-comment.yml", "workflow_run", events["workflow_run"])
    [comment] = setup.hosted.comments(1)
    assert "Translations will follow" in comment["body"]


@pytest.mark.parametrize(
    ("secrets", "variables", "author"),
    [
        ({}, {}, "github-actions[bot]"),
        ({"TWINPAGE_TOKEN": TOKEN}, {}, "octo"),
        ({"TWINPAGE_APP_KEY": TOKEN}, {"TWINPAGE_APP_ID": "1"}, "octo"),
    ],
    ids=["own token", "personal token", "app"],
)
def test_a_push_to_the_base_opens_the_translations_pull_request(request, secrets, variables, author):
    setup = Setup(request, "github")
    setup.change_the_base()
    setup.run("twinpage-sync.yml", "push", PUSH, secrets=KEY | secrets, variables=variables)
    assert setup.offered(1) == (author, f"# 缓存\n\n{TRANSLATED}")
    [asked] = setup.model.requests
    assert "Bearer sk-loopback" in asked.headers.values()
    setup.run("twinpage.yml", "pull_request", {"pull_request": setup.hosted.pull(1)})


def test_the_job_names_the_setting_that_stops_it_and_the_next_run_pays_nothing(request):
    setup = Setup(request, "github")
    setup.change_the_base()
    setup.hosted.actions_may_open_pulls = False
    code, log = setup.act.run(setup.folder / "twinpage-sync.yml", "push", PUSH, KEY)
    assert code != 0 and "Allow GitHub Actions to create and approve pull requests" in log
    setup.hosted.actions_may_open_pulls = True
    setup.run("twinpage-sync.yml", "schedule", {"schedule": "23 3 * * *"}, secrets=KEY)
    assert TRANSLATED in setup.offered(1)[1] and len(setup.model.requests) == 1


def test_the_composite_action_comments_and_translates(request):
    setup = Setup(request, "github")
    (setup.folder / "own.yml").write_text(WITH_THE_ACTION)
    setup.run("own.yml", "workflow_run", setup.propose()["workflow_run"])
    assert "Translations will follow" in setup.hosted.comments(1)[0]["body"]
    setup.change_the_base()
    setup.run("own.yml", "push", PUSH)
    assert TRANSLATED in setup.offered(2)[1]


@pytest.mark.install
def test_the_sync_workflow_installs_all_that_its_engine_needs(request):
    setup = Setup(request, "github")
    setup.change_the_base()
    setup.act.python = Path(sys.executable)
    setup.run("twinpage-sync.yml", "push", PUSH, secrets=KEY)
    assert TRANSLATED in setup.offered(1)[1]
