"""A loopback stand-in for GitHub over a real bare repository, held to GitHub's OpenAPI description."""

import functools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from support.openapi import github_description
from support.repo import Repo

TOKEN = "ghp_0123456789abcdefSECRET"


class StandIn:
    """Each public method named like an operation's id answers that operation."""

    def __init__(self, description, folder):
        self.description = description
        self.bare = Repo.create(folder, "--bare")
        self.pulls, self.releases, self.rules = [], [], []
        self.check_runs, self.statuses = {}, {}
        self.requests, self.violations = [], []
        self.scripted = {}
        """For an operation's id, replies (status, body, headers) to give before the real one."""
        self.after = {}
        """For an operation's id, something to do once, between serving it and replying."""
        self.can_push = True
        self.server = HTTPServer(("127.0.0.1", 0), functools.partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def host(self, repo):
        """Make this `origin`. Git is sent straight to the bare repository; the API goes over HTTP."""
        repo.git("remote", "add", "origin", f"{self.url}/octo/docs.git")
        repo.git("config", f"url.{self.bare.root}.insteadOf", f"{self.url}/octo/docs.git")
        repo.git("push", "-q", "-u", "origin", "main")
        return self

    def count(self, operation):
        return sum(name == operation for name, _ in self.requests)

    def serve(self, method, target, headers, body):
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        operation, names = self.description.find(method, url.path.removeprefix("/api/v3"))
        self.description.check_request(operation, query, body)
        name = operation["operationId"]
        self.requests.append((name, body))
        if headers["Authorization"] != f"token {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        if self.scripted.get(name):
            return self.scripted[name].pop(0)
        arguments = [unquote(value) for value in names[2:]]
        status, reply = getattr(self, re.sub("[/-]", "_", name))(*arguments, **query, **(body or {}))
        reply = self.description.complete_reply(operation, status, reply)
        self.after.pop(name, lambda: None)()
        return status, reply, {}

    def repos_get(self):
        permissions = {"admin": False, "pull": True, "push": self.can_push}
        return 200, {"full_name": "octo/docs", "archived": False, "permissions": permissions}

    def pulls_list(self, head, state, per_page, page):
        found = [pull for pull in self.pulls if pull["state"] == state and f"octo:{pull['branch']}" == head]
        return 200, [self._pull(pull) for pull in _page(found, per_page, page)]

    def pulls_create(self, head, base, title, body):
        if any(pull["branch"] == head and pull["state"] == "open" for pull in self.pulls):
            error = {"code": "custom", "message": "A pull request already exists"}
            return 422, {"message": "Validation Failed", "errors": [error]}
        pull = {"number": len(self.pulls) + 1, "state": "open", "title": title, "body": body, "draft": False}
        pull |= {"branch": head, "into": base, "merged": False, "merged_at": None, "mergeable": None}
        self.pulls.append(pull | {"merge_commit_sha": "f" * 40, "mergeable_state": "clean"})
        return 201, self._pull(self.pulls[-1])

    def pulls_get(self, number):
        pull = self.pulls[int(number) - 1]
        reply = self._pull(pull)
        pull["mergeable"] = True  # Asking starts the job that works it out.
        return 200, reply

    def pulls_update(self, number, **fields):
        self.pulls[int(number) - 1].update(fields)
        return 200, self._pull(self.pulls[int(number) - 1])

    def pulls_merge(self, number, merge_method, sha=None, commit_title="Merge pull request"):
        pull = self.pulls[int(number) - 1]
        head = self.bare.git("rev-parse", pull["branch"])
        if pull["merged"] or pull["draft"]:
            return 405, {"message": "Pull Request is not mergeable"}
        if sha not in (None, head):
            return 409, {"message": "Head branch was modified. Review and try the merge again."}
        tree = self.bare.git("merge-tree", "--write-tree", pull["into"], head)
        parents = ["-p", pull["into"], *(["-p", head] if merge_method == "merge" else [])]
        commit = self.bare.git("commit-tree", tree, *parents, "-m", commit_title)
        self.bare.git("update-ref", f"refs/heads/{pull['into']}", commit)
        pull.update(
            state="closed", merged=True, merged_at="2030-01-01T00:00:00Z", merge_commit_sha=commit, sha=head
        )
        return 200, {"sha": commit, "merged": True, "message": "Pull Request successfully merged"}

    def checks_list_for_ref(self, ref, per_page, page):
        runs = self.check_runs.get(ref, [])
        return 200, {"total_count": len(runs), "check_runs": _page(runs, per_page, page)}

    def repos_get_combined_status_for_ref(self, ref, per_page, page):
        statuses = self.statuses.get(ref, [])
        states = {status["state"] for status in statuses} or {"pending"}
        state = "failure" if states & {"error", "failure"} else min(states)
        return 200, {
            "state": state,
            "total_count": len(statuses),
            "statuses": _page(statuses, per_page, page),
        }

    def repos_get_branch_rules(self, branch, per_page):
        return 200, self.rules

    def repos_get_release_by_tag(self, tag):
        found = [release for release in self.releases if release["tag_name"] == tag]
        return (200, found[0]) if found else (404, {"message": "Not Found"})

    def repos_create_release(self, **fields):
        if self.repos_get_release_by_tag(fields["tag_name"])[0] == 200:
            return 422, {"message": "Validation Failed", "errors": [{"code": "already_exists"}]}
        self.releases.append(fields | {"html_url": f"{self.url}/octo/docs/releases/tag/{fields['tag_name']}"})
        return 201, self.releases[-1]

    def _pull(self, pull):
        head = pull.get("sha") or self.bare.git("rev-parse", pull["branch"])
        return {key: value for key, value in pull.items() if key not in ("branch", "into", "sha", "fork")} | {
            "html_url": f"{self.url}/octo/docs/pull/{pull['number']}",
            "head": {"ref": pull["branch"], "sha": head, "repo": {"id": 2 if pull.get("fork") else 1}},
            "base": {"ref": pull["into"], "repo": {"id": 1}},
        }


def _page(items, per_page, page):
    size = min(int(per_page), 100)
    return items[(int(page) - 1) * size :][:size]


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, stand_in, *args):
        self.stand_in = stand_in
        super().__init__(*args)

    def do_GET(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, reply, headers = self.stand_in.serve(
                self.command, self.path, self.headers, json.loads(data) if data else None
            )
        except ConnectionAbortedError:
            return  # A test is losing the reply on purpose.
        except Exception as error:
            self.stand_in.violations.append(f"{self.command} {self.path}: {error!r}")
            status, reply, headers = 400, {"message": "the stand-in objects"}, {}
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_PATCH = do_GET

    def log_message(self, *args):
        pass


def lose_the_reply():
    raise ConnectionAbortedError


@pytest.fixture
def github(tmp_path, monkeypatch):
    """The stand-in, with its token in the environment. Anything that breaks the description fails."""
    stand_in = StandIn(github_description(), tmp_path / "github.git")
    threading.Thread(target=stand_in.server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    yield stand_in
    stand_in.server.shutdown()
    stand_in.server.server_close()
    assert stand_in.violations == []
