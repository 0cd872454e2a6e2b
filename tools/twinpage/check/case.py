"""What a rule sees of a pair, and how it words a finding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from twinpage.findings import Finding, Place, Severity, command
from twinpage.markdown.blocks import Block, Document
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group
from twinpage.sync.verdicts import Verdict


@dataclass(frozen=True)
class Case:
    pair: Pair
    source: Document
    target: Document
    groups: Sequence[Group]
    """The aligned blocks, less those that a sync rule already speaks for."""
    pages: PageIndex
    glossary: Mapping[str, str] = field(default_factory=dict)
    verdicts: Sequence[Verdict] = ()
    derived: bool = False
    """Whether the verdicts come from history and not from a record."""

    def in_source(self, line: int, mark: str = "") -> Place:
        return _place(self.pair.source, self._source_lines, line, mark)

    def in_target(self, line: int, mark: str = "") -> Place:
        return _place(self.pair.target, self._target_lines, line, mark)

    def places(self, verdict: Verdict) -> tuple[Place, Place]:
        """Where a group stands in the source and in the target. A side that lacks it shows no text."""
        here, there = self.in_source(verdict.source_line), self.in_target(verdict.target_line)
        return (
            here if verdict.source else Place(here.path, here.line),
            there if verdict.target else Place(there.path, there.line),
        )

    def finding(
        self,
        rule: str,
        severity: Severity,
        message: str,
        at: Place,
        related: Place | None,
        blocks: Sequence[Block],
        subject: str = "",
        help: str = "",
    ) -> Finding:
        """A finding about `blocks`. Its help is `remedy`, unless the rule knows better."""
        fingerprints = tuple(block.fingerprint for block in blocks)
        return Finding(rule, severity, at, message, help or self.remedy(rule), related, fingerprints, subject)

    def remedy(self, rule: str) -> str:
        """How to settle a difference between the two texts."""
        waive = f"{command('accept', self.pair.source)} --waive {rule}"
        if self.pair.mode == "generated":
            redo = command("translate --force", self.pair.source)
            return f"correct the source if it is wrong, and run `{redo}`; if it is meant, `{waive}`"
        return f"correct the side that is wrong; if the difference is meant, `{waive}`"

    @cached_property
    def _source_lines(self) -> list[str]:
        return self.source.text.split("\n")

    @cached_property
    def _target_lines(self) -> list[str]:
        return self.target.text.split("\n")


_EXCERPT = 400  # characters kept of a line; the report narrows it further


def _place(path: str, lines: list[str], line: int, mark: str) -> Place:
    line = max(1, min(line, len(lines)))
    text = lines[line - 1].strip()
    start = max(0, text.find(mark) - _EXCERPT // 2)
    return Place(path, line, text[start : start + _EXCERPT], mark[:_EXCERPT])
