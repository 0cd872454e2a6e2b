"""How a rule declares itself, and what it reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from twinpage.check.case import Case
from twinpage.check.evidence import STYLE, FindingKind, Level
from twinpage.markdown.blocks import Block
from twinpage.meaning.access import ModelAccess
from twinpage.messages.findings import Place, RuleFinding, command
from twinpage.project.config import Config
from twinpage.project.pairs import Pair
from twinpage.project.project import Project


class Violation(NamedTuple):
    """What a rule has to say. `Rule.report` adds the rule's name and the severity."""

    message: str
    at: Place
    related: Place | None = None
    blocks: Sequence[Block] = ()
    """A waiver holds until one of these changes."""
    subject: str = ""
    """See `RuleFinding.subject`."""
    help: str = ""
    """By default: correct the wrong side, or waive the rule."""
    kind: FindingKind | None = None
    """One of the rule's `kinds`, if it declares any."""
    is_one_sided: bool = False
    """See `RuleFinding.is_one_sided`."""


class Batch(NamedTuple):
    """What a batch rule is given."""

    project: Project
    cases: Sequence[Case]
    findings: Sequence[Sequence[RuleFinding]]
    """For each case, what the other rules found."""
    access: ModelAccess


class BatchOutcome(NamedTuple):
    """What a batch rule has to say of one case."""

    violations: Sequence[Violation] = ()
    notes: Sequence[str] = ()
    """What it did not judge, and why."""
    amended: Mapping[RuleFinding, RuleFinding] = MappingProxyType({})
    """Other rules' findings that it knows more about, each with its replacement."""


@dataclass(frozen=True)
class Rule:
    """A rule and its properties. It decorates the function `check` in a module of `rules/`.

    The module gives the rule its name and its documentation.
    """

    severity: Level
    """The default. Where the rule has `kinds`, each finding takes its kind's."""
    reads: Literal["files", "verdicts", "texts"] = "texts"
    """A rule on files gets the `Comparison` of a pair that lacks two readable files. Others get a `Case`."""
    settings: tuple[str, ...] = ()
    """The fields of `case.config` that it reads. Changing one discards cached results."""
    kinds: type[FindingKind] = FindingKind
    waivable: bool = False
    judges_answers: bool = False
    """Whether `translate` runs it on each answer, and `translate --force` redoes the blocks that it finds."""
    means_behind: bool = False
    """Whether it says that a translation lags behind its source, so that the source's editor must act."""
    batch: bool = False
    """If so, `check` takes a `Batch` and yields a `BatchOutcome` for each of its cases. It is called once,
    after the other rules and in the parent process, so it may load a model. Such a rule is off by default."""
    name: str = ""
    check: Callable[[Any], Iterable[Any]] = iter

    def __call__(self, check: Callable[[Any], Iterable[Any]]) -> "Rule":
        name = check.__module__.rpartition(".")[2].replace("_", "-")
        return replace(self, name=name, check=check)

    def key(self, kind: FindingKind) -> str:
        """Return the name that sets one kind's severity under `[rules]`."""
        return f"{self.name}.{kind.label}"

    def is_on(self, config: Config) -> bool:
        """Say whether the settings leave the rule on, or any of its kinds."""
        if config.rules.get(self.name, self.severity) != "off":
            return True
        return any(config.rules.get(self.key(kind), "off") != "off" for kind in self.kinds)

    def level(self, kind: FindingKind | None, config: Config, is_by_machine: bool) -> Level:
        """Return the severity of a finding of this kind, or "off".

        The kind's own setting comes first. Then comes the rule's, except for a kind that is off by default.
        """
        if kind is None:
            return config.rules.get(self.name, self.severity)
        level = kind.level(is_by_machine)
        if level != "off":
            level = config.rules.get(self.name, level)
        return config.rules.get(self.key(kind), level)

    def findings(self, case: Any, config: Config) -> list[RuleFinding]:
        """Run the rule on one case. A batch rule says nothing here: it runs through `check/batches.py`."""
        return [] if self.batch else self.report(self.check(case), case, config)

    def report(self, violations: Iterable[Violation], case: Any, config: Config) -> list[RuleFinding]:
        """Turn violations into findings, and drop those whose kind is off."""
        is_by_machine = case.is_by_machine if isinstance(case, Case) else case.pair.mode.owns_target
        findings = []
        for violation in violations:
            kind = violation.kind
            severity = self.level(kind, config, is_by_machine)
            if severity == "off":
                continue
            is_style = kind is not None and kind.evidence is STYLE and not is_by_machine
            finding = RuleFinding(
                rule=self.name,
                severity=severity,
                at=violation.at,
                message=violation.message,
                help=violation.help or self.remedy(case.pair),
                related=violation.related,
                blocks=tuple(block.fingerprint for block in violation.blocks),
                subject=violation.subject,
                kind=kind.label if kind else "",
                is_style=is_style and severity == "warning",
                is_one_sided=violation.is_one_sided,
            )
            findings.append(finding)
        return findings

    def remedy(self, pair: Pair) -> str:
        """Return the help for a violation that brings none of its own."""
        waive = f"`{command('accept', pair.name)} --waive {self.name}`"
        retranslate = f"`{command('translate --force', pair.name)}`"
        if pair.mode.owns_target and self.judges_answers:
            correction = f"correct the source if it is wrong, and run {retranslate}"
            alternative = f"if it is meant, {waive}"
        elif self.name == "glossary" and not pair.mode.either_leads:
            correction = f"correct the translation, or run {retranslate}"
            alternative = f"if it is meant, {waive}"
        else:
            correction = "correct the side that is wrong"
            alternative = f"if the difference is meant, {waive}"
        return f"{correction}; {alternative}" if self.waivable else correction
