"""Dispatch through the real SDKs, against a loopback server."""

import json
import logging
import signal
import threading
from email.utils import formatdate

import pytest

from support import model_server as faults
from support.model_server import ModelServer, Response, good, hang, rewritten, says, slow, status
from twinpage.engines.endpoint import Endpoint, retry_after
from twinpage.language import CHINESE, ENGLISH
from twinpage.messages.errors import TwinpageError
from twinpage.project.config.translate import TranslateSettings
from twinpage.translate.segment import WorkSegment
from twinpage.translate.send import dispatch, requester

KEY = "sk-made-up-0123456789abcdef"


def segments(count):
    return [WorkSegment(f"id{n}", "a.md", f"第 {n} 段。") for n in range(count)]


def english(source):
    return f"Paragraph {source.split()[1]} of the page."


def right(count):
    return {segment.id: english(segment.source) for segment in segments(count)}


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(requester, "FIRST_BACKOFF", 0.01)


@pytest.fixture(params=["openai", "anthropic"])
def api(request):
    return request.param


class Trial:
    """One run. The judge objects only to "BAD", so the engine's own care is all that stops the rest."""

    def __init__(self, *script, then=good, api="openai"):
        self.server = ModelServer(english, script, then)
        self.api = api
        self.kept = {}
        self.reports = []

    def run(self, work, key=KEY, **settings):
        from twinpage.engines.anthropic import AnthropicEngine
        from twinpage.engines.openai import OpenAIEngine

        kind = OpenAIEngine if self.api == "openai" else AnthropicEngine
        with self.server:
            url = self.server.url(self.api)
            outcome = dispatch.send_to_engine(
                kind(url, "loopback", "MY_KEY", key, settings.get("max_tokens")),
                segments(work) if isinstance(work, int) else work,
                self.judge,
                TranslateSettings(**settings),
                lambda *report: self.reports.append(report),
            )
        self.usage = outcome.usage
        self.failed = {failure.segment.id: " ".join(failure.reasons) for failure in outcome.failures}
        self.requests = self.server.requests
        self.sizes = [len(request.segments) for request in self.requests]
        return self

    def judge(self, segment, answer):
        if "BAD" in answer:
            return ["it says BAD"]
        assert segment.id not in self.kept
        self.kept[segment.id] = answer
        return []


def test_good_answers_are_kept_and_tokens_are_counted(api):
    trial = Trial(api=api).run(3, max_tokens=500)
    assert (trial.kept, trial.failed) == (right(3), {})
    assert str(trial.usage) == "1 request, 100 tokens in, 10 tokens out"
    assert trial.reports == [(0, 3, ""), (3, 3, "")]
    [request] = trial.requests
    assert (request.body["model"], request.body["max_tokens"]) == ("loopback", 500)
    assert "from Chinese into English" in json.dumps(request.body)
    assert KEY in str(request.headers) and KEY not in str(request.body)


def test_nothing_to_translate_makes_no_request():
    assert Trial().run(0).requests == []


def test_batches_keep_to_the_budget_and_requests_to_the_concurrency():
    trial = Trial(then=slow(0.3)).run(12, batch_size=450, concurrency=3)
    assert trial.kept == right(12)
    assert trial.sizes == [2] * 6
    assert 2 <= trial.server.most_at_once <= 3


def test_a_block_over_the_budget_goes_alone():
    work = [
        *segments(1),
        WorkSegment("long", "a.md", "第 9 段" + "长" * 2000),
        WorkSegment("last", "a.md", "第 5 段"),
    ]
    assert Trial().run(work, batch_size=1000).sizes == [1, 1, 1]


def test_each_direction_has_its_own_request_and_instructions():
    work = [*segments(1), WorkSegment("back", "a.md", "Paragraph 7", languages=(ENGLISH, CHINESE))]
    first, second = (r.body["messages"][0]["content"] for r in Trial().run(work, concurrency=1).requests)
    assert "from Chinese into English" in first and "from English into Chinese" in second


