"""A page as the site shows it: CommonMark's tree, with a node for what each dialect finds.

The new kinds of node are "Box", "Formula", "Include", "Template" (tags that stand alone) and "Anchor".
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Kind
from twinpage.markdown.constructs import Construct, Tag, find_constructs, hide
from twinpage.markdown.dialects import dialects_for, esm
from twinpage.markdown.dialects.mdx import outdented
from twinpage.markdown.fingerprint import KANA, MASK, WIDE
from twinpage.markdown.limits import MAX_PARSES
from twinpage.markdown.margins import margin_at, outdent
from twinpage.markdown.pairing import arrange
from twinpage.markdown.parser import is_mdx
from twinpage.markdown.tags import find_tags
from twinpage.markdown.tree import Node, parse_tree
from twinpage.regex import lazy_regex
from twinpage.site.content import includes
from twinpage.site.content.boxes import TAB, Box, box_of, is_tab, nested, sign_of
from twinpage.site.content.pieces import Piece, Pieces, piece_of, with_whole_loops

_DOCUSAURUS = lazy_regex(rb"""(?m)^import .* from ["']@(?:theme|site)/""")
"""Docusaurus reads `.md` as MDX too."""
_NOT_SHOWN = lazy_regex(rf"(?i:\[\[toc\]\]|\[toc\])$|{esm.DIALECT.statement}")
"""A table of contents, which the theme has beside the page, and JavaScript."""
_TITLE_ATTRIBUTES = lazy_regex(r"\s*\{(?: *(?:open|no-title|[.#][\w-]+))+ *\}$")
_BODY_FOLLOWS = lazy_regex(
    r"[:`~]+ *\{(?:attention|caution|danger|error|hint|important|note|seealso|tip|warning)\}"
)
_API_OBJECT = lazy_regex(r"::: *\w+(?:\.\w+)+")
"""mkdocstrings writes the reference of this object here."""
_LETTER = "\ue0ff"
"""Stands between `**` and punctuation while the page is parsed."""
_BOLD = lazy_regex(
    r"`[^`\n]*`|(?<![*\\])\*\*(?![\s*])((?:[^*\n`]|`[^`\n]*`|\n(?!\s*\n))+)(?<![\s\\])\*\*(?!\*)"
)
_UNSPACED = lazy_regex(f"[{WIDE}{KANA}\uac00-\ud7af]")
_LITERAL = ("CodeBlock", "Code", "InlineMath", "DisplayMath")


class _Line(NamedTuple):
    """A line as the parser gets it."""

    text: bytes
    number: int
    """In the page as it is written."""
    construct: Construct | None = None
    continues: bool = False
    """Whether it is a further line of a construct."""


def read_content(text: str, path: str, pieces: Pieces) -> list[Node]:
    """The top-level nodes. Each tag in their text is a token of `pieces`."""
    data = text.replace(MASK, "\ufffd").encode()
    body = frontmatter.matter_end(data)
    data = b"\n" * data.count(b"\n", 0, body) + data[body:]
    return _Reader(data, is_mdx(path) or bool(_DOCUSAURUS.search(data)), pieces).nodes()


