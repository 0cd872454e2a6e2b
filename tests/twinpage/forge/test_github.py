import time

import pytest
from jsonschema import ValidationError

from support.github import TOKEN, lose_the_reply, workflow_run
from twinpage.forge import api
from twinpage.forge.choice import choose_forge
from twinpage.forge.model import ApprovedMerge, Check, NotYet, PullSource, Review, Rules
from twinpage.git.repository import Git
from twinpage.messages.errors import Refused, TwinpageError

CODE_SCANNING = "dynamic/github-code-scanning/codeql"


@pytest.fixture
def forge(github, repo):
    repo.commit("chore: start")
    github.host(repo)
    repo.commit("feat: more", {"a.txt": "a"})
    repo.git("push", "-q", "origin", "HEAD:refs/heads/topic")
    return choose_forge(Git(repo.root), "github")[0]


@pytest.fixture
def pull(forge):
    return forge.read_pull(forge.create_pull(PullSource("topic"), "main", "feat: more", "text").number)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(api, "time", type("Clock", (), {"sleep": taken.append, "time": time.time}))
    return taken


def test_the_description_catches_a_wrong_path_field_or_reply(github):
    description = github.description
    merge, _ = description.find("PUT", "/repos/octo/docs/pulls/1/merge")
    with pytest.raises(AssertionError):
        description.find("POST", "/repos/octo/docs/pulls/1/merge")
    with pytest.raises(ValidationError):
        description.check_request(merge, {}, {"head_commit_id": "abc"})
    with pytest.raises(ValidationError):
        description.complete_reply(merge, 200, {"merged": "yes"})


def test_an_open_pull_request_is_not_merged_though_it_has_a_trial_merge_commit(forge, pull):
    assert forge.find_open_pull(PullSource("topic")).number == pull.number
    assert pull.merge_commit is None


def test_a_forks_branch_of_the_same_name_is_not_ours(github, forge, pull):
    github.pulls[0]["fork"] = True
    assert forge.find_open_pull(PullSource("topic")) is None


def test_a_merge_is_pinned_to_the_approved_head(github, forge, pull, repo):
    repo.commit("feat: unseen")
    repo.git("push", "-q", "origin", "HEAD:topic")
    with pytest.raises(Refused, match="pushed to after the confirmation"):
        forge.merge(pull, ApprovedMerge("merge", pull.head, ""))
    assert not github.pulls[0]["merged"]


def test_a_merge_waits_until_github_knows_that_it_can(forge):
    pull = forge.create_pull(PullSource("topic"), "main", "feat: more", "text")
    with pytest.raises(NotYet):
        forge.merge(pull, ApprovedMerge("squash", pull.head, ""))
    forge.merge(pull, ApprovedMerge("squash", pull.head, ""))
    assert [merged.number for merged in forge.merged_pulls(PullSource("topic"))] == [pull.number]


@pytest.mark.parametrize("state", ["blocked", "behind"])
def test_a_branch_rule_is_not_bypassed_even_by_a_token_that_could(github, forge, pull, state):
    github.pulls[0]["mergeable_state"] = state
    with pytest.raises(Refused, match="protects main"):
        forge.merge(pull, ApprovedMerge("merge", pull.head, ""))
    assert github.count("pulls/merge") == 0


def test_merge_queues_and_stacks_are_refused_with_what_to_do(github, forge, pull):
    forge.require_mergeable(pull)
    github.rules = [{"type": "deletion"}, {"type": "merge_queue"}]
    with pytest.raises(Refused, match="merge queue") as raised:
        forge.require_mergeable(pull)
    assert pull.label in raised.value.help
    github.pulls[0]["stack"] = {"base": {"ref": "main"}}
    with pytest.raises(Refused, match="stack"):
        forge.require_mergeable(pull)


def test_no_statuses_means_no_checks_though_github_calls_that_pending(forge, pull):
    assert forge.checks(pull.head) == []


def test_check_runs_and_statuses_are_read_to_the_last_page(github, forge, pull):
    passed = [{"name": f"job {n}", "status": "completed", "conclusion": "success"} for n in range(100)]
    github.check_runs[pull.head] = [
        *passed,
        {"name": "slow", "status": "in_progress"},
        {"name": "cut", "status": "completed", "conclusion": "cancelled"},
        {"name": "unneeded", "status": "completed", "conclusion": "skipped"},
    ]
    github.statuses[pull.head] = [{"context": "outside", "state": "error"}]
    assert [check for check in forge.checks(pull.head) if check.state != "passed"] == [
        Check("slow", "pending"),
        Check("cut", "failed"),
        Check("outside", "failed"),
    ]


def test_a_release_is_created_once_even_when_a_workflow_gets_there_first(github, forge):
    github.after["repos/list-releases"] = lambda: github.repos_create_release(tag_name="v1.0.0")
    assert forge.publish("v1.0.0", "notes") == forge.publish("v1.0.0", "notes")
    assert len(github.releases) == 1


