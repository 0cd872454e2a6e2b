"""Text that only holds the place of a translation, such as `TODO`."""

import re
from collections.abc import Sequence

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.tables import cells_of
from twinpage.runtime.regex import lazy_regex
from twinpage.sync import weights
from twinpage.sync.content import words_in
from twinpage.sync.likeness import VERBATIM

MARKERS = frozenset({"todo", "tbd", "tba", "tbc", "wip", "fixme", "xxx"})
"""Adding one of these words to a translation changes nothing that it says."""

_PLACEHOLDER = lazy_regex(
    r"""[\W_]*+(?:
        (?-i:TODO|TBD|FIXME)(?![a-z]).*                            # TODO, and whatever follows
        | (?-i:todo) | to\ do | tb[dac] | wip | fixme | xxx        # but "Todo" is Spanish
        | (?:to\ be|not(?:\ yet)?)\ translated(?:\ yet)? | untranslated | translate\ (?:me|this)
        | translation\ (?:needed|pending|missing|in\ progress|to\ follow)
        | needs?\ (?:a\ )?translati(?:on|ng) | coming\ soon | placeholder | lorem\ ipsum.*
        | (?:待|未|尚未|暂未|暫未)(?:翻译|翻譯|翻訳) | (?:翻译|翻譯|翻訳)中 | 待(?:补充|補充|更新|完善|定)
        | 번역\ ?(?:예정|중|필요)
    )[\W_]*+
    | \s*+[.。…⋯?？]{2,}+\s*+ | \s*+…\s*+                          # only dots or question marks
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MARKER = lazy_regex(r"(?:TODO|TBD|FIXME)(?![A-Za-z])")
_TO_DO = lazy_regex(r"(?i)(?<![a-z])(?:to.?dos?|tbd|fixme)(?![a-z])|待[办辦做]")
_NOT_YET = lazy_regex(
    r"""
    soon | later | pending | progress | translat
    | (?<!等)待 | [暂暫] | 即[将將] | 占位      # pending (but not "wait"), for now, soon, placeholder
    | 翻[译譯訳] | [未予]定 | 예정 | 번역       # translation, undecided or planned
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_placeholder(source: Sequence[Block], target: Sequence[Block]) -> bool:
    """Say whether the target, or a cell of it, only holds a place, and the source does not do the same."""
    if not any(map(_PLACEHOLDER.fullmatch, _list_texts(target))):
        return False
    return not any(map(_is_unfinished, _list_texts(source)))


def find_added_marker(source: Block, target: Block) -> str:
    """Return a marker such as `TODO` among the target's words if the source gives no cause for it."""
    marker = _MARKER.search(target.text)
    if marker is None or marker[0].lower() in source.source.lower() or _is_unfinished(source.text):
        return ""
    return marker[0]


def _list_texts(blocks: Sequence[Block]) -> list[str]:
    """Return the cells of a table row, or else the text of each block of prose."""
    if len(blocks) == 1 and blocks[0].kind is Kind.ROW:
        return cells_of(blocks[0].source)
    return [block.text for block in blocks if block.kind not in VERBATIM and not block.setting]


def _is_unfinished(text: str) -> bool:
    """Say whether a source is itself a placeholder, or speaks of something that is yet to come."""
    if _PLACEHOLDER.fullmatch(text) or _TO_DO.search(text):
        return True
    return len(words_in(text)) <= weights.UNFINISHED_WORDS and bool(_NOT_YET.search(text))
