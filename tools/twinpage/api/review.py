"""Going through findings one at a time. Each answer is written at once, so stopping loses nothing."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from twinpage.api.accept import accept_finding
from twinpage.api.check import of_rules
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
    pair: Pair
    finding: RuleFinding

    @property
    def can_accept(self) -> bool:
        return all_rules()[self.finding.rule].reads == "verdicts"

    @property
    def can_waive(self) -> bool:
        return all_rules()[self.finding.rule].waivable

    def place(self, path: str) -> Place:
        """Where the finding is in one of the pair's files."""
        places = (self.finding.at, self.finding.related)
        return next((place for place in places if place and place.path == path), Place(path))


class ReviewSession:
    """The findings that are still to be asked about. An answer or an edit may settle several, or add some."""

    def __init__(
        self, project: Project, results: Sequence[PairResult], rules: Collection[str], base: str | None = None
    ) -> None:
        self._project, self._rules, self._base = project, rules, base
        self._answered: set[object] = set()
        questions = (
            ReviewQuestion(result.pair, finding) for result in results for finding in result.findings
        )
        self.waiting = deque(sorted(questions, key=_urgency))

    def __iter__(self) -> Iterator[ReviewQuestion]:
        while self.waiting:
            yield self.waiting[0]

    def change(self, question: ReviewQuestion) -> PairDiff | None:
        """What changed in the blocks of a finding about sync."""
        line = question.place(question.pair.source).line
        for pair in diff_pairs(self._project, [question.pair]) if question.can_accept else ():
            if changes := tuple(change for change in pair.changes if change.source.line == line):
                return replace(pair, changes=changes)
        return None

    def texts(self, question: ReviewQuestion) -> Iterator[tuple[str, str]]:
        """Each file of the pair, with the Markdown of the finding's blocks there."""
        for path in (question.pair.source, question.pair.target):
            document, line = self._project.pages.document(path), question.place(path).line
            blocks = (block for block in (document.blocks if document else ()) if block.end_line >= line)
            if (block := next(blocks, None)) and block.fingerprint in question.finding.blocks:
                yield path, block.source

    def skip(self) -> None:
        self._answered.add(_identity(self.waiting.popleft()))

    def accept(self, *, waive: bool = False) -> None:
        """Refuses if the blocks have changed since they were shown."""
        question = self.waiting[0]
        self.refresh(question.pair)
        current = next((each for each in self.waiting if _identity(each) == _identity(question)), None)
        if current is None:
            raise TwinpageError("these blocks changed after they were shown", "nothing was recorded")
        accept_finding(self._project, current.pair, current.finding, waive)
        self._answered.add(_identity(current))
        self.refresh(question.pair)

    def refresh(self, pair: Pair) -> None:
        """Check the pairs that share this one's source again, after their files or records have changed."""
        self._project = self._project.reopened()
        pairs = {each.pair for each in self.waiting if each.pair.source == pair.source} | {pair}
        chosen = [each for each in self._project.pairs if each in pairs]
        if self._base:
            results = check_branch(work_since(self._project, self._base), chosen)
        else:
            results = check_pairs(self._project, chosen)
        fresh = (
            ReviewQuestion(each.pair, f) for each in of_rules(results, self._rules) for f in each.findings
        )
        unanswered = [question for question in fresh if _identity(question) not in self._answered]
        others = (question for question in self.waiting if question.pair not in pairs)
        self.waiting = deque(sorted([*unanswered, *others], key=_urgency))


def _urgency(question: ReviewQuestion) -> tuple[bool, bool, bool]:
    """Errors first, and what the `meaning` rule doubts before what it does not. Else the order stays."""
    finding = question.finding
    return finding.holds is True, finding.severity != "error", finding.holds is None


def _identity(question: ReviewQuestion) -> object:
    return question.pair, question.finding.rule, question.finding.subject, question.finding.blocks
