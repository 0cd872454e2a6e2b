"""The edit_lines tool."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand import Environment, Limits, Toolbox
from steadyhand.fs import MemoryFileSystem
from support.tools import anchor

A, B, C, D = (anchor(number, text) for number, text in enumerate("abcd", 1))


def edits(*rows):
    return [dict(zip(("op", "at", "text"), row, strict=False)) for row in rows]


@pytest.mark.parametrize(
    ("before", "rows", "after"),
    [
        ("a\nb\nc\nd\n", [("delete", f"{C}..{D}"), ("replace", A, "x\ny")], "x\ny\nb\n"),
        ("a\nb\n", [("before", B, "2"), ("after", A, "1"), ("before", A, "0")], "0\na\n1\n2\nb\n"),
        ("a\nb\nc\n", [("replace", B, "x"), ("after", A, "1"), ("before", C, "2")], "a\n1\nx\n2\nc\n"),
        ("a\r\nb\nc\n", [("replace", B, "x\r\ny\n")], "a\r\nx\r\ny\r\nc\n"),
        ("a\r\nb\r\n", [("replace", A, "x\r\ny\r")], "x\r\ny\r\nb\r\n"),
        ("a\nb\n", [("replace", A, "x\r")], "x\nb\n"),
        ("a\nb\r\n", [("after", B, "x")], "a\nb\r\nx\n"),
        ("a\r\nb", [("after", B, "x")], "a\r\nb\r\nx"),
        ("a\nb", [("delete", B)], "a"),
        ("a\nb", [("replace", B, "")], "a\n\n"),
        ("a\n\nc", [("delete", C)], "a\n\n"),
        ("a\nb\r", [("replace", A, "x")], "x\nb\r"),
        ("\ufeffa\n", [("before", A, "x")], "\ufeffx\na\n"),
        ("\ufeffa\n", [("delete", A)], "\ufeff"),
    ],
)
def test_anchors_refer_to_the_file_as_read_and_endings_are_kept(box, file, before, rows, after):
    file.write_bytes(before.encode())
    assert not box.edit_lines("f", edits(*rows)).is_error
    assert file.read_bytes() == after.encode()


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([("replace", B, "x"), ("delete", B)], "overlapping_edits"),
        ([("delete", f"{A}..{C}"), ("replace", f"{C}..{D}", "x")], "overlapping_edits"),
        ([("delete", f"{A}..{C}"), ("after", C, "x")], "overlapping_edits"),
        ([("before", B, "x"), ("delete", B)], "overlapping_edits"),
        ([("delete", f"{C}..{A}")], "invalid_anchor"),
        ([("after", f"{A}..{B}", "x")], "invalid_anchor"),
        ([("delete", "2")], "invalid_anchor"),
        ([("delete", "0:2325")], "invalid_anchor"),
        ([("replace", A)], "invalid_arguments"),
        ([("delete", A, "x")], "invalid_arguments"),
        ([], "invalid_arguments"),
        ([("delete", A), ("delete", "2:0000")], "stale_anchor"),
        ([("delete", A), ("delete", "5:2325")], "stale_anchor"),
        ([("delete", A.upper())], "stale_anchor"),
    ],
)
def test_one_bad_edit_stops_them_all(box, file, rows, code):
    file.write_text("a\nb\nc\nd\n")
    assert box.edit_lines("f", edits(*rows)).code == code
    assert file.read_text() == "a\nb\nc\nd\n"


def test_a_stale_anchor_shows_the_line_without_an_anchor_and_asks_for_a_reread(box, file):
    file.write_text("a\ntheirs\n")
    text = box.edit_lines("f", edits(("replace", B, "mine"))).text
    assert "(now: theirs)" in text and "Read it again: read with offset=2" in text
    assert not re.search(r"\d:[0-9a-f]{4}", text)


def test_success_prints_new_anchors_up_to_forty_lines(box, file):
    file.write_text("a\nb\n")
    assert (
        box.edit_lines("f", edits(("before", A, ""), ("replace", B, "alpha"))).text == "1:2325:\n3:202b:alpha"
    )
    assert box.edit_lines("f", edits(("after", "3:202b", "x\n" * 40))).text.count("\n") == 39
    assert box.edit_lines("f", edits(("after", "3:202b", "x\n" * 41))).text == (
        "[edited f: wrote 41 lines] To view them: read with offset=4, limit=41, anchors=true"
    )


def test_a_change_inside_a_range_is_refused_until_it_has_been_seen(box, file):
    file.write_text("a\nb\nc\n")
    box.read("f", anchors=True)
    file.write_text("a\ntheirs\nc\n")
    assert box.edit_lines("./f", edits(("delete", f"{A}..{C}"))).code == "stale_anchor"
    assert box.edit_lines("./f", edits(("delete", f"{A}..{C}"))).code == "stale_anchor"
    box.read("f", 2, 1)
    assert box.edit_lines("f", edits(("delete", f"{A}..{C}"))).text == "[edited f: deleted 3 lines]"


def test_a_hash_collision_is_refused(box, file):
    assert anchor(1, "port = 1488") == anchor(1, "port = 1794")
    file.write_text("port = 1488\n")
    box.read("f", anchors=True)
    file.write_text("port = 1794\n")
    assert box.edit_lines("f", edits(("delete", anchor(1, "port = 1488")))).code == "stale_anchor"


def test_the_memory_follows_lines_that_our_own_edit_moved(box, file):
    file.write_text("a\nb\nc\nd\n")
    box.read("f", anchors=True)
    box.edit_lines("f", edits(("before", A, "top")))
    assert not box.edit_lines("f", edits(("replace", anchor(2, "a"), "A"))).is_error
    file.write_text("top\nA\nb\ntheirs\nd\n")
    assert (
        box.edit_lines("f", edits(("delete", f"{anchor(3, 'b')}..{anchor(5, 'd')}"))).code == "stale_anchor"
    )


def test_an_old_anchor_cannot_hit_a_twin_that_moved_into_its_place(box, file):
    file.write_text("a\n}\nc\n}\n")
    box.read("f", anchors=True)
    box.edit_lines("f", edits(("before", A, "1\n2")))
    assert box.edit_lines("f", edits(("delete", anchor(4, "}")))).code == "stale_anchor"


def test_the_memory_forgets_the_oldest_file_first(open_box, tmp_path):
    box = open_box(limits=Limits(remembered_lines=4))
    for name in ("old", "new"):
        (tmp_path / name).write_text("a\nb\nc\n")
        box.read(name)
        (tmp_path / name).write_text("a\ntheirs\nc\n")
    codes = [box.edit_lines(name, edits(("delete", f"{A}..{C}"))).code for name in ("new", "old")]
    assert codes == ["stale_anchor", None]


def test_the_hasher_can_be_replaced(open_box, file):
    file.write_text("abc\n")
    box = open_box(hasher=lambda line: f"L{len(line)}")
    assert box.read("f", anchors=True).text == "1:L3:abc"
    assert box.edit_lines("f", edits(("replace", "1:L3", "x"))).text == "1:L1:x"


ROW = st.tuples(st.text("a \x0c中\u2028", max_size=3), st.sampled_from(["\n", "\r\n"]))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(ROW, st.sampled_from(["keep", "replace", "delete", "after", "before"])), min_size=1)
)
def test_untouched_lines_keep_their_bytes(plan):
    fs = MemoryFileSystem({"/f": "".join("".join(row) for row, _ in plan).encode()})
    new, expected, rows = "new" + plan[0][0][1], "", []
    for number, ((text, ending), op) in enumerate(plan, 1):
        line = text + ending
        expected += {"keep": line, "replace": new, "delete": "", "after": line + new, "before": new + line}[
            op
        ]
        rows += [] if op == "keep" else [(op, anchor(number, text), None if op == "delete" else "new")]
    Toolbox(env=Environment(fs)).edit_lines("f", edits(*reversed(rows)))
    assert fs.read("/f") == expected.encode()
