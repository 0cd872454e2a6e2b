"""Judge an answer: its shape, what it adds, and the rules of `check`."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.check.batches import run_batch_rules_on_case
from twinpage.check.case import Case
from twinpage.check.paths import with_source_paths
from twinpage.check.rules import all_rules, markup
from twinpage.links.addresses import link_names, wikipedia_language
from twinpage.markdown.blocks import Block
from twinpage.markdown.extensions.syntax import find_differences
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.definitions import Definition, read_definitions
from twinpage.messages.findings import RuleFinding
from twinpage.project.project import Project
from twinpage.sync.align import Group
from twinpage.translate.plan.draft import FreshSlot, PageDraft
from twinpage.translate.review import shape


@dataclass(frozen=True, slots=True)
class Judgement:
    slot: FreshSlot
    """With its text, if there are no errors."""
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    doubted: bool = False
    """Whether a warning comes from the `meaning` rule. A model may err, so its doubt never refuses."""
    notes: tuple[str, ...] = ()
    """What was not judged, and why."""
    is_borrowed: bool = False
    """Whether the answer was given for another block with the same text."""


@dataclass(frozen=True)
class Judge:
    project: Project
    draft: PageDraft
    waive: Collection[str] = ()

    def __call__(self, slot: FreshSlot, answer: str, excused: Collection[str] = ()) -> Judgement:
        source = slot.block
        answer = shape.tidied(source, answer)
        try:
            case = self._case(source, answer)
        except shape.Misshapen as error:
            return Judgement(slot, (str(error),))
        findings = list(self._findings(case))
        errors = list(self._additions(case)) if answer != source.source else []
        errors += self._said(finding for finding in findings if finding.severity == "error")
        if errors := [error for error in errors if error not in excused]:
            return Judgement(slot, tuple(dict.fromkeys(errors)))
        doubts, notes = run_batch_rules_on_case(self.project, case, findings)
        waived = frozenset(finding.rule for finding in findings + doubts).intersection(self.waive)
        answered = replace(slot, text=answer, waived=waived, is_answered=True, unreviewed=True)
        return Judgement(answered, (), self._said(findings + doubts), bool(self._said(doubts)), tuple(notes))

    def _said(self, findings: Iterable[RuleFinding]) -> tuple[str, ...]:
        return tuple(f"{each.rule}: {each.message}" for each in findings if each.rule not in self.waive)

    @cached_property
    def _definitions(self) -> dict[str, Definition]:
        return read_definitions(self.draft.target.text if self.draft.target else "") | read_definitions(
            self.draft.source.text
        )

    def _case(self, source: Block, answer: str) -> Case:
        """The block and its answer, each as if alone in a page. Raises Misshapen."""
        pair = self.draft.pair
        # The rules cite lines, which would cost them the whole page for every answer.
        alone = page = replace(self.draft.source, text="", blocks=(source,), faults=(), marks=())
        block = source
        if answer != source.source:
            page, block = shape.read(source, answer, self._definitions, pair.target, alone.is_mdx)
            shape.check_value(self.draft.source, source, answer)
        if page.faults:  # Out of its page, a tag that another block closes is a fault on both sides.
            framed = shape.framed(source, source.source, self._definitions)
            alone = replace(alone, faults=parse_text(framed, pair.target, mdx=alone.is_mdx).faults)
        project = self.project
        groups = with_source_paths([Group((source,), (block,))], pair, project.pages)
        return Case(
            pair, alone, replace(page, text=""), groups, project.pages, project.config, is_answer=True
        )

    def _findings(self, case: Case) -> Iterator[RuleFinding]:
        for rule in all_rules().values():
            if rule.judges_answers and rule.is_on(case.config):
                yield from rule.findings(case, case.config)

    def _additions(self, case: Case) -> Iterator[str]:
        """No setting or waiver lets an answer bring in markup, code that a site runs, or an address."""
        pair, (source,), (block,) = case.pair, case.groups[0].source, case.groups[0].target
        yield from (f"markup: {message}" for message in markup.find_additions(case))
        if len(block.syntax) > len(source.syntax):
            piece = find_differences(source.syntax, block.syntax)[1][0]
            yield f"the answer adds markup that the source lacks: {piece.written[:80]}"
        known = {name for link in source.links for name in self._names(pair.source, link.url)}
        for link in block.links:
            if known.isdisjoint(self._names(pair.target, link.url)):
                yield f"the answer adds a link that the source lacks: {link.url[:200]}"
                return

    def _names(self, page: str, url: str) -> set[str]:
        return (
            {"wikipedia"}
            if wikipedia_language(url)
            else link_names(self.project.pages, self.draft.pair, page, url)
        )
