"""Compare what a site generator reads: shortcodes, tags, includes, expressions and diagrams.

Each of these is a *piece* of syntax. It must stay as it is, but its captions, titles and labels may be
translated.
"""

from collections.abc import Callable, Iterator
from functools import partial

from twinpage.check.case import Case
from twinpage.check.local import may_adapt
from twinpage.check.passages import Side, is_verbatim, report_mismatch, shorten, sides_of, syntax_of
from twinpage.check.rule import Violation
from twinpage.check.rules.code.tags import classify_syntax_change, read_tag_name
from twinpage.check.rules.code.wording import Wording
from twinpage.links.addresses import normalize_code
from twinpage.markdown.blocks import Role, Syntax
from twinpage.markdown.dialects.mermaid import read_diagram
from twinpage.markdown.extensions.syntax import find_differences, role_of
from twinpage.messages.findings import Place
from twinpage.sync.align import Group

_MOST_STATEMENTS = 300  # lines of a diagram; they are compared each with each


def check_syntax(case: Case, wording: Wording) -> Iterator[Violation]:
    """Report the pieces of syntax that only one side of a group has."""
    changed_names: set[str] = set()
    for position, group in enumerate(case.groups):
        if not (group.sure and group.source and group.target):
            continue
        source_pieces = syntax_of(group.source)
        target_pieces = syntax_of(group.target)
        if source_pieces == target_pieces or (is_verbatim(group) and not (source_pieces and target_pieces)):
            continue
        lost, added = _find_changed_pieces(case, position, source_pieces, target_pieces)
        tags = [read_tag_name(piece) for piece in lost + added]
        # A closing tag differs because its opening tag did, which is reported already.
        if not all(tag and tag.is_closing and tag.name in changed_names for tag in tags):
            yield _report(case, group, wording, lost, added)
        changed_names.update(tag.name for tag in tags if tag)


def _find_changed_pieces(
    case: Case, position: int, source_pieces: list[Syntax], target_pieces: list[Syntax]
) -> tuple[list[Syntax], list[Syntax]]:
    """Return the pieces that the group at this position has lost, and those that it has gained."""
    label = case.groups[position].source[0].label
    normalize = partial(normalize_code, pair=case.pair)
    lost, added = find_differences(source_pieces, target_pieces, normalize)
    if lost and added and may_adapt(case):
        lost, added = find_differences(lost, [_drop_added_words(piece, lost) for piece in added], normalize)
    if lost and added:
        if label == "mermaid":
            lines = find_differences(_split_diagram(lost[0]), _split_diagram(added[0]), normalize)
            if any(lines):
                return lines
        return lost, added

    if label != "tags":  # a sentence may name a variable less often
        lost = _drop_repeats(lost, target_pieces)
        added = _drop_repeats(added, source_pieces)
    # A tag may stand a line further on, in a block that has no counterpart.
    source_nearby, target_nearby = [], []
    for neighbour in case.groups[max(0, position - 1) : position + 2]:
        if not neighbour.target:
            source_nearby += syntax_of(neighbour.source)
        if not neighbour.source:
            target_nearby += syntax_of(neighbour.target)
    lost, _ = find_differences(lost, target_nearby)
    added, _ = find_differences(added, source_nearby)
    return lost, added


def _drop_added_words(piece: Syntax, originals: list[Syntax]) -> Syntax:
    """Drop a title or text that a translator added, where the source leaves it to a default."""
    original_names: set[str] = set()
    for original in originals:
        original_names.update(value.name for value in original.values)
    kept = []
    for value in piece.values:
        if value.name in original_names or role_of(value.name, "") is not Role.WORDS:
            kept.append(value)
    return piece._replace(values=tuple(kept))


def _drop_repeats(pieces: list[Syntax], other_pieces: list[Syntax]) -> list[Syntax]:
    """Drop the pieces that the other side has at least once. Where tags come in pairs, each one counts."""
    tags = map(read_tag_name, pieces + other_pieces)
    if any(tag and tag.is_closing for tag in tags):
        return pieces
    return [piece for piece in pieces if piece not in other_pieces]


def _split_diagram(diagram: Syntax) -> list[Syntax]:
    """Read each line of a diagram as a diagram of its own, so that the lines can be compared."""
    lines = diagram.written.strip().split("\n")[:_MOST_STATEMENTS]
    diagram_type = lines[0].split()[0]
    statements = []
    for line in lines:
        written = line.strip()
        if not written or written.startswith("%%"):  # a comment
            continue
        if statement := read_diagram(f"{diagram_type}\n{line}"):
            statements.append(statement._replace(written=written))
    return statements


def _report(case: Case, group: Group, wording: Wording, lost: list[Syntax], added: list[Syntax]) -> Violation:
    kind = classify_syntax_change(case, wording, lost, added)
    if len(lost) == len(added) == 1:
        lost, added = _narrow_to_line(lost[0], added[0], partial(normalize_code, pair=case.pair))
    source, target = sides_of(case, group)
    places = _locate(lost, source), _locate(added, target)
    return report_mismatch(case, group, (_quote(lost), _quote(added)), places, kind)


def _narrow_to_line(
    source: Syntax, target: Syntax, normalize: Callable[[str], str]
) -> tuple[list[Syntax], list[Syntax]]:
    """Narrow two tags of several lines down to the first line that differs in more than its words."""
    source_lines = source.written.split("\n")
    target_lines = target.written.split("\n")
    if len(source_lines) == len(target_lines):
        for source_line, target_line in zip(source_lines, target_lines, strict=True):
            if _holds_words(source_line, source) and _holds_words(target_line, target):
                continue
            if normalize(source_line).split() != normalize(target_line).split():
                source = source._replace(written=source_line.strip())
                target = target._replace(written=target_line.strip())
                break
    return [source], [target]


def _holds_words(line: str, piece: Syntax) -> bool:
    return any(words in line for words in piece.words)


def _quote(pieces: list[Syntax]) -> list[str]:
    return [f"`{shorten(piece.written)}`" for piece in pieces]


def _locate(pieces: list[Syntax], side: Side) -> Place:
    if not pieces:
        return side.find()
    return side.find(pieces[0].written.partition("\n")[0])
