"""From branch to merged to released, on a real Gitea."""

import httpx
import pytest

from support.gitea import wait_for
from support.landing import (
    CHANGELOG,
    NOTE_EN,
    NOTE_ZH,
    elsewhere,
    feature,
    gate,
    hook,
    killed_after,
    run,
    start,
    subjects,
)
from twinpage.forge.api import Api
from twinpage.forge.choice import choose_forge
from twinpage.forge.hosts.gitea import Gitea
from twinpage.forge.model import ApprovedMerge, PullSource
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.landing import commit, preparing
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.release import run as release
from twinpage.release.publish import Publication

pytestmark = pytest.mark.gitea

GITEA = 'forge = "gitea"\n'


def test_a_branch_is_merged_and_released_though_a_kill_follows_each_step(gitea, repo):
    hosted = gitea.host(start(repo, GITEA))
    feature(repo, "feat/重试")
    for owner, name in (
        (commit, "apply"),
        (preparing, "commit_edits"),
        (Remote, "push"),
        (Gitea, "create_pull"),
    ):
        killed_after(repo, owner, name, "land")
    hosted.call("PATCH", "/pulls/1", body="An old description.")
    killed_after(repo, Gitea, "edit_pull", "land")
    waiting = run(repo, "land", code=3)
    [pull] = hosted.pulls()
    assert (pull["title"], pull["body"], pull["merged"]) == (
        "feat: add retries",
        waiting["description"],
        False,
    )
    assert "An old description" not in pull["body"]
    killed_after(repo, Gitea, "merge", "land", "--confirm", waiting["token"])
    assert "already merged" in run(repo, "land", "--confirm", waiting["token"], code=0)["land"]
    assert ([pull["merged"] for pull in hosted.pulls()], hosted.call("GET", "/tags")) == ([True], [])

    repo.git("switch", "-q", "main")
    assert "behind" in run(repo, "release", code=1)["preflight"]
    repo.git("pull", "-q", "--ff-only")
    token = gate(repo, "release")
    steps = (
        (commit, "apply"),
        (release, "commit_edits"),
        (Publication, "_tag"),
        (Remote, "push"),
        (Gitea, "publish"),
    )
    for owner, name in (*steps, (Publication, "verify")):
        killed_after(repo, owner, name, "release", "--confirm", token)
    done = repo.twinpage("release", "--confirm", token)
    assert (done.code, gitea.token in done.out + done.err) == (0, False)

    [published] = hosted.releases()
    assert (published["tag_name"], published["body"].lower().count("retries")) == ("v0.2.0", 1)
    for note in (NOTE_ZH, NOTE_EN):
        link = f"{gitea.url}/maintainer/{hosted.name}/src/tag/v0.2.0/{note}"
        assert link in published["body"]
        assert gitea.api.get(link).status_code == 200
    assert (
        repo.git("ls-remote", "origin", "main", "v0.2.0^{}").split()[::2]
        == [repo.git("rev-parse", "HEAD")] * 2
    )
    assert len(subjects(repo)) == 5
    assert repo.read(CHANGELOG).count("[0.2.0]") == 1


def test_whatever_happens_between_gate_and_merge_blocks_it(gitea, repo):
    hosted = gitea.host(start(repo, GITEA + 'merge = "squash"\n'))

    def refusal(token, step):
        report = run(repo, "land", "--confirm", token, code=1)
        assert not hosted.call("GET", "/pulls/1")["merged"]
        return report[step]

    token = gate(feature(repo), "land")
    approved = repo.git("rev-parse", "HEAD")
    elsewhere(repo, "topic", "origin")
    assert "the head has moved" in refusal(token, "confirmation")
    assert "git pull origin topic" in run(repo, "land", code=1)["push"]
    wait_for(lambda: "pushed to after" in _pinned_merge(repo, approved))
    repo.git("pull", "-q", "origin", "topic")

    token = gate(repo, "land")
    elsewhere(repo, "main", "origin")
    assert "the base has moved" in refusal(token, "confirmation")

    token = gate(repo, "land")
    hosted.call("PATCH", "/pulls/1", body="Edited in the browser.")
    assert "edited on the forge" in refusal(token, "confirmation")
    hosted.call("PATCH", "/pulls/1", title="WIP: feat: add retries")
    assert "draft" in run(repo, "land", code=1)["pull-request"]

    head = repo.git("rev-parse", "HEAD")
    hosted.set_status(head, "pending")
    waiting = run(repo, "land", "--title", "feat: retry", code=3)
    assert waiting["ci"].startswith("warning: pending: tests")
    assert "pending: tests" in refusal(waiting["token"], "ci")
    hosted.set_status(head, "failure")
    assert "failed: tests" in refusal(waiting["token"], "ci")
    hosted.set_status(head, "success")
    assert "verify" not in run(repo, "land", "--confirm", waiting["token"], code=0)
    assert subjects(repo, "origin/main") == ["feat: retry (#1)", "chore: meanwhile", "chore: begin"]
    assert "already merged" in run(repo, "land", code=0)["land"]
    assert len(hosted.pulls()) == 1


def _pinned_merge(repo, head):
    """Go round twinpage's own look at the head, to show that the server holds the pin as well."""
    forge, _ = choose_forge(Git(repo.root), "gitea")
    with pytest.raises(Refused) as raised:
        forge.merge(forge.read_pull(1), ApprovedMerge("squash", head, ""))
    return raised.value.message


