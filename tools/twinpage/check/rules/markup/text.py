"""Find Markdown that a translation has broken, so that readers see it as it was typed, or do not see it."""

import re
from collections import Counter
from collections.abc import Iterator

from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.check.rules.markup.reading import BlockMarkup, Flaw
from twinpage.markdown.blocks import Block
from twinpage.markdown.elements.tables import cells_of
from twinpage.markdown.fingerprint import has_wide
from twinpage.runtime.regex import lazy_regex

_SOUND_EMPHASIS = lazy_regex(
    r"""
      \*\* \w(?:[^*]*\w)? \*\*                                  # **word**, anywhere
    | (?<!\S) \*\* [^*\s](?:[^*]*[^*\s])? \*\* (?![\w*])        # **Note:**, between spaces
    """,
    re.VERBOSE,
)
"""Strong emphasis that works under every parser."""
_SHOWN_EMPHASIS = lazy_regex(
    r"""
      \*\* (?P<strong>[^*]{1,300}) \*\*                                     # **words**
    | (?<!\*) \*\* (?!\*)                                                   # a lone **
    | (?<![!-)+-~]) \* [^*\s][^*]{0,100}(?<!\s) \*                          # *words*, but not 2*3*4
    | (?<![!-~]) (?P<bars>__?) [^_\s][^_]{0,100}(?<!\s) (?P=bars) (?![A-Za-z\d])  # _words_, but not a_b_c
    """,
    re.VERBOSE,
)
"""The marks of emphasis, in text that was rendered."""
_EMPHASIS_HELP = "leave no space inside the marks, and put punctuation outside them or a space after them"
_FOOTNOTE_MARK = lazy_regex(r"\[\^[^\]\s]+\](?!:)")
_CONTROL_CHARACTER = lazy_regex("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def may_differ(source: str, target: str, target_prose: str) -> bool:
    """Say whether a footnote, link or emphasis may be broken. This spares most blocks a second parse."""
    if "[^" in source or "[^" in target or "](" in target_prose or "*" in target_prose:
        return True
    if "_" in target_prose and ("_" in source or "*" in source):
        return True
    return "**" in target and "**" in _SOUND_EMPHASIS.sub("", target)


def find_emphasis_flaws(source: BlockMarkup, target: BlockMarkup) -> Iterator[Flaw]:
    """Find emphasis whose asterisks or underscores show in the target."""
    shown_in_target = list(_SHOWN_EMPHASIS.finditer(target.text))
    if len(shown_in_target) <= len(_SHOWN_EMPHASIS.findall(source.text)):
        return
    shown = shown_in_target[-1]
    if not shown["strong"] and target.emphases >= source.emphases:
        return  # no emphasis was lost, so these marks may mean something else
    message, kind = "has emphasis that shows its marks", MarkupKinds.BROKEN
    if _works_on_some_sites(shown, target.text):
        message += " on GitHub and wherever CommonMark is followed"
        kind = MarkupKinds.EMPHASIS
    yield Flaw(message, shown[0].partition("\0")[0], kind, _EMPHASIS_HELP)


def find_footnote_flaws(
    source: BlockMarkup, target: BlockMarkup, pages: tuple[str, str] | None
) -> Iterator[Flaw]:
    """Find a footnote mark that was lost, or one that leads nowhere.

    `pages` holds the texts of the source and the target, or is None for an answer, which comes without them.
    """
    source_marks = Counter(_FOOTNOTE_MARK.findall(source.text))
    target_marks = Counter(_FOOTNOTE_MARK.findall(target.text))
    lost = list(source_marks - target_marks)
    added = list(target_marks - source_marks)
    if pages:
        # People may rename a footnote, if its page defines the new name. So each new mark excuses a lost one.
        source_page, target_page = pages
        lost = [mark for mark in lost if f"{mark}:" in source_page][len(added) :]
        added = [mark for mark in added if f"{mark}:" not in target_page]
    if lost:
        yield Flaw("leaves out a footnote mark of the {source}", lost[0])
    elif added:
        yield Flaw("has a footnote mark that leads nowhere", added[0])


def find_link_flaws(source: BlockMarkup, target: BlockMarkup) -> Iterator[Flaw]:
    """Find a link whose brackets and address show in the target."""
    if target.text.count("](") > source.text.count("]("):
        shown = re.findall(r"\]\([^\0)]*\)?", target.text)[0]
        yield Flaw("has a link that Markdown cannot read", shown, help="keep the address as it is")


def find_cell_flaws(source: Block, target: Block) -> Iterator[Flaw]:
    """Find a row with too many or too few cells. Tables of different widths are left to `structure`."""
    width = target.cells
    if source.cells != width or _count_bars(source.source) == _count_bars(target.source):
        return
    source_cells = cells_of(source.source)
    target_cells = cells_of(target.source)
    hidden_cells = [cell for cell in target_cells[width:] if cell]
    if hidden_cells and not any(source_cells[width:]):
        message = f"has {len(target_cells)} cells in a table of {width} columns, so this is not shown"
        yield Flaw(message, hidden_cells[0], help=r"write a `|` inside a cell as `\|`")
    elif any(source_cells[len(target_cells) : width]):
        message = f"has only {len(target_cells)} of this row's {width} cells"
        yield Flaw(message, help="put a `|` between the cells")


def has_control_character(page: str) -> bool:
    """Say whether a page has any control character, so that its blocks are worth searching."""
    return bool(_CONTROL_CHARACTER.search(page))


def find_control_characters(source: str, target: str) -> Iterator[Flaw]:
    """Find a control character that the target has and the source lacks."""
    if added := set(_CONTROL_CHARACTER.findall(target)).difference(source):
        message = f"holds the control character U+{ord(min(added)):04X}"
        yield Flaw(message, kind=MarkupKinds.CONTROL, help="delete it")


def _works_on_some_sites(shown: re.Match[str], text: str) -> bool:
    """Say whether emphasis fails only by CommonMark's rule on punctuation, which many generators relax.

    They do so for asterisks beside a Chinese, Japanese or Korean letter, if no space is inside the marks.
    """
    if not shown[0].startswith("*") or shown[0] == "**":
        return False
    words = shown[0].strip("*")
    with_neighbours = text[max(shown.start() - 1, 0) : shown.end() + 1]
    return words == words.strip() and bool(has_wide(with_neighbours))


def _count_bars(row: str) -> int:
    return row.count("|") - row.count("\\|")
