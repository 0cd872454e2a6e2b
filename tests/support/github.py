"""A loopback stand-in for GitHub over a real bare repository, held to GitHub's OpenAPI description."""

import functools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from support.landing import as_contributor, hook
from support.openapi import github_description
from support.repo import Repo

TOKEN, CONTRIBUTORS_TOKEN = "ghp_0123456789abcdefSECRET", "ghp_fedcba9876543210SECRET"
WORKFLOWS_TOKEN = "ghs_00112233445566778899SECRET"
_USERS = {
    f"token {TOKEN}": "octo",
    f"token {CONTRIBUTORS_TOKEN}": "contributor",
    f"token {WORKFLOWS_TOKEN}": "github-actions[bot]",
}
_METHODS = {"merge": "allow_merge_commit", "squash": "allow_squash_merge", "rebase": "allow_rebase_merge"}
_OBJECTION = 400, {"message": "the stand-in objects"}, {}


class StandIn:
    """GitHub for one repository, `octo/docs`, and for its fork.

    A method that is named after an operation's id answers that operation: `pulls_get` for "pulls/get". The
    methods from `fork` to `set_status` are those of `support.gitea.Hosted` too, so one test runs on both.
    """

    token_variable, contributors_token = "GH_ENTERPRISE_TOKEN", CONTRIBUTORS_TOKEN

    def __init__(self, description, folder):
        self.description = description
        self.bare = Repo.create(folder, "--bare")
        self.forked = Repo(folder.with_name("fork.git"))
        self.pulls = []
        self.releases = []
        self.rules = []
        self._comments = []
        self.reviews = {}
        """By the number of the pull request. The next three are by commit."""
        self.check_runs = {}
        self.workflow_runs = {}
        self.statuses = {}
        self.requests = []
        """The operation's id and the body of each request so far."""
        self.violations = []
        """Requests and replies that went against the description."""
        self.scripted = {}
        """For an operation's id, replies (status, body, headers) to give before the real one."""
        self.after = {}
        """For an operation's id, something to do once, between serving it and replying."""
        self.forbidden = set()
        """The operations that the token may not use."""
        self.owner = "octo"
        self.can_push = True
        self.methods = tuple(_METHODS)
        self.latest_release = None
        self.actions_may_open_pulls = True
        self.protection = None
        """The classic protection of main."""
        self.server = HTTPServer(("127.0.0.1", 0), functools.partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def host(self, repo):
        """Make this `origin`. Git is sent straight to the bare repository; the API goes over HTTP."""
        self._connect(repo, "octo")
        repo.git("push", "-q", "-u", "origin", "main")
        return self

    def fork(self, folder):
        """Fork the repository, and return the contributor's clone of the fork."""
        self.bare.git("clone", "-q", "--bare", ".", str(self.forked.root))
        copy = 'while read old new ref; do git push -q "%s" "+$new:refs/forked/${ref#refs/heads/}"; done'
        hook(self.forked.root, "post-receive", copy % self.bare.root)
        clone = Repo.create(folder)
        self._connect(clone, "contributor")
        clone.git("pull", "-q", "origin", "main")
        return as_contributor(clone)

    def clone(self, folder, as_reviewer=False):
        clone = Repo.create(folder)
        self._connect(clone, "octo")
        clone.git("fetch", "-q", "origin")
        clone.git("reset", "-q", "--hard", "origin/main")
        return clone

    def propose(self, branch, title, body, leave=True):
        self._user = "contributor"
        number = self.pulls_create(f"contributor:{branch}", "main", title, body)[1]["number"]
        self.give_leave(number, leave)
        return number

    def give_leave(self, number, leave=True):
        """Allow or forbid maintainers to push to a pull request's branch."""
        self.pulls[number - 1]["maintainer_can_modify"] = leave

    def pull(self, number):
        return self._pull(self.pulls[number - 1])

    def pull_count(self):
        return len(self.pulls)

    def review(self, number, approves, by="octo", state=None):
        state = state or ("APPROVED" if approves else "CHANGES_REQUESTED")
        self.reviews.setdefault(number, []).append({"user": {"login": by}, "state": state})

    def say(self, number, body):
        """Comment as the contributor."""
        self._user = "contributor"
        self.issues_create_comment(number, body)

    def comments(self, number):
        return [comment for pull, comment in self._comments if pull == int(number)]

    def protect(self, checks=(), approvals=0, up_to_date=False):
        self.protection = {
            "required_status_checks": {"contexts": list(checks), "strict": up_to_date},
            "required_pull_request_reviews": {"required_approving_review_count": approvals},
        }
        refusal = "echo 'GH006: Protected branch update failed for refs/heads/main.' >&2; exit 1"
        hook(self.bare.root, "update", f'[ "$1" != refs/heads/main ] || {{ {refusal}; }}')

    def allow_only(self, *methods):
        self.methods = methods

    def set_status(self, commit, state, context="tests"):
        others = [status for status in self.statuses.get(commit, []) if status["context"] != context]
        self.statuses[commit] = [*others, {"context": context, "state": state}]

    def start_workflow(self, commit, conclusion, *, ref="main", event="push", job="build"):
        """Add a run of ci.yml with one job. A run that awaits approval has none yet."""
        number = sum(map(len, self.workflow_runs.values())) + 1
        jobs = {} if conclusion == "action_required" else {job: conclusion}
        run, check_runs = workflow_run(number, jobs, event=event, ref=ref, conclusion=conclusion)
        self.workflow_runs.setdefault(commit, []).append(run)
        self.check_runs.setdefault(commit, []).extend(check_runs)

    def count(self, operation):
        """Count the requests so far for an operation."""
        return sum(name == operation for name, _ in self.requests)

    def serve(self, method, target, headers, body):
        """Check a request against the description, and return the reply's status, body and headers."""
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        operation, names = self.description.find(method, url.path.removeprefix("/api/v3"))
        self.description.check_request(operation, query, body)
        name = operation["operationId"]
        self.requests.append((name, body))
        self._user = _USERS.get(headers["Authorization"])
        self._asks_for_fork = names[:1] == ("contributor",)  # The path starts with the owner and the name.
        if self._user is None:
            return 401, {"message": "Bad credentials"}, {}
        if name in self.forbidden:
            return 403, {"message": "Resource not accessible by personal access token"}, {}
        if self.scripted.get(name):
            return self.scripted[name].pop(0)
        arguments = [unquote(value) for value in names[2:]]
        status, reply = getattr(self, re.sub("[/-]", "_", name))(*arguments, **query, **(body or {}))
        reply = self.description.complete_reply(operation, status, reply)
        self.after.pop(name, lambda: None)()
        return status, reply, {}

    def users_get_authenticated(self):
        if self._user.endswith("[bot]"):
            return 403, {"message": "Resource not accessible by integration"}
        return 200, {"login": self._user, "user_view_type": "private"}

    def issues_list_comments(self, number, per_page, page):
        return 200, _page(self.comments(number), per_page, page)

    def issues_create_comment(self, number, body):
        assert len(body) <= 65_536
        user = {"login": self._user, "type": "Bot" if self._user.endswith("[bot]") else "User"}
        self._comments.append((int(number), {"id": len(self._comments) + 1, "body": body, "user": user}))
        return 201, self._comments[-1][1]

    def issues_update_comment(self, id, body):
        """Whoever may write to the repository may edit anyone's comment."""
        assert len(body) <= 65_536
        comment = self._comments[int(id) - 1][1]
        comment["body"] = body
        return 200, comment

    def repos_get(self):
        is_fork = self._asks_for_fork
        may_push = is_fork if self._user == "contributor" else self.can_push
        reply = {field: method in self.methods for method, field in _METHODS.items()}
        reply |= {"full_name": f"{self.owner}/docs", "archived": False}
        if is_fork:
            reply |= {"full_name": "contributor/docs", "parent": {"full_name": f"{self.owner}/docs"}}
        return 200, reply | {"permissions": {"admin": False, "pull": True, "push": may_push}}

    def pulls_list(self, state, per_page, page, head=None, sort=None, direction=None):
        if self._asks_for_fork:
            return 200, []
        found = []
        for pull in reversed(self.pulls):
            if pull["state"] == state and head in (None, f"{self._owner_of(pull)}:{pull['branch']}"):
                found.append(pull)
        return 200, [self._pull(pull) for pull in _page(found, per_page, page)]

    def pulls_create(self, head, base, title, body):
        if not self.actions_may_open_pulls:
            return 403, {"message": "GitHub Actions is not permitted to create or approve pull requests."}
        owner, _, branch = head.rpartition(":")
        pull = {"number": len(self.pulls) + 1, "state": "open", "branch": branch, "fork": bool(owner)}
        if any(_is_same_proposal(old, pull) for old in self.pulls):
            error = {"code": "custom", "message": "A pull request already exists"}
            return 422, {"message": "Validation Failed", "errors": [error]}
        pull |= {"title": title, "body": body, "draft": False, "user": {"login": self._user}}
        pull |= {"into": base, "merged": False, "merged_at": None, "mergeable": None}
        self.pulls.append(pull | {"merge_commit_sha": "f" * 40, "maintainer_can_modify": bool(owner)})
        self.bare.git("symbolic-ref", f"refs/pull/{pull['number']}/head", self._head_ref(pull))
        return 201, self._pull(self.pulls[-1])

    def pulls_list_reviews(self, number, per_page, page):
        return 200, _page(self.reviews.get(int(number), []), per_page, page)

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
        head = self.bare.git("rev-parse", f"refs/pull/{number}/head")
        if pull["merged"] or pull["draft"] or merge_method not in self.methods:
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

    def actions_list_workflow_runs_for_repo(self, head_sha, per_page, page):
        runs = self.workflow_runs.get(head_sha, [])
        return 200, {"total_count": len(runs), "workflow_runs": _page(runs, per_page, page)}

    def actions_list_jobs_for_workflow_run(self, run_id, per_page, page):
        commit, run = self._find_run(int(run_id))
        suite = {"id": run["check_suite_id"]}
        jobs = [job for job in self.check_runs.get(commit, []) if job["check_suite"] == suite]
        return 200, {"total_count": len(jobs), "jobs": _page(jobs, per_page, page)}

    def repos_get_branch(self, branch):
        """Anyone may see the required checks; the rest of the protection is for administrators."""
        protection = self.protection if branch == "main" else None
        checks = {"contexts": protection["required_status_checks"]["contexts"] if protection else []}
        summary = {"enabled": bool(protection), "required_status_checks": checks}
        return 200, {"name": branch, "protected": bool(protection or self.rules), "protection": summary}

    def repos_get_branch_protection(self, branch):
        return 200, self.protection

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
        for release in self.releases:
            if release["tag_name"] == tag and not release.get("draft"):
                return 200, release
        return 404, {"message": "Not Found"}

    def repos_list_releases(self, per_page):
        return 200, _page(self.releases[::-1], per_page, 1)

    def repos_get_latest_release(self):
        return (200, self.latest_release) if self.latest_release else (404, {"message": "Not Found"})

    def repos_create_release(self, make_latest="true", **fields):
        if self.repos_get_release_by_tag(fields["tag_name"])[0] == 200:
            return 422, {"message": "Validation Failed", "errors": [{"code": "already_exists"}]}
        self.releases.append(fields | {"html_url": f"{self.url}/octo/docs/releases/tag/{fields['tag_name']}"})
        if make_latest == "true" and not fields.get("draft") and not fields.get("prerelease"):
            self.latest_release = self.releases[-1]
        return 201, self.releases[-1]

    def _connect(self, repo, owner):
        repo.git("remote", "add", "origin", f"{self.url}/{owner}/docs.git")
        for name, bare in (("octo", self.bare), ("contributor", self.forked)):
            repo.git("config", f"url.{bare.root}.insteadOf", f"{self.url}/{name}/docs.git")

    def _find_run(self, run_id):
        matches = []
        for commit, runs in self.workflow_runs.items():
            matches += [(commit, run) for run in runs if run["id"] == run_id]
        [match] = matches
        return match

    def _owner_of(self, pull):
        return "contributor" if pull["fork"] else self.owner

    def _head_ref(self, pull):
        return f"refs/{'forked' if pull['fork'] else 'heads'}/{pull['branch']}"

    def _pull(self, pull):
        """Return a pull request as the API shows it."""
        head = pull.get("sha") or self.bare.git("rev-parse", f"refs/pull/{pull['number']}/head")
        origin = {"id": 2 if pull["fork"] else 1, "full_name": f"{self._owner_of(pull)}/docs"}
        shown = {key: value for key, value in pull.items() if key not in ("branch", "into", "sha", "fork")}
        return shown | {
            "mergeable_state": pull.get("mergeable_state") or self._state(pull, head),
            "html_url": f"{self.url}/octo/docs/pull/{pull['number']}",
            "head": {"ref": pull["branch"], "sha": head, "repo": origin},
            "base": {"ref": pull["into"], "repo": {"id": 1}},
        }

    def _state(self, pull, head):
        """Work out `mergeable_state`. The token is an administrator's, so `pulls_merge` ignores it."""
        if not self.protection:
            return "clean"
        checks, reviews = self.protection.values()
        if checks["strict"] and self.bare.git("rev-list", f"{head}..{pull['into']}"):
            return "behind"
        passed = set()
        for status in self.statuses.get(head, []):
            if status["state"] == "success":
                passed.add(status["context"])
        for run in self.check_runs.get(head, []):
            if run.get("conclusion") == "success":
                passed.add(run["name"])
        verdicts = {}  # The latest of each reviewer.
        for review in self.reviews.get(pull["number"], []):
            verdicts[review["user"]["login"]] = review["state"]
        is_approved = list(verdicts.values()).count("APPROVED") >= reviews["required_approving_review_count"]
        return "clean" if is_approved and passed >= set(checks["contexts"]) else "blocked"


def workflow_run(
    number, jobs, *, event="pull_request", ref="topic", workflow=1, path="ci.yml", conclusion="success"
):
    """Return a run and its check runs. `jobs` gives each name's conclusion; None is still under way."""

    def state(conclusion):
        return {"status": "completed" if conclusion else "in_progress", "conclusion": conclusion}

    run = {"id": number, "check_suite_id": number, "workflow_id": workflow, "event": event, "path": path}
    run |= state(conclusion) | {"name": path, "head_branch": ref}
    check_runs = []
    for place, (name, result) in enumerate(jobs.items()):
        check_runs.append(
            {"id": number * 10 + place, "name": name, "check_suite": {"id": number}} | state(result)
        )
    return run, check_runs


def _is_same_proposal(old, new):
    return all(old[key] == new[key] for key in ("state", "branch", "fork"))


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
            status, reply, headers = _OBJECTION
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
    """Drop the connection. Put this in `StandIn.after`, so that the work is done but not confirmed."""
    raise ConnectionAbortedError


@pytest.fixture
def github(tmp_path, monkeypatch):
    """The stand-in, with its token in the environment. Anything that breaks the description fails."""
    stand_in = StandIn(github_description(), tmp_path / "github.git")
    threading.Thread(target=stand_in.server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    yield stand_in
    stand_in.server.shutdown()
    stand_in.server.server_close()
    assert stand_in.violations == []
