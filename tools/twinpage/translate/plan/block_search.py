"""Find the pages that may hold a translation of a source block, while parsing as few as possible."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair, record_path, record_target
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparison
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.plan.records import source_fingerprints

_MOST_SCANS = 20
"""For this many blocks, scanning the files' bytes is quicker than building an index of all of them."""


class BlockSearch:
    """Searches the records for a block's fingerprint, and the sources that have no record for its text."""

    def __init__(
        self,
        project: Project,
        pairs: Mapping[str, Pair],
        compared: Mapping[str, Comparison],
        record_files: Mapping[str, bytes],
    ) -> None:
        """`pairs` are the project's and `compared` are the run's, both by their target.

        `record_files` holds the records that have been read already, by their path.
        """
        self._project = project
        self._pairs = pairs
        self._compared = compared
        self._record_files = record_files
        self._searches = 0

    def find_targets(self, block: Block) -> list[str]:
        """Return the paths of the targets that may translate this block. Some may turn out not to."""
        self._searches += 1
        if self._searches > _MOST_SCANS:
            return self._index.get(block.fingerprint, [])
        fingerprint = block.fingerprint.encode()
        longest_line = max(block.source.split("\n"), key=len).encode()
        targets = list(self._targets_in_run.get(block.fingerprint, ()))
        for target, record in self.records.items():
            if fingerprint in record:
                targets.append(target)
        for pair, source in self._unrecorded_sources.items():
            if longest_line in source:
                targets.append(pair.target)
        return targets

    @cached_property
    def records(self) -> dict[str, bytes]:
        """The unparsed records, by their target. Those of deleted pages are among them."""
        project = self._project
        records = {}
        for path in [*project.stray_records, *map(record_path, self._pairs)]:
            if path in project.tree.paths:
                records[record_target(path)] = self._record_files.get(path) or project.pages.data(path)
        return records

    @cached_property
    def _targets_in_run(self) -> dict[str, list[str]]:
        """The run's targets that have no stored record, by the source fingerprints that history gives."""
        targets = defaultdict(list)
        for target, comparison in self._compared.items():
            if target not in self.records:
                for fingerprint in source_fingerprints(comparison.record):
                    targets[fingerprint].append(target)
        return targets

    @cached_property
    def _unrecorded_sources(self) -> dict[Pair, bytes]:
        """The unparsed sources of the translated pairs that have no record and are not in the run."""
        covered = self.records.keys() | self._compared.keys()
        sources = {}
        for pair in self._pairs.values():
            if pair.target not in covered and pair.target in self._project.tree.paths:
                sources[pair] = self._project.pages.data(pair.source)
        return sources

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        """What `find_targets` gives for each source fingerprint, worked out for all of them at once."""
        index: dict[str, list[str]] = defaultdict(list)
        for fingerprint, targets in self._targets_in_run.items():
            index[fingerprint] += targets
        for target, record in self.records.items():
            for word in set(record.decode(errors="replace").split()):
                index[word].append(target)
        for pair in self._unrecorded_sources:
            if source := self._project.pages.document(pair.source):
                for fingerprint in set(fingerprints(source.blocks)):
                    index[fingerprint].append(pair.target)
        return index
