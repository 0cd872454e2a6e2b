"""Bytes to text and back, so that a rewritten file keeps the form it was saved in."""

import codecs
import re
from dataclasses import dataclass

from twinpage.errors import Unreadable

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_HELP = "save it as UTF-8"


@dataclass(frozen=True, slots=True)
class Form:
    encoding: str = "utf-8"
    bom: bool = False
    newline: str = "\n"
    """The ending that most lines have."""


def decode(data: bytes) -> tuple[str, Form]:
    """The text, with LF line endings and no BOM, and how to save it again."""
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if data.startswith(tuple(bom for bom, _ in _BOMS)) or (chinese := _gb18030(data)) is None:
            line = data.count(b"\n", 0, error.start) + 1
            raise Unreadable("is not UTF-8, GB18030 or UTF-16 with a BOM", _HELP, line) from None
        text, encoding = chinese, "gb18030"
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable("holds NUL bytes: it is binary, or UTF-16 without a BOM", _HELP, line)
    newline = "\n"
    if "\r" in text:
        both = text.count("\r\n")
        counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        newline = max(counts, key=counts.__getitem__)
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff"), Form(encoding, text.startswith("\ufeff"), newline)


def encode(text: str, form: Form) -> bytes:
    return ("\ufeff" * form.bom + text.replace("\n", form.newline)).encode(form.encoding)


def _gb18030(data: bytes) -> str | None:
    """Almost any bytes decode as GB18030, so rule out damaged UTF-8 and Latin-1 first."""
    lenient = data.decode(errors="replace")
    if len(re.findall("[\u4e00-\u9fff]", lenient)) > lenient.count("\ufffd"):
        return None
    # In Latin-1 an accented letter stands between plain ones. Row A8 holds the en dash.
    if not re.search(rb"[\x81-\xfe][\x80-\xfe0-9]|\xa8", data):
        return None
    try:
        return data.decode("gb18030")
    except UnicodeDecodeError:
        return None
