"""What detection finds."""

from dataclasses import dataclass

from twinpage.project.config import Layout


@dataclass(frozen=True)
class Detection:
    """The layouts that were detected, and what to tell the user about them."""

    layouts: tuple[Layout, ...]
    choices: tuple[str, ...]
    """A sentence for each source language that says why it was chosen."""
    unchecked: tuple[str, ...]
    """A sentence for each kind of translation that is in no pair."""
    doubt: str | None = None
    """Where the evidence for the source is thin, the tag of the likeliest other one."""
    candidates: tuple[str, ...] = ()
    """Where nothing shows which language leads, the tags of those that may."""

    @property
    def remarks(self) -> list[str]:
        """What a command says when it runs on detected pairs."""
        choices = list(self.choices)
        if choices and self.doubt:
            choices[0] += f" If it is wrong, run `twinpage init --source-language {self.doubt}`."
        return [*choices, *self.unchecked]
