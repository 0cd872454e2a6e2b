"""Check many pairs: from the cache where it holds, and on all cores where that pays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from twinpage.check.batch_options import BatchOptions
from twinpage.check.cache import Cached, FindingsCache
from twinpage.check.coverage import with_gaps_weighed
from twinpage.check.result import PairResult
from twinpage.meaning.access import model_stamp
from twinpage.project.inputs import dependencies
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project

if TYPE_CHECKING:
    from twinpage.sync.comparison import Compare

Inspected = tuple[PairResult, dict[str, bool]]
"""A result, and the other pages that it consulted."""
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
    """The result of each pair, in the order given. Without `batches`, the batch rules are left out.

    A caller that has its own verdicts gives `compare`. Then neither the cache nor history is read.
    Where a branch is judged, `base` is the project without it.
    """
    if cached and project.git and not compare:
        return with_gaps_weighed(_through_cache(project, pairs, progress, batches), project, base)
    results = [result for result, _ in _inspected(project, pairs, progress, compare)]
    if batches and any(level != "off" for level in project.config.rules.values()):
        from twinpage.check.batches import with_batches

        results, _ = with_batches(project, results, batches, compare)
    return with_gaps_weighed(results, project, base)


def _through_cache(
    project: Project, pairs: Sequence[Pair], progress: Progress | None, batches: BatchOptions | None
) -> list[PairResult]:
    """A pair is cached with the other rules' findings, and again once the batch rules have added theirs."""
    cache = FindingsCache(project)
    plain, batch_inputs = _apart(project, cache.batch_rules, batches)
    without_batches, with_all = cache.variant(plain.config), cache.variant(plain.config, batch_inputs)
    complete = cache.find(pairs, with_all) if batch_inputs else {}
    found = cache.find((pair for pair in pairs if pair not in complete), without_batches)
    if pending := [pair for pair in pairs if pair not in complete and pair not in found]:
        for result, consulted in _inspected(plain, pending, progress):
            found[result.pair] = Cached(result, dependencies(result.pair, consulted, result.used_history))
        cache.keep((found[pair] for pair in pending), without_batches)
    if batches and batch_inputs and found:
        from twinpage.check.batches import with_batches

        results, all_ran = with_batches(project, [each.result for each in found.values()], batches)
        found = {result.pair: found[result.pair]._replace(result=result) for result in results}
        if all_ran:
            cache.keep(found.values(), with_all)
    return [(complete.get(pair) or found[pair]).result for pair in pairs]


def _apart(project: Project, names: Sequence[str], batches: BatchOptions | None) -> tuple[Project, str]:
    """The project without these batch rules, and what else their results depend on: "" if none is to run."""
    config = project.config
    on = {name: level for name, level in config.rules.items() if name in names and level != "off"}
    if not on:
        return project, ""
    others = {name: level for name, level in config.rules.items() if name not in on}
    plain = replace(project, config=replace(config, rules=others), known_pairs=project.pairs)
    if not batches:
        return plain, ""
    since = batches.before and batches.before.tip
    return plain, f" {on} {since} {model_stamp(project.root, config.meaning.model)}"


def _inspected(
    project: Project, pairs: Sequence[Pair], progress: Progress | None, compare: "Compare | None" = None
) -> Iterable[Inspected]:
    # Imported here because a cached run needs no parser, aligner or rule.
    from twinpage.check.inspection import inspect
    from twinpage.check.workers import in_parallel
    from twinpage.sync.comparison import Comparer

    compared = compare or Comparer(project).compare
    unrecorded = (pair for pair in pairs if record_path(pair.target) not in project.tree.paths)
    if not compare and (first := next(unrecorded, None)):
        project.timeline.stamp(first)  # reads the history, once, before any fork

    def work(position: int) -> tuple[tuple[Any, ...], dict[str, bool]]:
        project.pages.consulted.clear()
        result = inspect(project, compared(pairs[position]))
        return result[1:], project.pages.dependencies()  # the parent has the pair already

    done = zip(pairs, in_parallel(work, len(pairs)), strict=True)
    inspected = ((PairResult(pair, *fields), consulted) for pair, (fields, consulted) in done)
    return progress(inspected, len(pairs)) if progress else inspected
