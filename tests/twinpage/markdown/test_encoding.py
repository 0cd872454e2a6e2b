import pytest

from twinpage.errors import TwinpageError, Unreadable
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


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "# 安裝指南\n\n連線會在 30 秒後逾時，請先儲存設定。\n"),
        ("shift_jis", "# インストール\n\n接続は 30 秒後にタイムアウトします。\n"),
        ("shift_jis", "# はじめに\n"),
        ("gb18030", "# 提示\n"),
        ("gb18030", "# 安裝指南\n\n連線會在 30 秒後逾時，請先儲存設定。\n"),
        ("utf-8", "é"),
        ("utf-8", "|-|-|\n|✅|❌|\n<<>>{{%%}}\x1b[0m ©®™\n"),
        ("utf-8", '<meta charset="gb18030">\n\n中文\n'),
        ("utf-8", ""),
    ],
)
def test_a_short_file_is_read_in_its_own_encoding(encoding, text):
    data = text.encode(encoding)
    assert decode(data)[0] == text
    assert encode(*decode(data)) == data


@pytest.mark.parametrize("text", ["这是第一行。\n这是第二行。", "Это первая.\nЭто вторая."])
def test_utf_8_that_lost_any_one_byte_is_refused_at_that_line(text):
    data = text.encode()
    for position in (position for position, byte in enumerate(data) if byte > 127):
        with pytest.raises(Unreadable) as refusal:
            decode(data[:position] + data[position + 1 :])
        assert refusal.value.line == 1 + data.count(b"\n", 0, position)


ENGLISH = "The cache keeps each answer for a day, and then asks the server again.\n\n" * 40


@pytest.mark.parametrize(
    "data",
    [
        "It doesn’t wait.".encode("cp1252"),
        "Two cafés share it.".encode("latin-1"),
        b"A \xffstray byte.",
        "La configuración también es válida.".encode().replace(b"\xa9", b""),
    ],
)
def test_one_foreign_byte_in_a_long_latin_page_is_refused_at_its_line(data):
    with pytest.raises(Unreadable) as refusal:
        decode(ENGLISH.encode() + data + ENGLISH.encode())
    assert refusal.value.line == 81


@pytest.mark.parametrize("line", ["It waits — for ever.", "It doesn’t wait.", "[中文](a.md) | English"])
def test_an_english_page_in_gb18030_is_read(line):
    text = f"{ENGLISH}{line}\n\n{ENGLISH}"
    assert decode(text.encode("gb18030"))[0] == text


def test_a_text_that_its_old_encoding_cannot_hold_is_refused():
    _, form = decode("# はじめに\n".encode("shift_jis"))
    with pytest.raises(TwinpageError, match="has no ✅"):
        encode("# はじめに ✅\n", form)
