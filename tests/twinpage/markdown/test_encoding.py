import pytest

from twinpage.errors import Unreadable
from twinpage.markdown.encoding import decode, encode
from twinpage.markdown.parser import parse

TEXT = "# 标题\n\n超时为 30 秒，见 𠮷。\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        ("", "utf-8"),
        ("", "gb18030"),
        *(("\ufeff", e) for e in ("utf-8", "gb18030", "utf-16-le", "utf-16-be")),
    ],
)
def test_every_form_reads_alike_and_is_written_back_as_it_was(bom, encoding, newline):
    data = (bom + TEXT.replace("\n", newline)).encode(encoding)
    assert parse(data) == parse(TEXT.encode())
    assert encode(*decode(data)) == data


@pytest.mark.parametrize(
    "data",
    [
        "naïve readers".encode("latin-1"),
        TEXT.encode("utf-16-le"),
        "plain".encode("utf-16-le"),
        TEXT.encode("utf-16")[:-1],
        "中文的句子".encode()[:-1],
        b"\x89PNG\r\n\x1a\n\0\0",
    ],
)
def test_other_bytes_are_unreadable_and_never_garbled(data):
    with pytest.raises(Unreadable):
        decode(data)


def test_in_a_file_with_mixed_endings_every_line_that_stays_keeps_its_own():
    data = b"one\r\n\r\ntwo\n\nthree\r\nfour"
    text, form = decode(data)
    assert encode(text, form) == data
    assert encode(text.replace("two", "new\ntwo"), form) == data.replace(b"two", b"new\r\ntwo")
