"""A real Gitea on 127.0.0.1, started once in each test process that asks for it."""

import contextlib
import functools
import itertools
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from support.landing import as_contributor
from support.repo import Repo
from twinpage.forge.hosts.gitea import Gitea

OWNER, CONTRIBUTOR, REVIEWER = "maintainer", "contributor", "reviewer"

SETTINGS = """\
RUN_USER = {user}
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {home}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
ENABLED = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = true
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[queue.pr_patch_checker]
; With a channel here, a busy machine can leave a pull request "being checked" for ever.
TYPE = level
[api]
MAX_RESPONSE_ITEMS = 5
[log]
LEVEL = Warn
"""


class Server:
    """A running Gitea, with a token for each of its three users."""

    def __init__(self, url, tokens):
        self.url = url
        self.tokens = tokens
        self.token = tokens[OWNER]
        headers = {"Authorization": f"token {self.token}"}
        self.api = httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=120, trust_env=False)
        self._numbers = itertools.count(1)

    def host(self, repo):
        """Make a repository here, and push `repo`'s main to it as `origin`."""
        name = f"project{next(self._numbers)}"
        self.api.post("/user/repos", json={"name": name, "default_branch": "main"}).raise_for_status()
        repo.git("remote", "add", "origin", self.clone_url(OWNER, f"{OWNER}/{name}"))
        repo.git("push", "-q", "-u", "origin", "main")
        hosted = Hosted(self, name)
        wait_for(lambda: not hosted.call("GET", "")["empty"])
        return hosted

    def clone_url(self, user, full_name):
        return f"{self.url.replace('://', f'://{user}:{self.tokens[user]}@')}/{full_name}.git"


class Hosted:
    """One repository on the server, seen as its maintainer would see it in a browser.

    From `fork` on, the methods are those of the stand-in for GitHub too, so that one test runs on both.
    """

    token_variable = "GITEA_TOKEN"

    def __init__(self, server, name):
        self.server, self.name = server, name
        self.contributors_token = server.tokens[CONTRIBUTOR]

    def call(self, method, path, by=OWNER, **body):
        headers = {"Authorization": f"token {self.server.tokens[by]}"}
        response = self.server.api.request(
            method, f"/repos/{OWNER}/{self.name}{path}", json=body or None, headers=headers
        )
        assert response.is_success, response.text
        return response.json() if response.content else None

    def pulls(self):
        return self.call("GET", "/pulls?state=all")

    def releases(self):
        return self.call("GET", "/releases")

    def set_status(self, commit, state, context="tests"):
        self.call("POST", f"/statuses/{commit}", state=state, context=context)

    def fork(self, folder):
        """The contributor's clone of their new fork."""
        self.call("POST", "/forks", by=CONTRIBUTOR, name=self.name)
        url = self.server.clone_url(CONTRIBUTOR, f"{CONTRIBUTOR}/{self.name}")
        Repo(folder.parent).git("clone", "-q", url, str(folder))
        return as_contributor(Repo(folder))

    def clone(self, folder, as_reviewer=False):
        """A fresh clone, as CI makes one, or that of a reviewer who may push."""
        if as_reviewer:
            self.call("PUT", f"/collaborators/{REVIEWER}", permission="write")
        url = self.server.clone_url(REVIEWER if as_reviewer else OWNER, f"{OWNER}/{self.name}")
        Repo(folder.parent).git("clone", "-q", url, str(folder))
        return Repo(folder)

    def propose(self, branch, title, body, leave=True):
        """Open a pull request from the fork, with or without leave for maintainers to push."""
        fields = {"head": f"{CONTRIBUTOR}:{branch}", "base": "main", "title": title, "body": body}
        number = self.call("POST", "/pulls", by=CONTRIBUTOR, **fields)["number"]
        self.give_leave(number, leave)
        return number

    def give_leave(self, number, leave=True):
        self.call("PATCH", f"/pulls/{number}", by=CONTRIBUTOR, allow_maintainer_edit=leave)

    def pull(self, number):
        return self.call("GET", f"/pulls/{number}")

    def pull_count(self):
        return len(self.pulls())

    def review(self, number, approves):
        event = "APPROVED" if approves else "REQUEST_CHANGES"
        self.call("POST", f"/pulls/{number}/reviews", event=event, body="Read it.")

    def say(self, number, body):
        """Comment as the contributor."""
        self.call("POST", f"/issues/{number}/comments", by=CONTRIBUTOR, body=body)

    def comments(self, number):
        return self.call("GET", f"/issues/{number}/comments")

    def protect(self, checks=(), approvals=0, up_to_date=False):
        """Let changes reach main only through pull requests."""
        self.call(
            "POST",
            "/branch_protections",
            rule_name="main",
            enable_status_check=bool(checks),
            status_check_contexts=list(checks),
            required_approvals=approvals,
            block_on_outdated_branch=up_to_date,
        )

    def allow_only(self, *methods):
        fields = {field: method in methods for method, field in Gitea.method_fields.items()}
        self.call("PATCH", "", has_pull_requests=True, default_merge_style=methods[0], **fields)


