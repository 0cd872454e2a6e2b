"""Other people's pull requests. Unless marked, a test runs on a real Gitea and on the stand-in for GitHub."""

import json
import re
import shlex
import sys

import pytest

from support.landing import (
    ANSWERS,
    CHANGELOG,
    NOTE_EN,
    NOTE_ZH,
    elsewhere,
    engine,
    feature,
    gate,
    hook,
    refs,
    run,
    subjects,
)

pytestmark = pytest.mark.long

THEIR_WORDS = "I wrote **this** myself.\n\n- [x] Tested"
on_one_forge = pytest.mark.parametrize("hosted", ["github"], indirect=True)
on_gitea = pytest.mark.parametrize("hosted", [pytest.param("gitea", marks=pytest.mark.gitea)], indirect=True)


@pytest.fixture
def theirs(hosted, tmp_path):
    """The contributor's clone, with a feature that has no changelog entry."""
    return feature(hosted.fork(tmp_path / "theirs"))


def propose(hosted, clone, leave=True):
    branch = clone.git("branch", "--show-current")
    clone.git("push", "-q", "origin", branch)
    return hosted.propose(branch, "Retry, please", THEIR_WORDS, leave)


def on_main(repo, path):
    repo.git("fetch", "-q", "origin")
    return repo.git("show", f"origin/main:{path}")


def test_a_forks_pull_request_is_mended_reviewed_and_merged_by_its_number(hosted, repo, theirs):
    theirs.replace(NOTE_ZH, "30", "45")
    theirs.commit("docs: wait longer")
    land = "land", "--pr", propose(hosted, theirs)
    repo.git("switch", "-qc", "mine")
    repo.write("scratch.txt", "work in progress")
    before = repo.files(), refs(repo)

    hosted.review(1, approves=False)
    blocked = run(repo, *land, *engine(repo)[0], code=1)
    assert re.match(r"blocked: \w+ requested changes", blocked["reviews"])
    theirs.git("pull", "-q", "--ff-only", "origin", "topic")
    assert "45 seconds" in theirs.read(NOTE_EN)

    hosted.review(1, approves=True)
    token = gate(repo, *land)
    theirs.commit("feat: slip this in")
    theirs.git("push", "-q", "origin", "topic")
    assert "the head has moved" in run(repo, *land, "--confirm", token, code=1)["confirmation"]

    token = gate(repo, *land)
    hosted.review(1, approves=False)
    assert "requested changes" in run(repo, *land, "--confirm", token, code=1)["reviews"]
    assert (repo.files(), refs(repo), hosted.pull(1)["merged"]) == (*before, False)
    hosted.review(1, approves=True)
    run(repo, *land, "--confirm", token, code=0)

    pull = hosted.pull(1)
    assert (pull["merged"], pull["title"], hosted.pull_count()) == (True, "Retry, please", 1)
    assert (pull["body"].startswith(f"{THEIR_WORDS}\n\n<!--"), pull["body"].count("## Changelog")) == (
        True,
        1,
    )
    assert "retries" in on_main(repo, CHANGELOG)
    assert "already merged" in run(repo, *land, code=0)["land"]
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_without_leave_to_push_the_author_is_told_what_to_run(hosted, repo, theirs):
    theirs.git("branch", "-M", "main")
    land = "land", "--pr", propose(hosted, theirs, leave=False)
    head = theirs.git("rev-parse", "HEAD")
    asked = run(repo, *land, code=1)["push"]
    assert (hosted.pull(1)["head"]["sha"], "Allow edits by maintainers" in asked) == (head, True)
    assert "twinpage changelog add" in hosted.pull(1)["body"]

    assert theirs.twinpage(*shlex.split(re.search("`twinpage (.+)`", asked)[1])).code == 0
    theirs.commit()
    theirs.git("push", "-q", "origin", "main")
    run(repo, *land, "--confirm", gate(repo, *land), code=0)
    assert "Before this can merge" not in hosted.pull(1)["body"]


