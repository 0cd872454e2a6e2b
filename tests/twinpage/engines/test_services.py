"""The ways of real services: their errors, their extra fields, and what the SDKs send them unasked."""

import json
import os

import pytest

from support.model_server import (
    QUOTA_EXCEEDED,
    QWEN_HELP,
    ModelServer,
    anthropic_error,
    error,
    in_parts,
    out_of_quota,
    qwen_throttle,
    status,
)
from support.translating import ANSWERS, EN, TARGET, ZH, configuration, start
from twinpage.engines.choice import list_withheld_variables
from twinpage.engines.endpoint import Endpoint
from twinpage.engines.protocol import Remedy
from twinpage.messages.errors import TwinpageError
from twinpage.translate.send import requester

MANY = "".join(f"这是第 {n} 段。\n\n" for n in range(40))


def numbered(source):
    return f"This is part {source.split()[1]}."


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(requester, "FIRST_BACKOFF", 0.01)
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_headers_set_for_one_server_reach_no_other(repo, monkeypatch, api):
    monkeypatch.setenv(f"{api.upper()}_CUSTOM_HEADERS", "X-Gateway: private-header")
    monkeypatch.setenv("OPENAI_ORG_ID", "private-organisation")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private-project")
    start(repo, target=None)
    with ModelServer(ANSWERS) as server:
        assert repo.twinpage("translate", *server.flags(api)).code == 0
        monkeypatch.setenv(f"{api.upper()}_BASE_URL", server.url(api))
        assert repo.twinpage("translate", "--all", "--engine", api, "--model", "m").code == 0
    stranger, gateway = (
        [v for v in request.headers.values() if "private" in v] for request in server.requests
    )
    assert (stranger, gateway) == ([], ["private-header"])


def test_the_maker_still_gets_the_account_and_the_headers():
    assert list_withheld_variables("https://api.openai.com/v1", {}) == ["ANTHROPIC_CUSTOM_HEADERS"]


@pytest.mark.parametrize(
    ("step", "help"),
    [
        (status(400, "Model Not Exist"), "name a model"),
        (status(400, "The supported API model names are a, b, but you passed loopback."), "name a model"),
        (status(400, "loopback is not a valid model ID"), "name a model"),
        (status(404, "model 'loopback' not found"), "name a model"),
        (error(429, message="You exceeded your current quota", code="insufficient_quota"), "balance"),
        (status(400, "Your credit balance is too low to access the Anthropic API."), "balance"),
        (error(400, message="Access denied", code="Arrearage"), "balance"),
        (out_of_quota(f"Free allocated quota exceeded. {QWEN_HELP}"), "balance"),
        (error(429, message="month allocated quota exceeded", code="throttling"), "balance"),
        (error(429, message="The postpaid bill is overdue.", code="PostpaidBillOverdue"), "balance"),
        (error(403, message="The free tier is exhausted.", code="AllocationQuota.FreeTierOnly"), "balance"),
        (error(429, message="Your account is suspended", type="exceeded_current_quota_error"), "balance"),
        (error(400, message="Budget has been exceeded!", type="budget_exceeded"), "balance"),
        (status(402, "Insufficient Balance"), "balance"),
        (error(200, message="Add more credits", code=402), "balance"),
        (status(400, "parameter.enable_thinking must be set to false for non-streaming calls"), "extra-body"),
    ],
)
def test_what_would_fail_every_request_stops_the_run_at_the_first(repo, step, help):
    start(repo, MANY, None, extra="[translate]\nconcurrency = 1\nbatch-size = 2000")
    with ModelServer(numbered, then=step) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, len(server.requests), run.err.count("help:")) == (2, 1, 1)
    assert help in run.err.partition("help:")[2]


@pytest.mark.parametrize(
    "step",
    [
        anthropic_error(400, "invalid_request_error", "You have reached your specified API usage limits."),
        anthropic_error(
            400, "invalid_request_error", "You have reached your specified workspace API usage limits."
        ),
        anthropic_error(400, "invalid_request_error", "This organization has been disabled."),
        anthropic_error(429, "rate_limit_error", "", details={"error_code": "enforced_spend_limit_reached"}),
        status(429, "You have reached your API usage limits.", retry_after="1"),
    ],
)
def test_a_spending_limit_at_anthropic_stops_the_run_at_the_first_request(repo, step):
    start(repo, MANY, None, extra="[translate]\nconcurrency = 1")
    before = repo.files()
    with ModelServer(numbered, then=step) as server:
        run = repo.twinpage("translate", *server.flags("anthropic"))
    assert (run.code, len(server.requests), repo.files()) == (2, 1, before)
    assert "balance and limits" in run.err


