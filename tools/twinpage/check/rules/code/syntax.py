"""Compare what a site generator reads: shortcodes, tags, expressions, diagrams and front-matter settings."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from twinpage.check.case import Case
from twinpage.check.local import is_own_setting, may_adapt
from twinpage.check.passages import Side, is_verbatim, report_mismatch, shorten, sides_of, syntax_of
from twinpage.check.rule import Violation
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.liberties import without_bearings
from twinpage.check.rules.code.wording import Wording
from twinpage.links.addresses import normalize_code
from twinpage.markdown.blocks import Block, Role, Syntax
from twinpage.markdown.dialects.mermaid import read_diagram
from twinpage.markdown.extensions.syntax import find_differences, role_of
from twinpage.messages.findings import Place
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group

_STATEMENTS = 300  # lines of a diagram are compared each with each, so only this many are
_SPACE = lazy_regex(r"""\{["'] ["']\}""")
_HTML = lazy_regex(r"</?(?!script|iframe|img|video)[a-z]+\d?[\s/>]")
_FRAME = lazy_regex(r"</?(?P<name>\w++)[^<>]*(?<!/)>")
_TAG_NAME = lazy_regex(r"(?:\{\{[<%]|<)\s*(/?)\s*([\w./-]+)")


def changed_syntax(case: Case, wording: Wording) -> Iterator[Violation]:
    neutral = partial(normalize_code, pair=case.pair)
    renamed: set[str] = set()
    for position, group in enumerate(case.groups):
        if not (group.sure and group.source and group.target and syntax_of(group.source + group.target)):
            continue
        ours, theirs = syntax_of(group.source), syntax_of(group.target)
        if ours == theirs or (is_verbatim(group) and not (ours and theirs)):
            continue
        lost, added = find_differences(ours, theirs, neutral)
        if lost and added and may_adapt(case):
            lost, added = find_differences(
                lost, [_without_new_words(piece, lost) for piece in added], neutral
            )
        if lost and added and group.source[0].label == "mermaid":
            lines = find_differences(_statements(lost[0]), _statements(added[0]), neutral)
            lost, added = lines if any(lines) else (lost, added)
        elif not (lost and added):
            # A sentence may name a variable less often, and a tag may stand a line further on.
            near = case.groups[max(0, position - 1) : position + 2]
            if group.source[0].label == "tags":
                ours = theirs = []
            lost = _absent(lost, theirs, [each.target for each in near if not each.source])
            added = _absent(added, ours, [each.source for each in near if not each.target])
        # A closing tag follows from the one that opened it.
        names = [_TAG_NAME.match(piece.written) for piece in lost + added]
        if not all(name and name[1] and name[2] in renamed for name in names):
            kind = _kind(case, wording, lost, added)
            if len(lost) == len(added) == 1:
                lost, added = _lines_apart(lost[0], added[0], neutral)
            source, target = sides_of(case, group)
            yield report_mismatch(
                case,
                group,
                (_quoted(lost), _quoted(added)),
                (_place(source, lost), _place(target, added)),
                kind,
            )
        renamed.update(name[2] for name in names if name)


def changed_setting(case: Case, group: Group, wording: Wording) -> Iterator[Violation]:
    one, other = group.source[0], group.target[0]
    values = one.source, other.source
    if values[0] == values[1] or not (one.setting and other.setting) or is_own_setting(one.label):
        return
    here, there = (normalize_code(value, case.pair).replace("'", '"').split() for value in values)
    if here != there and not re.search(wording.foreign(values, values), " ".join(values)):
        quotes = [f"`{one.label}: {shorten(values[0])}`"], [f"`{other.label}: {shorten(values[1])}`"]
        yield report_mismatch(
            case, group, quotes, (case.in_source(one.line), case.in_target(other.line)), CodeKinds.SETTING
        )


def _kind(case: Case, wording: Wording, lost: list[Syntax], added: list[Syntax]) -> CodeKinds:
    if all(_SPACE.fullmatch(piece.written) for piece in lost + added):
        return CodeKinds.FORMAT
    if not any(find_differences(lost, added, lambda text: without_bearings(normalize_code(text, case.pair)))):
        return CodeKinds.PATH
    if len(lost) == len(added) and all(
        _is_reworded(wording, *both) for both in zip(lost, added, strict=True)
    ):
        return CodeKinds.SAMPLE
    if len(lost) == len(added) and all(map(_has_only_more, lost, added)):
        return CodeKinds.PARTIAL
    if not (lost and added) and all(_HTML.match(piece.written) for piece in lost + added):
        return CodeKinds.ELSEWHERE
    if case.is_loose and _only_frame(lost, added):
        return CodeKinds.MISPAIRED
    missed, extra = find_differences(syntax_of(case.source.blocks), syntax_of(case.target.blocks))
    is_elsewhere = set(lost).isdisjoint(missed) and set(added).isdisjoint(extra)
    return (
        CodeKinds.ELSEWHERE
        if is_elsewhere and not (lost and added and _are_alike(lost, added))
        else CodeKinds.SYNTAX
    )


def _only_frame(lost: list[Syntax], added: list[Syntax]) -> bool:
    """Whether the tags only open or close boxes, and other boxes on each side."""
    pieces = [[_FRAME.fullmatch(piece.written) for piece in side] for side in (lost, added)]
    ours, theirs = ({match["name"] if match else "" for match in side} for side in pieces)
    return "" not in ours | theirs and ours.isdisjoint(theirs)


def _are_alike(lost: list[Syntax], added: list[Syntax]) -> bool:
    """Two tags of one name that traded places have changed their values."""
    return [piece.shape for piece in lost] == [piece.shape for piece in added]


def _is_reworded(wording: Wording, one: Syntax, other: Syntax) -> bool:
    """Whether the values that differ hold translated text, or are each page's own, as a date is."""
    if one.shape != other.shape or len(one.values) != len(other.values):
        return False
    for ours, theirs in zip(one.values, other.values, strict=True):
        texts = ours.text, theirs.text
        if ours.name != theirs.name:
            return False
        is_free = ours.text == theirs.text or ours.name == "date" or Role.WORDS in (ours.role, theirs.role)
        if not (is_free or re.search(wording.foreign(texts, texts), " ".join(texts))):
            return False
    return True


def _has_only_more(one: Syntax, other: Syntax) -> bool:
    """Whether they are one tag, to which one side gives further attributes."""
    names = [match and match.groups() for match in (_TAG_NAME.match(each.written) for each in (one, other))]
    ours, theirs = (
        {(name, "" if role is Role.WORDS else text) for name, text, role in each.values}
        for each in (one, other)
    )
    return bool(names[0]) and names[0] == names[1] and (ours < theirs or theirs < ours)


def _without_new_words(piece: Syntax, originals: list[Syntax]) -> Syntax:
    """A translator adds a title or text where the source leaves it to a default in its own language."""
    names = {value.name for original in originals for value in original.values}
    kept = (
        value for value in piece.values if value.name in names or role_of(value.name, "") is not Role.WORDS
    )
    return piece._replace(values=tuple(kept))


def _absent(pieces: list[Syntax], facing: list[Syntax], neighbours: list[tuple[Block, ...]]) -> list[Syntax]:
    """Those of the pieces that the other side has neither here, nor in a neighbour with no counterpart."""
    names = [_TAG_NAME.match(piece.written) for piece in pieces + facing]
    variables = [] if any(name and name[1] for name in names) else facing  # paired tags are counted
    nearby = syntax_of([block for blocks in neighbours for block in blocks])
    return find_differences([piece for piece in pieces if piece not in variables], nearby)[0]


def _lines_apart(
    one: Syntax, other: Syntax, neutral: Callable[[str], str]
) -> tuple[list[Syntax], list[Syntax]]:
    """Narrow two tags of several lines down to the first line that differs in more than its words."""
    lines = [piece.written.split("\n") for piece in (one, other)]
    for ours, theirs in zip(*lines, strict=True) if len(lines[0]) == len(lines[1]) else ():
        worded = any(words in ours for words in one.words) and any(words in theirs for words in other.words)
        if not worded and neutral(ours).split() != neutral(theirs).split():
            return [one._replace(written=ours.strip())], [other._replace(written=theirs.strip())]
    return [one], [other]


def _statements(chart: Syntax) -> list[Syntax]:
    """Each line of a diagram as a diagram of its own, to tell which differ."""
    kind, *lines = chart.written.strip().split("\n")[:_STATEMENTS]
    read = ((line.strip(), read_diagram(f"{kind.split()[0]}\n{line}")) for line in (kind, *lines))
    return [
        piece._replace(written=line) for line, piece in read if piece and line and not line.startswith("%%")
    ]


def _quoted(pieces: list[Syntax]) -> list[str]:
    return [f"`{shorten(piece.written)}`" for piece in pieces]


def _place(side: Side, pieces: list[Syntax]) -> Place:
    return side.find(pieces[0].written.partition("\n")[0] if pieces else "")
