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

_LONGEST_QUOTED_MARKUP = 80
_LONGEST_QUOTED_URL = 200


@dataclass(frozen=True, slots=True)
class Judgement:
    """What is wrong with an answer, if anything. An error refuses the answer, and a warning does not."""

    slot: FreshSlot
    """The slot that was answered. If there are no errors, the answer is its text."""
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    is_doubted: bool = False
    """Whether a warning comes from the `meaning` rule. A model may err, so its doubt never refuses."""
    notes: tuple[str, ...] = ()
    """What was not judged, and why."""
    is_borrowed: bool = False
    """Whether the answer was given for another block with the same text."""


class Judge:
    """Judges the answers for the blocks of one page."""

    def __init__(self, project: Project, draft: PageDraft, waive: Collection[str] = ()) -> None:
        """`waive` names the rules whose findings do not count."""
        self.project = project
        self.draft = draft
        self._waive = waive

    def assess(self, slot: FreshSlot, answer: str, excused: Collection[str] = ()) -> Judgement:
        """Tidy an answer and judge it. The errors in `excused` do not refuse it."""
        source = slot.block
        answer = shape.tidy_answer(source, answer)
        try:
            case = self._build_case(source, answer)
        except shape.ShapeError as error:
            return Judgement(slot, errors=(str(error),))

        findings = _run_rules(case)
        errors = list(self._find_additions(case)) if answer != source.source else []
        errors += self._describe(finding for finding in findings if finding.severity == "error")
        errors = [error for error in errors if error not in excused]
        if errors:
            return Judgement(slot, errors=tuple(dict.fromkeys(errors)))

        doubts, notes = run_batch_rules_on_case(self.project, case, findings)
        waived = frozenset(finding.rule for finding in findings + doubts).intersection(self._waive)
        return Judgement(
            replace(slot, text=answer, waived=waived, is_answered=True, unreviewed=True),
            warnings=self._describe(findings + doubts),
            is_doubted=bool(self._describe(doubts)),
            notes=tuple(notes),
        )

    def _describe(self, findings: Iterable[RuleFinding]) -> tuple[str, ...]:
        """Return a message for each finding that is not waived."""
        counted = [finding for finding in findings if finding.rule not in self._waive]
        return tuple(f"{finding.rule}: {finding.message}" for finding in counted)

    @cached_property
    def _definitions(self) -> dict[str, Definition]:
        """The link definitions that an answer may use."""
        target_text = self.draft.target.text if self.draft.target else ""
        return read_definitions(target_text) | read_definitions(self.draft.source.text)

    def _build_case(self, source: Block, answer: str) -> Case:
        """Return the block and its answer for the rules, each as if alone in a page. Raises ShapeError."""
        pair, pages = self.draft.pair, self.project.pages
        # The pages get no text: the rules cite lines, which would cost them the whole page for every answer.
        source_page = replace(self.draft.source, text="", blocks=(source,), faults=(), marks=())
        answer_page, answer_block = source_page, source
        if answer != source.source:
            answer_page, answer_block = shape.parse_answer(
                source, answer, self._definitions, pair.target, source_page.is_mdx
            )
            shape.check_front_matter(self.draft.source, source, answer)
        if answer_page.faults:  # Out of its page, a tag that another block closes is a fault on both sides.
            framed = shape.frame_as_page(source, source.source, self._definitions)
            faults = parse_text(framed, pair.target, mdx=source_page.is_mdx).faults
            source_page = replace(source_page, faults=faults)
        return Case(
            pair=pair,
            source=source_page,
            target=replace(answer_page, text=""),
            groups=with_source_paths([Group((source,), (answer_block,))], pair, pages),
            pages=pages,
            config=self.project.config,
            is_answer=True,
        )

    def _find_additions(self, case: Case) -> Iterator[str]:
        """Yield an error for markup, code that a site runs, or an address that only the answer has.

        No setting or waiver lifts these.
        """
        group = case.groups[0]
        [source], [answer] = group.source, group.target
        for message in markup.find_additions(case):
            yield f"markup: {message}"
        if len(answer.syntax) > len(source.syntax):
            _, added = find_differences(source.syntax, answer.syntax)
            yield f"the answer adds markup that the source lacks: {added[0].written[:_LONGEST_QUOTED_MARKUP]}"

        source_links: set[str] = set()
        for link in source.links:
            source_links |= self._identify_link(case.pair.source, link.url)
        for link in answer.links:
            if source_links.isdisjoint(self._identify_link(case.pair.target, link.url)):
                yield f"the answer adds a link that the source lacks: {link.url[:_LONGEST_QUOTED_URL]}"
                return

    def _identify_link(self, page: str, url: str) -> set[str]:
        """Return names that a link shares with its translation. Wikipedia's titles differ by language."""
        if wikipedia_language(url):
            return {"wikipedia"}
        return link_names(self.project.pages, self.draft.pair, page, url)


def _run_rules(case: Case) -> list[RuleFinding]:
    findings: list[RuleFinding] = []
    for rule in all_rules().values():
        if rule.judges_answers and rule.is_on(case.config):
            findings += rule.findings(case, case.config)
    return findings
