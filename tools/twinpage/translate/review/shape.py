"""Read an answer as the one block that it is meant to be.

The answer is parsed in a small page of its own, followed by a paragraph that marks its end. If that paragraph
does not come out as the second block, the answer was several blocks, or left something open.
"""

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

_BLOCK_MARKER = lazy_regex(rf"#{{1,6}} |>|[-*+] |{FENCE.pattern}")
"""The start of a heading, a quote, a list item or a listing."""
_LINK_WITH_FRAGMENT = lazy_regex(r"""\]\(([^\s()#]*+)#([^()"'\n]++)\)""")
"""`](page.md#fragment)`, with the page and the fragment as groups. The fragment may hold spaces."""
_ONE_LINE_KINDS = (Kind.HEADING, Kind.TITLE, Kind.ROW, Kind.META)
_END_PARAGRAPH = "The end."


class ShapeError(Exception):
    """An answer is not one block of the right kind. The message says how, in words for the translator."""


def tidy_answer(block: Block, answer: str) -> str:
    """Mend what needs no translator: the space or quotes around the answer, its fence, an id, an address."""
    answer = with_lf(answer).rstrip()
    if answer == block.source.rstrip():
        return block.source
    if block.kind is Kind.CODE:
        return fence_like(block, answer.lstrip("\n"))
    answer = quotation.remove_quotation_marks(answer.lstrip(), block.source)
    answer = _restore_fragments(block, answer)
    answer = bare_address.separate_addresses(answer, block)
    if block.kind is Kind.HEADING:
        id_match = explicit_id(answer)
        if id_match and id_match[1] == block.anchor:  # The id is added when the page is put together.
            return answer.removesuffix(id_match[0]).rstrip()
    return answer


def frame_as_page(block: Block, text: str, definitions: Mapping[str, Definition]) -> str:
    """Return a page that holds `text` as a block like `block`, with the definitions that it may use."""
    link_definitions = []
    footnotes = []
    for label in sorted(labels_in(text)):
        if label in definitions:
            link_definitions.append(definitions[label].line)
        if label.startswith("^") and f"[{label}]" in block.source.lower():
            footnotes.append(f"[{label}]:")
    markdown = as_block(block, text)
    if block.kind is Kind.META:  # Under another key it could be read as a setting, which few rules judge.
        markdown = markdown.replace("key:", "title:", 1)
    return "\n\n".join([markdown, _END_PARAGRAPH, *link_definitions, *footnotes])


def parse_answer(
    block: Block, answer: str, definitions: Mapping[str, Definition], path: str = "", mdx: bool = False
) -> tuple[Document, Block]:
    """Return the answer in a page of its own, read like the one at `path`, and its block there.

    Raises ShapeError unless it is exactly one block of the same kind as `block`.
    """
    _check_outline(block, answer)
    text = " ".join(answer.split()) if block.kind is Kind.HEADING else answer
    try:
        page = parse_text(frame_as_page(block, text, definitions), path, mdx=mdx)
    except Unreadable as error:
        raise ShapeError(f"the answer {error.message}") from None
    blocks = page.with_notices()
    if is_under_another(block):
        blocks = blocks[1:]
    if len(blocks) != 2 or blocks[1].source != _END_PARAGRAPH or blocks[0].source.split() != answer.split():
        raise ShapeError(f"the answer must stay one {block.kind}, with nothing before or after it")

    parsed = blocks[0]
    if block.label == "tags" and parsed.syntax:  # Away from their partners, tags read as a paragraph.
        return page, parsed._replace(kind=block.kind, label=block.label)
    if parsed.kind is not block.kind:
        raise ShapeError(f"the answer reads as a {parsed.kind}, and must stay a {block.kind}")
    if block.kind in _ONE_LINE_KINDS:  # A title's type and a value's key are the source's.
        parsed = parsed._replace(label=block.label)
    return page, parsed


def check_front_matter(page: Document, block: Block, answer: str) -> None:
    """Raise ShapeError if the answer would break the front matter of `page`, in the place of `block`."""
    if block.kind is Kind.META and (fault := frontmatter.fault_with(page.text.encode(), block, answer)):
        raise ShapeError(f"with this answer {fault.message}; keep the source's brackets, commas and quotes")


def _check_outline(block: Block, answer: str) -> None:
    """Raise ShapeError for the faults that show without parsing, and that have a clearer message so."""
    if not answer:
        raise ShapeError("the answer is empty")
    if block.kind is not Kind.CODE and _BLOCK_MARKER.match(answer) and not _BLOCK_MARKER.match(block.source):
        wrapper = "a code fence" if FENCE.match(answer) else "a marker of its own"
        raise ShapeError(f"the answer starts with {wrapper}; give only the text of the {block.kind}")
    if block.kind in _ONE_LINE_KINDS and answer.count("\n") > block.source.count("\n"):
        raise ShapeError(f"the answer must be one line, as it is a {block.kind}")
    if block.kind is Kind.ROW:
        source_cells = len(cells_of(block.source))
        answer_cells = len(cells_of(answer))
        if answer_cells not in (source_cells, block.cells):
            raise ShapeError(f"the answer has {answer_cells} cells where the source has {source_cells}")


def _restore_fragments(block: Block, answer: str) -> str:
    """Put back each `#fragment` that was translated into several words, which makes it no address."""
    source_links = _LINK_WITH_FRAGMENT.findall(block.source)
    if len(source_links) != len(_LINK_WITH_FRAGMENT.findall(answer)):
        return answer
    remaining = iter(source_links)

    def restore(link: re.Match[str]) -> str:
        source_page, source_fragment = next(remaining)
        page, fragment = link.groups()
        is_translated = page == source_page and " " in fragment and not source_fragment.isascii()
        return f"]({page}#{source_fragment})" if is_translated else link[0]

    return _LINK_WITH_FRAGMENT.sub(restore, answer)