def test_a_rejected_push_blocks_leaves_nothing_half_pushed_and_is_continued(gitea, repo):
    hosted = gitea.host(start(repo, GITEA + 'merge = "rebase"\n[release]\ntimeout = 0.3\n'))
    hosted.call("POST", "/branch_protections", rule_name="topic", enable_push=False)
    assert "rejected" in run(feature(repo), "land", code=1)["push"]
    assert hosted.pulls() == []
    hosted.call("DELETE", "/branch_protections/topic")
    assert "verify" not in run(repo, "land", "--confirm", gate(repo, "land"), code=0)

    repo.git("switch", "-q", "main")
    repo.git("pull", "-q", "--ff-only")
    token = gate(repo, "release")
    refusing = hook(repo.root / ".git", "pre-push", "exit 1")
    done = repo.twinpage("release", "--confirm", token)
    assert (done.code, "rejected" in done.out, gitea.token in done.out + done.err) == (1, True, False)
    assert (repo.git("ls-remote", "--tags", "origin"), hosted.releases()) == ("", [])

    refusing.unlink()
    killed_after(repo, Remote, "push", "release", "--confirm", token)
    released = repo.git("rev-parse", "HEAD")
    for state, words in (("pending", "timed out"), ("failure", "failed: build")):
        hosted.set_status(released, state, "build")
        assert words in run(repo, "release", "--confirm", token, code=1)["tag-checks"]
    hosted.set_status(released, "success", "build")
    run(repo, "release", "--confirm", token, code=0)
    assert len(hosted.releases()) == 1


def test_a_failing_status_past_the_first_page_is_seen_where_pages_are_short(gitea, repo):
    head = repo.commit()
    hosted = gitea.host(repo)
    for number in range(7):
        hosted.set_status(head, "failure" if number in (0, 6) else "success", f"job {number}")
    checks = choose_forge(Git(repo.root), "gitea")[0].checks(head)
    assert (len(checks), sum(check.state == "failed" for check in checks)) == (7, 2)


@pytest.fixture
def tagged(gitea, repo):
    repo.commit()
    hosted = gitea.host(repo)
    repo.git("tag", "v1.0.0")
    repo.git("push", "-q", "origin", "v1.0.0")
    # This page lists the tags that Gitea has taken in, so the real race is over.
    wait_for(lambda: "v1.0.0" in gitea.api.get(f"{gitea.url}/maintainer/{hosted.name}/tags").text)
    return hosted, choose_forge(Git(repo.root), "gitea")[0]


def answer_posts(monkeypatch, statuses, *, arrive=False):
    """Answer the next writes with these statuses. The real race lasts milliseconds, and cannot be ordered."""
    send = Api._follow

    def follow(api, method, url, body):
        if method != "POST" or not statuses:
            return send(api, method, url, body)
        if arrive:
            send(api, method, url, body).raise_for_status()
        return httpx.Response(statuses.pop(0))

    monkeypatch.setattr(Api, "_follow", follow)


@pytest.mark.parametrize(("status", "arrive"), [(409, False), (500, False), (500, True)])
def test_a_release_that_meets_giteas_intake_of_its_tag_is_made_once(tagged, monkeypatch, status, arrive):
    hosted, forge = tagged
    answer_posts(monkeypatch, [status], arrive=arrive)
    url = forge.publish("v1.0.0", "The notes.")
    assert [(each["html_url"], each["body"]) for each in hosted.releases()] == [(url, "The notes.")]


def test_a_release_that_gitea_keeps_failing_is_reported(tagged, monkeypatch):
    hosted, forge = tagged
    answer_posts(monkeypatch, [500, 500])
    with pytest.raises(TwinpageError, match="answered 500 to POST"):
        forge.publish("v1.0.0", "The notes.")
    assert hosted.releases() == []


def test_a_hotfix_stays_a_draft_because_gitea_would_make_it_the_latest(tagged, repo):
    hosted, forge = tagged
    forge.publish("v1.0.0", "The notes.")
    repo.git("tag", "-a", "-m", "The fix.", "v0.9.1")
    repo.git("push", "-q", "origin", "v0.9.1")
    for _ in range(2):
        assert "left as a draft" in forge.publish("v0.9.1", "The fix.", latest=False)
    [hotfix] = [release for release in hosted.releases() if release["tag_name"] == "v0.9.1"]
    assert (hotfix["draft"], hotfix["prerelease"], hotfix["body"]) == (True, False, "The fix.")
    assert hosted.call("GET", "/releases/latest")["tag_name"] == "v1.0.0"

    hosted.call("PATCH", f"/releases/{hotfix['id']}", draft=False)
    assert hosted.call("GET", "/releases/latest")["tag_name"] == "v0.9.1"
    assert "published already" in forge.publish("v0.9.1", "The fix.", latest=False)


def test_the_gate_says_that_a_hotfix_will_be_left_as_a_draft(gitea, repo):
    hosted = gitea.host(start(repo, GITEA))
    repo.git("branch", "0.2.x")
    repo.commit("feat!: begin again")
    repo.git("tag", "v1.0.0")
    repo.git("push", "-q", "origin", "main", "0.2.x", "v1.0.0")
    repo.git("switch", "-q", "0.2.x")
    waiting = run(repo, "release", "--base", "0.2.x", code=3)
    assert "draft the release (if published, it would displace v1.0.0" in waiting["plan"]
    done = run(repo, "release", "--base", "0.2.x", "--confirm", waiting["token"], code=0)
    assert "left as a draft" in done["release"]
    assert [(each["tag_name"], each["draft"]) for each in hosted.releases()] == [("v0.2.0", True)]


def test_a_pull_request_is_closed_without_a_merge(tagged, repo):
    hosted, forge = tagged
    repo.commit("feat: more", {"a.txt": "a"})
    repo.git("push", "-q", "origin", "HEAD:refs/heads/topic")
    forge.close_pull(forge.create_pull(PullSource("topic"), "main", "feat: more", "").number)
    assert [(pull["state"], pull["merged"]) for pull in hosted.pulls()] == [("closed", False)]
