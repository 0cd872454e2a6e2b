"""Read an answer as the one block that it is meant to be."""

import re
from collections.abc import Mapping

from twinpage.check.rules import bare_address, quotation
from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.elements.anchors import explicit_id
from twinpage.markdown.elements.lines import FENCE
from twinpage.markdown.elements.tables import cells_of
from twinpage.markdown.encoding import with_lf
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.definitions import Definition, labels_in
from twinpage.markdown.write.splicing import as_block, fence_like, is_under_another
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex

_MARKER = lazy_regex(rf"#{{1,6}} |>|[-*+] |{FENCE.pattern}")
_FRAGMENT = lazy_regex(r"""\]\(([^\s()#]*+)#([^()"'\n]++)\)""")
_ONE_LINE = (Kind.HEADING, Kind.TITLE, Kind.ROW, Kind.META)
_LAST = "The end."


class Misshapen(Exception):
    """The message says how, in words for the translator."""


def tidied(block: Block, answer: str) -> str:
    """Mend what needs no translator: the space or quotes around the answer, its fence, an id, an address."""
    answer = with_lf(answer).rstrip()
    if answer == block.source.rstrip():
        return block.source
    if block.kind is Kind.CODE:
        return fence_like(block, answer.lstrip("\n"))
    answer = _with_fragments(block, quotation.remove_quotation_marks(answer.lstrip(), block.source))
    answer = bare_address.separate_addresses(answer, block)
    if block.kind is Kind.HEADING and (match := explicit_id(answer)):
        return answer.removesuffix(match[0]).rstrip() if match[1] == block.anchor else answer
    return answer


def framed(block: Block, text: str, definitions: Mapping[str, Definition]) -> str:
    """A page that holds `text` as a block like `block`, with the definitions that it may use."""
    labels = sorted(labels_in(text))
    lines = [definitions[label].line for label in labels if label in definitions]
    notes = [
        f"[{label}]:" for label in labels if label.startswith("^") and f"[{label}]" in block.source.lower()
    ]
    own = as_block(block, text)
    if block.kind is Kind.META:  # Under another key it could be read as a setting, which few rules judge.
        own = own.replace("key:", "title:", 1)
    return "\n\n".join([own, _LAST, *lines, *notes])


def read(
    block: Block, answer: str, definitions: Mapping[str, Definition], path: str = "", mdx: bool = False
) -> tuple[Document, Block]:
    """The answer in a page of its own, read like the one at `path`, and its block. Raises Misshapen."""
    if not answer:
        raise Misshapen("the answer is empty")
    if block.kind is not Kind.CODE and _MARKER.match(answer) and not _MARKER.match(block.source):
        wrapper = "a code fence" if FENCE.match(answer) else "a marker of its own"
        raise Misshapen(f"the answer starts with {wrapper}; give only the text of the {block.kind}")
    if block.kind in _ONE_LINE and answer.count("\n") > block.source.count("\n"):
        raise Misshapen(f"the answer must be one line, as it is a {block.kind}")
    if block.kind is Kind.ROW:
        ours, theirs = len(cells_of(block.source)), len(cells_of(answer))
        if theirs not in (ours, block.cells):
            raise Misshapen(f"the answer has {theirs} cells where the source has {ours}")
    text = " ".join(answer.split()) if block.kind is Kind.HEADING else answer
    try:
        page = parse_text(framed(block, text, definitions), path, mdx=mdx)
    except Unreadable as error:
        raise Misshapen(f"the answer {error.message}") from None
    found = page.with_notices()[is_under_another(block) :]
    if len(found) != 2 or found[1].source != _LAST or found[0].source.split() != answer.split():
        raise Misshapen(f"the answer must stay one {block.kind}, with nothing before or after it")
    if block.label == "tags" and found[0].syntax:  # Away from their partners, they read as a paragraph.
        return page, found[0]._replace(kind=block.kind, label=block.label)
    if found[0].kind is not block.kind:
        raise Misshapen(f"the answer reads as a {found[0].kind}, and must stay a {block.kind}")
    # A title's type and a value's key belong to the frame, which is the source's.
    return page, found[0]._replace(label=block.label) if block.kind in _ONE_LINE else found[0]


def check_value(page: Document, block: Block, answer: str) -> None:
    """Raises Misshapen if the answer would break the front matter of `page`, in the place of `block`."""
    if block.kind is Kind.META and (fault := frontmatter.fault_with(page.text.encode(), block, answer)):
        raise Misshapen(f"with this answer {fault.message}; keep the source's brackets, commas and quotes")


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
