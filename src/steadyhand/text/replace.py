"""Planning a literal replacement. Every byte outside the match stays."""

from dataclasses import dataclass

from steadyhand.errors import Refusal
from steadyhand.text.encoding import body_start, line_at
from steadyhand.text.folding import find_folded
from steadyhand.text.lines import to_crlf
from steadyhand.text.near_miss import near_miss

MOST_LISTED = 20


@dataclass(frozen=True)
class Replaced:
    data: bytes
    count: int
    at: int  # The offset of the first occurrence.
    folded: bool = False


def plan_replace(data: bytes, old: bytes, new: bytes, *, every: bool, fold: bool, largest: int) -> Replaced:
    """`data` is valid UTF-8, in which a match of whole characters cannot begin inside one."""
    start = body_start(data)
    has_crlf = b"\r" in data and b"\r\n" in data
    retry = has_crlf and b"\n" in old and b"\r" not in old
    passes = [(old, new), (to_crlf(old), to_crlf(new))] if retry else [(old, new)]
    for wanted, text in passes:
        if (at := data.find(wanted, start)) >= 0:
            if not every and data.find(wanted, at + 1) >= 0:
                raise _ambiguous(data, wanted, at)
            return _replace(data, at, wanted, _fit(data, at, text) if has_crlf else text, every, largest)
    for wanted, text in passes if fold else []:
        if span := find_folded(data, start, wanted):
            at, end = span
            done = _replace(data, at, data[at:end], _fit(data, at, text), False, largest)
            return Replaced(done.data, 1, at, folded=True)
    tried = "The CRLF retry was tried too." if retry else "The CRLF retry did not apply."
    advice = near_miss(data, old) or "Read the file again and copy the text exactly."
    raise Refusal("no_match", f"no match for old_text. {tried} {advice}")


def _fit(data: bytes, at: int, new: bytes) -> bytes:
    """Give new lines CRLF, in a file that has no other ending."""
    if b"\n" not in new or not 0 < data.count(b"\n") == data.count(b"\r\n"):
        return new
    if new.startswith(b"\n") and data.endswith(b"\r", 0, at):  # Its CR is there already.
        return b"\n" + to_crlf(new[1:])
    return to_crlf(new)


def _replace(data: bytes, at: int, old: bytes, new: bytes, every: bool, largest: int) -> Replaced:
    if old == new:
        raise Refusal(
            "identical",
            "new_text is identical to the matched text once it has the file's CRLF line endings. "
            "To change line endings, use write.",
        )
    count = data.count(old, at) if every else 1
    if (size := len(data) + count * (len(new) - len(old))) > largest:
        raise Refusal(
            "too_large", f"the result would be {size:,} bytes, over the limit of {largest:,}. Replace less."
        )
    view = memoryview(data)
    rest = data[at + len(old) :].replace(old, new) if count > 1 else view[at + len(old) :]
    return Replaced(b"".join((view[:at], new, rest)), count, at)


def _ambiguous(data: bytes, old: bytes, at: int) -> Refusal:
    """Overlapping candidates count, but only as many are walked as will be listed."""
    lines = [line_at(data, at)]
    while (following := data.find(old, at + 1)) >= 0 and len(lines) < MOST_LISTED:
        lines.append(lines[-1] + data.count(b"\n", at, following))
        at = following
    listed = ", ".join(map(str, dict.fromkeys(lines)))
    where = f"line {listed}" if lines[0] == lines[-1] else f"lines {listed}"
    if following < 0:
        found = f"{len(lines)} matches for old_text, at {where}"
    else:
        found = f"at least {len(lines) + data.count(old, following)} matches for old_text, first at {where}"
    return Refusal("ambiguous", f"{found}. Add surrounding text to make it unique, or set replace_all.")