@pytest.mark.parametrize(
    ("fault", "sizes"),
    [
        (status(429), [4, 4]),
        (status(500), [4, 4]),
        (status(529), [4, 4]),
        (faults.hang_up, [4, 4]),
        (lambda _: Response("<html>", raw=True), [4, 4]),
        (lambda _: Response("<html>", raw=True, headers={"content-type": "text/html"}), [4, 4]),
        (lambda _: Response('{"choices": [], "content": null}', raw=True), [4, 4]),
        (status(400, "context length exceeded"), [4, 2, 2]),
        (status(429, "Request too large for m on tokens per min (TPM)"), [4, 2, 2]),
        (faults.truncated, [4, 2, 2]),
        (faults.cut_silently, [4, 2, 2]),
        (faults.fenced, [4]),
        (faults.chatter, [4]),
        (says("I would rather not."), [4, 4]),
        (faults.missing_id, [4, 1]),
        (faults.duplicate_id, [4, 1]),
        (faults.unknown_id, [4, 1]),
    ],
)
def test_a_passing_fault_is_overcome_and_only_what_is_lacking_is_sent_again(api, fault, sizes):
    trial = Trial(fault, api=api).run(4)
    assert (trial.kept, trial.failed, trial.sizes) == (right(4), {}, sizes)


@pytest.mark.parametrize(
    ("fault", "reason", "requests"),
    [
        (status(429, "slow down"), "answered 429: slow down", 4),
        (status(500), "answered 500", 4),
        (status(400, "unsafe content"), "answered 400: unsafe content", 1),
        (faults.hang_up, "cannot reach", 4),
        (faults.truncated, "truncated", 3),
        (says("I would rather not."), "no valid JSON", 3),
        (faults.unknown_id, "no translation with this id", 3),
        (faults.duplicate_id, "different translations", 3),
    ],
)
def test_a_lasting_fault_ends_with_its_reason_and_nothing_kept(fault, reason, requests):
    trial = Trial(then=fault).run(1)
    assert trial.kept == {}
    assert reason in trial.failed["id0"]
    assert len(trial.requests) == trial.usage.requests == requests


def test_a_request_that_hangs_is_given_up_at_the_time_out(api):
    trial = Trial(then=hang, api=api).run(1, timeout=0.2, retries=1)
    assert "timed out after 0.2 s" in trial.failed["id0"]
    assert trial.usage.requests == 2


def test_a_refused_answer_goes_back_with_its_findings_twice_at_most():
    trial = Trial(then=rewritten(lambda text: "BAD" if "1" in text else text)).run(2)
    assert (trial.kept, trial.failed, trial.sizes) == (right(1), {"id1": "it says BAD"}, [2, 1, 1])
    [again] = trial.requests[-1].segments
    assert (again["rejected_translation"], again["problems"]) == ("BAD", ["it says BAD"])


def test_findings_outlast_a_try_that_brings_no_answer():
    trial = Trial(rewritten(lambda _: "BAD"), then=says("Sorry.")).run(1)
    assert trial.failed == {"id0": "it says BAD the reply holds no valid JSON"}
    assert trial.requests[-1].segments[0]["rejected_translation"] == "BAD"


def test_the_third_answer_still_counts():
    bad = rewritten(lambda _: "BAD")
    assert Trial(bad, bad).run(1).kept == right(1)


def test_one_unwelcome_block_does_not_take_its_batch_with_it():
    def picky(entries):
        return status(400)(entries) if any(entry["id"] == "id3" for entry in entries) else good(entries)

    trial = Trial(then=picky).run(4)
    assert (trial.kept, list(trial.failed)) == (right(3), ["id3"])


def test_blocks_that_a_content_filter_refuses_do_not_stop_the_blocks_after_them():
    filtered = faults.error(400, message="Inappropriate content.", code="data_inspection_failed")
    trial = Trial(filtered, filtered, filtered).run(5, batch_size=1, concurrency=1)
    assert (list(trial.failed), list(trial.kept)) == (["id0", "id1", "id2"], ["id3", "id4"])


@pytest.mark.parametrize(("retries", "requests"), [(3, 9), (0, 1)])
def test_a_throttle_that_never_lifts_is_given_up_with_its_reason(monkeypatch, retries, requests):
    monkeypatch.setattr(requester, "LONGEST_BACKOFF", 0.01)
    trial = Trial(then=faults.qwen_throttle).run(1, retries=retries)
    assert (trial.kept, len(trial.requests)) == ({}, requests)
    assert "answered 429" in trial.failed["id0"]


def test_retry_after_is_honoured(api):
    trial = Trial(status(429, retry_after="0.4"), api=api).run(1)
    assert trial.kept == right(1)
    assert trial.requests[1].time - trial.requests[0].time >= 0.4
    assert any("retrying in" in note and "429" in note for *_, note in trial.reports)


def test_retry_after_holds_back_the_other_batches_too():
    trial = Trial(status(429, retry_after="0.4")).run(2, batch_size=1, concurrency=1, retries=0)
    assert list(trial.kept) == ["id1"]
    assert trial.requests[1].time - trial.requests[0].time >= 0.4


