"""Seed the faults of faults.py into a corpus, one at a time, and see whether the rules find each.

A fault is found if the right rule has a new error or warning at its line, or within one line of a dropped
block. A finding that the page already had does not count.

A line of code or an untranslated paragraph is seeded only in pairs whose blocks match kind for kind. There
the block's counterpart is known without the aligner, which is part of what is being measured.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from corpora import Twins
from faults import FAULTS, SYNTAX_FAULTS, Fault, FaultKind, Spot

from twinpage.markdown.parse.parser import parse_text
from twinpage.project.pairs import Pair


class Trial(NamedTuple):
    """One seeded fault, and what the rules made of it."""

    twins: Twins
    fault: Fault
    severity: str
    """The worst severity at which it was reported. It is empty if the fault was missed."""

    @property
    def is_found(self) -> bool:
        return bool(self.severity)


class _Complaint(NamedTuple):
    """The parts of a finding by which a new one is told from an old one."""

    line: int
    message: str
    severity: str


def seed_faults(corpus: list[Twins], kind: str, count: int, seed: int) -> Iterator[Trial]:
    """Try up to `count` faults of one kind, each in a different block. The same seed picks the same ones."""
    fault_kind = (FAULTS | SYNTAX_FAULTS)[kind]
    random = Random(f"{seed} {kind}")
    candidates = _list_candidates(corpus, fault_kind, random)
    before: dict[Pair, set[_Complaint]] = {}
    for twins, fault in random.sample(candidates, min(count, len(candidates))):
        if twins.pair not in before:
            before[twins.pair] = _run_rules(twins, fault_kind.rules)
        after = _run_rules(_apply_fault(twins, fault), fault_kind.rules)
        severities = []
        for complaint in after - before[twins.pair]:
            if abs(complaint.line - fault.first) <= fault.slack:
                severities.append(complaint.severity)
        yield Trial(twins, fault, min(severities, default=""))  # "error" sorts before "warning".


def _list_candidates(corpus: list[Twins], fault_kind: FaultKind, random: Random) -> list[tuple[Twins, Fault]]:
    """Pick one fault for each block of the targets that has a place for one."""
    candidates = []
    for twins in corpus:
        sources, targets = twins.source.blocks, twins.target.blocks
        kinds_match = [block.kind for block in sources] == [block.kind for block in targets]
        page_lines = twins.target.text.split("\n")
        for position, block in enumerate(targets):
            source = sources[position] if kinds_match else None
            faults = list(fault_kind.spoil(Spot(block, page_lines, source, twins.source.text, random)))
            if faults:
                candidates.append((twins, random.choice(faults)))
    return candidates


def _apply_fault(twins: Twins, fault: Fault) -> Twins:
    lines = twins.target.text.split("\n")
    text = "\n".join([*lines[: fault.first - 1], *fault.lines, *lines[fault.last :]])
    return replace(twins, target=parse_text(text, twins.pair.target))


def _run_rules(twins: Twins, rules: list[str]) -> set[_Complaint]:
    complaints = set()
    for finding in twins.findings(*rules):
        if finding.kind != "unsure":  # That kind only says that the blocks could not be matched.
            complaints.add(_Complaint(finding.at.line, finding.message, finding.severity))
    return complaints
