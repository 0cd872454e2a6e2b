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
    """A file's bytes after a replacement, and what was replaced."""

    data: bytes
    count: int
    at: int  # The offset of the first occurrence.
    folded: bool = False  # It matched only under Unicode folding.


@overload
def replace_text(text: str, old_text: str, new_text: str, replace_all: bool = False) -> str: ...
@overload
def replace_text(text: bytes, old_text: str, new_text: str, replace_all: bool = False) -> bytes: ...
def replace_text(text: str | bytes, old_text: str, new_text: str, replace_all: bool = False) -> str | bytes:
    """Apply the edit tool's replacement to a text or its UTF-8 bytes, with no file. May raise `Refusal`."""
    old, new = encode_texts(old_text, new_text)
    data = encode(text, "text") if isinstance(text, str) else text
    require_text(data)
    done = plan_replace(data, old, new, every=replace_all, fold=False, max_bytes=sys.maxsize).data
    return done.decode() if isinstance(text, str) else done


def encode_texts(old_text: str, new_text: str) -> tuple[bytes, bytes]:
    """Check the two texts of an edit, and return them as UTF-8."""
    if not old_text:
        raise Refusal("empty_old_text", "old_text is empty. To create or replace a whole file, use write.")
    if old_text == new_text:
        raise Refusal("identical", "old_text and new_text are identical. Put the changed text in new_text.")
    return encode(old_text, "old_text"), encode_text(new_text, "new_text")


def plan_replace(
    data: bytes, old: bytes, new: bytes, *, every: bool, fold: bool, max_bytes: int
) -> ReplaceResult:
    """Replace the one occurrence of `old`, or with `every` all of them. `fold` allows a Unicode match.

    In a file with CRLF, a miss is tried again with CRLF for each LF. `data` is valid UTF-8, in which a match
    of whole characters cannot begin inside one.
    """
    start = body_start(data)
    has_crlf = b"\r" in data and b"\r\n" in data
    retry_as_crlf = has_crlf and b"\n" in old and b"\r" not in old
    attempts = [(old, new)]
    if retry_as_crlf:
        attempts.append((to_crlf(old), to_crlf(new)))
    for wanted, text in attempts:
        needle = _Needle(data, wanted, has_crlf)
        if (at := needle.find(start)) >= 0:
            if not every and needle.find(at + 1) >= 0:
                raise _ambiguous(needle, at)
            return _replace(needle, at, _fit_endings(data, text) if has_crlf else text, every, max_bytes)
    if fold:
        for wanted, text in attempts:
            if span := find_folded(data, start, wanted):
                at, end = span
                needle = _Needle(data, data[at:end], has_crlf)
                if needle.find(at) == at:
                    result = _replace(needle, at, _fit_endings(data, text), every=False, max_bytes=max_bytes)
                    return ReplaceResult(result.data, count=1, at=at, folded=True)
    crlf_note = ""
    if has_crlf:
        crlf_note = " The CRLF retry was tried too." if retry_as_crlf else " The CRLF retry did not apply."
    advice = explain_near_miss(data, old) or "Read the file again and copy the text exactly."
    raise Refusal("no_match", f"no match for old_text.{crlf_note} {advice}")


class _Needle:
    """A text to find in a file. No match begins or ends between a CR and its LF."""

    def __init__(self, data: bytes, text: bytes, has_crlf: bool) -> None:
        self.data = data
        self.text = text
        before = rb"(?<!\r)" if text.startswith(b"\n") else b""
        after = rb"(?!\n)" if text.endswith(b"\r") else b""
        self._pattern = None  # Needed only where a plain search could split a CRLF.
        if has_crlf and (before or after):
            self._pattern = re.compile(before + re.escape(text) + after)

    def find(self, start: int) -> int:
        if self._pattern is None:
            return self.data.find(self.text, start)
        match = self._pattern.search(self.data, start)
        return match.start() if match else -1

    def count(self, start: int) -> int:
        if self._pattern is None:
            return self.data.count(self.text, start)
        return len(self._pattern.findall(self.data, start))

    def replace_all(self, start: int, new: bytes) -> bytes:
        """Return the file from `start` on, with every match replaced."""
        rest = self.data[start:]
        return self._pattern.sub(lambda _: new, rest) if self._pattern else rest.replace(self.text, new)


def _fit_endings(data: bytes, new: bytes) -> bytes:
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
    """Return the refusal of a text with several matches.

    Overlapping matches count, but only as many are walked as will be listed.
    """
    lines = [line_number_at(needle.data, at)]
    while (following := needle.find(at + 1)) >= 0 and len(lines) < MAX_LISTED:
        lines.append(lines[-1] + needle.data.count(b"\n", at, following))
        at = following
    listed = ", ".join(map(str, dict.fromkeys(lines)))
    where = f"line {listed}" if lines[0] == lines[-1] else f"lines {listed}"
    if following < 0:
        problem = f"{len(lines)} matches for old_text, at {where}"
    else:
        problem = f"at least {len(lines) + needle.count(following)} matches for old_text, first at {where}"
    return Refusal("ambiguous", f"{problem}. Add surrounding text to make it unique, or set replace_all.")
