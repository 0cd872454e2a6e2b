"""Going through findings one at a time. Each answer is written at once, so stopping loses nothing."""

from collections import deque
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from twinpage.api.accept import accept_finding
from twinpage.api.check import filter_by_rule
from twinpage.api.diff import diff_pairs
from twinpage.check.baseline import check_branch
from twinpage.check.result import PairResult
from twinpage.check.rules import all_rules
from twinpage.check.run import check_pairs
from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.branch_work import work_since
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.report.drift import PairDiff


@dataclass(frozen=True)
class ReviewQuestion:
    """A finding that the user is asked about."""

    pair: Pair
    finding: RuleFinding

    @property
    def can_accept(self) -> bool:
        """Whether the finding is about sync, and so ends when its blocks are accepted."""
        return all_rules()[self.finding.rule].reads == "verdicts"

    @property
    def can_waive(self) -> bool:
        return all_rules()[self.finding.rule].waivable

    @property
    def identity(self) -> Hashable:
        """What stays the same when the pair is checked again, even if its lines have moved."""
        return self.pair, self.finding.rule, self.finding.subject, self.finding.blocks

    def find_place(self, path: str) -> Place:
        """Return where the finding is in one of the pair's files."""
        for place in (self.finding.at, self.finding.related):
            if place and place.path == path:
                return place
        return Place(path)


class ReviewSession:
    """The findings that are still to be asked about. An answer or an edit may settle several, or add some."""

    def __init__(
        self, project: Project, results: Sequence[PairResult], rules: Collection[str], base: str | None = None
    ) -> None:
        self._project = project
        self._rules = rules
        self._base = base
        self._answered: set[Hashable] = set()
        self.waiting = _queue_by_urgency(_list_questions(results))

    def __iter__(self) -> Iterator[ReviewQuestion]:
        """Yield the first question that waits, until none does. It comes again unless it was settled."""
        while self.waiting:
            yield self.waiting[0]

    def find_change(self, question: ReviewQuestion) -> PairDiff | None:
        """Return what changed in the blocks of a finding about sync, or None for any other finding."""
        if not question.can_accept:
            return None
        line = question.find_place(question.pair.source).line
        for pair_diff in diff_pairs(self._project, [question.pair]):
            if changes := tuple(change for change in pair_diff.changes if change.source.line == line):
                return replace(pair_diff, changes=changes)
        return None

    def read_blocks(self, question: ReviewQuestion) -> Iterator[tuple[str, str]]:
        """Yield the path of each file that has a block of the finding, with that block's Markdown."""
        for path in (question.pair.source, question.pair.target):
            document = self._project.pages.document(path)
            if not document:
                continue
            line = question.find_place(path).line
            block = next((block for block in document.blocks if block.end_line >= line), None)
            if block and block.fingerprint in question.finding.blocks:
                yield path, block.source

    def skip(self) -> None:
        """Leave the first question unanswered, and do not ask it again."""
        self._answered.add(self.waiting.popleft().identity)

    def accept(self, *, waive: bool = False) -> None:
        """Accept or waive the first finding. Refuse if its blocks have changed since they were shown."""
        shown = self.waiting[0]
        self.refresh(shown.pair)
        current = next((question for question in self.waiting if question.identity == shown.identity), None)
        if current is None:
            raise TwinpageError("these blocks changed after they were shown", "nothing was recorded")
        accept_finding(self._project, current.pair, current.finding, waive=waive)
        self._answered.add(current.identity)
        self.refresh(shown.pair)

    def refresh(self, changed_pair: Pair) -> None:
        """Check the pairs that share this one's source again, after their files or records have changed."""
        self._project = self._project.reopened()
        waiting_pairs = {question.pair for question in self.waiting}
        affected = {pair for pair in waiting_pairs if pair.source == changed_pair.source} | {changed_pair}
        pairs = [pair for pair in self._project.pairs if pair in affected]
        if self._base:
            results = check_branch(work_since(self._project, self._base), pairs)
        else:
            results = check_pairs(self._project, pairs)
        fresh = _list_questions(filter_by_rule(results, self._rules))
        unanswered = [question for question in fresh if question.identity not in self._answered]
        unaffected = [question for question in self.waiting if question.pair not in affected]
        self.waiting = _queue_by_urgency(unanswered + unaffected)


def _list_questions(results: Sequence[PairResult]) -> list[ReviewQuestion]:
    questions = []
    for result in results:
        questions += [ReviewQuestion(result.pair, finding) for finding in result.findings]
    return questions


def _queue_by_urgency(questions: list[ReviewQuestion]) -> deque[ReviewQuestion]:
    """Put errors first, and what the `meaning` rule doubts before the rest. What it finds sound goes last."""

    def rank(question: ReviewQuestion) -> tuple[bool, bool, bool]:
        finding = question.finding
        return finding.holds is True, finding.severity != "error", finding.holds is None

    return deque(sorted(questions, key=rank))
