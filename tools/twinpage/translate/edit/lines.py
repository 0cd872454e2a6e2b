"""Edit a listing, a formula or an HTML block line by line.

The old source's lines are paired with their translations. Where those lines are still in the new source,
their translations stay. In each gap between them, the new lines are copied, or asked for if they hold words.
Lines that only the translation has keep their place:

    old source    translation    new source    new translation
    # 加载        # Load it      # 加载        # Load it          unchanged, so kept
                  # (needs GPU)                # (needs GPU)      only the translation has it
    load(a)       load(a)        load(b)       load(b)            no words, so copied
    run()         run()          run()         run()
                                 # 保存        (open)             asked for: see `line_merge.py`
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.gaps import LineGap, OwnLine, is_running_text, needs_answer
from twinpage.translate.edit.line_merge import Stretch, merge_answer
from twinpage.translate.edit.pairing import diff, lines_at, pair_lines
from twinpage.translate.edit.texts import EditedText, Versions


def edit_lines(versions: Versions, conventions: PairConventions) -> EditedText:
    """Keep the lines that did not change, copy those with no words, and ask for the rest."""
    new_source = versions.new_source.source.split("\n")
    stretches = list(_LineEditor(versions, conventions, new_source).plan_stretches())
    lines = []
    for stretch in stretches:
        if stretch.lines is None:
            return EditedText(merge=partial(merge_answer, stretches, new_source))
        lines += stretch.lines
    return EditedText("\n".join(lines))


class _LineEditor(NamedTuple):
    versions: Versions
    conventions: PairConventions
    new_source: list[str]
    """The lines of `versions.new_source`."""

    def plan_stretches(self) -> Iterator[Stretch]:
        """Yield the new translation from top to bottom: a gap, an unchanged part, a gap, and so on."""
        old_source = self.versions.old_source.source.split("\n")
        translation = self.versions.translation.source.split("\n")
        new_number_of = _match_unchanged_lines(old_source, self.new_source)
        deleted = set(map(str.strip, old_source)) - set(map(str.strip, self.new_source))

        gap = LineGap(start=0, is_beside_text=False)
        for pairing in pair_lines(old_source, translation):
            old_lines = lines_at(old_source, pairing.source)
            translated_lines = lines_at(translation, pairing.target)
            new_span = _find_in_new_source(pairing.source, new_number_of) if old_lines else None

            if not old_lines:  # Only the translation has these lines.
                for line in translated_lines:
                    if line.strip() not in deleted:  # A deleted line may have stood elsewhere here.
                        gap.own_lines.append(OwnLine(line, offset=len(gap.old_lines)))
            elif new_span is None:  # They have changed or gone.
                gap.old_lines += old_lines
                gap.translated_lines += translated_lines
            else:  # They are unchanged, and so they end the gap.
                is_text = is_running_text(old_lines, translated_lines, self.versions)
                gap.is_beside_text |= is_text
                yield from self._fill_gap(gap, stop=new_span.start)
                kept_lines = _reindent(translated_lines, old_lines[0], self.new_source[new_span.start])
                yield Stretch(new_span, kept_lines)
                gap = LineGap(start=new_span.stop, is_beside_text=is_text)
        yield from self._fill_gap(gap, stop=len(self.new_source))

    def _fill_gap(self, gap: LineGap, stop: int) -> Iterator[Stretch]:
        """Yield the stretches for the new source's lines up to `stop`, and for the gap's own lines."""
        new_lines = self.new_source[gap.start : stop]
        is_open = needs_answer(gap, new_lines, self.versions, self.conventions.pair.source_language)
        start = gap.start
        for own_line in gap.own_lines:
            if own_line.text in new_lines:  # The source has it too now.
                continue
            place = max(start, self._place_own_line(own_line, gap, stop))
            yield self._open_or_copy(range(start, place), is_open)
            yield Stretch(source=range(0), lines=[own_line.text])
            start = place
        yield self._open_or_copy(range(start, stop), is_open)

    def _place_own_line(self, own_line: OwnLine, gap: LineGap, stop: int) -> int:
        """Return the new source's line above which it goes. That is as near as can be to where it was."""
        was_last_in_gap = own_line.offset == len(gap.old_lines)
        place = stop if was_last_in_gap else min(gap.start + own_line.offset, stop)
        closing_fence = len(self.new_source) - 1
        return min(place, closing_fence)

    def _open_or_copy(self, span: range, is_open: bool) -> Stretch:
        if is_open and span:
            return Stretch(span, lines=None)
        block = self.versions.new_source
        lines = lines_at(self.new_source, span)
        return Stretch(span, [self.conventions.localise_imports(block, line) for line in lines])


def _match_unchanged_lines(old_lines: Sequence[str], new_lines: Sequence[str]) -> dict[int, int]:
    """Return the new number of each old line that has changed in nothing but the space around it."""
    new_number_of = {}
    for pairing, is_equal in diff(old_lines, new_lines, str.strip):
        if is_equal:
            new_number_of[pairing.source.start] = pairing.target.start
    return new_number_of


def _find_in_new_source(old_span: range, new_number_of: dict[int, int]) -> range | None:
    """Return where these lines of the old source stand in the new one, if they are all there together."""
    start = new_number_of.get(old_span.start)
    if start is None:
        return None
    new_span = range(start, start + len(old_span))
    return new_span if list(map(new_number_of.get, old_span)) == list(new_span) else None


def _reindent(lines: list[str], old_source_line: str, new_source_line: str) -> list[str]:
    """Move the lines in or out as far as the source's line has moved."""
    old_indent = old_source_line.removesuffix(old_source_line.lstrip())
    new_indent = new_source_line.removesuffix(new_source_line.lstrip())
    if old_indent == new_indent or not old_source_line.strip():
        return lines
    moved = []
    for line in lines:
        moved.append(new_indent + line.removeprefix(old_indent) if line.strip() else line)
    return moved