def test_rate_limits_are_obeyed_with_retry_after_before_the_reset_time(github, forge, pauses):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 40}
    github.scripted["repos/get"] = [
        (403, {}, {**spent, "retry-after": 3}),
        (429, {}, spent),
        (403, {}, spent),
    ]
    forge.sign_in()
    assert pauses[0] == 3
    assert [20 < pause <= 41 for pause in pauses[1:]] == [True, True]


def test_a_long_rate_limit_is_reported_and_not_slept_through(github, forge, pauses):
    github.scripted["repos/get"] = [(429, {}, {"retry-after": 1800})]
    with pytest.raises(TwinpageError, match="limiting") as raised:
        forge.sign_in()
    assert "30 min" in raised.value.help
    assert pauses == []


def test_a_read_only_token_is_named_as_the_cause(github, forge, pull):
    allowance = {"x-ratelimit-remaining": 99, "x-ratelimit-reset": 1}
    github.scripted["pulls/update"] = [
        (403, {"message": "Resource not accessible by integration"}, allowance)
    ]
    with pytest.raises(TwinpageError, match="not accessible") as raised:
        forge.edit_pull(pull.number, "title", "body")
    assert "fork" in raised.value.help
    github.can_push = False
    with pytest.raises(TwinpageError, match="can only read"):
        forge.beside("octo/docs").sign_in()


def test_a_read_is_repeated_after_a_server_error_but_a_write_never_is(github, forge, pauses):
    github.scripted["repos/get"] = [(502, b"<html>", {})]
    forge.sign_in()
    github.after["pulls/create"] = lose_the_reply
    with pytest.raises(TwinpageError, match="no answer"):
        forge.create_pull(PullSource("topic"), "main", "title", "body")
    assert (github.count("repos/get"), github.count("pulls/create")) == (2, 1)


def test_a_redirect_is_followed_on_the_same_origin_only(github, forge):
    github.scripted["repos/get"] = [(301, {}, {"Location": "/api/v3/repos/octo/renamed"})]
    forge.sign_in()
    assert github.count("repos/get") == 2
    # The same server under another name: had the client followed, the count would show it.
    elsewhere = github.url.replace("127.0.0.1", "localhost")
    github.scripted["repos/get"] = [(307, {}, {"Location": f"{elsewhere}/api/v3/repos/octo/docs"})]
    with pytest.raises(TwinpageError, match="did not follow"):
        forge.beside("octo/docs").sign_in()
    assert github.count("repos/get") == 3


def test_a_token_that_the_server_echoes_is_not_printed(github, forge):
    github.scripted["repos/get"] = [(401, {"message": f"{TOKEN} is bad"}, {})]
    with pytest.raises(TwinpageError, match=r"\[hidden\] is bad") as raised:
        forge.sign_in()
    assert TOKEN not in raised.value.message + raised.value.help


def test_a_page_that_is_not_json_is_an_error_with_a_next_step(github, forge):
    github.scripted["repos/get"] = [(200, b"<html>Sign in</html>", {})]
    with pytest.raises(TwinpageError, match="not what this kind of forge sends"):
        forge.sign_in()


def test_a_proxy_that_cannot_be_used_is_named_as_the_cause(forge, monkeypatch):
    monkeypatch.setenv("all_proxy", "carrier-pigeon://127.0.0.1")
    with pytest.raises(TwinpageError, match="proxy"):
        forge.sign_in()


@pytest.mark.parametrize("forbidden", [None, "checks/list-for-ref"], ids=["classic", "fine-grained"])
@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        pytest.param(
            [
                workflow_run(2, {"test": "success"}),
                workflow_run(1, {"test": "failure", "${{ matrix.os }}": "cancelled"}, conclusion="failure"),
            ],
            {("test", "passed")},
            id="superseded",
        ),
        pytest.param(
            [
                workflow_run(1, {"test": "failure"}, event="push", conclusion="failure"),
                workflow_run(2, {"lint": "failure"}, workflow=2, conclusion="failure"),
                workflow_run(3, {"test": "success", "lint": "success"}),
            ],
            {("test", "passed"), ("test", "failed"), ("lint", "passed"), ("lint", "failed")},
            id="another event or workflow",
        ),
        pytest.param(
            [
                workflow_run(1, {"nightly": "failure"}, event="schedule", conclusion="failure"),
                workflow_run(2, {"Dependabot": None}, event="dynamic", path="dynamic/dependabot/updates"),
            ],
            set(),
            id="not set off by the commit",
        ),
        pytest.param(
            [
                workflow_run(1, {"publish": "failure"}, event="push", ref="v1.0.0", conclusion="failure"),
                workflow_run(2, {"publish": "skipped"}, event="push", ref="main"),
            ],
            {("publish", "failed"), ("publish", "passed")},
            id="a tag and a branch",
        ),
        pytest.param(
            [
                workflow_run(1, {"Analyze": None}, event="dynamic", path=CODE_SCANNING, conclusion=None),
                workflow_run(2, {"copilot": None}, event="dynamic", path="dynamic/agents/a", workflow=2),
            ],
            {("Analyze", "pending")},
            id="GitHub's own workflows",
        ),
        pytest.param(
            [workflow_run(1, {}, conclusion="action_required")],
            {("ci.yml", "awaiting approval")},
            id="not approved yet",
        ),
        pytest.param(
            [workflow_run(1, {"build": "success"}, conclusion=None)],
            {("build", "passed"), ("ci.yml", "pending")},
            id="jobs behind needs",
        ),
        pytest.param(
            [workflow_run(1, {}, conclusion="startup_failure")], {("ci.yml", "failed")}, id="no job"
        ),
    ],
)
def test_only_the_runs_that_still_count_are_checks(github, forge, runs, expected, forbidden):
    github.forbidden = {forbidden}
    github.workflow_runs["abc"] = [run for run, _ in runs]
    github.check_runs["abc"] = [job for _, jobs in runs for job in jobs]
    assert {(check.name, check.state) for check in forge.checks("abc")} == expected


