"""Tell how grave it is that the tags, shortcodes or diagrams of two blocks differ."""

from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.passages import syntax_of
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.wording import Wording
from twinpage.links.addresses import normalize_code
from twinpage.markdown.blocks import Role, Syntax
from twinpage.markdown.extensions.syntax import find_differences
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_TAG_START = lazy_regex(r"(?:\{\{[<%]|<)\s*(?P<slash>/?)\s*(?P<name>[\w./-]+)")  # {{< note, </Tabs
_JSX_SPACE = lazy_regex(r"""\{["'] ["']\}""")  # {" "}
_PLAIN_HTML = lazy_regex(r"</?(?!script|iframe|img|video)[a-z]+\d?[\s/>]")
_BOX_TAG = lazy_regex(r"</?(?P<name>\w++)[^<>]*(?<!/)>")  # <Tip> or </Tip>, but not <Tip />
_PATH_START = lazy_regex(r"""(?<![^\s"'=(:])(?:\.\.?/|[@~]?/(?!/))+""")  # ../../ or @/


class TagName(NamedTuple):
    """The name of a tag or a shortcode."""

    name: str
    is_closing: bool


def read_tag_name(piece: Syntax) -> TagName | None:
    """Return the name of a piece of syntax, or None if it is no tag or shortcode."""
    match = _TAG_START.match(piece.written)
    return TagName(match["name"], is_closing=bool(match["slash"])) if match else None


def classify_syntax_change(
    case: Case, wording: Wording, lost: list[Syntax], added: list[Syntax]
) -> CodeKinds:
    """Return the first kind that explains why the target lacks some pieces of syntax and has others."""
    if all(_JSX_SPACE.fullmatch(piece.written) for piece in lost + added):
        return CodeKinds.FORMAT
    if not any(find_differences(lost, added, lambda text: _normalize_directions(text, case.pair))):
        return CodeKinds.PATH
    if len(lost) == len(added):
        if all(_is_reworded(old, new, wording) for old, new in zip(lost, added, strict=True)):
            return CodeKinds.SAMPLE
        if all(map(_only_adds_attributes, lost, added)):
            return CodeKinds.PARTIAL
    is_one_sided = not (lost and added)
    if is_one_sided and all(_PLAIN_HTML.match(piece.written) for piece in lost + added):
        return CodeKinds.ELSEWHERE
    if case.is_loose and _are_different_boxes(lost, added):
        return CodeKinds.MISPAIRED
    if [piece.shape for piece in lost] == [piece.shape for piece in added]:
        return CodeKinds.SYNTAX  # even if two tags of one name traded places, their values changed
    return CodeKinds.ELSEWHERE if _stand_elsewhere(case, lost, added) else CodeKinds.SYNTAX


def _normalize_directions(text: str, pair: Pair) -> str:
    """Ignore where a path starts, and left and right, which change with a page's folder and its script."""
    return _PATH_START.sub("", normalize_code(text, pair)).replace("left", "right")


def _is_reworded(source: Syntax, target: Syntax, wording: Wording) -> bool:
    """Say whether the values that differ hold translated text, or are each page's own, as a date is."""
    if source.shape != target.shape or len(source.values) != len(target.values):
        return False
    for old, new in zip(source.values, target.values, strict=True):
        if old.name != new.name:
            return False
        if old.text == new.text or old.name == "date" or Role.WORDS in (old.role, new.role):
            continue
        if not wording.has_translated_text(old.text, new.text):
            return False
    return True


def _only_adds_attributes(source: Syntax, target: Syntax) -> bool:
    """Say whether the two are the same tag, to which one side gives further attributes."""
    name = read_tag_name(source)
    if name is None or name != read_tag_name(target):
        return False
    source_attributes = _read_attributes(source)
    target_attributes = _read_attributes(target)
    return source_attributes < target_attributes or target_attributes < source_attributes


def _read_attributes(piece: Syntax) -> set[tuple[str, str]]:
    """Return the names and values of a tag's attributes, without the values that may be translated."""
    attributes = set()
    for value in piece.values:
        attributes.add((value.name, "" if value.role is Role.WORDS else value.text))
    return attributes


def _are_different_boxes(lost: list[Syntax], added: list[Syntax]) -> bool:
    """Say whether all the tags open or close boxes, and no box has the same name on both sides."""
    lost_names = _read_box_names(lost)
    added_names = _read_box_names(added)
    return lost_names is not None and added_names is not None and lost_names.isdisjoint(added_names)


def _read_box_names(pieces: list[Syntax]) -> set[str] | None:
    """Return the names of the boxes that the tags open or close, or None if one does neither."""
    names = set()
    for piece in pieces:
        match = _BOX_TAG.fullmatch(piece.written)
        if match is None:
            return None
        names.add(match["name"])
    return names


def _stand_elsewhere(case: Case, lost: list[Syntax], added: list[Syntax]) -> bool:
    """Say whether the other page has each of these pieces, only in another place."""
    page_lost, page_added = find_differences(syntax_of(case.source.blocks), syntax_of(case.target.blocks))
    return set(lost).isdisjoint(page_lost) and set(added).isdisjoint(page_added)
