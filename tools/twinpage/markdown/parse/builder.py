"""Make the block for each kind of thing that a walk meets: its source, its text and its fingerprint."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from twinpage.markdown.blocks import Block, Kind, Link, Syntax
from twinpage.markdown.dialects.hugo import title_text
from twinpage.markdown.dialects.mermaid import read_diagram
from twinpage.markdown.elements import html
from twinpage.markdown.elements.margins import margin_at, outdent
from twinpage.markdown.extensions.constructs import Construct, Tag
from twinpage.markdown.fingerprint import MASK, normalise_code, normalise_literal, normalise_prose
from twinpage.markdown.limits import MAX_BLOCKS, exceeded
from twinpage.markdown.parse.inline import Inline, read_inline
from twinpage.markdown.parse.masking import normalise_syntax, syntax_of, unmask_words
from twinpage.markdown.parse.page import PageText
from twinpage.markdown.parse.structure import PageStructure
from twinpage.runtime.regex import lazy_regex

_LANGUAGE = lazy_regex(r"[\s{.]*([^\s{},]*)")  # `python` in `python title="a"` or `{.python}`


class BlockBuilder:
    """Adds blocks to a page's structure. They must come in the order of the page."""

    def __init__(self, page: PageText, structure: PageStructure) -> None:
        self.item_depth = 0
        """How many list items are open. The walk keeps it up to date."""
        self._page = page
        self._data = page.data
        self._masked = page.masked
        self._hash = page.hash
        self._structure = structure
        self._construct_offsets = list(structure.unconfirmed)
        self._counted_up_to = 0
        self._line = 1

    def line_at(self, offset: int) -> int:
        """Move on to an offset, and return its line, which is that of the next block. It cannot go back."""
        self._line += self._data.count(b"\n", self._counted_up_to, offset)
        self._counted_up_to = offset
        return self._line

    def add_prose(
        self,
        kind: Kind,
        context: str,
        inline: Inline,
        source: str,
        *,
        level: int = 0,
        cells: int = 0,
        label: str = "",
        anchor: str = "",
        container: int = 0,
    ) -> None:
        """Add a paragraph, item, row, heading or title.

        `context`, such as "heading 2", is hashed with the text, so equal words in another place differ.
        """
        syntax = self._unmask(inline) if self._masked.tags else ()
        fingerprint = inline.fingerprint(context, self._hash)
        line = self._line
        end_line = line + source.count("\n") if "\n" in source else line
        # Every block of prose is made here, and calling the class with keywords would take twice as long.
        block = Block.__new__(
            Block,
            kind,
            fingerprint,
            line,
            end_line,
            inline.start,
            inline.end,
            source,
            text=inline.prose(),
            code=inline.code,
            links=inline.links,
            level=level,
            cells=cells,
            label=label,
            anchor=anchor,
            container=container,
            syntax=syntax,
        )
        self._append(block)

    def add_title(self, construct: Construct) -> None:
        """Add the title of the box that this construct opens. It may be empty."""
        start, end = construct.inner_span
        source = self._data[start:end].decode()
        if construct.is_tag:
            source = title_text(source)
        text = self._masked.data[start:end].decode() if self._masked.tags_in(start, end) else source
        inline = read_inline(text, self.line_at(start))
        inline.start = start
        inline.end = end
        self.add_prose(Kind.TITLE, f"title {construct.label}", inline, source, label=construct.label)

    def add_statement(self, start: int, end: int, source: str, label: str) -> None:
        """Add an `import` or an include, which is code although it may be wrapped like prose."""
        fingerprint = self._hash("code", "", normalise_prose(source))
        self._add_verbatim(Kind.CODE, fingerprint, (start, end), source, text=source, label=label)

    def add_formula(self, start: int, end: int, delimiter_length: int = 2) -> None:
        """Add a formula that stands alone."""
        span, source = self._trim(start, end)
        formula = source[delimiter_length:-delimiter_length].strip()
        fingerprint = self._hash("math", normalise_literal(formula))
        self._add_verbatim(Kind.MATH, fingerprint, span, source, text=formula)

    def add_code(self, start: int, end: int, code: str, info: str | None) -> None:
        """Add a code block. `info` is what follows the opening fence, and None for indented code."""
        is_indented = info is None
        span, source = self._trim(start, end, keep_indentation=is_indented)
        # Code that looks like a dialect's syntax was hidden from the parser, so take it from the source.
        if MASK in code or (is_indented and self._masked.tags_in(*span)):
            code = source if is_indented else source.partition("\n")[2].rpartition("\n")[0]
        elif self._holds_construct(*span):
            lines = source.split("\n") if is_indented else source.split("\n")[1:]
            code = "\n".join(lines[: code.count("\n") + 1])
        info = info or ""
        fingerprint = self._hash("code", normalise_prose(info), normalise_code(code))
        match = _LANGUAGE.match(info)
        language = match[1] if match else ""
        syntax = _diagram_in(code, language)
        self._add_verbatim(Kind.CODE, fingerprint, span, source, text=code, label=language, syntax=syntax)

    def add_code_construct(self, construct: Construct) -> None:
        """Add the code between two tags, or a statement."""
        span, source = self._trim(construct.start, construct.end)
        syntax = syntax_of(self._masked.tags_in(*span)) if construct.is_tag else ()
        if not syntax:
            self.add_statement(*span, source, construct.label)
            return
        body = self._data[slice(*construct.inner_span)].decode()
        code = outdent(body, margin_at(self._data, span[0])).lstrip("\n").rstrip()
        fingerprint = self._hash("code", *normalise_syntax(syntax), normalise_code(code))
        syntax += _diagram_in(code, construct.label)
        self._add_verbatim(
            Kind.CODE, fingerprint, span, source, text=code, label=construct.label, syntax=syntax
        )

    def add_html(self, start: int, end: int, label: str = "") -> None:
        """Add an HTML block, or with the label "tags", some tags that stand alone."""
        (start, end), source = self._trim(start, end)
        line = self.line_at(start)
        tags = self._masked.tags_in(start, end)
        masked = self._masked.data[start:end].decode() if tags else source
        syntax = syntax_of(tags)
        tag_links = self._read_tag_links(tags, start)
        if label == "tags":
            fingerprint = self._hash("html", *normalise_syntax(syntax), *self._hashed_addresses(tag_links))
        elif "<pre" in source:
            fingerprint = self._hash("html", normalise_code(source))
        else:
            fingerprint = self._hash("html", html.normalise_html(source))
        text = html.text_of(masked)
        if tags:
            text = " ".join(unmask_words(text, syntax).split())
        html_links = [link for link in html.links_in(masked, line) if MASK not in link.url]
        self._structure.anchors.update(html.ids_in(masked))
        self._add_verbatim(
            Kind.HTML,
            fingerprint,
            (start, end),
            source,
            text=text,
            code=html.code_in(source),
            links=(*html_links, *tag_links),
            label="comment" if html.is_comment(masked) else label,
            syntax=syntax,
        )

    def _add_verbatim(
        self, kind: Kind, fingerprint: str, span: tuple[int, int], source: str, **fields: Any
    ) -> None:
        start, end = span
        line = self.line_at(start)
        end_line = line + source.count("\n")
        self._append(Block(kind, fingerprint, line, end_line, start=start, end=end, source=source, **fields))

    def _append(self, block: Block) -> None:
        blocks = self._structure.blocks
        if self.item_depth and block.kind is not Kind.ITEM:
            self._structure.item_depths[len(blocks)] = self.item_depth
        blocks.append(block)
        if len(blocks) > MAX_BLOCKS:
            raise exceeded(f"is over the limit of {MAX_BLOCKS:,} blocks", self._line)

    def _trim(self, start: int, end: int, keep_indentation: bool = False) -> tuple[tuple[int, int], str]:
        """Return the span without the space around it, and its source without the margin."""
        written = self._data[start:end].rstrip()
        end = start + len(written)
        if not keep_indentation:
            start = end - len(written.lstrip())
        source = self._data[start:end].decode()
        if "\n" in source:
            source = outdent(source, margin_at(self._data, start))
        return (start, end), source

    def _holds_construct(self, start: int, end: int) -> bool:
        return bisect_left(self._construct_offsets, start) < bisect_left(self._construct_offsets, end)

    def _unmask(self, inline: Inline) -> tuple[Syntax, ...]:
        """Put what the masked tags say back into the content, and return their syntax."""
        tags = self._masked.tags_in(inline.start, inline.end)
        if inline.links:
            tags = [*tags, *self._masked.tags_in_definitions(inline.links)]
        if not tags:
            return ()
        syntax = syntax_of(tags)
        links = self._read_tag_links(tags, inline.start)
        inline.unmask(syntax)
        inline.details += tuple(self._hashed_addresses(links))
        inline.links += tuple(links)
        return syntax

    def _read_tag_links(self, tags: Sequence[Tag], block_start: int) -> list[Link]:
        """Return the addresses in a block's tags, and note the ids in its JSX as anchors."""
        links = []
        for tag in tags:
            is_jsx = tag.syntax and tag.syntax.written.startswith("<")
            if not (tag.links or is_jsx):
                continue
            line = self._line + self._data.count(b"\n", block_start, tag.start)
            links += [Link(url, line) for url in tag.links]
            if tag.syntax and is_jsx:
                self._structure.anchors.update(html.ids_in(tag.syntax.written))
                links += html.links_in(tag.syntax.written, line)
        return links

    def _hashed_addresses(self, tag_links: Sequence[Link]) -> list[str]:
        """Return the addresses in tags that count for a fingerprint. Version 2 overlooked them."""
        return [link.url for link in tag_links] if self._page.version > 2 else []


def _diagram_in(code: str, language: str) -> tuple[Syntax, ...]:
    diagram = read_diagram(code) if language == "mermaid" else None
    return (diagram,) if diagram else ()
