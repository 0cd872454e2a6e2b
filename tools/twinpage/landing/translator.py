"""Translate for `land`, in such a way that a later run can commit what a killed one has written."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from twinpage.engines import EngineFlags
from twinpage.engines.approval import Ask
from twinpage.engines.choice import choose_engine
from twinpage.landing.commit import OWN_SUBJECT, journal_edits
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.store.journal import ChangeSet
from twinpage.translate.outcome import Options, Translation
from twinpage.translate.packet.reading import read_answers
from twinpage.translate.run import ProgressBar, import_packet, translate


@dataclass(frozen=True)
class Translator:
    """The engine that `land` translates with, and how it talks to the user meanwhile."""

    flags: EngineFlags
    ask: Ask | None = None
    progress_bar: ProgressBar = nullcontext
    dry_run: bool = False
    engine_home: Callable[[], Project] | None = None
    """Opens the project in which the engine's command is to run, if that must not be the one to translate.

    It is set for a pull request in a temporary work tree, whose files may be a stranger's.
    """

    def translate(self, project: Project, pairs: Sequence[Pair], head: str) -> Translation:
        """Translate the pairs, and note the edits in the journal as ones to commit on top of `head`."""

        def before_writing(changes: Sequence[FileChange]) -> None:
            journal_edits(project, ChangeSet(changes, head, f"{OWN_SUBJECT} translations"))

        options = Options(dry_run=self.dry_run, skip_debt=True, before_writing=before_writing)
        translation = translate(
            project,
            pairs,
            flags=self.flags,
            options=options,
            ask=self.ask,
            progress_bar=self.progress_bar,
            engine_home=self.engine_home,
        )
        packet = translation.packet
        if not (self.engine_home and packet):
            return translation
        # The user cannot run `translate --import` in a temporary work tree.
        packet_data = packet.read_bytes()
        if not read_answers(packet_data, packet.name):
            return translation
        imported = import_packet(project.reopened(), pairs, packet_data, str(packet), options)
        imported.updates[:0] = translation.updates
        return imported

    def has_engine(self, project: Project) -> bool:
        """Return whether an engine is set up. Without one, blocks go to the work packet."""
        return choose_engine(self.flags, project.config.translate, os.environ) is not None
