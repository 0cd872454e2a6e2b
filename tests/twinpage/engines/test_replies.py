import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twinpage.translate.packet.contents import build_packet, format_packet
from twinpage.translate.segment import WorkSegment
from twinpage.translate.send.replies import read_reply

A, B = WorkSegment("a", "p.md", "甲。"), WorkSegment("b", "p.md", "乙。")
ENTRY_A, ENTRY_B = '{"id": "a", "translation": "First."}', '{"id": "b", "translation": "Second."}'
PACKET = f'{{"segments": [{ENTRY_A}, {ENTRY_B}]}}'


def reply(answer):
    return json.dumps({"segments": [{"id": "a", "translation": answer}]})


@pytest.mark.parametrize(
    "text",
    [
        PACKET,
        f"[{ENTRY_B}, {ENTRY_A}]",
        f"{ENTRY_A}\n{ENTRY_B}",
        '{"a": "First.", "b": "Second."}',
        f'{{"segments": [{ENTRY_A}, {ENTRY_B},]}}',
        f"{PACKET}\nOnce more: {PACKET}",
        f'The form is {{"id": ...}}, so:\n~~~\n{PACKET}\n~~~',
        f"You sent {format_packet(build_packet([A, B]))} and I answer {PACKET}",
        f"<think>Perhaps {reply('A draft.')}</think>\n{PACKET}",
        f"Perhaps {reply('A draft.')}\n</think>\n{PACKET}",
    ],
)
def test_the_answers_are_found_in_whatever_surrounds_them(text):
    reading = read_reply(text, [A, B])
    assert (reading.answers, reading.truncated) == ({"a": "First.", "b": "Second."}, False)


def test_one_broken_entry_does_not_spoil_the_next():
    reading = read_reply(PACKET.replace("First.", 'The "first".'), [A, B])
    assert (reading.answers, list(reading.problems)) == ({"b": "Second."}, ["a"])


def test_a_reply_cut_anywhere_gives_no_partial_answer():
    for end in range(len('{"s'), len(PACKET)):
        reading = read_reply(PACKET[:end], [A, B])
        assert reading.answers.items() <= {"a": "First.", "b": "Second."}.items()
        assert reading.truncated or not reading.problems


def test_plain_text_is_never_taken_for_an_answer():
    assert read_reply("First.", [A]).problems == {"a": "the reply holds no valid JSON"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (reply(" \n"), "empty"),
        (reply("..."), "no words"),
        (reply("First.\x1b[2J"), "control character"),
        (reply("First.\ud83d"), "control character"),
        (r'{"id": "a", "translation": "$a \times b$"}', "each backslash twice"),
        (reply(["First."]), "no translation"),
    ],
)
def test_an_answer_spoilt_on_the_way_is_refused(text, problem):
    assert problem in read_reply(text, [A]).problems["a"]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("……", "..."),
        ("a\tb # 注释", "a\tb # comment"),
        ("示例", '```json\n{"id": "a", "translation": "inner"}\n```'),
        ("结束标记", "The end tag is `</think>`."),
    ],
)
def test_an_answer_that_only_looks_like_trouble_is_taken_as_it_is(source, answer):
    assert read_reply(reply(answer), [WorkSegment("a", "p.md", source)]).answers == {"a": answer}


@pytest.mark.parametrize("piece", ['{"a":', '{"', '{"a":[', "{ "])
def test_a_megabyte_of_false_starts_is_refused(piece):
    assert list(read_reply(piece * (2**20 // len(piece)), [A]).problems) == ["a"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*'{}[]",:\\\n', '"id"', '"a"', '"translation"', "null", "1", ENTRY_A])))
def test_each_segment_gets_an_answer_or_a_problem_from_any_reply(pieces):
    reading = read_reply("".join(pieces), [A, B])
    assert sorted([*reading.answers, *reading.problems]) == ["a", "b"]
