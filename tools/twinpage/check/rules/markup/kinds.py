"""What the `markup` rule finds, and how far each kind can be trusted."""

from twinpage.check.evidence import STRONG, STYLE, WEAK, FindingKind


class MarkupKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    BROKEN = STRONG, "Marks or tags show as text, a footnote or a cell is lost, or the page does not build."
    COMPONENT = STRONG, "A component is changed or left out, or a script is added."
    EMPHASIS = WEAK, "Emphasis fails only where punctuation meets a Chinese, Japanese or Korean letter."
    CONTROL = WEAK, "The translation holds a control character."
    TAGS = STYLE, "Another tag, attribute or comment differs."
    UNREAD = WEAK, "A mark has no effect, or the source's front matter is invalid.", "warning"
