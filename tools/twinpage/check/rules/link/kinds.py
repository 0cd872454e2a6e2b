"""What the `link` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import STRONG, STYLE, WEAK, FindingKind


class LinkKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    CHANGED = STRONG, "A link or an image was lost, or leads elsewhere."
    MISPAIRED = WEAK, "The two blocks stand beside a gap and share little, so they may be no pair."
    ANCHOR = WEAK, "A link leads to another part of the same page, or to a file of the same name."
    ELSEWHERE = WEAK, "Only one side has a link here, but the other page has it as often."
    EDITION = WEAK, "Each language has its own picture, or its own edition of another site."
    LOCAL = WEAK, "A link may be there for one language's own readers.", "warning"
    ID_CHANGED = STRONG, "A heading has another explicit id, so links to the source's miss it.", "warning"
    ID_DROPPED = STYLE, "A heading lacks its source's explicit id, or the page has ids of its own.", "warning"
