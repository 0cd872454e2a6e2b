import json

import pytest

from twinpage.language import CHINESE, ENGLISH
from twinpage.messages.errors import TwinpageError
from twinpage.translate.packet.contents import build_instructions, build_packet, format_packet
from twinpage.translate.packet.reading import read_answers
from twinpage.translate.segment import WorkSegment

SEGMENT = WorkSegment(
    "a1", "zh/a.md", "回退到旧版。", "指南", "回退。", "Fall back.", (("回退", "fallback"),)
)


def test_a_packet_has_the_published_fields_and_readable_chinese():
    text = format_packet(build_packet([SEGMENT]))
    assert "回退到旧版。" in text
    assert json.loads(text) == {
        "version": 1,
        "instructions": build_instructions([SEGMENT]),
        "segments": [
            {
                "id": "a1",
                "path": "zh/a.md",
                "kind": "paragraph",
                "target_language": "en",
                "source": "回退到旧版。",
                "translation": None,
                "previous_source": "回退。",
                "previous_translation": "Fall back.",
                "context": "指南",
                "glossary": {"回退": "fallback"},
            }
        ],
    }


def test_a_packet_in_both_directions_names_neither_in_its_instructions():
    back = WorkSegment("b", "b.md", "Hello.", languages=(ENGLISH, CHINESE))
    assert (
        "into its `target_language`"
        in json.loads(format_packet(build_packet([SEGMENT, back])))["instructions"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_filled_segments_are_read_and_open_ones_left_out(encoding):
    packet = json.loads(format_packet(build_packet([SEGMENT, WorkSegment("b", "b.md", "好。")])))
    packet["segments"][0]["translation"] = "Fall back — now."
    assert read_answers(json.dumps(packet, ensure_ascii=False).encode(encoding), "p.json") == {
        "a1": "Fall back — now."
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not valid JSON at line 1"),
        (b'{"segments": [\n{"id": "a", "translation": "a "b""}]}', "line 2, column 32"),
        ('{"segments": ["好"]}'.encode("gbk"), "not UTF-8"),
        (b"[]", "not a work packet"),
        (b"[" * 100_000, "not a work packet"),
        (b'{"version": 2, "segments": []}', "version 2"),
        (b'{"segments": [{"translation": "x"}]}', 'segment 1 of p.json has no "id"'),
        (b'{"segments": [{"id": "a", "translation": ["x"]}]}', "not a string"),
        (rb'{"segments": [{"id": "a", "translation": "\ud83d"}]}', "surrogate"),
        (b'{"segments": [{"id": "a", "translation": "x"}, {"id": "a", "translation": "y"}]}', "different"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_packet_is_refused_with_the_place_and_the_cause(data, message):
    with pytest.raises(TwinpageError, match=message):
        read_answers(data, "p.json")
