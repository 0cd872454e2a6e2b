"""What the `untranslated` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import POOR, STRONG, STYLE, WEAK, FindingKind


class UntranslatedKinds(FindingKind):
    """The kinds of finding that this rule reports."""

    PROSE = STRONG, "A paragraph, a description or a sentence is still in the source language."
    PHRASE = WEAK, "A heading, a caption, a table row or an item with no sentence is."
    USUAL = STYLE, "Three or more translations keep the same text.", "warning"
    LABEL = (
        POOR,
        "In Latin letters: a label, sample output, a diagram or a commit's subject.",
        "warning",
    )