def test_only_an_event_that_is_about_the_commit_counts(github, forge):
    about = ["push", "create", "release", "pull_request_target", "merge_group", "workflow_dispatch"]
    others = ["workflow_run", "repository_dispatch", "delete", "milestone", "gollum", "status", "a_new_one"]
    for event in about + others:
        github.start_workflow("abc", "failure", event=event, job=event)
    assert [check.name for check in forge.checks("abc")] == about


def test_a_token_that_cannot_read_workflow_runs_lets_no_run_hide_another(github, forge):
    github.forbidden = {"actions/list-workflow-runs-for-repo"}
    github.start_workflow("abc", "failure", ref="v1.0.0")
    github.start_workflow("abc", "success", ref="main")
    assert forge.checks("abc") == [Check("build", "failed"), Check("build", "passed")]


def test_a_token_that_can_read_no_checks_at_all_is_not_told_that_there_are_none(github, forge):
    github.forbidden = {"checks/list-for-ref", "actions/list-workflow-runs-for-repo"}
    with pytest.raises(TwinpageError, match="403"):
        forge.checks("abc")


def test_a_secondary_limit_with_no_header_is_waited_out_for_a_minute(github, forge, pauses):
    allowance = {"x-ratelimit-remaining": 99, "x-ratelimit-reset": 1}
    github.scripted["repos/get"] = [
        (403, {"message": "You have exceeded a secondary rate limit."}, allowance)
    ]
    forge.sign_in()
    assert pauses == [60]


def test_a_pull_request_is_found_after_the_repository_has_changed_hands(github, forge, pull):
    github.owner = "successor"
    assert forge.beside("octo/docs").find_open_pull(PullSource("topic")).number == pull.number


def test_rulesets_and_the_classic_protection_add_up(github, forge):
    assert forge.rules("main") == Rules()
    github.protect(checks=["tests"], approvals=1, up_to_date=True)
    github.rules = [{"type": "required_linear_history"}]
    assert forge.rules("main") == Rules(("squash", "rebase"), ("tests",), 1, up_to_date=True, may_push=False)
    github.forbidden = {"repos/get-branch-protection"}
    assert forge.rules("main") == Rules(("squash", "rebase"), ("tests",), may_push=False)


def test_a_persons_last_verdict_stands_and_a_comment_is_none(github, forge, pull):
    for by, state in [("a", "CHANGES_REQUESTED"), ("a", "COMMENTED"), ("b", "DISMISSED")]:
        github.review(1, None, by, state)
    github.review(1, False, "c")
    github.review(1, True, "c")
    assert forge.reviews(pull) == [Review("a", False), Review("c", True)]


def test_a_draft_release_is_created_once_though_its_tag_does_not_find_it(github, forge):
    for _ in range(2):
        forge.publish("v1.0.0rc1", "notes", draft=True, prerelease=True)
    assert [(release["draft"], release["prerelease"]) for release in github.releases] == [(True, True)]


def test_a_hotfix_is_published_in_full_and_the_latest_release_stays(github, forge):
    def latest():
        return forge.api.call("GET", "/releases/latest").read(lambda data: data["tag_name"])

    forge.publish("v2.0.0", "notes")
    forge.publish("v1.0.1", "notes", latest=False)
    assert latest() == "v2.0.0"
    assert (github.releases[-1]["draft"], github.releases[-1]["prerelease"]) == (False, False)
    forge.publish("v2.0.1", "notes")
    assert latest() == "v2.0.1"


def test_a_closed_pull_request_is_not_merged_and_its_branch_can_open_another(forge, pull):
    forge.close_pull(pull.number)
    closed = forge.read_pull(pull.number)
    assert (closed.closed, closed.merge_commit, forge.find_open_pull(pull.source)) == (True, None, None)
    assert forge.create_pull(pull.source, "main", "again", "").number == pull.number + 1


def test_when_actions_may_not_open_pull_requests_the_error_names_the_setting(github, forge):
    github.actions_may_open_pulls = False
    with pytest.raises(TwinpageError, match="GitHub Actions may not open") as raised:
        forge.create_pull(PullSource("topic"), "main", "feat: more", "text")
    assert "Allow GitHub Actions to create and approve pull requests" in raised.value.help
    assert "personal token" in raised.value.help
