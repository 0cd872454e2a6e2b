"""Read an answer as the one block that it is meant to be."""

import re
from collections.abc import Mapping

from twinpage.errors import Unreadable
from twinpage.markdown import frontmatter
from twinpage.markdown.anchors import EXPLICIT_ID
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.encoding import with_lf
from twinpage.markdown.margins import indent
from twinpage.markdown.parser import parse_text
from twinpage.translate.definitions import Definition, labels_in

_FENCE = re.compile(r"`{3,}|~{3,}")
_MARKER = re.compile(r"#{1,6} |>|[-*+] |```|~~~")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")
_PIPE = re.compile(r"(?<!\\)\|")
_FRAGMENT = re.compile(r"""\]\(([^\s()#]*+)#([^()"'\n]++)\)""")
_ANNOUNCEMENT = re.compile(r"[^\n:：]{0,60}(?:translat|翻译|译文)[^\n:：]{0,40}[:：]", re.IGNORECASE)
_ABOUT_TRANSLATING = re.compile(r"translat|译|平移|转|[:：]", re.IGNORECASE)
_ONE_LINE = (Kind.HEADING, Kind.TITLE, Kind.ROW, Kind.META)
_LAST = "The end."


class Misshapen(Exception):
    """The message says how, in words for the translator."""


def tidied(block: Block, answer: str) -> str:
    """The answer with what is ours put right: the space around it, its fence, an id, a fragment."""
    answer = with_lf(answer).rstrip()
    if answer == block.source.rstrip():
        return block.source
    if block.kind is Kind.CODE:
        return _fenced_like(block, answer.lstrip("\n"))
    answer = _with_fragments(block, answer.lstrip())
    if block.kind is Kind.HEADING and (match := EXPLICIT_ID.search(answer[-200:])):
        return answer.removesuffix(match[0]).rstrip() if match[1] == block.anchor else answer
    return answer


def framed(block: Block, text: str, definitions: Mapping[str, Definition]) -> str:
    """A page that holds `text` as a block like `block`, with the definitions that it may use."""
    match block.kind:
        case Kind.HEADING:
            page = f"{'#' * block.level} {text}"
        case Kind.ITEM:
            page = f"- {indent(text, '  ')}"
        case Kind.ROW:
            page = f"{'|x' * block.cells}|\n{'|-' * block.cells}|\n{text}"
        case Kind.TITLE:
            page = f'!!! note "{text}"'
        case Kind.META:
            page = f"---\nkey: {frontmatter.spell(text, chr(34))}\n---"
        case Kind.CODE if not _FENCE.match(block.source):
            page = f"    {indent(text, '    ')}"
        case _:
            page = text
    labels = sorted(labels_in(text))
    lines = [definitions[label].line for label in labels if label in definitions]
    notes = [
        f"[{label}]:" for label in labels if label.startswith("^") and f"[{label}]" in block.source.lower()
    ]
    return "\n\n".join([page, _LAST, *lines, *notes])


def read(block: Block, answer: str, definitions: Mapping[str, Definition]) -> tuple[Document, Block]:
    """The answer in a page of its own, and its block. Raises Misshapen."""
    if not answer:
        raise Misshapen("the answer is empty")
    if set(_CONTROL.findall(answer)) - set(block.source):
        raise Misshapen("the answer holds a control character")
    if block.kind is not Kind.CODE and _MARKER.match(answer) and not _MARKER.match(block.source):
        wrapper = "a code fence" if _FENCE.match(answer) else "a marker of its own"
        raise Misshapen(f"the answer starts with {wrapper}; give only the text of the {block.kind}")
    if block.kind in _ONE_LINE and answer.count("\n") > block.source.count("\n"):
        raise Misshapen(f"the answer must be one line, as it is a {block.kind}")
    if block.kind is Kind.ROW and _cells(answer) not in (_cells(block.source), block.cells):
        raise Misshapen(f"the answer has {_cells(answer)} cells where the source has {_cells(block.source)}")
    text = " ".join(answer.split()) if block.kind is Kind.HEADING else answer
    try:
        page = parse_text(framed(block, text, definitions))
    except Unreadable as error:
        raise Misshapen(f"the answer {error.message}") from None
    found = page.with_notices()[block.kind is Kind.ROW :]
    if len(found) != 2 or found[1].source != _LAST or found[0].source.split() != answer.split():
        raise Misshapen(f"the answer must stay one {block.kind}, with nothing before or after it")
    if found[0].kind is not block.kind:
        raise Misshapen(f"the answer reads as a {found[0].kind}, and must stay a {block.kind}")
    if _ANNOUNCEMENT.match(answer) and not _ABOUT_TRANSLATING.search(block.source):
        raise Misshapen("the answer opens with a remark that is not in the source")
    # A title's type and a value's key belong to the frame, which is the source's.
    return page, found[0]._replace(label=block.label) if block.kind in _ONE_LINE else found[0]


def _with_fragments(block: Block, answer: str) -> str:
    """A `#fragment` that was translated into several words is no address. Put the source's back."""
    ours = _FRAGMENT.findall(block.source)
    if len(ours) != len(_FRAGMENT.findall(answer)):
        return answer
    remaining = iter(ours)

    def restored(link: re.Match[str]) -> str:
        page, fragment = next(remaining)
        is_translated = page == link[1] and " " in link[2] and not fragment.isascii()
        return f"]({page}#{fragment})" if is_translated else link[0]

    return _FRAGMENT.sub(restored, answer)


def _cells(row: str) -> int:
    return len(_PIPE.split(re.sub(r"^\||(?<!\\)\|$", "", row)))


def _fenced_like(block: Block, answer: str) -> str:
    if not answer or not (fence := _FENCE.match(block.source)):
        return answer
    opening = block.source.partition("\n")[0]
    if not (theirs := _FENCE.match(answer)):
        return answer if fence[0] in answer else f"{opening}\n{answer}\n{fence[0]}"
    first, _, rest = answer.partition("\n")
    # A title on the fence may be translated, but its language may not change.
    if ('"' in opening or not opening.isascii()) and first.lstrip("`~ {.").startswith(block.label):
        return answer
    return f"{theirs[0]}{opening[fence.end() :]}\n{rest}"
