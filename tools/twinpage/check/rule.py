"""How a rule declares itself, and what it reports."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from twinpage.findings import Finding, Place, Severity, command
from twinpage.markdown.blocks import Block
from twinpage.project.config import Config
from twinpage.project.pairs import Pair

Level = Severity | Literal["off"]


class Violation(NamedTuple):
    """What a rule has to say. `Rule.report` adds the rule's name and the severity."""

    message: str
    at: Place
    related: Place | None = None
    blocks: Sequence[Block] = ()
    """A waiver holds until one of these changes."""
    subject: str = ""
    """See `Finding.subject`."""
    help: str = ""
    """By default: correct the wrong side, or waive the rule."""
    severity: Level | None = None
    """Replaces the rule's default for this one case. `[rules]` overrides both."""


@dataclass(frozen=True)
class Rule:
    """Decorates the function `check` in a module of `rules/`. The module gives the name and documentation."""

    severity: Level
    reads: Literal["files", "verdicts", "texts"] = "texts"
    """A rule on files gets the `Comparison` of a pair that lacks two readable files. Others get a `Case`."""
    settings: tuple[str, ...] = ()
    """The fields of `case.config` that it reads. Changing one discards cached results."""
    waivable: bool = False
    judges_answers: bool = False
    """Whether `translate` runs it on each answer, and `translate --force` redoes the blocks that it finds."""
    means_behind: bool = False
    """Whether it says that a translation lags behind its source, so that the source's editor must act."""
    batch: bool = False
    """If so, `check` takes a `Batch` and yields an `Outcome` for each of its cases. It is called once, after
    the other rules and in the parent process, so it may load a model. Such a rule is off by default."""
    name: str = ""
    check: Callable[[Any], Iterable[Any]] = iter

    def __call__(self, check: Callable[[Any], Iterable[Any]]) -> "Rule":
        name = check.__module__.rpartition(".")[2].replace("_", "-")
        return replace(self, name=name, check=check)

    def is_on(self, config: Config) -> bool:
        return config.rules.get(self.name, self.severity) != "off"

    def findings(self, case: Any, config: Config) -> list[Finding]:
        """Run the rule on one case. A batch rule says nothing here: it runs through `check/batches.py`."""
        return [] if self.batch else self.report(self.check(case), case.pair, config)

    def report(self, violations: Iterable[Violation], pair: Pair, config: Config) -> list[Finding]:
        findings = []
        for message, at, related, blocks, subject, help, usual in violations:
            severity = config.rules.get(self.name, usual or self.severity)
            if severity != "off":
                names, help = tuple(block.fingerprint for block in blocks), help or self.remedy(pair)
                findings.append(Finding(self.name, severity, at, message, help, related, names, subject))
        return findings

    def remedy(self, pair: Pair) -> str:
        waive = f"`{command('accept', pair.name)} --waive {self.name}`"
        if pair.mode.owns_target and self.judges_answers:
            remedy = f"correct the source if it is wrong, and run `{command('translate --force', pair.name)}`"
            return remedy + f"; if it is meant, {waive}" * self.waivable
        if self.name == "glossary" and not pair.mode.either_leads:
            remedy = f"correct the translation, or run `{command('translate --force', pair.name)}`"
            return f"{remedy}; if it is meant, {waive}"
        return "correct the side that is wrong" + f"; if the difference is meant, {waive}" * self.waivable
