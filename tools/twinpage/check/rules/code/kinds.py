"""What the `code` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import STRONG, STYLE, WEAK, FindingKind


class Kinds(FindingKind):
    LINE = STRONG, "A line of a listing or a formula differs."
    SPAN = STRONG, "One code span surely took the place of another."
    SYNTAX = STRONG, "A shortcode, tag, include or diagram differs."
    SETTING = STRONG, "A setting in the front matter differs."
    LOOSE_SPAN = WEAK, "Two spans may name one thing, or one side leaves a span out.", "warning"
    MATH = WEAK, "Inline math differs.", "warning"
    LOCALE = WEAK, "An example takes its reader's locale.", "warning"
    MOVED = WEAK, "A line stands elsewhere in its listing.", "warning"
    PUNCTUATION = STYLE, "Only commas, colons or brackets differ.", "warning"
