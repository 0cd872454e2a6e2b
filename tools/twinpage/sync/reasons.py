"""Why a group of blocks has its verdict."""

from enum import StrEnum

from twinpage.project.trailers import TRAILER


class Reason(StrEnum):
    """The reason for a verdict. The tables below say what each means, and the values appear in JSON."""

    RECORDED = "recorded"
    FIRST_VERSION = "first-version"
    LOCAL = "local"
    TRANSLATED = "translated"
    SAME_EDIT = "same-edit"
    NO_WORD_CHANGED = "no-word-changed"
    GRAMMAR = "grammar"
    POLISHED = "polished"
    RESTORED = "restored"
    WRITTEN_FIRST = "written-first"
    TRAILER = "trailer"

    SOURCE_ALONE = "source-alone"
    TARGET_ALONE = "target-alone"
    BOTH_SIDES = "both-sides"
    NO_WORD_ANSWERS = "no-word-answers"
    OTHER_CELL = "other-cell"
    PLACEHOLDER = "placeholder"
    CHANGED_AGAIN = "changed-again"
    TAKEN_BACK = "taken-back"
    STEPS_REORDERED = "steps-reordered"
    SHALLOW_CLONE = "shallow-clone"
    DEBT = "debt"

    POLISHED_BEFORE = "polished-before"
    UNCLEAR_TRAILER = "unclear-trailer"

    @property
    def settles(self) -> bool:
        """Whether a group is in sync for this reason."""
        return self in _IN_SYNC

    @property
    def is_doubt(self) -> bool:
        """Whether history cannot tell if the translation has followed."""
        return self in _IN_DOUBT

    def explain(self, ahead: str, behind: str) -> str:
        """Return the reason as a clause. The arguments name the language that changed, and the other."""
        return (_IN_SYNC | _BEHIND | _IN_DOUBT)[self].format(ahead=ahead, behind=behind)


_IN_SYNC = {
    Reason.RECORDED: "the record holds the two together",
    Reason.FIRST_VERSION: "history has had the two together from the start",
    Reason.LOCAL: "it is marked as local",
    Reason.TRANSLATED: "the {behind} followed the change",
    Reason.SAME_EDIT: "both sides made the same edit",
    Reason.NO_WORD_CHANGED: "no word, number, code or link changed",
    Reason.GRAMMAR: "only grammar changed that the {behind} does not show",
    Reason.POLISHED: "only the {behind} changed",
    Reason.RESTORED: "changed back to the text that was translated",
    Reason.WRITTEN_FIRST: "paired with a translation that was there already",
    Reason.TRAILER: f"settled by the trailer `{TRAILER}`",
}
_BEHIND = {
    Reason.SOURCE_ALONE: "the {behind} has not followed",
    Reason.TARGET_ALONE: "the {behind} has not followed",
    Reason.BOTH_SIDES: "the record does not say that the two match",
    Reason.NO_WORD_ANSWERS: "the {behind} has not followed: its edit changes none of its own words",
    Reason.OTHER_CELL: "the {behind} has not followed: its edit is in another cell",
    Reason.PLACEHOLDER: "the {behind} is only a placeholder",
    Reason.CHANGED_AGAIN: "the {behind} has not followed: the {ahead} changed again after it was translated",
    Reason.TAKEN_BACK: "the {behind} has gone back to the translation of an earlier text",
    Reason.STEPS_REORDERED: "the {behind} has changed the order of the numbered steps",
    Reason.SHALLOW_CLONE: "the {behind} has not followed, as far as this shallow clone shows",
    Reason.DEBT: "the {behind} has not followed",
}
_IN_DOUBT = {
    Reason.POLISHED_BEFORE: "history cannot tell whether an earlier edit to the {behind} translates that",
    Reason.UNCLEAR_TRAILER: f"history cannot tell whether a trailer `{TRAILER}` speaks for that change",
}