@on_gitea
def test_a_fetched_pull_request_is_found_and_never_opened_again(hosted, repo, theirs):
    hosted.allow_only("squash")
    propose(hosted, theirs)
    repo.git("fetch", "-q", "origin", "pull/1/head:review")
    repo.git("switch", "-q", "review")
    theirs.commit("fix: retry less\n\nCo-authored-by: A Friend <friend@example.com>", {"src/app.py": "2\n"})
    theirs.git("push", "-q", "origin", "topic")

    waiting = run(repo, "land", code=3)
    assert "squashed, the only way" in waiting["protection"]
    run(repo, "land", "--confirm", waiting["token"], code=0)
    assert "already merged" in run(repo, "land", code=0)["land"]
    assert (hosted.pull_count(), on_main(repo, "src/app.py")) == (1, "2")
    assert subjects(repo, "origin/main") == ["Retry, please (#1)", "chore: begin"]
    message = repo.git("log", "-1", "--format=%b", "origin/main")
    credited = repo.git("log", "-1", "--format=%(trailers:key=Co-authored-by)", "origin/main")
    assert "Networks fail." in message
    assert "friend@example.com" in credited and "contributor@example.com" in credited
    assert "test@example.com" not in credited  # twinpage's own mends earn no credit.


def test_two_parallel_pull_requests_land_with_both_entries(hosted, repo, theirs):
    for clone, entry in ((theirs, "Retries."), (feature(repo, "colours"), "Colours.")):
        clone.twinpage("changelog", "add", "Added", entry)
        clone.commit()
    land = "land", "--pr", propose(hosted, theirs)
    run(repo, "land", "--confirm", gate(repo, "land"), code=0)
    assert run(repo, *land, "--check", code=0)["merge"].startswith("warning")
    run(repo, *land, "--confirm", gate(repo, *land), code=0)
    assert on_main(repo, CHANGELOG).endswith("- A cache.\n- Colours.\n- Retries.")


