"""Parse a page into a `Document`, for a current record or for an earlier one."""

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Fault, MarkComment, Outline
from twinpage.markdown.encoding import UTF8, decode, with_lf
from twinpage.markdown.extensions.constructs import CURRENT_VERSION
from twinpage.markdown.fingerprint import fingerprint, hash_for
from twinpage.markdown.frontmatter import lines
from twinpage.markdown.limits import check_size
from twinpage.markdown.parse.faults import find_tag_faults, refuse_conflict_markers
from twinpage.markdown.parse.marks import apply_marks
from twinpage.markdown.parse.nesting import apply_nesting
from twinpage.markdown.parse.notices import split_notices
from twinpage.markdown.parse.reading import read_page


def is_mdx(path: str) -> bool:
    """Tell whether a file's name makes it MDX, which is all that a name changes about how it is read."""
    return path.lower().endswith(".mdx")


def parse(data: bytes, path: str = "", encoding: str = UTF8) -> Document:
    """Decode a file and parse it. Raises `Unreadable`."""
    check_size(len(data))
    text, _ = decode(data, encoding)
    return parse_text(text, path)


def parse_text(text: str, path: str = "", *, mdx: bool = False, version: int = CURRENT_VERSION) -> Document:
    """Parse the text of a page. Raises `Unreadable`.

    Pass `mdx` for a piece of a page that is MDX because of its imports, which the piece lacks.
    """
    text = with_lf(text.removeprefix("\ufeff"))
    data = text.encode()
    check_size(len(data))
    body_start = frontmatter.matter_end(data)
    parsed = read_page(data, body_start, mdx or is_mdx(path), version)
    structure = parsed.structure

    blocks: list[Block] = []
    faults: list[Fault] = []
    if body_start:
        blocks, faults = frontmatter.read(data[:body_start], parsed.page.hash)
    refuse_conflict_markers(data, structure.blocks)
    # An older Docusaurus forgives in a `.md` file what MDX does not.
    is_forgiven = parsed.is_mdx and not is_mdx(path)
    if not is_forgiven:
        suspect_tags = [*parsed.arrangement.faults, *parsed.arrangement.unpaired]
        faults += find_tag_faults(data, suspect_tags, structure.blocks)

    boxes = [*structure.boxes, *parsed.arrangement.boxes]
    blocks += apply_nesting(structure.blocks, structure.item_depths, boxes)
    marks: tuple[MarkComment, ...] = ()
    if b"twinpage" in data.lower():
        blocks, marks, mark_faults = apply_marks(blocks)
        faults += mark_faults
    content, notices, is_generated = split_notices(blocks)
    return Document(
        text=text,
        blocks=content,
        outline=Outline(tuple(structure.headings), frozenset(structure.anchors)),
        generated=is_generated,
        notices=notices,
        marks=marks,
        faults=tuple(faults),
        is_mdx=parsed.is_mdx,
    )


def earlier_blocks(text: str, path: str, version: int) -> tuple[Block, ...]:
    """Return a document's blocks as a record of an earlier version knows them. Raises `Unreadable`."""
    if version > 1:
        return parse_text(text, path, version=version).blocks
    data = text.encode()
    body_start = lines.matter_end(data)
    values = frontmatter.read_by_line(data[:body_start], fingerprint) if body_start else []
    body = read_page(data, body_start, version=version).structure.blocks
    blocks, _, _ = split_notices(values + body, version_1=True)
    return blocks


def version_2_front_matter(text: str) -> list[Block]:
    """Return the blocks that a record of version 2 holds for front matter that is invalid."""
    data = text.encode()
    return frontmatter.read_by_line(data[: frontmatter.matter_end(data)], hash_for(data))
