"""Decide whether the changed lines of a listing can be copied from the source, or need a translator."""

from collections.abc import Sequence
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.elements.html import text_of
from twinpage.markdown.write.addresses import replace_urls
from twinpage.runtime.regex import lazy_regex
from twinpage.translate.edit.prose import extract_part, has_comment, needs_translation
from twinpage.translate.edit.texts import Versions

_QUOTED_PATH = lazy_regex(r"""["'][^"'\s]*/[^"'\s]*["']""")
_TWO_WORDS = lazy_regex(r"[^\W\d_]{2} [^\W\d_]{2}")
_QUOTE = lazy_regex("[\"'`]")


class OwnLine(NamedTuple):
    """A line that only the translation has, such as a translator's comment."""

    text: str
    offset: int
    """How many of its gap's old lines stood above it."""


class LineGap:
    """The place between two unchanged parts of a listing, where lines may have come, gone or changed."""

    def __init__(self, start: int, *, is_beside_text: bool) -> None:
        self.start = start
        """The number of its first line in the new source."""
        self.is_beside_text = is_beside_text
        """Whether the unchanged part above or below it is running text. See `is_running_text`."""
        self.old_lines: list[str] = []
        """What the old source had here."""
        self.translated_lines: list[str] = []
        """The translation of those."""
        self.own_lines: list[OwnLine] = []


def needs_answer(gap: LineGap, new_lines: list[str], versions: Versions, language: Language) -> bool:
    """Return whether the lines that the new source has in a gap must be translated from `language`."""
    if not new_lines or new_lines == gap.translated_lines:
        return False
    # In Latin letters, a new line of a docstring looks like code. Only its neighbours show that it is text.
    is_added_to_text = gap.is_beside_text and not gap.old_lines and versions.new_source.kind is Kind.CODE
    if is_added_to_text and language.latin and any(map(_TWO_WORDS.search, new_lines)):
        return True
    if _was_translated(gap.old_lines, gap.translated_lines, versions):
        return True
    return _has_words(new_lines, versions.new_source, language)


def is_running_text(old_lines: Sequence[str], translated_lines: Sequence[str], versions: Versions) -> bool:
    """Return whether lines were translated although they hold no comment or string, as in a help text."""
    text = "\n".join(old_lines)
    is_code = has_comment(text) or _QUOTE.search(text)
    return not is_code and _was_translated(old_lines, translated_lines, versions)


def _was_translated(old_lines: Sequence[str], translated_lines: Sequence[str], versions: Versions) -> bool:
    """Return whether the translation of these lines is more than a copy of them."""
    if not translated_lines:
        return False
    return _normalise(versions.old_source, old_lines) != _normalise(versions.translation, translated_lines)


def _has_words(lines: Sequence[str], block: Block, language: Language) -> bool:
    written = "\n".join(lines)
    prose = text_of(written) if block.kind is Kind.HTML else written
    part = extract_part(block, written, prose)
    return needs_translation(block, language) and needs_translation(part, language)


def _normalise(block: Block, lines: Sequence[str]) -> str:
    """Return the lines without their spaces, and without the addresses that differ for each language."""
    text = replace_urls("\n".join(lines), {link.url: "" for link in block.links if "//" not in link.url})
    if esm.is_statement(block):
        text = _QUOTED_PATH.sub("", text)
    return "".join(text.split())
