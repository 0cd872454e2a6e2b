"""What the `link` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import STRONG, STYLE, WEAK, FindingKind


class LinkKinds(FindingKind):
    """The kinds of finding that this rule reports."""

    CHANGED = STRONG, "A link or an image was lost, or leads elsewhere."
    MISPAIRED = WEAK, "The two blocks stand beside a gap and share little, so they may be no pair."
    ANCHOR = WEAK, "It leads to another part of the same page, or to a file of the same name."
    ELSEWHERE = WEAK, "Only one side has it here, but the other page has it as often."
    EDITION = WEAK, "It leads to another site's pages in one language, or to a picture of its own."
    LOCAL = WEAK, "It may be there for one language's own readers.", "warning"
    ID_CHANGED = STRONG, "A heading has another explicit id, so links to the source's miss it.", "warning"
    ID_DROPPED = STYLE, "A heading lacks its source's explicit id, or the page has ids of its own.", "warning"