class Runner:
    """Takes one repository's jobs from Gitea Actions as a runner would. A test then runs them."""

    def __init__(self, hosted):
        self._url = f"{hosted.server.url}/api/actions/runner.v1.RunnerService"
        self._headers = {}
        token = hosted.call("POST", "/actions/runners/registration-token")["token"]
        runner = self._call("Register", name="test", token=token, labels=["ubuntu-latest"])["runner"]
        self._headers = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}

    def take(self, workflow, commit=None):
        """The `github` context of this workflow's next job, with its event and its token.

        Name the `commit` after several pushes: Gitea cancels an earlier one's job, which ends its token.
        """

        def fetch():
            context = self._call("FetchTask").get("task", {}).get("context", {})
            is_wanted = context.get("workflow") == workflow and commit in (None, context["sha"])
            return context if is_wanted else None

        return wait_for(fetch)

    def _call(self, name, /, **body):
        response = httpx.post(
            f"{self._url}/{name}", json=body, headers=self._headers, timeout=120, trust_env=False
        )
        assert response.is_success, response.text
        return response.json()


def wait_for(condition, seconds=120):
    """Wait until the condition gives a true value, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gitea took too long"
        time.sleep(0.1)
    return value


@contextlib.contextmanager
def running(program):
    """Start Gitea in a scratch folder, give its Server, and kill it afterwards."""
    # Gitea refuses to run as root, and `nobody` may be shut out of pytest's folders and the program's.
    if os.geteuid() == 0:
        account = pwd.getpwnam("nobody")
        identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    else:
        account = pwd.getpwuid(os.geteuid())
        identity = {}
    with tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (home / "app.ini").write_text(SETTINGS.format(user=account.pw_name, home=home, port=port))
        if identity:
            program = shutil.copy(program, home / "gitea")
            for path in (home, *home.iterdir()):
                os.chown(path, account.pw_uid, account.pw_gid)
        path = os.pathsep.join([os.defpath, os.environ["PATH"]])
        options = {"cwd": home, "env": {"HOME": folder, "USER": account.pw_name, "PATH": path}, **identity}
        command = [program, "--config", home / "app.ini"]
        run = functools.partial(subprocess.run, capture_output=True, text=True, check=True, **options)
        run([*command, "migrate"])
        tokens = {}
        for name in (OWNER, CONTRIBUTOR, REVIEWER):
            user = ["--username", name, "--email", f"{name}@example.com", "--password", secrets.token_hex()]
            flags = ["--must-change-password=false", "--access-token", "--access-token-scopes"]
            # The contributor lacks the scope that tells whose token it is, which `land` does not ask for.
            scopes = "write:repository,write:issue"
            if name == OWNER:
                scopes += ",write:user"
            created = run([*command, "admin", "user", "create", *user, *flags, scopes]).stdout
            tokens[name] = next(line for line in created.splitlines() if "Access token" in line).split()[-1]
        with (home / "log.txt").open("w") as log:
            process = subprocess.Popen([*command, "web"], stdout=log, stderr=log, **options)
        try:
            server = Server(f"http://127.0.0.1:{port}", tokens)
            wait_for(lambda: _answers(server, process, home / "log.txt"))
            yield server
        finally:
            process.kill()
            process.wait()


def _answers(server, process, log):
    assert process.poll() is None, log.read_text()
    with contextlib.suppress(httpx.TransportError):
        return server.api.get("/version").is_success
    return False


_started = []


@pytest.fixture
def gitea(gitea_program, request, monkeypatch):
    """The server, with its token in the environment.

    Each module that imports a session fixture would get its own copy, so the one server is kept here.
    """
    if not _started:
        stack = contextlib.ExitStack()
        request.config.add_cleanup(stack.close)
        _started.append(stack.enter_context(running(gitea_program)))
    monkeypatch.setenv("GITEA_TOKEN", _started[0].token)
    return _started[0]
