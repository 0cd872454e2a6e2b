"""What a run of `translate` is asked for, and what comes of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.store.changes import FileChange
from twinpage.translate.segment import WorkSegment


@dataclass(frozen=True, slots=True)
class Options:
    """What the user has asked of a run."""

    afresh: bool = False
    """Translate every block again, as `--all` asks."""
    force: bool = False
    """Overwrite hand edits, and blocks of a generated page that `check` finds fault with."""
    apply: bool = False
    """Write what is otherwise only proposed for a mirrored pair."""
    dry_run: bool = False
    waive: tuple[str, ...] = ()
    """Rules whose findings do not refuse an answer. The record notes each waiver."""
    skip_debt: bool = False
    """Leave the blocks that the record holds as debt as they are."""
    before_writing: Callable[[Sequence[FileChange]], None] | None = None
    """Is called once, with all that is about to be written."""
    base: str | None = None
    """Translate only what the branch has changed since it left this revision."""
    limit: int | None = None
    """The most blocks to ask for."""
    earlier: Callable[[Pair, Block], Iterable[str]] | None = None
    """Gives answers that were paid for elsewhere. The first good one is taken."""
    keeps_answers: bool = False
    """Keep the answers of a page that is written, for a caller who may yet have to write it again."""

    def only_proposes(self, pair: Pair) -> bool:
        """Return whether a change to this pair is only shown, as for a mirrored pair without `--apply`."""
        return pair.mode.either_leads and not self.apply


@dataclass(frozen=True, slots=True)
class Problem:
    """A failure or a warning, with its place and the next step."""

    path: str
    line: int
    message: str
    help: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass(frozen=True, slots=True)
class Update:
    """The files of one pair, which change together."""

    pair: Pair
    changes: tuple[FileChange, ...]
    translated: int = 0
    copied: int = 0
    moved: int = 0
    removed: int = 0
    former: str | None = None
    """Where the target stood, if it follows a source that was renamed."""

    @property
    def pages(self) -> list[FileChange]:
        """The changes to the pair's two pages, without those to its record or images."""
        return [change for change in self.changes if change.path in (self.pair.source, self.pair.target)]

    @property
    def new_files(self) -> list[str]:
        return [change.path for change in self.changes if change.before is None]

    @property
    def is_removal(self) -> bool:
        return any(change.after is None for change in self.pages)

    def combine_with(self, later: "Update") -> "Update":
        """Return one update that does what this one and a later one of the same pair do."""
        changes = {change.path: change for change in self.changes}
        for change in later.changes:
            changes[change.path] = replace(changes.get(change.path, change), after=change.after)
        return replace(later, changes=tuple(changes.values()), former=self.former)


@dataclass(slots=True)
class Translation:
    """The outcome of a run, which grows as the run goes on."""

    updates: list[Update] = field(default_factory=list)
    """The updates that were written, or would be in a dry run."""
    proposals: list[Update] = field(default_factory=list)
    """The updates to mirrored pairs, which are not written."""
    failures: list[Problem] = field(default_factory=list)
    """Each kept a page from being written, or an answer from being used."""
    warnings: list[Problem] = field(default_factory=list)
    waiting: list[WorkSegment] = field(default_factory=list)
    """Blocks that nobody has been asked for yet: those in the packet, or those a dry run would send."""
    packet: Path | None = None
    carried: int = 0
    """Blocks of other pages that stay in the packet, because someone has begun to answer them."""
    postponed: int = 0
    """How many more blocks wait for a later run, because of the limit."""
    sent: int = 0
    usage: str = ""
    """The engine's requests and tokens, in words."""

    def add_notes(self, pair: Pair, notes: Sequence[str]) -> None:
        """Add a warning for each note on what a rule did not judge, unless the run has it already."""
        for note in notes:
            if all(warning.message != note for warning in self.warnings):
                self.warnings.append(Problem(pair.source, 1, note))

    @property
    def changes(self) -> list[FileChange]:
        changes: list[FileChange] = []
        for update in self.updates:
            changes += update.changes
        return changes