def test_from_a_forks_clone_the_pull_request_opens_upstream(hosted, repo, theirs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv(hosted.token_variable, hosted.contributors_token)
        assert "twinpage land --pr 1" in run(theirs, "land", code=1)["protection"]
        upstream = re.sub("//[^/]*@", "//", repo.git("config", "remote.origin.url"))
        theirs.git("remote", "add", "upstream", upstream)
        again = run(theirs, "land", "--base", "upstream/main", code=1)
        assert "is up to date" in again["pull-request"]
    pull = hosted.pull(1)
    assert pull["head"]["repo"]["full_name"].startswith("contributor/") and "Closes #7" in pull["body"]
    assert pull.get("maintainer_can_modify") or pull["allow_maintainer_edit"]


def test_whatever_protects_the_base_is_shown_before_the_confirmation(hosted, repo, theirs):
    land = "land", "--pr", propose(hosted, theirs), "--no-changelog", "it is internal"
    elsewhere(repo, "main", "origin")
    hosted.protect(checks=["tests"], approvals=1, up_to_date=True)
    hosted.allow_only("squash", "rebase")
    report = run(repo, *land, code=1)
    assert "requires 1 approval, and this has 0" in report["reviews"]
    assert "behind main" in report["protection"] and "--merge squash or rebase" in report["protection"]
    assert "tests (required, not reported yet)" in report["ci"]

    theirs.git("pull", "-q", "--no-rebase", "--no-edit", repo.git("config", "remote.origin.url"), "main")
    theirs.git("push", "-q", "origin", "topic")
    hosted.review(1, approves=True)
    land = *land, "--merge", "squash"
    token = gate(repo, *land)
    assert run(repo, *land, "--confirm", token, code=1)["ci"].startswith("blocked")
    hosted.set_status(theirs.git("rev-parse", "HEAD"), "success")
    run(repo, *land, "--confirm", token, code=0)


@on_one_forge
@pytest.mark.parametrize("is_checked_out", [False, True])
def test_no_program_or_setting_of_the_pull_request_is_used(hosted, repo, theirs, tmp_path, is_checked_out):
    ran = tmp_path / "ran"
    translator = shlex.split(engine(repo)[0][1])
    repo.commit("chore: add the engine", {"engine.py": translator[2]})
    repo.git("push", "-q")
    theirs.git("pull", "-q", "--no-rebase", "--no-edit", repo.git("config", "remote.origin.url"), "main")
    for name in ("post-checkout", "pre-commit", "pre-push", "reference-transaction", "post-index-change"):
        hook(theirs.root, name, f"echo {name} >> {ran}")
    theirs.replace(
        "twinpage.toml", 'forge = "github"', 'forge = "local"\nmerge = "rebase"\ngate.changelog = "off"'
    )
    theirs.replace(NOTE_ZH, "30", "45")
    script = f"open({str(ran)!r}, 'a').write('script')"
    theirs.commit("docs: wait longer", {"engine.py": script, ".gitattributes": "*.md filter=tidy\n"})
    arguments = ["--pr", propose(hosted, theirs)]
    if is_checked_out:
        repo.git("fetch", "-q", "origin", "pull/1/head")
        repo.git("switch", "-q", "--detach", "FETCH_HEAD")
        arguments = []
    else:
        repo.git("config", "filter.tidy.smudge", f"{sys.executable} engine.py; cat")
        repo.git("config", "filter.tidy.clean", f"{sys.executable} engine.py; cat")
    repo.git("config", "core.hooksPath", "hooks")

    command = shlex.join([sys.executable, "engine.py", *translator[3:]])
    report = run(repo, "land", *arguments, "--command", command, code=3)
    assert "`forge`, `merge`" in report["settings"] and "with a merge commit" in report["confirmation"]
    assert (CHANGELOG in report["commit"], NOTE_EN in report["commit"]) == (True, True)
    run(repo, "land", *arguments, "--confirm", report["token"], code=0)
    assert not ran.exists(), ran.read_text()


@on_one_forge
def test_with_no_engine_the_filled_packet_is_taken_by_the_next_run(hosted, repo, theirs):
    theirs.replace(NOTE_ZH, "30", "45")
    theirs.commit("docs: wait longer")
    land = "land", "--pr", propose(hosted, theirs)
    file = re.search(r"to (\S+packet.json)", run(repo, *land, code=1)["translate"])[1]
    packet = json.loads(repo.read(file))
    for segment in packet["segments"]:
        segment["translation"] = ANSWERS[segment["source"]]
    repo.write(file, json.dumps(packet))
    assert NOTE_EN in run(repo, *land, code=3)["commit"]


@on_one_forge
def test_the_maintainers_commits_on_a_fetched_pull_request_go_to_it_only_with_leave(hosted, repo, theirs):
    propose(hosted, theirs, leave=False)
    repo.git("fetch", "-q", "origin", "pull/1/head:review")
    repo.git("switch", "-q", "review")
    repo.commit("fix: retry less", {"src/app.py": "2\n"})
    assert "you have added commits" in run(repo, "land", code=1)["push"]
    hosted.give_leave(1)
    gate(repo, "land")
    assert (hosted.pull_count(), subjects(hosted.forked, "topic")[1]) == (1, "fix: retry less")


@on_one_forge
def test_a_branch_stacked_on_the_users_own_pull_request_gets_another(hosted, repo):
    gate(feature(repo), "land")
    repo.git("switch", "-qc", "more")
    repo.commit("test: cover retries", {"tests/test_app.py": ""})
    gate(repo, "land")
    assert [pull["branch"] for pull in hosted.pulls] == ["topic", "more"]


@on_gitea
def test_a_number_that_is_unknown_or_closed_is_named_as_the_cause(hosted, repo, theirs):
    assert "has no pull request 9" in repo.twinpage("land", "--pr", 9).err
    hosted.call("PATCH", f"/pulls/{propose(hosted, theirs)}", state="closed")
    assert "closed without a merge" in run(repo, "land", "--pr", 1, code=1)["forge"]


@on_one_forge
def test_the_base_is_fetched_once_however_many_pull_requests_share_the_fetched_commits(
    hosted, repo, theirs, tmp_path, monkeypatch
):
    for name in ("one", "two", "three"):
        theirs.git("switch", "-qc", name, "topic")
        theirs.commit(f"fix: retry {name}", {"src/app.py": f"{name}\n"})
        propose(hosted, theirs)
    repo.git("fetch", "-q", "origin", "pull/1/head:fetched")
    repo.git("switch", "-qc", "review", "fetched^")
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    run(repo, "land", code=3)
    fetches = re.findall(r"built-in: git fetch .*refs/heads/main:", (tmp_path / "trace").read_text())
    assert (len(fetches), hosted.pull_count()) == (1, 3)
