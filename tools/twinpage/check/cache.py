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

_ROWS_A_PAIR = 3  # there is room for a branch, its base, and what the batch rules add
_RULES = "rules"


class Cached(NamedTuple):
    result: PairResult
    dependencies: list[str]


class FindingsCache:
    def __init__(self, project: Project) -> None:
        self._project, self._inputs = project, Inputs(project)
        self._cache = Cache(project.repository.directory, "findings")
        # What the rules declare is kept too, so that a cached run loads none of them.
        row = self._cache.get(_RULES, str)
        self._declared = row.value if row else _declared_by_rules()
        # So is what each address leads to, so that it parses no generator's settings either.
        if row := self._cache.get(self._inputs.sites_key, str):
            self._inputs.addresses = row.value
        self.batch_rules: list[str] = self._declared["batch"]

    def variant(self, config: Config, *others: str) -> str:
        """Return a digest of the settings that results depend on, and of whatever else does."""
        return digest([repr([attrgetter(name)(config) for name in self._declared["settings"]]), *others])

    def find(self, pairs: Iterable[Pair], variant: str) -> dict[Pair, Cached]:
        found = {}
        for pair in pairs:
            if row := self._cache.get(digest([self._inputs.key(pair), variant]), self._inputs.inspect):
                found[pair] = Cached(_result(pair, row.value), row.dependencies)
        return found

    def keep(self, results: Iterable[Cached], variant: str) -> None:
        """Store results for pairs that `find` was asked about, before they were checked."""
        from twinpage.check.settled import remember_synced

        synced = []
        for result, dependencies in results:
            if result.state != "unreadable" and self._inputs.is_current(result.pair):  # the cause may pass
                key = digest([self._inputs.key(result.pair), variant])
                self._cache.put(key, _plain(result), dependencies, self._inputs.inspect)
                synced += [result] if result.state == "synced" else []
        self._cache.put(self._inputs.sites_key, self._inputs.addresses, (), str)
        self._cache.put(_RULES, self._declared, (), str)
        self._cache.save(most=_ROWS_A_PAIR * len(self._project.pairs) + 100)
        remember_synced(self._project, self._inputs, {each.pair: each.used_history for each in synced})


def _declared_by_rules() -> dict[str, list[str]]:
    settings = (name for rule in all_rules().values() for name in rule.settings)
    return {"settings": ["rules", "encodings", "translate.banner", *settings], "batch": batch_rules()}


def _plain(result: PairResult) -> list[Any]:
    def place(at: Place | None) -> list[object] | None:
        return [at.path, at.line, at.excerpt, at.mark] if at else None

    findings = [
        [
            f.rule,
            f.severity,
            place(f.at),
            f.message,
            f.help,
            place(f.related),
            f.blocks,
            f.subject,
            f.debt,
            f.holds,
            f.kind,
            f.is_style,
        ]
        for f in result.findings
    ]
    return [result.state, result.blocks, findings, result.used_history, result.notes]


def _result(pair: Pair, plain: list[Any]) -> PairResult:
    state, count, rows, used_history, notes = plain
    findings = (
        RuleFinding(
            rule, severity, Place(*at), message, help, related and Place(*related), tuple(blocks), *rest
        )
        for rule, severity, at, message, help, related, blocks, *rest in rows
    )
    return PairResult(pair, state, count, tuple(findings), used_history=used_history, notes=tuple(notes))
