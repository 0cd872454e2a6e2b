"""What keeps a write from losing something unseen: another's change, a format, an encoding."""

import pytest

from steadyhand import Limits, Refusal, replace_text
from support.tools import patch, plant


@pytest.mark.parametrize("limits", [Limits(), Limits(edit_bytes=2)], ids=["small file", "large file"])
def test_a_guarded_write_is_refused_until_the_changed_file_is_read_again(open_box, file, limits):
    box = open_box(guard_writes=True, limits=limits)
    file.write_text("old")
    box.read("f"), box.write("other", "")
    file.write_text("theirs")
    assert (box.write("f", "mine").code, file.read_text()) == ("conflict", "theirs")
    box.read("f")
    assert [box.write("f", text).text for text in ("1", "2")] == ["[overwrote f: 1 byte]"] * 2


def test_an_unguarded_write_says_what_it_lost(box, file):
    box.write("f", "old")
    file.write_text("theirs")
    assert "f had changed since it was last read" in box.write("f", "mine").text


def test_our_own_changes_are_no_conflict_but_do_not_hide_another(open_box, tmp_path):
    box = open_box(guard_writes=True)
    box.write("f", "a\n"), box.edit("f", "a", "b"), box.apply_patch(patch("*** Update File: f\n-b\n+c"))
    assert not box.write("f", "d\n").is_error
    plant(tmp_path, {"f": "d\ntheirs\n", "x": ""})
    assert not box.edit("f", "d", "e").is_error and not box.move("f", "h").is_error
    assert not box.apply_patch(patch("*** Update File: h\n*** Move to: g\n-e\n+E")).is_error
    results = [box.write("g", ""), box.delete("g"), box.move("x", "g", True)]
    results.append(box.apply_patch(patch("*** Delete File: g")))
    assert {result.code for result in results} == {"conflict"}
    assert (tmp_path / "g").read_text() == "E\ntheirs\n"


@pytest.mark.parametrize(
    ("data", "read", "written"),
    [
        (b"a\r\n", "CRLF line endings", "had CRLF line endings, and now has LF"),
        (b"\xef\xbb\xbfa\n", "a BOM", "had a BOM, and now has none"),
        ("中\n".encode("gbk"), "not valid UTF-8", "was not UTF-8 text, and now is"),
    ],
)
def test_read_names_the_format_and_write_says_how_it_changed(box, file, data, read, written):
    file.write_bytes(data)
    assert read in box.read("f").text and written in box.write("f", "b\n").text
    assert box.read("f").notes == box.write("f", "c\n").notes == ()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16-be"])
def test_a_file_in_a_named_encoding_works_with_every_tool_and_keeps_its_bytes(open_box, tmp_path, encoding):
    plant(tmp_path, {"old/f.txt": "乗\\\r\n端口\r\n".encode(encoding), "old/new.txt": "端口"})
    box = open_box(encodings={"new.txt": "utf-8", "old/*.txt": encoding})
    mark = box.checkpoint()
    assert box.read("old/f.txt").text.startswith(f"1\t乗\\\n2\t端口\n[the file has the encoding {encoding}")
    assert box.grep("端口").text == "old/f.txt:2:端口\nold/new.txt:1:端口"
    assert box.edit("old/f.txt", "\\", "/").count == 1  # In GBK, the second byte of 乗 is a backslash.
    box.apply_patch(patch("*** Update File: old/f.txt\n 端口\n+地址")), box.write("old/g.txt", "中")
    assert (tmp_path / "old/f.txt").read_bytes() == "乗/\r\n端口\r\n地址\r\n".encode(encoding)
    assert (tmp_path / "old/g.txt").read_bytes() == "中".encode(encoding) and "+地址" in box.changes(
        mark
    ).diff


@pytest.mark.parametrize(
    ("encoding", "data", "new", "code"),
    [
        ("gbk", b"a", "😀", "unencodable"),
        ("gbk", b"a\xff", "b", "invalid_encoding"),
        ("cp932", b"a\x87\x90", "b", "invalid_encoding"),  # A character with two codes.
    ],
)
def test_an_edit_that_an_encoding_cannot_keep_is_refused(open_box, file, encoding, data, new, code):
    file.write_bytes(data)
    assert (open_box(encodings={"*": encoding}).edit("f", "a", new).code, file.read_bytes()) == (code, data)


def test_the_edit_function_works_without_a_file():
    assert replace_text("a\r\nb\r\nc\r\n", "\nb", "") == "a\r\nc\r\n"
    assert replace_text(b"\nb\r\nb\nb", "\nb", "\\1", replace_all=True) == b"\\1\r\nb\\1"
    with pytest.raises(Refusal, match="2 matches"):
        replace_text("aa", "a", "b")
