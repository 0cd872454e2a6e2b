"""The read tool."""

import io
import re

import pytest

from steadyhand import Environment, Limits, Toolbox
from steadyhand.fs import MemoryFileSystem

MIXED = "[the file has a BOM and mixed CRLF and LF line endings, which edits keep]"


def test_only_lf_ends_a_line_and_a_bom_is_not_shown(box, file):
    file.write_bytes("\ufeffa\x0cb\u2028c\r\nd\re\n\nlast".encode())
    assert box.read("f").text == "1\ta\x0cb\u2028c\n2\td\re\n3\t\n4\tlast\n" + MIXED


def test_anchors_are_those_of_kaish(box, file):
    file.write_bytes(b"\xef\xbb\xbfalpha\r\n\nport = 8080\n[logging]")
    assert (
        box.read("f", anchors=True).text
        == "1:202b:alpha\n2:2325:\n3:a8c7:port = 8080\n4:8d62:[logging]\n" + MIXED
    )


@pytest.mark.parametrize("width", [1, 90])
def test_following_the_offsets_gives_every_line_once_within_the_limits(box, file, width):
    lines = [f"{number}{'字' * width}" for number in range(4500)]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")
    seen, offset = [], 1
    while offset:
        text = box.read("f", offset, limit=9999).text
        rows = re.findall(r"(?m)^(\d+)\t(.*)$", text)
        assert len(rows) <= 2000 and len(text.encode()) <= 50 * 1024
        seen += rows
        offset = (found := re.search(r"offset=(\d+)", text)) and int(found[1])
    assert seen == [(str(number), line) for number, line in enumerate(lines, 1)]


def test_a_window_that_reaches_the_end_offers_no_more(open_box, file):
    file.write_text("a\nb\nc\n")
    box = open_box(limits=Limits(read_lines=2))
    assert box.read("f").text == "1\ta\n2\tb\n[lines 1-2 of 3 shown; to continue: read with offset=3]"
    assert box.read("f", 2).text == "2\tb\n3\tc"


def test_reading_stops_when_the_window_is_full():
    class Endless(io.RawIOBase):
        served = 0
        readable = seekable = lambda self: True

        def seek(self, *_):
            return 0

        def readinto(self, buffer):
            Endless.served += len(buffer)
            assert Endless.served < 1_000_000
            buffer[:] = b"\n" * len(buffer)
            return len(buffer)

    fs = MemoryFileSystem()
    fs.open = lambda path: io.BufferedReader(Endless())
    assert "offset=2001" in Toolbox(env=Environment(fs)).read("f").text


@pytest.mark.parametrize("content", ["a\nb", "a\nb\n"])
@pytest.mark.parametrize("offset", [3, 10**30])
def test_an_offset_past_the_end_says_how_long_the_file_is(box, file, content, offset):
    file.write_text(content)
    result = box.read("f", offset)
    assert result.code == "offset_past_end" and "has 2 lines" in result.text


def test_an_empty_file_is_no_error(box, file):
    file.touch()
    assert (box.read("f").text, box.read("f").is_error) == ("[empty file]", False)


def test_bad_bytes_are_shown_with_a_note_and_a_real_replacement_character_without(box, file):
    file.write_bytes(b"a\xffb\n" + "\ufffd".encode())
    assert box.read("f").text.startswith("1\ta\ufffdb\n2\t\ufffd\n[bytes that are not valid UTF-8")
    assert box.read("f", 2).text.startswith("2\t\ufffd\n[other lines are not valid UTF-8")


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"\x89PNG\r\n\0\0", "binary"),
        ("中".encode("utf-16"), "UTF-16"),
        ("hello".encode("utf-16-be"), "UTF-16"),
    ],
)
def test_binary_files_are_refused_by_name(box, file, data, name):
    file.write_bytes(data)
    assert box.read("f").code == "binary" and name in box.read("f").text


def test_a_long_line_is_cut_between_characters_marked_and_given_no_anchor(box, file):
    file.write_text("ab" + "中" * 300_000 + "\nalpha\n", encoding="utf-8")
    first, second = box.read("f", anchors=True).text.split("\n")
    assert re.fullmatch(r"1\tab中+ \[\.\.\. line cut after \d+ bytes\]", first)
    assert second == "2:202b:alpha"


def test_bad_bytes_cannot_swell_a_page_past_its_limit(open_box, file):
    file.write_bytes(b"a" + b"\xff" * 5000)
    assert len(open_box(limits=Limits(read_bytes=1000)).read("f").text.encode()) <= 1000