class _Reader:
    def __init__(self, data: bytes, mdx: bool, pieces: Pieces) -> None:
        dialects = (*dialects_for(mdx), includes.DIALECT)
        tags = arrange(data, [*with_whole_loops([tag for tag in find_tags(data, dialects) if not tag.fault])])
        self._data, self._mdx, self._pieces, self._tags = data, mdx, pieces, tags.inline
        self._masked = pieces.masked(data, tags.inline)
        self._constructs = find_constructs(self._masked, dialects, tags.constructs)

    def nodes(self) -> list[Node]:
        """Parses again, without them, while some constructs prove to lie in code or HTML."""
        constructs = self._constructs
        for _ in range(MAX_PARSES):
            lines = list(self._lines(constructs))
            hidden = b"\n".join(line.text for line in lines)
            root = parse_tree(_with_bold((outdented(hidden, 3).data if self._mdx else hidden).decode()))
            used = {lines[node.line - 1].construct for node in root.walk() if _is_hidden(node)}
            if used.issuperset(constructs.values()):
                break
            constructs = {offset: each for offset, each in constructs.items() if each in used}
        return nested(self._converted(root.children, lines, literal=False))

    def _lines(self, constructs: dict[int, Construct]) -> Iterator[_Line]:
        texts = hide(self._masked, constructs.values()).split(b"\n")
        starts = [0, *accumulate(len(text) + 1 for text in texts)]
        opening = {bisect_right(starts, offset) - 1: each for offset, each in constructs.items()}
        number, end = 1, 0
        for place, text in enumerate(texts):
            construct = opening.get(place)
            if construct and not construct.is_tag:
                end = construct.end
                if place and texts[place - 1].lstrip().startswith(b"<"):  # only a blank line ends HTML
                    yield _Line(text[: construct.start - starts[place]], number)
            yield _Line(text, number, construct, starts[place] < end and not construct)
            number += self._data.count(b"\n", starts[place], starts[place + 1])

    def _converted(self, nodes: list[Node], lines: Sequence[_Line], literal: bool) -> Iterator[Node]:
        for node in nodes:
            line = lines[node.line - 1]
            if _is_hidden(node) and (line.construct or line.continues):
                yield from self._construct(line.construct, line.number) if line.construct else ()
            elif not (node.kind == "Paragraph" and _NOT_SHOWN.match(node.text)):
                is_literal = literal or node.kind in _LITERAL
                node.line, node.value = line.number, self._value(node.value, is_literal)
                node.children = node.children and list(self._converted(node.children, lines, is_literal))
                yield node

    def _value(self, value: Any, literal: bool) -> Any:
        if isinstance(value, dict):
            return {key: self._value(each, literal) for key, each in value.items()}
        if not isinstance(value, str):
            return value
        value = value.replace(_LETTER, "")
        return self._pieces.restored(value) if literal else value

    def _construct(self, construct: Construct, line: int) -> Iterator[Node]:
        written = self._text(construct.start, construct.end, construct.start)
        if construct.kind is Kind.MATH:
            yield Node("Formula", written[2:-2], line)
        elif construct.label == includes.LABEL and construct.kind is Kind.CODE:
            yield from (Node("Include", each, line) for each in includes.includes_in(written))
        elif construct.kind is Kind.CODE:
            code = self._text(*construct.title, construct.start).strip("\n").rstrip() + "\n"
            if construct.label != esm.LABEL:
                yield Node("CodeBlock", {"Fenced": construct.label}, line, [Node("Text", code, line)])
        elif construct.kind is Kind.HTML:
            first, last = (bisect_right(self._tags, at - 1, key=_start) for at in construct[:2])
            yield from (self._tag(piece_of(self._data, tag), line) for tag in self._tags[first:last])
        elif found := _API_OBJECT.match(written):
            yield Node("Template", self._pieces.token(Piece(Tag(0, 0), found[0].lstrip(": "))), line)
        elif construct.kind is Kind.TITLE:
            yield from self._box(construct, written, line)
        elif construct.label:
            yield Node("Anchor", construct.label, line)
        else:
            yield Node("Closer", sign_of(written), line)

    def _box(self, construct: Construct, written: str, line: int) -> Iterator[Node]:
        source = self._data if construct.is_tag else self._masked
        title = inline_nodes(_TITLE_ATTRIBUTES.sub("", source[slice(*construct.title)].decode()), line)
        body_follows = bool(title and _BODY_FOLLOWS.match(written))
        box = box_of(construct.label, written, [] if body_follows else title)
        box.sign = "" if construct.indented or written.startswith("[!") else sign_of(written)
        yield Node("Box", box, line, [Node("Paragraph", None, line, title)] if body_follows else [])

    def _tag(self, piece: Piece, line: int) -> Node:
        if is_tab(piece.name) and piece.tag.closes:
            return Node("Closer", TAB, line)
        if is_tab(piece.name) and piece.tag.opens:
            label = piece.value("label", "title", "header", "name", "", "value")
            return Node("Box", Box(TAB, [Node("Text", label, line)], sign=TAB), line)
        if include := includes.include_of(piece):
            return Node("Include", include, line)
        return Node("Template", self._pieces.token(piece), line)

    def _text(self, start: int, end: int, opening: int) -> str:
        """A part of the page, without the margin of the construct that opens at `opening`."""
        return outdent(self._data[start:end].decode(), margin_at(self._data, opening))


def inline_nodes(text: str, line: int) -> list[Node]:
    """The content of a title."""
    nodes = parse_tree(f"# {_with_bold(text)}").children[0].children
    for node in (node for top in nodes for node in top.walk()):
        node.line, node.value = (
            line,
            node.value.replace(_LETTER, "") if isinstance(node.value, str) else node.value,
        )
    return nodes


def _with_bold(text: str) -> str:
    """CommonMark wants a space after `**注意：**`, and Chinese, Japanese and Korean have none to give."""

    def padded(found: re.Match[str]) -> str:
        if not (found[1] and _UNSPACED.search(text, max(found.start() - 1, 0), found.end() + 1)):
            return found[0]
        return f"**{_LETTER}{found[1]}{_LETTER}**"

    return _BOLD.sub(padded, text) if "**" in text else text


def _is_hidden(node: Node) -> bool:
    return node.kind == "Heading" and not node.children


def _start(tag: Tag) -> int:
    return tag.start
