"""What the `code` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import POOR, STRONG, STYLE, WEAK, FindingKind


class CodeKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    LINE = STRONG, "A line of a listing or a formula differs."
    SPAN = STRONG, "One code span surely took the place of another."
    SYNTAX = STRONG, "A shortcode, tag, include or diagram differs."
    SETTING = STRONG, "A setting in the front matter differs."
    MISPAIRED = WEAK, "The two blocks stand beside a gap and share little, so they may be no pair."
    REGIONAL = WEAK, "Only one side sets its locale, or uses a site in its readers' part of the world."
    PATH = WEAK, "A tag names one file from another folder, or points the other way."
    PARTIAL = WEAK, "One span is a part of the other, or one tag or MDX import has only more than the other."
    ELSEWHERE = WEAK, "Only one side has a tag here, but it is plain HTML or stands elsewhere on the other."
    WORDS = WEAK, "Plain words, such as a header, a label or sample output, have other capitals or wording."
    FORMAT = STYLE, "Code differs only as a formatter would make it."
    ORDER = STYLE, "Flags or imports are in another order."
    PROMPT = STYLE, "Only one side has a prompt, or has another one."
    LOOSE_SPAN = WEAK, "Two spans may name one thing, or one side leaves a span out.", "warning"
    MATH = WEAK, "Inline math differs.", "warning"
    LOCALE = WEAK, "An example takes its reader's locale.", "warning"
    MOVED = WEAK, "A line stands elsewhere in its listing.", "warning"
    PUNCTUATION = STYLE, "Only commas, colons or brackets differ.", "warning"
    SAMPLE = POOR, "A placeholder is spelt another way, or a sample name or a tag's value is translated."
