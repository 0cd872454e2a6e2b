import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from twinpage.markdown.encoding import decode, decode_verbatim, encode
from twinpage.markdown.parse.parser import parse
from twinpage.messages.errors import TwinpageError, Unreadable

TEXT = "# 标题\n\n超时为 30 秒，见 𠮷。\n"
SYMBOLS = "█░🚀…ÀÉÎÕÜ✅©®™ #\n\r"


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text(SYMBOLS))
@example("# 🚀")
@example("█████░░░░░ 50%\n" * 5)
@example("# ÀÉÎÕÜ")
@example('<meta charset="gb18030">\n\n中文\n')
def test_any_valid_utf_8_without_nul_is_read_as_itself(text):
    text = text.lstrip("\ufeff")  # at the start, that character is a byte order mark
    data = text.encode()
    assert decode_verbatim(data)[0] == text
    assert decode(data)[0] == text.replace("\r\n", "\n").replace("\r", "\n")
    assert encode(*decode(data)) == data


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "saved", "named"),
    [
        ("", "utf-8", "utf-8"),
        ("", "gb18030", "gb18030"),
        ("\ufeff", "gb18030", "gb18030"),
        *(("\ufeff", e, named) for e in ("utf-8", "utf-16-le", "utf-16-be") for named in ("utf-8", "big5")),
    ],
)
def test_every_form_reads_alike_and_is_written_back_as_it_was(bom, saved, named, newline):
    data = (bom + TEXT.replace("\n", newline)).encode(saved)
    assert parse(data, "", named) == parse(TEXT.encode())
    assert encode(*decode(data, named)) == data


@pytest.mark.parametrize(
    "data",
    [
        "naïve readers".encode("latin-1"),
        TEXT.encode("gb18030"),
        "# はじめに\n".encode("shift_jis"),
        TEXT.encode("utf-16-le"),
        "plain".encode("utf-16-le"),
        TEXT.encode("utf-16")[:-1],
        "中文的句子".encode()[:-1],
        b"\x89PNG\r\n\x1a\n\0\0",
    ],
)
def test_other_bytes_are_refused_with_both_cures(data):
    with pytest.raises(Unreadable) as refusal:
        decode(data)
    assert "save it as UTF-8" in refusal.value.help and "[encodings]" in refusal.value.help


def test_bytes_that_do_not_fit_the_named_encoding_are_refused_at_their_line():
    with pytest.raises(Unreadable, match=r"not valid shift_jis, which \[encodings\] names") as refusal:
        decode(b"one\n\x81\n", "shift_jis")
    assert refusal.value.line == 2


def test_in_a_file_with_mixed_endings_every_line_that_stays_keeps_its_own():
    data = b"one\r\n\r\ntwo\n\nthree\r\nfour"
    text, form = decode(data)
    assert encode(text, form) == data
    assert encode(text.replace("two", "new\ntwo"), form) == data.replace(b"two", b"new\r\ntwo")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "# 安裝指南\n\n連線會在 30 秒後逾時，請先儲存設定。\n"),
        ("shift_jis", "# インストール\n\n接続は 30 秒後にタイムアウトします。\n"),
        ("gb18030", "It doesn’t wait.\n"),
        ("euc-kr", "# 설치\n"),
        ("windows-1252", "Two cafés share it.\n"),
    ],
)
def test_a_file_is_read_and_written_in_the_encoding_that_is_named(encoding, text):
    data = text.encode(encoding)
    assert decode(data, encoding)[0] == text
    assert encode(*decode(data, encoding)) == data


@pytest.mark.parametrize("text", ["这是第一行。\n这是第二行。", "Это первая.\nЭто вторая."])
def test_utf_8_that_lost_any_one_byte_is_refused_at_that_line(text):
    data = text.encode()
    for position in (position for position, byte in enumerate(data) if byte > 127):
        with pytest.raises(Unreadable) as refusal:
            decode(data[:position] + data[position + 1 :])
        assert refusal.value.line == 1 + data.count(b"\n", 0, position)


def test_a_text_that_its_old_encoding_cannot_hold_is_refused():
    _, form = decode("# はじめに\n".encode("shift_jis"), "shift_jis")
    with pytest.raises(TwinpageError, match="has no ✅"):
        encode("# はじめに ✅\n", form)
