"""Markdown that a translation has broken, so that readers see it as it was typed, or do not see it."""

from collections import Counter
from collections.abc import Iterator

from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.check.rules.markup.reading import BlockMarkup, Flaw
from twinpage.markdown.blocks import Block
from twinpage.markdown.elements.tables import cells_of
from twinpage.markdown.fingerprint import has_wide
from twinpage.runtime.regex import lazy_regex

_SOUND_EMPHASIS = lazy_regex(r"\*\*\w(?:[^*]*\w)?\*\*|(?<!\S)\*\*[^*\s](?:[^*]*[^*\s])?\*\*(?![\w*])")
_SHOWN_EMPHASIS = lazy_regex(
    r"\*\*(?P<strong>[^*]{1,300})\*\*|(?<!\*)\*\*(?!\*)"
    r"|(?<![!-)+-~])\*[^*\s][^*]{0,100}(?<!\s)\*|(?<![!-~])(__?)[^_\s][^_]{0,100}(?<!\s)\2(?![A-Za-z\d])"
)
_SPACE = "leave no space inside the marks, and put punctuation outside them or a space after them"
_FOOTNOTE = lazy_regex(r"\[\^[^\]\s]+\](?!:)")
_CONTROL = lazy_regex("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def may_differ(source: str, target: str, prose: str) -> bool:
    """A quick test on the Markdown as typed and on the target's prose."""
    if "[^" in source or "[^" in target or "](" in prose:
        return True
    if "*" in prose or ("_" in prose and ("_" in source or "*" in source)):
        return True
    return "**" in target and "**" in _SOUND_EMPHASIS.sub("", target)


def emphasis(source: BlockMarkup, target: BlockMarkup) -> Iterator[Flaw]:
    ours, theirs = (list(_SHOWN_EMPHASIS.finditer(side.text)) for side in (source, target))
    if len(theirs) <= len(ours):
        return
    shown = theirs[-1]
    inner = shown["strong"]
    if inner or target.emphases < source.emphases:
        # Many site generators relax CommonMark's rule on punctuation beside Chinese, Japanese and Korean.
        around = target.text[max(shown.start() - 1, 0) : shown.end() + 1]
        depends = shown[0].startswith("*") and shown[0] != "**" and has_wide(around) and _is_tight(shown[0])
        where = " on GitHub and wherever CommonMark is followed" if depends else ""
        mark = shown[0].partition("\0")[0]
        kind = MarkupKinds.EMPHASIS if depends else MarkupKinds.BROKEN
        yield Flaw(f"has emphasis that shows its marks{where}", mark, kind, _SPACE)


def footnotes(source: BlockMarkup, target: BlockMarkup, pages: tuple[str, str] | None) -> Iterator[Flaw]:
    """People may rename a footnote, if its page defines the new name. An answer comes without `pages`."""
    ours, theirs = (Counter(_FOOTNOTE.findall(side.text)) for side in (source, target))
    lost, added = list(ours - theirs), list(theirs - ours)
    if pages:
        lost = [mark for mark in lost if f"{mark}:" in pages[0]][len(added) :]
        added = [mark for mark in added if f"{mark}:" not in pages[1]]
    if lost:
        yield Flaw("leaves out a footnote mark of the {source}", lost[0])
    elif added:
        yield Flaw("has a footnote mark that leads nowhere", added[0])


def links(source: BlockMarkup, target: BlockMarkup) -> Iterator[Flaw]:
    if target.text.count("](") > source.text.count("]("):
        mark = target.text[target.text.index("](") :].partition("\0")[0].partition(")")
        yield Flaw(
            "has a link that Markdown cannot read", "".join(mark[:2]), help="keep the address as it is"
        )


def cells(source: Block, target: Block) -> Iterator[Flaw]:
    """Tables of different widths are left to the `structure` rule."""
    if source.cells != target.cells or _bars(source.source) == _bars(target.source):
        return
    ours, theirs, width = cells_of(source.source), cells_of(target.source), target.cells
    if any(theirs[width:]) and not any(ours[width:]):
        message = f"has {len(theirs)} cells in a table of {width} columns, so this is not shown"
        yield Flaw(message, next(filter(None, theirs[width:])), help=r"write a `|` inside a cell as `\|`")
    elif len(theirs) < width and any(ours[len(theirs) : width]):
        yield Flaw(f"has only {len(theirs)} of this row's {width} cells", help="put a `|` between the cells")


def may_intrude(page: str) -> bool:
    """A quick test on a whole page."""
    return bool(_CONTROL.search(page))


def intrusions(source: str, target: str) -> Iterator[Flaw]:
    """What a model brings in that is no translation."""
    if unseen := set(_CONTROL.findall(target)).difference(source):
        yield Flaw(
            f"holds the control character U+{ord(min(unseen)):04X}",
            kind=MarkupKinds.CONTROL,
            help="delete it",
        )


def _is_tight(emphasised: str) -> bool:
    inner = emphasised.strip("*")
    return inner == inner.strip()


def _bars(row: str) -> int:
    return row.count("|") - row.count("\\|")
