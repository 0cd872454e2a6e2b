"""Report the lines where two code blocks, or two displayed formulas, differ."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from twinpage.check.case import Case
from twinpage.check.passages import report_mismatch, shorten
from twinpage.check.rule import Violation
from twinpage.check.rules.code.comments import FREE_TEXT
from twinpage.check.rules.code.diff import Difference, diff_listings
from twinpage.check.rules.code.formulas import strip_formula
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.liberties import adds_locale, find_liberty, names_own_language
from twinpage.check.rules.code.matching import differ_only_in_locale, differ_only_in_punctuation
from twinpage.check.rules.code.order import only_adds_imports
from twinpage.check.rules.code.samples import may_be_translated
from twinpage.check.rules.code.wording import Wording
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group

_MOST_FINDINGS = 3  # in one listing


def check_listing(case: Case, group: Group, wording: Wording) -> list[Violation]:
    """Report the first few differences in a listing."""
    source, target = group.source[0], group.target[0]
    is_diagram = source.syntax and target.syntax and source.label == "mermaid"  # `check_syntax` reads those
    if source.text == target.text or is_diagram:
        return []
    source_text, target_text = source.text, target.text
    if source.kind is Kind.MATH:
        source_text = strip_formula(source_text)
        target_text = strip_formula(target_text)
        if "".join(source_text.split()) == "".join(target_text.split()):
            return []
    differences = diff_listings(source_text, target_text, source.label or target.label, wording, case.pair)
    if not differences:
        return []
    violations = _ChangedListing(case, group, wording, differences).report()
    # A changed line must not hide behind those that only differ in style.
    return sorted(violations, key=lambda violation: violation.kind is not CodeKinds.LINE)[:_MOST_FINDINGS]


@dataclass
class _ChangedListing:
    """A listing and its translation, with the places where they differ."""

    case: Case
    group: Group
    wording: Wording
    differences: list[Difference]

    def report(self) -> Iterator[Violation]:
        source, target = self.group.source[0], self.group.target[0]
        all_source_lines = source.text.split("\n")
        all_target_lines = target.text.split("\n")
        for difference in self.differences:
            source_range, target_range = difference.source_lines, difference.target_lines
            source_lines = all_source_lines[source_range.start : source_range.stop]
            target_lines = all_target_lines[target_range.start : target_range.stop]
            source_place = self.case.in_source(_line_in_file(source, source_range.start))
            target_place = self.case.in_target(_line_in_file(target, target_range.start))
            yield report_mismatch(
                self.case,
                self.group,
                values=(_quote_first(source_lines), _quote_first(target_lines)),
                places=(source_place, target_place),
                kind=self._classify(difference, source_lines, target_lines),
            )

    def _classify(
        self, difference: Difference, source_lines: list[str], target_lines: list[str]
    ) -> CodeKinds:
        """Return the first kind that explains a difference. The lines are as written, with their comments."""
        case, source = self.case, self.group.source[0]
        code = difference.source_code, difference.target_code
        lines = source_lines + target_lines
        if source.kind is not Kind.CODE:
            return CodeKinds.LINE
        if all(self._line_surplus[line.strip()] == 0 for line in lines):
            return CodeKinds.MOVED
        if names_own_language(case, "\n".join(lines)) and differ_only_in_locale(*code):
            return CodeKinds.LOCALE
        if differ_only_in_punctuation(*code, source.label):
            return CodeKinds.PUNCTUATION
        is_mdx_code = source.source == source.text  # it has no fence
        if is_mdx_code and only_adds_imports(*code):
            return CodeKinds.PARTIAL
        if adds_locale(case, "\n".join(source_lines), "\n".join(target_lines)):
            return CodeKinds.REGIONAL
        liberty = self._overall_liberty or find_liberty(case, self.wording, *code, self._translated)
        if liberty:
            return liberty
        if source.label.lower() in FREE_TEXT and may_be_translated(self.wording, *code):
            return CodeKinds.WORDS
        return CodeKinds.MISPAIRED if case.may_be_mispaired(self.group) else CodeKinds.LINE

    @cached_property
    def _translated(self) -> str:
        return self.wording.build_pattern((self.group.source[0].text, self.group.target[0].text))

    @cached_property
    def _line_surplus(self) -> Counter[str]:
        """How many more times the source has each line than the target."""
        surplus = Counter(map(str.strip, self.group.source[0].text.split("\n")))
        surplus.subtract(map(str.strip, self.group.target[0].text.split("\n")))
        return surplus

    @cached_property
    def _overall_liberty(self) -> CodeKinds | None:
        """The work of a formatter or a sorter, whose changes explain each other only when taken together."""
        if len(self.differences) == 1:
            return None
        source_code = "\n".join(difference.source_code for difference in self.differences)
        target_code = "\n".join(difference.target_code for difference in self.differences)
        liberty = find_liberty(self.case, self.wording, source_code, target_code, self._translated)
        return liberty if liberty in (CodeKinds.FORMAT, CodeKinds.ORDER) else None


def _quote_first(lines: list[str]) -> list[str]:
    if not lines:
        return []
    more = f" (the first of {len(lines)} lines)" if len(lines) > 1 else ""
    return [f"`{shorten(lines[0])}`{more}"]


def _line_in_file(block: Block, index: int) -> int:
    """Return the file's line number for a line of the code, which starts after the fence and any options."""
    first_code_line = block.text.partition("\n")[0].strip()
    lines = block.source.split("\n")
    start = 1 if lines[0].lstrip().startswith(("```", "~~~")) else 0
    for offset in range(start, len(lines)):
        if first_code_line in lines[offset]:
            start = offset
            break
    return min(block.line + start + index, block.end_line)
