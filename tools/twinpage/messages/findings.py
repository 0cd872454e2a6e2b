"""What a check reports: the one definition of a finding."""

import shlex
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]

INHERITED = "inherited"
"""The subject of a finding on a block that was already behind on the base branch."""


@dataclass(frozen=True, slots=True)
class Place:
    """A line of a file, with the text to show for it."""

    path: str
    line: int = 1
    excerpt: str = ""
    mark: str = ""
    """The part of the excerpt to underline."""


@dataclass(frozen=True, slots=True)
class RuleFinding:
    """Something that a rule found wrong. The API gives a part of it as `twinpage.Finding`."""

    rule: str
    severity: Severity
    at: Place
    message: str
    help: str
    related: Place | None = None
    """The counterpart in the other file of the pair."""
    blocks: tuple[str, ...] = ()
    """Fingerprints of the blocks concerned. Waivers attach to these."""
    subject: str = ""
    """What is wrong, in terms that outlive moved lines and renamed files (the two numbers, the URL).
    `--base` tells old findings from new by it, or by `blocks` when it is empty."""
    debt: bool = False
    """Whether the translation may follow later, by the record or by `lag`. Debt is always a warning."""
    holds: bool | None = None
    """Of a stale block that the `meaning` rule read: whether the translation still seems to hold."""
    kind: str = ""
    """Which of its rule's kinds of finding it is, if the rule has several."""
    is_style: bool = False
    """Whether this kind may be a house style. If many pages have it, a report says it only once."""
    is_one_sided: bool = False
    """Whether it is about values that only one side has, and not about two values that differ."""


def command(name: str, *paths: str) -> str:
    """Return a twinpage command line that is safe to paste into a shell."""
    words = ["twinpage", name]
    for path in paths:
        words.append(shlex.quote(f"./{path}" if path.startswith("-") else path))
    return " ".join(words)
