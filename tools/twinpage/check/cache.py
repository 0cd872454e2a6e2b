"""The cache of findings: each pair's result, as plain data."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from twinpage.check.result import PairResult
from twinpage.check.rules import all_rules, batch_rules
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.config import Config
from twinpage.project.inputs import Inputs
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.cache import Cache, digest

_ROWS_PER_PAIR = 3  # there is room for a branch, its base, and what the batch rules add
_SPARE_ROWS = 100
_DECLARATIONS_KEY = "rules"


class Cached(NamedTuple):
    """A pair's result, and the names of what it depends on besides the pair's own files."""

    result: PairResult
    dependencies: list[str]


class FindingsCache:
    """The results of earlier checks, by a digest of each pair's files and of the settings."""

    def __init__(
        self, project: Project, inputs: Inputs, cache: Cache, declared: dict[str, list[str]]
    ) -> None:
        self._project = project
        self._inputs = inputs
        self._cache = cache
        self._declared = declared

    @classmethod
    def open(cls, project: Project) -> "FindingsCache":
        """Read the cache of a project that is in a git repository."""
        inputs = Inputs(project)
        cache = Cache(project.repository.directory, "findings")
        # What the rules declare is kept too, so that a cached run loads none of them.
        declarations = cache.get(_DECLARATIONS_KEY, str)
        declared = declarations.value if declarations else _read_declarations()
        # So is the file at each address of the site, so that such a run parses no generator's settings.
        if addresses := cache.get(inputs.sites_key, str):
            inputs.addresses = addresses.value
        return cls(project, inputs, cache, declared)

    @property
    def batch_rules(self) -> list[str]:
        """The names of the batch rules, whether they are on or off."""
        return self._declared["batch"]

    def digest_settings(self, config: Config, *others: str) -> str:
        """Return a digest of the settings that results depend on, and of whatever else does."""
        settings = [attrgetter(name)(config) for name in self._declared["settings"]]
        return digest([repr(settings), *others])

    def find(self, pairs: Iterable[Pair], settings_key: str) -> dict[Pair, Cached]:
        """Return the stored results that still hold for any of these pairs."""
        results = {}
        for pair in pairs:
            if row := self._cache.get(self._key(pair, settings_key), self._inputs.read_state):
                results[pair] = Cached(_load_result(pair, row.value), row.dependencies)
        return results

    def keep(self, results: Iterable[Cached], settings_key: str) -> None:
        """Store results for pairs that `find` was asked about, before they were checked."""
        from twinpage.check.settled import remember_synced

        synced = {}
        for result, dependencies in results:
            # What made a file unreadable may pass, and a file may have changed while it was checked.
            if result.state == "unreadable" or not self._inputs.is_current(result.pair):
                continue
            key = self._key(result.pair, settings_key)
            self._cache.put(key, _dump_result(result), dependencies, self._inputs.read_state)
            if result.state == "synced":
                synced[result.pair] = result.used_history
        self._cache.put(self._inputs.sites_key, self._inputs.addresses, (), str)
        self._cache.put(_DECLARATIONS_KEY, self._declared, (), str)
        self._cache.save(most=_ROWS_PER_PAIR * len(self._project.pairs) + _SPARE_ROWS)
        remember_synced(self._project, self._inputs, synced)

    def _key(self, pair: Pair, settings_key: str) -> str:
        return digest([self._inputs.key(pair), settings_key])


def _read_declarations() -> dict[str, list[str]]:
    """Return the names of the settings that results depend on, and those of the batch rules."""
    settings = ["rules", "encodings", "translate.banner"]
    for rule in all_rules().values():
        settings += rule.settings
    return {"settings": settings, "batch": batch_rules()}


def _dump_result(result: PairResult) -> list[Any]:
    findings = [_dump_finding(finding) for finding in result.findings]
    return [result.state, result.blocks, findings, result.used_history, result.notes]


def _load_result(pair: Pair, row: list[Any]) -> PairResult:
    state, blocks, finding_rows, used_history, notes = row
    findings = tuple(map(_load_finding, finding_rows))
    return PairResult(pair, state, blocks, findings, used_history=used_history, notes=tuple(notes))


def _dump_finding(finding: RuleFinding) -> list[Any]:
    """Return the fields in the order in which `RuleFinding` declares them."""
    return [
        finding.rule,
        finding.severity,
        _dump_place(finding.at),
        finding.message,
        finding.help,
        _dump_place(finding.related) if finding.related else None,
        finding.blocks,
        finding.subject,
        finding.debt,
        finding.holds,
        finding.kind,
        finding.is_style,
        finding.is_one_sided,
    ]


def _load_finding(row: list[Any]) -> RuleFinding:
    rule, severity, at, message, help, related, blocks, subject, debt, holds, kind, is_style, one_sided = row
    return RuleFinding(
        rule=rule,
        severity=severity,
        at=Place(*at),
        message=message,
        help=help,
        related=Place(*related) if related else None,
        blocks=tuple(blocks),
        subject=subject,
        debt=debt,
        holds=holds,
        kind=kind,
        is_style=is_style,
        is_one_sided=one_sided,
    )


def _dump_place(place: Place) -> list[object]:
    return [place.path, place.line, place.excerpt, place.mark]
