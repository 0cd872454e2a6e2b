"""The whole workflow against the stand-in for GitHub, which can also time a race exactly."""

import pytest

from support.github import TOKEN, lose_the_reply
from support.landing import NOTE_ZH, elsewhere, feature, gate, hook, refs, run, start, subjects
from support.pages import change_source

pytestmark = pytest.mark.long


@pytest.fixture
def hosted(github, repo):
    github.host(start(repo, 'forge = "github"\n'))
    return repo


def test_a_branch_is_merged_and_released_though_the_reply_to_each_write_is_lost(github, hosted):
    def losing(operation, *arguments):
        github.after[operation] = lose_the_reply
        done = hosted.twinpage(*arguments)
        assert (done.code, "no answer" in done.err, TOKEN in done.out + done.err) == (2, True, False)

    feature(hosted)
    losing("pulls/create", "land")
    github.pulls[0]["body"] = None
    losing("pulls/update", "land")
    token = gate(hosted, "land")
    losing("pulls/merge", "land", "--confirm", token)
    run(hosted, "land", "--confirm", token, code=0)

    hosted.git("switch", "-q", "main")
    hosted.git("pull", "-q", "--ff-only")
    token = gate(hosted, "release")
    losing("repos/create-release", "release", "--confirm", token)
    run(hosted, "release", "--confirm", token, code=0)
    writes = ("pulls/create", "pulls/update", "pulls/merge", "repos/create-release")
    assert list(map(github.count, writes)) == [1, 1, 1, 1]
    assert f"{github.url}/octo/docs/blob/v0.2.0/{NOTE_ZH}" in github.releases[0]["body"]
    assert github.bare.git("describe", "main") == "v0.2.0"


def test_a_stale_research_note_is_never_pushed_but_a_stale_dev_note_gets_its_pull_request(github, hosted):
    change_source(feature(hosted))
    hosted.commit()
    run(hosted, "land", code=1)
    assert (github.pulls, github.bare.git("branch", "--list", "topic")) == ([], "")
    hosted.git("revert", "--no-edit", "HEAD")
    hosted.replace(NOTE_ZH, "30", "45")
    hosted.commit()
    assert "translate --import" in run(hosted, "land", code=1)["translate"]
    assert "stale" in github.pulls[0]["body"]


def test_a_base_that_moves_while_the_checks_are_read_voids_the_token(github, hosted):
    token = gate(feature(hosted), "land")
    github.after["checks/list-for-ref"] = lambda: elsewhere(github.bare, "main")
    assert "the base has moved" in run(hosted, "land", "--confirm", token, code=1)["land"]
    assert github.count("pulls/merge") == 0


def test_a_base_that_moves_in_the_last_instant_is_reported_after_the_merge(github, hosted):
    hosted.commit("chore: add a file", {"late.txt": "late"})
    hosted.git("push", "-q", "origin", "HEAD:refs/heads/late")
    hosted.git("reset", "-q", "--hard", "HEAD~")
    token = gate(feature(hosted), "land")
    merge = github.pulls_merge

    def racing(*arguments, **fields):
        github.bare.git("update-ref", "refs/heads/main", "late")
        return merge(*arguments, **fields)

    github.pulls_merge = racing
    assert "moved at the last moment" in run(hosted, "land", "--confirm", token, code=0)["verify"]


def test_a_pull_request_pointed_at_another_base_on_the_same_commit_voids_the_token(github, hosted):
    token = gate(feature(hosted), "land")
    github.bare.git("branch", "stable", "main")
    github.pulls[0]["into"] = "stable"
    assert "void" in run(hosted, "land", "--confirm", token, code=1)["confirmation"]
    assert "not main" in run(hosted, "land", "--base", "origin/main", code=1)["forge"]


def test_a_branch_used_again_after_its_merge_gets_a_new_pull_request(github, hosted):
    run(feature(hosted), "land", "--confirm", gate(hosted, "land"), code=0)
    head = hosted.commit("test: cover retries", {"tests/test_app.py": ""})
    github.pulls[0]["sha"] = head  # As Gitea reports it.
    gate(hosted, "land")
    assert [pull["title"] for pull in github.pulls] == ["feat: add retries", "test: cover retries"]


def test_a_merge_queue_gets_a_described_pull_request_and_no_token(github, hosted):
    github.rules = [{"type": "merge_queue"}]
    assert "add it to the queue" in run(feature(hosted), "land", code=1)["pull-request"]
    assert "Closes #7" in github.pulls[0]["body"]


def test_dry_runs_need_neither_a_token_nor_the_server(github, hosted, monkeypatch):
    monkeypatch.delenv("GH_ENTERPRISE_TOKEN")
    run(hosted, "release", "--dry-run", code=0)
    run(feature(hosted), "land", "--dry-run", code=0)
    assert github.requests == []


def test_a_wrong_token_stops_before_anything_is_written(github, hosted, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "not-the-token")
    before = refs(feature(hosted))
    assert "401" in run(hosted, "land", code=2)["forge"]
    assert refs(hosted) == before


def test_a_release_that_was_refused_and_then_overtaken_leaves_nothing_behind(github, hosted):
    token, before = gate(hosted, "release"), hosted.files()
    refusing = hook(github.bare.root, "pre-receive", "exit 1")
    assert "rejected" in run(hosted, "release", "--confirm", token, code=1)["push"]
    assert (hosted.files(), hosted.git("tag")) == (before, "")
    refusing.unlink()
    elsewhere(github.bare, "main")
    assert "behind origin/main" in run(hosted, "release", "--confirm", token, code=1)["preflight"]
    assert (hosted.files(), hosted.git("tag"), github.bare.git("tag")) == (before, "", "")
    hosted.git("pull", "-q", "--ff-only")
    run(hosted, "release", "--confirm", gate(hosted, "release"), code=0)
    assert subjects(github.bare, "main") == ["chore(release): v0.2.0", "chore: meanwhile", "chore: begin"]


