"""Judge an answer: its shape, what it adds, and the rules of `check`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.check.addresses import edition, neutral
from twinpage.check.case import Case
from twinpage.check.rules import FIDELITY_RULES, rule
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.project.pages import resolve
from twinpage.project.project import Project
from twinpage.sync.align import Group
from twinpage.translate import shape
from twinpage.translate.definitions import Definition, definitions
from twinpage.translate.markup import markup_problems
from twinpage.translate.plan import Draft, Fresh

_OF_THE_PAGE = ("banner", "broken-link", "link-language")
"""Rules about what twinpage itself writes around an answer."""
_CUT_SHORT = 0.5
"""An answer with less than this share of its predicted length is refused, though `length` only warns."""
_WORDY = 1.8
"""`check` allows for a page that is wordy throughout, which one answer alone cannot show."""
_WORTH_MEASURING = 60


@dataclass(frozen=True, slots=True)
class Judgement:
    slot: Fresh
    """With its text, if there are no errors."""
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Judge:
    project: Project
    draft: Draft
    waive: Collection[str] = ()

    def __call__(self, slot: Fresh, answer: str) -> Judgement:
        source = slot.block
        answer = shape.tidied(source, answer)
        if answer == source.source:
            page, block, errors = self.draft.source, source, []
        else:
            try:
                page, block = shape.read(source, answer, self._definitions)
            except shape.Misshapen as error:
                return Judgement(slot, (str(error),))
            original = shape.framed(source, source.source, self._definitions)
            errors = [] if source.kind is Kind.CODE else list(markup_problems(original, page.text))
            errors += self._added_links(source, block)
            if source.kind is not Kind.CODE and block.text.count("](") > source.text.count("]("):
                errors.append("the answer has a link that Markdown cannot read; keep each address as it is")
        warnings, waived = [], set()
        for name, severity, message in self._findings(source, page, block):
            if name == "length" and severity == "warning" and 1 < self._length(source, block) < _WORDY:
                continue
            if name in self.waive:
                waived.add(name)
            elif severity == "error" or (name == "length" and self._length(source, block) < _CUT_SHORT):
                errors.append(f"{name}: {message}")
            else:
                warnings.append(f"{name}: {message}")
        if errors:
            return Judgement(slot, tuple(errors))
        return Judgement(replace(slot, text=answer, waived=frozenset(waived)), (), tuple(warnings))

    @cached_property
    def _definitions(self) -> dict[str, Definition]:
        return definitions(self.draft.target.text if self.draft.target else "") | definitions(
            self.draft.source.text
        )

    def _findings(self, source: Block, page: Document, block: Block) -> Iterator[tuple[str, str, str]]:
        config = self.project.config
        # The rules cite lines, which would cost them the whole page for every answer.
        alone = replace(self.draft.source, text="", blocks=(source,))
        groups = [Group((source,), (block,))]
        case = Case(
            self.draft.pair, alone, replace(page, text=""), groups, self.project.pages, config.glossary
        )
        # People word a page freely, so `check` at most warns of a lost span. A generated page keeps them all.
        severity = config.rules.get("code", "error" if self.draft.pair.mode == "generated" else "warning")
        lost = _lost_code(source, block) if severity != "off" else None
        if lost:
            yield "code", severity, f"the answer leaves out `{lost[:80]}`"
        for name in FIDELITY_RULES:
            if name not in _OF_THE_PAGE and config.rules.get(name) != "off":
                for finding in rule(name).check(case):
                    if not (lost and (name, finding.severity) == ("code", "warning")):
                        yield name, config.rules.get(name, finding.severity), finding.message

    def _length(self, source: Block, block: Block) -> float:
        """The answer's length as a share of the predicted one. Short blocks predict nothing."""
        pair = self.draft.pair
        predicted = pair.source_language.size(source.text)
        return pair.target_language.size(block.text) / predicted if predicted > _WORTH_MEASURING else 1

    def _added_links(self, source: Block, block: Block) -> Iterator[str]:
        """No setting or waiver lets an answer bring in an address of its own."""
        pair = self.draft.pair
        known = {name for link in source.links for name in self._names(pair.source, link.url)}
        for link in block.links:
            if known.isdisjoint(self._names(pair.target, link.url)):
                yield f"the answer adds a link that the source lacks: {link.url[:200]}"
                return

    def _names(self, page: str, url: str) -> Iterator[str]:
        """What stays the same when a link moves to another language."""
        yield "wikipedia" if edition(url) else f"={neutral(url.partition('#')[0], self.draft.pair)}"
        if place := resolve(page, url):
            pair = self.project.pages.pair_of(place.path)
            yield f"/{pair.source if pair else place.path}"


def _lost_code(source: Block, answer: Block) -> str | None:
    """A span that the answer neither has, as code or as prose, nor has replaced with another."""
    if len(answer.code) >= len(source.code):
        return None
    said = "".join("".join((answer.text, *answer.code)).lower().split())
    spans = (span for span in source.code if span.isascii() and span not in answer.code)
    return next(
        (span for span in spans if "".join(span.lower().removesuffix("()").split()) not in said), None
    )