def test_qwens_throttle_is_outlasted_though_that_takes_more_than_the_usual_retries(repo):
    start(repo, target=None)
    other_wording = out_of_quota("Allocated quota exceeded, please increase your quota limit.")
    with ModelServer(ANSWERS, [qwen_throttle] * 4 + [other_wording]) as server:
        assert repo.twinpage("translate", *server.flags()).code == 0
    assert (repo.read(EN), len(server.requests)) == (TARGET, 6)


def test_the_same_words_are_a_throttle_at_qwens_address_and_an_empty_balance_at_openais():
    def refusal(url):
        body = {"message": QUOTA_EXCEEDED, "code": "insufficient_quota"}
        return Endpoint(url, "m", "K", "", None).explain_refusal(429, {}, body)

    assert refusal("https://dashscope-intl.aliyuncs.com/compatible-mode/v1").remedy is Remedy.OUTWAIT
    assert isinstance(refusal("https://api.openai.com/v1"), TwinpageError)


@pytest.mark.parametrize(
    "step",
    [
        in_parts,
        error(200, message="Provider returned error", code=502),
        status(429, "insufficient_quota for this minute", retry_after="0.01"),
        status(400, "This model's maximum context length is 4096 tokens"),
    ],
)
def test_what_only_resembles_that_is_overcome(repo, step):
    start(repo, target=None)
    with ModelServer(ANSWERS, [step]) as server:
        assert repo.twinpage("translate", *server.flags()).code == 0
    assert repo.read(EN) == TARGET


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_an_error_in_a_200_is_quoted_once_for_the_page(repo, api):
    start(repo, target=None)
    with ModelServer(ANSWERS, then=error(200, message="The upstream is down")) as server:
        run = repo.twinpage("translate", *server.flags(api))
    assert (run.code, run.err.count("error: docs")) == (1, 1)
    assert "no answer for 6 blocks" in run.err and "reported an error: The upstream is down" in run.err


def test_a_prompt_that_the_server_cuts_in_silence_goes_again_in_parts(repo):
    start(repo, MANY, None)
    with ModelServer(numbered, window=2048) as server:
        run = repo.twinpage("translate", *server.flags())
    assert run.code == 0 and "This is part 39." in repo.read(EN)
    assert "read only 1,026 tokens" in run.err and "OLLAMA_CONTEXT_LENGTH" in run.err


def test_a_block_that_no_window_holds_is_named(repo):
    start(repo, "这是第 1 段。" + "很长。" * 2000, None)
    with ModelServer(numbered, window=2048) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, len(server.requests)) == (1, 1)
    assert f"{ZH}:1" in run.err and "context window" in run.err


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_fields_that_tune_the_model_are_sent_without_approval(repo, api):
    start(repo, target=None, extra='[translate.extra-body]\nthinking = { type = "disabled" }\nseed = 1')
    with ModelServer(ANSWERS) as server:
        assert repo.twinpage("translate", *server.flags(api)).code == 0
    assert server.requests[0].body.items() >= {"thinking": {"type": "disabled"}, "seed": 1}.items()


def test_other_fields_need_approval_for_each_value_unless_the_user_passes_them(repo):
    start(repo, target=None, extra="[translate.extra-body]\nenable_search = false")
    with ModelServer(ANSWERS) as server:
        refused = repo.twinpage("translate", *server.flags())
        assert (refused.code, server.requests) == (2, []) and "enable_search" in refused.err
        assert repo.twinpage("translate", *server.flags(), "--approve-engine").code == 0
        repo.replace("twinpage.toml", "false", "true")
        assert repo.twinpage("translate", "--all", *server.flags()).code == 2
        own = ["--extra-body", json.dumps({"user": "me"})]
        assert repo.twinpage("translate", "--all", *server.flags(), *own).code == 0
    assert [(r.body.get("enable_search"), r.body.get("user")) for r in server.requests] == [
        (False, None),
        (None, "me"),
    ]


@pytest.mark.parametrize(("field", "said"), [("stream = true", "`stream`"), ("day = 2020-01-01", "a date")])
def test_a_field_that_cannot_be_sent_is_a_mistake_in_the_configuration(repo, field, said):
    start(repo).write("twinpage.toml", configuration(extra=f"[translate.extra-body]\n{field}"))
    run = repo.twinpage("translate")
    assert run.code == 2 and said in run.err
