"""Planning a literal replacement. Every byte outside the match stays."""

import re
import sys
from dataclasses import dataclass
from typing import overload

from steadyhand.errors import Refusal
from steadyhand.text.encoding import body_start, encode, encode_text, line_number_at, require_text
from steadyhand.text.folding import find_folded
from steadyhand.text.lines import describe_line_endings, to_crlf
from steadyhand.text.near_miss import explain_near_miss

MAX_LISTED = 20


@dataclass(frozen=True)
class ReplaceResult:
    data: bytes
    count: int
    at: int  # The offset of the first occurrence.
    folded: bool = False


@overload
def replace_text(text: str, old_text: str, new_text: str, replace_all: bool = False) -> str: ...
@overload
def replace_text(text: bytes, old_text: str, new_text: str, replace_all: bool = False) -> bytes: ...
def replace_text(text: str | bytes, old_text: str, new_text: str, replace_all: bool = False) -> str | bytes:
    """What the edit tool makes of a text or its UTF-8 bytes, with no file. May raise `Refusal`."""
    old, new = encode_texts(old_text, new_text)
    data = encode(text, "text") if isinstance(text, str) else text
    require_text(data)
    done = plan_replace(data, old, new, every=replace_all, fold=False, max_bytes=sys.maxsize).data
    return done.decode() if isinstance(text, str) else done


def encode_texts(old_text: str, new_text: str) -> tuple[bytes, bytes]:
    if not old_text:
        raise Refusal("empty_old_text", "old_text is empty. To create or replace a whole file, use write.")
    if old_text == new_text:
        raise Refusal("identical", "old_text and new_text are identical. Put the changed text in new_text.")
    return encode(old_text, "old_text"), encode_text(new_text, "new_text")


def plan_replace(
    data: bytes, old: bytes, new: bytes, *, every: bool, fold: bool, max_bytes: int
) -> ReplaceResult:
    """`data` is valid UTF-8, in which a match of whole characters cannot begin inside one."""
    start = body_start(data)
    has_crlf = b"\r" in data and b"\r\n" in data
    retry = has_crlf and b"\n" in old and b"\r" not in old
    passes = [(old, new), (to_crlf(old), to_crlf(new))] if retry else [(old, new)]
    for wanted, text in passes:
        needle = _Needle(data, wanted, has_crlf)
        if (at := needle.find(start)) >= 0:
            if not every and needle.find(at + 1) >= 0:
                raise _ambiguous(needle, at)
            return _replace(needle, at, _fit(data, text) if has_crlf else text, every, max_bytes)
    for wanted, text in passes if fold else []:
        if span := find_folded(data, start, wanted):
            at, end = span
            needle = _Needle(data, data[at:end], has_crlf)
            if needle.find(at) == at:
                return ReplaceResult(
                    _replace(needle, at, _fit(data, text), False, max_bytes).data, 1, at, True
                )
    tried = (
        " The CRLF retry was tried too." if retry else " The CRLF retry did not apply." if has_crlf else ""
    )
    advice = explain_near_miss(data, old) or "Read the file again and copy the text exactly."
    raise Refusal("no_match", f"no match for old_text.{tried} {advice}")


class _Needle:
    """A text to find in a file. No match begins or ends between a CR and its LF."""

    def __init__(self, data: bytes, text: bytes, has_crlf: bool) -> None:
        self.data = data
        self.text = text
        before = rb"(?<!\r)" if text.startswith(b"\n") else b""
        after = rb"(?!\n)" if text.endswith(b"\r") else b""
        self._careful = re.compile(before + re.escape(text) + after) if has_crlf and before + after else None

    def find(self, start: int) -> int:
        if self._careful is None:
            return self.data.find(self.text, start)
        return found.start() if (found := self._careful.search(self.data, start)) else -1

    def count(self, start: int) -> int:
        if self._careful is None:
            return self.data.count(self.text, start)
        return len(self._careful.findall(self.data, start))

    def replace_all(self, start: int, new: bytes) -> bytes:
        """The file from a match on, with every match replaced."""
        rest = self.data[start:]
        return self._careful.sub(lambda _: new, rest) if self._careful else rest.replace(self.text, new)


def _fit(data: bytes, new: bytes) -> bytes:
    """Give new lines CRLF, in a file that has no other ending."""
    return to_crlf(new) if b"\n" in new and describe_line_endings(data) == "CRLF" else new


def _replace(needle: _Needle, at: int, new: bytes, every: bool, max_bytes: int) -> ReplaceResult:
    data, old = needle.data, needle.text
    if old == new:
        raise Refusal(
            "identical",
            "new_text is identical to the matched text once it has the file's CRLF line endings. "
            "To change line endings, use write.",
        )
    count = needle.count(at) if every else 1
    if (size := len(data) + count * (len(new) - len(old))) > max_bytes:
        raise Refusal(
            "too_large", f"the result would be {size:,} bytes, over the limit of {max_bytes:,}. Replace less."
        )
    view = memoryview(data)
    rest = [needle.replace_all(at, new)] if count > 1 else [new, view[at + len(old) :]]
    return ReplaceResult(b"".join([view[:at], *rest]), count, at)


def _ambiguous(needle: _Needle, at: int) -> Refusal:
    """Overlapping candidates count, but only as many are walked as will be listed."""
    lines = [line_number_at(needle.data, at)]
    while (following := needle.find(at + 1)) >= 0 and len(lines) < MAX_LISTED:
        lines.append(lines[-1] + needle.data.count(b"\n", at, following))
        at = following
    listed = ", ".join(map(str, dict.fromkeys(lines)))
    where = f"line {listed}" if lines[0] == lines[-1] else f"lines {listed}"
    if following < 0:
        found = f"{len(lines)} matches for old_text, at {where}"
    else:
        found = f"at least {len(lines) + needle.count(following)} matches for old_text, first at {where}"
    return Refusal("ambiguous", f"{found}. Add surrounding text to make it unique, or set replace_all.")
