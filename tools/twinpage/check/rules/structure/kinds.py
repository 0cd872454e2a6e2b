"""What the `structure` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import POOR, STRONG, STYLE, WEAK, FindingKind


class StructureKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    LOST = STRONG, "Only the source has a block."
    MOVED = STRONG, "The two sides have a section, a listing or a list item in different places."
    HEADING = STRONG, "A heading has another level."
    COLUMNS = STRONG, "A table has another number of columns."
    SUMMARY = STRONG, "The `title` or `description` of the front matter is lost."
    ADDED = WEAK, "Only the translation has a block."
    DOUBTFUL = WEAK, "The pages match too loosely here to tell that this block is the one at fault."
    SHIFTED = WEAK, "The two sides have any other block in different places."
    FRAME = WEAK, "Only one side has a box around the text, or an import of MDX."
    REPLACED = WEAK, "The two sides have blocks of different kinds in one place."
    LOCAL = WEAK, "The translation adds a plain paragraph, or a block speaks to one part of the world."
    MAYBE_JOINED = WEAK, "Only one side has a block, but a neighbour on the other has room for it.", "warning"
    UNSURE = WEAK, "The texts are too far apart to be matched, so the other rules keep quiet.", "warning"
    USUAL = STYLE, "One side lacks the same block, or the `title` or `description`, on most pages."
    LEVELS = STYLE, "Three or more headings in a row are shifted alike."
    KEY = STYLE, "Another key of the front matter is lost.", "warning"
    RESTYLED = STYLE, "A block is of another kind, or a box is of another type or ends elsewhere.", "warning"
    SPLIT = POOR, "A box or an item is split in two, and no text is lost."
    JOINED = POOR, "Blocks are joined, split, boxed or indented, and no text is lost.", "warning"