def test_a_pause_of_an_hour_ends_the_run_instead():
    trial = Trial(good, status(429, retry_after="3600")).run(4, batch_size=1, concurrency=1)
    assert (trial.kept, len(trial.requests)) == (right(1), 2)
    assert ["pause of 3600 s" in reason for reason in trial.failed.values()] == [True] * 3


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "2"}, 2),
        ({"retry-after": "2", "retry-after-ms": "1500"}, 1.5),
        ({"retry-after": formatdate(1_800_000_030, usegmt=True)}, 30),
        ({"retry-after": formatdate(0, usegmt=True)}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "-5"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_in_each_of_its_forms(headers, seconds):
    assert retry_after(headers, now=1_800_000_000) == seconds


def test_a_server_that_is_down_is_not_asked_for_every_batch():
    trial = Trial(then=status(503)).run(50, batch_size=1, concurrency=1, retries=1)
    assert (len(trial.requests), len(trial.failed)) == (6, 50)
    assert "the run was stopped" in trial.failed["id49"]


def test_a_wrong_key_stops_the_run_without_showing_the_key(api, caplog):
    caplog.set_level(logging.DEBUG)
    for name in ("openai", "anthropic"):
        caplog.set_level(logging.DEBUG, name)
    trial = Trial(then=status(401, f"bad key {KEY}\x1b[2J"), api=api)
    with pytest.raises(TwinpageError) as refusal:
        trial.run(9, batch_size=1, concurrency=1)
    assert refusal.value.message.endswith(r"answered 401: bad key [hidden]\x1b[2J")
    assert "MY_KEY" in refusal.value.help
    assert len(trial.server.requests) == 1
    assert caplog.text and KEY not in caplog.text


def test_an_answer_that_repeats_the_key_is_neither_kept_nor_sent_back():
    trial = Trial(then=rewritten(lambda text: f"{text} {KEY}")).run(1)
    assert trial.kept == {}
    assert "holds a key" in trial.failed["id0"]
    assert KEY not in str([request.body for request in trial.requests])


def test_answers_under_way_are_kept_when_another_request_ends_the_run():
    trial = Trial(slow(0.5), status(402))
    with pytest.raises(TwinpageError, match="402"):
        trial.run(5, batch_size=1, concurrency=2)
    assert len(trial.kept) == 1


def test_a_redirect_is_not_followed(api):
    with ModelServer(english) as elsewhere:
        with pytest.raises(TwinpageError, match="307"):
            Trial(status(307, location=elsewhere.url() + "/messages"), api=api).run(1)
        assert elsewhere.requests == []


def test_a_local_server_is_reached_without_a_key_and_past_any_proxy(api, monkeypatch):
    with ModelServer(english) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url("anthropic"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
        monkeypatch.setenv("OPENAI_ADMIN_KEY", KEY)
        trial = Trial(api=api).run(1, key="")
    assert (trial.kept, proxy.requests) == (right(1), [])
    assert KEY not in str(trial.requests[0].headers)


def test_ctrl_c_does_not_wait_for_replies_and_loses_no_answer():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored

    def interrupt(entries):
        signal.pthread_kill(main, signal.SIGINT)
        return hang(entries)

    main = threading.get_ident()
    trial = Trial(good, interrupt)
    with pytest.raises(KeyboardInterrupt):
        trial.run(3, batch_size=1, concurrency=1)
    assert trial.kept == right(1)
    assert len(trial.server.requests) == 2


@pytest.mark.parametrize(
    ("url", "name"),
    [("https://api.openai.com/v1", "max_completion_tokens"), ("http://localhost:11434/v1", "max_tokens")],
)
def test_the_output_limit_goes_by_the_name_that_the_server_knows(url, name):
    from twinpage.engines.openai import output_limit

    assert output_limit(Endpoint(url, "m", "K", "", 9)) == {name: 9}
    assert output_limit(Endpoint(url, "m", "K", "", None)) == {}


def test_a_proxy_that_cannot_be_used_is_a_clear_error_without_its_password(monkeypatch):
    import openai

    monkeypatch.setenv("all_proxy", "socks://me:hunter2@127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "")
    endpoint = Endpoint("https://model.invalid", "m", "K", "", None)
    with pytest.raises(TwinpageError, match=r"cannot set up a connection.*proxy") as refusal:
        endpoint.open_client(openai.AsyncOpenAI, openai.DefaultAsyncHttpxClient)
    assert "hunter2" not in refusal.value.message