def test_a_red_base_or_an_unpushed_commit_is_not_released(github, hosted):
    token = gate(hosted, "release")
    github.statuses[hosted.git("rev-parse", "HEAD")] = [{"context": "tests", "state": "failure"}]
    assert "failed: tests" in run(hosted, "release", "--confirm", token, code=1)["ci"]
    hosted.commit("chore: unreviewed")
    assert "origin lacks" in run(hosted, "release", code=1)["preflight"]
    assert hosted.git("tag") == ""


def test_checks_that_start_late_are_waited_for(github, hosted):
    hosted.commit("ci: add a workflow", {".github/workflows/release.yml": ""})
    hosted.git("push", "-q")
    token = gate(hosted, "release")

    def start_late():
        released = github.bare.git("rev-parse", "main")
        passed = [{"name": "wheel", "status": "completed", "conclusion": "success"}]
        github.after["checks/list-for-ref"] = lambda: github.check_runs.update({released: passed})

    github.after["repos/create-release"] = start_late
    assert run(hosted, "release", "--confirm", token, code=0)["tag-checks"] == "passed: 1 check passed"


@pytest.mark.parametrize(
    ("conclusion", "detail"),
    [
        ("failure", "failed: publish"),
        (None, "timed out after 0.3 s; pending: publish"),
        ("action_required", "awaiting approval: ci.yml"),
    ],
)
def test_the_run_of_the_tag_is_not_hidden_by_the_run_of_the_branch(github, repo, conclusion, detail):
    github.host(start(repo, 'forge = "github"\n[release]\ntimeout = 0.3\n'))

    def start_both():
        released = github.bare.git("rev-parse", "main")
        github.start_workflow(released, conclusion, ref="v0.2.0", job="publish")
        github.start_workflow(released, "skipped", ref="main", job="publish")

    github.after["repos/create-release"] = start_both
    report = run(repo, "release", "--confirm", gate(repo, "release"), code=1)
    assert report["tag-checks"].startswith(f"blocked: {detail}\n")


def test_a_branch_that_has_passed_already_does_not_end_the_wait_for_the_tag(github, hosted):
    hosted.commit("ci: add a workflow", {".github/workflows/ci.yml": ""})
    hosted.git("push", "-q")

    def start_the_tags_run_after_the_first_look():
        released = github.bare.git("rev-parse", "main")
        github.start_workflow(released, "success", ref="main")
        github.after["repos/get-combined-status-for-ref"] = lambda: github.start_workflow(
            released, "failure", ref="v0.2.0", job="publish"
        )

    github.after["repos/create-release"] = start_the_tags_run_after_the_first_look
    report = run(hosted, "release", "--confirm", gate(hosted, "release"), code=1)
    assert report["tag-checks"].startswith("blocked: failed: publish")


def test_workflows_that_await_approval_block_with_the_button_to_press(github, hosted):
    token = gate(feature(hosted), "land")
    head = hosted.git("rev-parse", "HEAD")
    github.start_workflow(head, "action_required", ref="topic", event="pull_request")
    refused = hosted.twinpage("land", "--confirm", token)
    assert (refused.code, github.count("pulls/merge")) == (1, 0)
    assert "awaiting approval: ci.yml" in refused.out and "Approve workflows to run" in refused.out
    assert "failed" not in refused.out
    github.start_workflow(head, "success", ref="topic", event="pull_request")
    run(hosted, "land", "--confirm", token, code=0)


def test_a_required_check_is_a_name_and_no_pattern(github, hosted):
    github.protect(checks=["test [a]"])
    gate(feature(hosted), "land")
    head = hosted.git("rev-parse", "HEAD")
    github.set_status(head, "success", "test a")
    assert "test [a] (required, not reported yet)" in run(hosted, "land", code=3)["ci"]
    github.set_status(head, "success", "test [a]")
    assert run(hosted, "land", code=3)["ci"] == "passed: 2 checks passed"


def test_a_push_to_the_forge_after_the_gate_voids_the_token_though_nothing_moved_here(github, hosted):
    token = gate(feature(hosted), "land")
    elsewhere(github.bare, "topic")
    before = refs(github.bare)
    refused = run(hosted, "land", "--confirm", token, code=1)
    assert refused["confirmation"].startswith("blocked: the confirmation is void: the head has moved on the")
    assert (github.count("pulls/merge"), refs(github.bare)) == (0, before)


def test_a_token_for_one_merge_method_confirms_no_other(github, hosted):
    token = gate(feature(hosted), "land")
    before = refs(github.bare)
    assert "void" in run(hosted, "land", "--merge", "squash", "--confirm", token, code=1)["confirmation"]
    github.allow_only("rebase")
    assert "void" in run(hosted, "land", "--confirm", token, code=1)["confirmation"]
    assert (github.count("pulls/merge"), refs(github.bare)) == (0, before)


def test_a_release_on_a_protected_base_is_confirmed_for_one_merge_method(github, hosted):
    github.protect()
    token = gate(hosted, "release")
    before = refs(hosted), refs(github.bare), hosted.files()
    github.allow_only("squash")
    assert "void" in run(hosted, "release", "--confirm", token, code=1)["confirmation"]
    assert (refs(hosted), refs(github.bare), hosted.files(), github.pulls) == (*before, [])
