"""Bytes to text and back, so that a rewritten file keeps the form it was saved in."""

import codecs
import re
from dataclasses import dataclass

from twinpage.errors import TwinpageError, Unreadable

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp932"]
"""Of those that the library ranks alike, the earliest wins. The last two are Windows' Big5 and Shift-JIS."""
_WIDE = "[\u3041-\u30ff\u3400-\u9fff]"
_STRAY = f"[A-Za-z]{_WIDE}(?!{_WIDE})|(?<!{_WIDE}){_WIDE}[A-Za-z]|[\ue000-\uf8ff\uff61-\uff9f]"
_HELP = "save it as UTF-8"


@dataclass(frozen=True, slots=True)
class FileFormat:
    """How a file was saved."""

    encoding: str = "utf-8"
    bom: bool = False
    newline: str = "\n"
    """The ending that most lines have."""
    mixed: str = ""
    """The text as it was saved, if its lines do not all end alike."""


def decode(data: bytes) -> tuple[str, FileFormat]:
    """The text, with LF line endings and no BOM, and how to save it again."""
    from charset_normalizer import from_bytes

    # Markup counts as noise, so more is allowed than by default. A declared charset may be a sample's.
    fits = from_bytes(
        data, chunk_size=64, threshold=0.35, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    listed = sorted(fits, key=lambda each: _ENCODINGS.index(each.encoding))
    match = min(listed, key=lambda each: (each.encoding != "utf_8", each), default=None)
    if match is None or (not match.encoding.startswith("utf") and _is_garbled(str(match))):
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise Unreadable("is not UTF-8, UTF-16 with a BOM, GB18030, Big5 or Shift-JIS", _HELP, line)
    text, encoding = str(match), codecs.lookup(match.encoding).name
    if encoding == "utf-16":
        encoding += "-be" if data.startswith(codecs.BOM_UTF16_BE) else "-le"
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable("holds NUL bytes: it is binary, or UTF-16 without a BOM", _HELP, line)
    newline, mixed = "\n", ""
    if "\r" in text:
        both = text.count("\r\n")
        counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
        newline = max(counts, key=counts.__getitem__)
        mixed = text if counts[newline] < sum(counts.values()) else ""
        text = with_lf(text)
    return text, FileFormat(encoding, match.bom, newline, mixed)


def _is_garbled(text: str) -> bool:
    """A stray character, as in `caf閟`, in a page that is not punctuated as Chinese or Japanese."""
    return not re.search("[，。、：（]", text) and bool(re.search(_STRAY, text))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encode(text: str, form: FileFormat) -> bytes:
    saved = _with_own_endings(text, form) if form.mixed else text.replace("\n", form.newline)
    try:
        return ("\ufeff" * form.bom + saved).encode(form.encoding)
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        raise TwinpageError(f"the file's encoding, {form.encoding}, has no {lacking}", _HELP) from None


def _with_own_endings(text: str, form: FileFormat) -> str:
    """Each line that was there keeps its ending, and new ones get the commonest."""
    from difflib import SequenceMatcher

    old = re.split(r"(\r\n|\r|\n)", form.mixed)
    *lines, last = text.split("\n")
    old_endings, endings = old[1::2], [form.newline] * len(lines)
    for was, now, length in SequenceMatcher(None, old[:-1:2], lines).get_matching_blocks():
        endings[now : now + length] = old_endings[was : was + length]
    return "".join(map(str.__add__, lines, endings)) + last
