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

OWNER = "maintainer"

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
ENABLED = false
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
    def __init__(self, url, token):
        self.url, self.token = url, token
        headers = {"Authorization": f"token {token}"}
        self.api = httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=120, trust_env=False)
        self._numbers = itertools.count(1)

    def host(self, repo):
        """Make a repository here, and push `repo`'s main to it as `origin`."""
        name = f"project{next(self._numbers)}"
        self.api.post("/user/repos", json={"name": name, "default_branch": "main"}).raise_for_status()
        site = self.url.replace("://", f"://{OWNER}:{self.token}@")
        repo.git("remote", "add", "origin", f"{site}/{OWNER}/{name}.git")
        repo.git("push", "-q", "-u", "origin", "main")
        hosted = Hosted(self, name)
        wait_for(lambda: not hosted.call("GET", "")["empty"])
        return hosted


class Hosted:
    """One repository on the server, seen as its maintainer would see it in a browser."""

    def __init__(self, server, name):
        self.server, self.name = server, name

    def call(self, method, path, **body):
        response = self.server.api.request(method, f"/repos/{OWNER}/{self.name}{path}", json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def pulls(self):
        return self.call("GET", "/pulls?state=all")

    def releases(self):
        return self.call("GET", "/releases")

    def set_status(self, commit, state, context="tests"):
        self.call("POST", f"/statuses/{commit}", state=state, context=context)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "Gitea took too long"
        time.sleep(0.1)


@contextlib.contextmanager
def running(program):
    # Gitea refuses to run as root, and `nobody` may be shut out of pytest's folders and the program's.
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    identity = (
        {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
    )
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
        user = ["--username", OWNER, "--email", "test@example.com", "--password", secrets.token_hex()]
        scopes = ["--access-token", "--access-token-scopes", "write:repository,write:user"]
        created = run([*command, "admin", "user", "create", *user, *scopes])
        token = next(line for line in created.stdout.splitlines() if "Access token" in line).split()[-1]
        with (home / "log.txt").open("w") as log:
            process = subprocess.Popen([*command, "web"], stdout=log, stderr=log, **options)
        try:
            server = Server(f"http://127.0.0.1:{port}", token)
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
