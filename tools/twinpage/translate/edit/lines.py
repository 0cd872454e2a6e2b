"""Edit a listing, a formula or an HTML block line by line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.elements.html import text_of
from twinpage.markdown.write.addresses import replace_urls
from twinpage.runtime.regex import lazy_regex
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.pairing import diff, lines_at, pair_lines
from twinpage.translate.edit.prose import has_remark, needs_translation, part_of
from twinpage.translate.edit.texts import EditedText, Versions

_QUOTED_PATH = lazy_regex(r"""["'][^"'\s]*/[^"'\s]*["']""")
_PHRASE = lazy_regex(r"[^\W\d_]{2} [^\W\d_]{2}")


@dataclass
class _Stretch:
    """A stretch of the new translation."""

    source: range
    """The lines of the new source that it stands for. There are none for the translation's own lines."""
    lines: list[str] | None
    """None if they must come from an answer."""


@dataclass
class _ChangedLines:
    """Neighbouring lines that the source's change reaches."""

    old: list[str] = field(default_factory=list)
    translated: list[str] = field(default_factory=list)
    own: list[tuple[int, str]] = field(default_factory=list)
    """Lines among them that only the translation has, each with how many of `old` come before it."""


def edit_lines(versions: Versions, habits: PairConventions) -> EditedText:
    """Keep the lines that did not change, copy those with no words, and ask for the rest."""
    parts = list(_Merger(versions, habits).parts())
    new = versions.new_source.source.split("\n")
    if any(part.lines is None for part in parts):
        return EditedText(merge=partial(_merged, parts, new))
    return EditedText("\n".join(line for part in parts for line in part.lines or ()))


class _Merger:
    def __init__(self, versions: Versions, habits: PairConventions) -> None:
        self._versions, self._language = versions, habits.pair.source_language
        self._localised = partial(habits.localised, versions.new_source)
        self._old, self._new, self._translated = (block.source.split("\n") for block in versions)
        self._spans = pair_lines(self._old, self._translated)
        self._gone = set(map(str.strip, self._old)) - set(map(str.strip, self._new))

    def parts(self) -> Iterator[_Stretch]:
        unchanged = {}
        for span, is_equal in diff(self._old, self._new, str.strip):
            if is_equal:
                unchanged[span.source.start] = span.target.start
        change, position, follows_text = _ChangedLines(), 0, False
        for span in self._spans:
            old, translated = lines_at(self._old, span.source), lines_at(self._translated, span.target)
            place = _place_now(span.source, unchanged)
            if not old:
                change.own += [
                    (len(change.old), line) for line in translated if line.strip() not in self._gone
                ]
            elif place is None:
                change.old += old
                change.translated += translated
            else:
                is_text = self._is_translated_text(old, translated)
                yield from self._changed(change, range(position, place.start), follows_text or is_text)
                yield _Stretch(place, _indented(translated, old[0], self._new[place.start]))
                change, position, follows_text = _ChangedLines(), place.stop, is_text
        yield from self._changed(change, range(position, len(self._new)), follows_text)

    def _changed(self, change: _ChangedLines, place: range, is_beside_text: bool) -> Iterator[_Stretch]:
        """Yield what stands for the new lines at `place`, with the translation's own lines among them."""
        new = lines_at(self._new, place)
        is_asked = bool(new) and change.translated != new and self._needs_answer(change, new, is_beside_text)
        start = place.start
        for offset, line in change.own:
            if line in new:  # Someone has made this change already.
                continue
            # A comment stays above the line that it was above, and inside the fence.
            end = place.stop if offset == len(change.old) else min(place.start + offset, place.stop)
            end = max(start, min(end, len(self._new) - 1))
            yield self._part(range(start, end), is_asked)
            yield _Stretch(range(0), [line])
            start = end
        yield self._part(range(start, place.stop), is_asked)

    def _part(self, place: range, is_asked: bool) -> _Stretch:
        if is_asked and place:
            return _Stretch(place, None)
        return _Stretch(place, [self._localised(line) for line in lines_at(self._new, place)])

    def _needs_answer(self, change: _ChangedLines, new: Sequence[str], is_beside_text: bool) -> bool:
        is_new_text = is_beside_text and not change.old and self._versions.new_source.kind is Kind.CODE
        if is_new_text and self._language.latin and any(map(_PHRASE.search, new)):
            return True
        return self._was_translated(change.old, change.translated) or self._has_words(new)

    def _was_translated(self, old: Sequence[str], translated: Sequence[str]) -> bool:
        source, _, translation = self._versions
        return bool(translated) and _bare(source, old) != _bare(translation, translated)

    def _is_translated_text(self, old: Sequence[str], translated: Sequence[str]) -> bool:
        """Whether these are lines of help or of a docstring, whose new neighbours are likely text too."""
        is_code = has_remark("\n".join(old)) or any(sign in line for line in old for sign in ('"', "'", "`"))
        return not is_code and self._was_translated(old, translated)

    def _has_words(self, lines: Sequence[str]) -> bool:
        block, written = self._versions.new_source, "\n".join(lines)
        part = part_of(block, written, text_of(written) if block.kind is Kind.HTML else written)
        return needs_translation(block, self._language) and needs_translation(part, self._language)


def _place_now(lines: range, unchanged: dict[int, int]) -> range | None:
    """Return where these lines of the old source stand in the new one, if they are still as they were."""
    start = unchanged.get(lines.start)
    if start is None or any(unchanged.get(line) != start + offset for offset, line in enumerate(lines)):
        return None
    return range(start, start + len(lines))


def _bare(block: Block, lines: Sequence[str]) -> str:
    """The lines without their spaces, and without the addresses that are turned for each language."""
    text = replace_urls("\n".join(lines), {link.url: "" for link in block.links if "//" not in link.url})
    if esm.is_statement(block):
        text = _QUOTED_PATH.sub("", text)
    return "".join(text.split())


def _indented(lines: list[str], old: str, new: str) -> list[str]:
    """Move the lines in or out as far as the source's line has moved."""
    before, after = (line.removesuffix(line.lstrip()) for line in (old, new))
    if before == after or not old.strip():
        return lines
    return [after + line.removeprefix(before) if line.strip() else line for line in lines]


def _merged(parts: Sequence[_Stretch], source: Sequence[str], answer: str) -> str:
    """Take from an answer the lines that were asked for, and from the old translation all others."""
    own = {line for part in parts if not part.source for line in part.lines or ()}.difference(source)
    given = [line for line in answer.split("\n") if line not in own]
    is_taken = [part.lines is None for part in parts for _ in part.source] + [False]
    spans = pair_lines(source, given)
    # The answer may wrap an asked line together with its neighbours, which then come from it too.
    for where in [*(span.source for span in spans), *(part.source for part in parts)] * 2:
        if any(is_taken[line] for line in where):
            is_taken[where.start : where.stop] = [True] * len(where)
    answered: list[list[str]] = [[] for _ in is_taken]
    for span in spans:
        line = span.source.start
        if not span.source and line and not is_taken[line]:
            line -= 1  # A line that the answer adds belongs to the asked line beside it.
        answered[line] += lines_at(given, span.target)
    lines = []
    for part in parts:
        if part.source and is_taken[part.source.start]:
            lines += [line for number in part.source for line in answered[number]]
        else:
            lines += part.lines or ()
    return "\n".join(lines)
