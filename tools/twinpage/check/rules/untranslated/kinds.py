"""What the `untranslated` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import POOR, STRONG, STYLE, WEAK, FindingKind


class UntranslatedKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    PROSE = STRONG, "A paragraph, a description or a sentence is still in the source language."
    PHRASE = WEAK, "A heading, a caption, or a row or item with no sentence is untranslated."
    USUAL = STYLE, "Three or more translations keep the same text.", "warning"
    LABEL = POOR, "A label, sample output, a diagram or a commit's subject stays in Latin letters.", "warning"
