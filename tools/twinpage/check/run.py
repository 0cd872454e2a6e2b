"""Check many pairs: from the cache where it holds, and on all cores where that pays."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from twinpage.check.batch_options import BatchOptions
from twinpage.check.cache import Cached, FindingsCache
from twinpage.check.coverage import soften_missing_pages
from twinpage.check.result import PairResult
from twinpage.meaning.access import model_stamp
from twinpage.project.inputs import dependencies
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project

if TYPE_CHECKING:
    from twinpage.sync.comparison import Compare


class Inspected(NamedTuple):
    """A result, and the other pages that it consulted, each with whether its content mattered."""

    result: PairResult
    consulted: dict[str, bool]


Progress = Callable[[Iterator[Inspected], int], Iterable[Inspected]]
"""Passes on the results of a known number of pairs, and may show how far they have come."""


def check_pairs(
    project: Project,
    pairs: Sequence[Pair],
    *,
    cached: bool = False,
    progress: Progress | None = None,
    batches: BatchOptions | None = None,
    compare: "Compare | None" = None,
    base: Project | None = None,
) -> list[PairResult]:
    """Return the result of each pair, in the order given. Without `batches`, the batch rules are left out.

    A caller that has its own verdicts gives `compare`. Then neither the cache nor history is read.
    Where a branch is judged, `base` is the project without it.
    """
    if cached and project.git and not compare:
        results = _check_with_cache(project, pairs, progress, batches)
        return soften_missing_pages(results, project, base)
    results = [result for result, _ in _inspect_pairs(project, pairs, progress, compare, for_cache=False)]
    # A batch rule is off by default, so none can be on unless the settings turn some rule on.
    if batches and any(level != "off" for level in project.config.rules.values()):
        from twinpage.check.batches import add_batch_findings

        results, _ = add_batch_findings(project, results, batches, compare)
    return soften_missing_pages(results, project, base)


def _check_with_cache(
    project: Project, pairs: Sequence[Pair], progress: Progress | None, batches: BatchOptions | None
) -> list[PairResult]:
    """Take from the cache what it holds, and add to it the rest.

    A pair is cached twice: with the other rules' findings, and once the batch rules have added theirs.
    """
    cache = FindingsCache.open(project)
    batch_levels = {}
    for name, level in project.config.rules.items():
        if name in cache.batch_rules and level != "off":
            batch_levels[name] = level
    first_pass = _without_rules(project, batch_levels)  # so turning one on keeps the first pass's results
    if not (batches and batch_levels):
        checked = _run_first_pass(first_pass, pairs, cache, progress)
        return [checked[pair].result for pair in pairs]

    since = batches.before.tip if batches.before else None
    model = model_stamp(project.root, project.config.meaning.model)
    settings_key = cache.digest_settings(first_pass.config, f" {batch_levels} {since} {model}")
    checked = cache.find(pairs, settings_key)
    pending = [pair for pair in pairs if pair not in checked]
    if unfinished := _run_first_pass(first_pass, pending, cache, progress):
        from twinpage.check.batches import add_batch_findings

        results, all_ran = add_batch_findings(project, [row.result for row in unfinished.values()], batches)
        for result in results:
            checked[result.pair] = Cached(result, unfinished[result.pair].dependencies)
        if all_ran:
            cache.keep([checked[pair] for pair in unfinished], settings_key)
    return [checked[pair].result for pair in pairs]


def _run_first_pass(
    project: Project, pairs: Sequence[Pair], cache: FindingsCache, progress: Progress | None
) -> dict[Pair, Cached]:
    """Return what all but the batch rules say of these pairs, from the cache where it holds."""
    settings_key = cache.digest_settings(project.config)
    checked = cache.find(pairs, settings_key)
    if pending := [pair for pair in pairs if pair not in checked]:
        for result, consulted in _inspect_pairs(project, pending, progress, compare=None, for_cache=True):
            checked[result.pair] = Cached(result, dependencies(result.pair, consulted, result.used_history))
        cache.keep([checked[pair] for pair in pending], settings_key)
    return checked


def _without_rules(project: Project, names: Collection[str]) -> Project:
    """Return the project as it would be if its settings did not name these rules."""
    if not names:
        return project
    rules = {name: level for name, level in project.config.rules.items() if name not in names}
    return replace(project, config=replace(project.config, rules=rules), known_pairs=project.pairs)


def _inspect_pairs(
    project: Project,
    pairs: Sequence[Pair],
    progress: Progress | None,
    compare: "Compare | None",
    for_cache: bool,
) -> Iterable[Inspected]:
    """Compare the pairs and run the rules on them. With `for_cache`, list the pages consulted too."""
    # Imported here because a cached run needs no parser, aligner or rule.
    from twinpage.check.inspection import inspect
    from twinpage.check.workers import in_parallel
    from twinpage.sync.comparison import Comparer

    if compare is None:
        compare = Comparer(project).compare
        _read_history_if_needed(project, pairs)

    def inspect_pair(position: int) -> tuple[tuple[Any, ...], dict[str, bool]]:
        project.pages.consulted.clear()
        result = inspect(project, compare(pairs[position]))
        fields_after_pair = result[1:]  # the parent process has the pair already
        return fields_after_pair, project.pages.dependencies() if for_cache else {}

    outcomes = zip(pairs, in_parallel(inspect_pair, len(pairs)), strict=True)
    inspected = (Inspected(PairResult(pair, *fields), consulted) for pair, (fields, consulted) in outcomes)
    return progress(inspected, len(pairs)) if progress else inspected


def _read_history_if_needed(project: Project, pairs: Sequence[Pair]) -> None:
    """Read the history before any fork if a pair has no record, so that each worker need not read it."""
    for pair in pairs:
        if record_path(pair.target) not in project.tree.paths:
            project.timeline.stamp(pair)
            return
