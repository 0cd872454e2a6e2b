"""Bytes to text and back, so that a rewritten file keeps the form it was saved in."""

import re
from dataclasses import dataclass, replace

import webencodings

from twinpage.messages.errors import TwinpageError, Unreadable

UTF8 = "utf-8"

_BOM = "\ufeff"
_SAVE_AS_UTF8 = "save it as UTF-8"
_BOTH_CURES = (
    f"{_SAVE_AS_UTF8}, or name its encoding under [encodings] in twinpage.toml, "
    'as in "docs/zh/**" = "gb18030"'
)


@dataclass(frozen=True, slots=True)
class FileFormat:
    """How a file was saved."""

    encoding: str = UTF8
    """Its name in the web's Encoding standard."""
    bom: bool = False
    newline: str = "\n"
    """The ending that most lines have."""
    mixed: str = ""
    """The text as it was saved, if its lines do not all end alike."""


def decode(data: bytes, encoding: str = UTF8) -> tuple[str, FileFormat]:
    """Return the text, with LF line endings and no BOM, and how to save it again. Raises Unreadable."""
    text, form = decode_verbatim(data, encoding)
    if "\r" not in text:
        return text, form
    crlf = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf, "\r\n": crlf, "\r": text.count("\r") - crlf}
    newline = max(counts, key=counts.__getitem__)
    is_mixed = counts[newline] < sum(counts.values())
    return with_lf(text), replace(form, newline=newline, mixed=text if is_mixed else "")


def decode_verbatim(data: bytes, encoding: str = UTF8) -> tuple[str, FileFormat]:
    """Decode a file as `decode` does, but let each line keep its own ending.

    A byte order mark decides, and otherwise `encoding` does. Nothing is guessed.
    """
    try:
        text, used = webencodings.decode(data, encoding, errors="strict")
    except UnicodeDecodeError as error:
        raise _undecodable(error, encoding) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable("holds NUL bytes: it is binary, or UTF-16 without a BOM", _BOTH_CURES, line)
    bom = webencodings.encode(_BOM, used, errors="ignore")  # empty in an encoding that has none
    return text.removeprefix(_BOM), FileFormat(used.name, bom=bool(bom) and data.startswith(bom))


def decode_utf8(data: bytes) -> str:
    """Decode a file that `[encodings]` does not apply to, such as a manifest. Raises Unreadable."""
    try:
        return decode(data)[0]
    except Unreadable as error:
        raise Unreadable(error.message, _SAVE_AS_UTF8, error.line) from None


def with_lf(text: str) -> str:
    """Return the text with LF for every line ending."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encode(text: str, form: FileFormat) -> bytes:
    """Turn a text with LF line endings into the bytes of a file in this format."""
    saved = _with_own_endings(text, form) if form.mixed else text.replace("\n", form.newline)
    if form.bom:
        saved = _BOM + saved
    try:
        return webencodings.encode(saved, form.encoding)
    except UnicodeEncodeError as error:
        raise TwinpageError(
            f"the file's encoding, {form.encoding}, has no {error.object[error.start]}",
            f'{_SAVE_AS_UTF8}, and name it as "utf-8" on the first line of [encodings]',
        ) from None


def _undecodable(error: UnicodeDecodeError, encoding: str) -> Unreadable:
    line = error.object.count(b"\n", 0, error.start) + 1
    if error.encoding.startswith("utf"):
        return Unreadable(f"is not valid {error.encoding.upper()}", _BOTH_CURES, line)
    return Unreadable(
        f"is not valid {encoding}, which [encodings] names for it",
        f"{_SAVE_AS_UTF8} and leave it out of [encodings], or name its real encoding there",
        line,
    )


def _with_own_endings(text: str, form: FileFormat) -> str:
    """Give each line that was there its old ending, and each new line the commonest."""
    from difflib import SequenceMatcher  # few files mix their endings

    pieces = re.split(r"(\r\n|\r|\n)", form.mixed)  # line, ending, line, ending, …, unended last line
    old_lines = pieces[:-1:2]
    old_endings = pieces[1::2]
    *lines, last_line = text.split("\n")
    endings = [form.newline] * len(lines)
    for old, new, length in SequenceMatcher(None, old_lines, lines).get_matching_blocks():
        endings[new : new + length] = old_endings[old : old + length]
    return "".join(line + ending for line, ending in zip(lines, endings, strict=True)) + last_line
