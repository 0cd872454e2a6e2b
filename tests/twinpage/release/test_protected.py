"""Releasing on a forge whose base takes only pull requests: a real Gitea, and the stand-in for GitHub."""

from support.landing import CHANGELOG, elsewhere, gate, hook, killed_after, run, start
from twinpage.git.remote import Remote
from twinpage.landing.destination import Destination
from twinpage.release import run as release
from twinpage.release.publish import Publication
from twinpage.release.pull import ReleasePull


def configure(repo, settings, files=None):
    text = repo.read("twinpage.toml") + f"\n[release]\ntimeout = 0.2\n{settings}"
    repo.commit("chore: configure", {"twinpage.toml": text, **(files or {})})
    repo.git("push", "-q", "origin", "main")


def releases(hosted):
    return hosted.releases() if callable(hosted.releases) else hosted.releases


def test_one_confirmation_lands_and_tags_the_release_though_a_kill_follows_each_step(hosted, repo):
    configure(repo, "")
    hosted.protect(checks=["tests"])
    parent, waiting = repo.git("rev-parse", "HEAD"), run(repo, "release", code=3)
    assert "only pull requests" in waiting["protection"] and hosted.pull_count() == 0
    confirm = "release", "--confirm", waiting["token"]
    for owner, name in (
        (release, "commit_edits"),
        (release, "reset_branch"),
        (Remote, "push"),
        (Destination, "open_or_update"),
    ):
        killed_after(repo, owner, name, *confirm)
    assert gate(repo, "release") == waiting["token"]
    assert "pending" in run(repo, *confirm, code=1)["ci"]
    assert (repo.git("rev-parse", "HEAD"), repo.git("tag"), repo.git("status", "-s")) == (parent, "", "")

    hosted.set_status(repo.git("ls-remote", "origin", "release/*").split()[0], "success")
    for owner, name in (
        (Destination, "merge"),
        (ReleasePull, "land"),
        (Publication, "_tag"),
        (Remote, "push"),
        (Publication, "publish"),
    ):
        killed_after(repo, owner, name, *confirm)
    run(repo, *confirm, code=0)
    tips = {
        line.split()[0]
        for line in repo.git("ls-remote", "origin", "refs/heads/main", "v0.2.0^{}").splitlines()
    }
    assert (tips, hosted.pull_count(), len(releases(hosted))) == ({repo.git("rev-parse", "HEAD")}, 1, 1)
    assert "[0.2.0]" in repo.read(CHANGELOG)


def test_a_base_that_moves_while_checks_are_pending_needs_a_new_confirmation(github, repo):
    hosted = github.host(start(repo, 'forge = "github"\n'))
    hosted.protect(checks=["tests"])
    token = gate(repo, "release")
    run(repo, "release", "--confirm", token, code=1)
    elsewhere(hosted.bare, "main")
    repo.git("pull", "-q", "--ff-only", "origin", "main")
    refused = run(repo, "release", "--confirm", token, code=1)
    assert "void" in refused["confirmation"] and "close that pull request" in refused["earlier"]
    assert repo.git("tag") == ""


def test_a_refused_push_leaves_no_commit_or_tag_and_a_draft_pre_release_follows(hosted, repo):
    workflow = {
        ".github/workflows/tag.yml": "on: workflow_dispatch\n# - uses: softprops/action-gh-release@v2\n"
    }
    configure(repo, 'forge-release = "draft"\n', workflow)
    before, token = (repo.git("rev-parse", "HEAD"), repo.files()), gate(repo, "release", "--pre", "rc")
    refusing = hook(repo.root / ".git", "pre-push", "exit 1")
    assert "rejected" in run(repo, "release", "--pre", "rc", "--confirm", token, code=1)["push"]
    assert (repo.git("rev-parse", "HEAD"), repo.files(), repo.git("tag")) == (*before, "")
    refusing.unlink()
    run(repo, "release", "--pre", "rc", "--confirm", token, code=0)
    assert [(r["tag_name"], r["draft"], r["prerelease"]) for r in releases(hosted)] == [
        ("v0.2.0rc1", True, True)
    ]


def test_a_workflow_that_makes_the_release_is_named_and_can_be_left_to_it(github, repo):
    hosted = github.host(start(repo, 'forge = "github"\n'))
    configure(repo, "", {".github/workflows/tag.yml": "steps:\n  - uses: softprops/action-gh-release@v2\n"})
    assert "tag.yml (softprops/action-gh-release)" in run(repo, "release", code=3)["workflow"]
    repo.commit("chore: leave it", {"twinpage.toml": repo.read("twinpage.toml") + 'forge-release = "off"\n'})
    repo.git("push", "-q", "origin", "main")
    done = run(repo, "release", "--confirm", gate(repo, "release"), code=0)
    assert ("workflow" in done, releases(hosted)) == (False, [])
