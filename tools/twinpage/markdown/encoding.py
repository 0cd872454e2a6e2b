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
    mixed: str = ""
    """The text as it was saved, if its lines do not all end alike."""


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
    bom, text = text.startswith("\ufeff"), text.removeprefix("\ufeff")
    newline, mixed = "\n", ""
    if "\r" in text:
        both = text.count("\r\n")
        counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        newline = max(counts, key=counts.__getitem__)
        mixed = text if counts[newline] < sum(counts.values()) else ""
        text = with_lf(text)
    return text, Form(encoding, bom, newline, mixed)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encode(text: str, form: Form) -> bytes:
    saved = _with_own_endings(text, form) if form.mixed else text.replace("\n", form.newline)
    return ("\ufeff" * form.bom + saved).encode(form.encoding)


def _with_own_endings(text: str, form: Form) -> str:
    """Each line that was there keeps its ending, and new ones get the commonest."""
    from difflib import SequenceMatcher

    old = re.split(r"(\r\n|\r|\n)", form.mixed)
    *lines, last = text.split("\n")
    old_endings, endings = old[1::2], [form.newline] * len(lines)
    for was, now, length in SequenceMatcher(None, old[:-1:2], lines).get_matching_blocks():
        endings[now : now + length] = old_endings[was : was + length]
    return "".join(map(str.__add__, lines, endings)) + last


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
