"""Edit a listing, a formula or an HTML block line by line.

The old source's lines are paired with their translations. Where those lines are still in the new source,
their translations stay. In each gap between them, the new lines are copied, or asked for if they hold words.
Lines that only the translation has, such as a translator's comments, keep their place.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.elements.html import text_of
from twinpage.markdown.write.addresses import replace_urls
from twinpage.runtime.regex import lazy_regex
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.line_merge import Stretch, merge_answer
from twinpage.translate.edit.pairing import diff, lines_at, pair_lines
from twinpage.translate.edit.prose import extract_part, has_comment, needs_translation
from twinpage.translate.edit.texts import EditedText, Versions

_QUOTED_PATH = lazy_regex(r"""["'][^"'\s]*/[^"'\s]*["']""")
_TWO_WORDS = lazy_regex(r"[^\W\d_]{2} [^\W\d_]{2}")
_QUOTE = lazy_regex("[\"'`]")


class _LineGap:
    """Neighbouring lines of the old source that have changed or gone, and what the translation has there."""

    def __init__(self) -> None:
        self.old_lines: list[str] = []
        self.translated_lines: list[str] = []
        self.own_lines: list[tuple[int, str]] = []
        """Lines that only the translation has, each with how many of `old_lines` come before it."""


def edit_lines(versions: Versions, conventions: PairConventions) -> EditedText:
    """Keep the lines that did not change, copy those with no words, and ask for the rest."""
    editor = _LineEditor(versions, conventions)
    stretches = list(editor.plan_stretches())
    lines = []
    for stretch in stretches:
        if stretch.lines is None:
            return EditedText(merge=partial(merge_answer, stretches, editor.new_lines))
        lines += stretch.lines
    return EditedText("\n".join(lines))


class _LineEditor:
    def __init__(self, versions: Versions, conventions: PairConventions) -> None:
        self._versions = versions
        self._conventions = conventions
        self._language = conventions.pair.source_language
        self.new_lines = versions.new_source.source.split("\n")

    def plan_stretches(self) -> Iterator[Stretch]:
        """Yield the new translation, from top to bottom."""
        old_source = self._versions.old_source.source.split("\n")
        translation = self._versions.translation.source.split("\n")
        new_number_of = _match_unchanged_lines(old_source, self.new_lines)
        deleted = set(map(str.strip, old_source)) - set(map(str.strip, self.new_lines))

        gap = _LineGap()
        gap_start = 0  # in the new source
        follows_text = False
        for pairing in pair_lines(old_source, translation):
            old_lines = lines_at(old_source, pairing.source)
            translated_lines = lines_at(translation, pairing.target)
            if not old_lines:
                own_lines = [line for line in translated_lines if line.strip() not in deleted]
                gap.own_lines += [(len(gap.old_lines), line) for line in own_lines]
                continue
            span = _find_in_new_source(pairing.source, new_number_of)
            if span is None:
                gap.old_lines += old_lines
                gap.translated_lines += translated_lines
                continue
            is_text = self._is_translated_text(old_lines, translated_lines)
            yield from self._fill_gap(gap, range(gap_start, span.start), follows_text or is_text)
            yield Stretch(span, _reindent(translated_lines, old_lines[0], self.new_lines[span.start]))
            gap = _LineGap()
            gap_start = span.stop
            follows_text = is_text
        yield from self._fill_gap(gap, range(gap_start, len(self.new_lines)), follows_text)

    def _fill_gap(self, gap: _LineGap, span: range, is_beside_text: bool) -> Iterator[Stretch]:
        """Yield what stands for the new source's lines at `span`, with the translation's own among them."""
        new_lines = lines_at(self.new_lines, span)
        needs_answer = self._needs_answer(gap, new_lines, is_beside_text)
        start = span.start
        for lines_above, own_line in gap.own_lines:
            if own_line in new_lines:  # Someone has made this change already.
                continue
            # A comment stays above the line that it was above, and inside the fence.
            was_last = lines_above == len(gap.old_lines)
            end = span.stop if was_last else min(span.start + lines_above, span.stop)
            end = max(start, min(end, len(self.new_lines) - 1))
            yield self._ask_or_copy(range(start, end), needs_answer)
            yield Stretch(range(0), [own_line])
            start = end
        yield self._ask_or_copy(range(start, span.stop), needs_answer)

    def _ask_or_copy(self, span: range, needs_answer: bool) -> Stretch:
        if needs_answer and span:
            return Stretch(span, None)
        block = self._versions.new_source
        lines = lines_at(self.new_lines, span)
        return Stretch(span, [self._conventions.localise_imports(block, line) for line in lines])

    def _needs_answer(self, gap: _LineGap, new_lines: list[str], is_beside_text: bool) -> bool:
        if not new_lines or new_lines == gap.translated_lines:
            return False
        is_added_to_text = (
            is_beside_text and not gap.old_lines and self._versions.new_source.kind is Kind.CODE
        )
        if is_added_to_text and self._language.latin and any(map(_TWO_WORDS.search, new_lines)):
            return True
        return self._was_translated(gap.old_lines, gap.translated_lines) or self._has_words(new_lines)

    def _was_translated(self, old_lines: Sequence[str], translated_lines: Sequence[str]) -> bool:
        if not translated_lines:
            return False
        old_source, _, translation = self._versions
        return _normalise(old_source, old_lines) != _normalise(translation, translated_lines)

    def _is_translated_text(self, old_lines: Sequence[str], translated_lines: Sequence[str]) -> bool:
        """Return whether these are lines of help or of a docstring, whose new neighbours are likely text."""
        text = "\n".join(old_lines)
        is_code = has_comment(text) or _QUOTE.search(text)
        return not is_code and self._was_translated(old_lines, translated_lines)

    def _has_words(self, lines: Sequence[str]) -> bool:
        block = self._versions.new_source
        written = "\n".join(lines)
        part = extract_part(block, written, text_of(written) if block.kind is Kind.HTML else written)
        return needs_translation(block, self._language) and needs_translation(part, self._language)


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


def _normalise(block: Block, lines: Sequence[str]) -> str:
    """Return the lines without their spaces, and without the addresses that are turned for each language."""
    text = replace_urls("\n".join(lines), {link.url: "" for link in block.links if "//" not in link.url})
    if esm.is_statement(block):
        text = _QUOTED_PATH.sub("", text)
    return "".join(text.split())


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
