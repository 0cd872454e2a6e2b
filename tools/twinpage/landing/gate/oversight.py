"""What a branch changes about how it is judged: the pairs, their modes, the rules, the steps and the base."""

from collections.abc import Iterator
from dataclasses import fields

from twinpage.check.rules import default_levels
from twinpage.git.branch import changed_files, find_branch, touched_paths
from twinpage.landing.gate.merge import TrialMerge
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.config import CONFIG_FILE, Config
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

Note = tuple[str, str]
"""A file, and the rest of its line in the report."""


def oversight_notes(merge: TrialMerge) -> Iterator[Note]:
    old, new = merge.as_configured, merge.after
    file = new.config.file or (old and old.config.file) or CONFIG_FILE
    if old is None:
        yield file, f" cannot be read on {merge.branch.base}, so nothing shows what this branch changes in it"
        return
    yield from ((file, f" changes {what}") for what in _settings(old.config, new.config))
    if old.config.base != new.config.base:
        yield file, _other_base(old, new, merge)
    if old.config.pairs and old.config.pairs != new.layouts:
        yield file, " changes which pages are checked, or how"
    if old.pairs is not new.pairs:
        yield from _pages(old, new, merge)


def _level(config: Config, name: str) -> str:
    """A kind of finding, such as `code.line`, follows its rule unless it is set itself."""
    rule = name.partition(".")[0]
    return config.rules.get(name) or config.rules.get(rule) or default_levels()[name]


def _settings(old: Config, new: Config) -> Iterator[str]:
    for name in sorted(old.rules.keys() | new.rules.keys()):
        was, now = (_level(config, name) for config in (old, new))
        if was != now:
            yield f"the rule `{name}` from {was} to {now}"
    for field in fields(old.gate):
        levels = [config.gate.level(field.name) or "its default" for config in (old, new)]
        if levels[0] != levels[1]:
            yield f"the step `{field.name.replace('_', '-')}` from {levels[0]} to {levels[1]}"
    if old.glossary != new.glossary:
        yield "the glossary"
    if old.translate.avoid != new.translate.avoid:
        yield "the words to avoid"
    if old.translate.instructions != new.translate.instructions:
        yield "the translator's instructions"
    if list(old.encodings.items()) != list(new.encodings.items()):
        yield "the encodings"
    if old.meaning != new.meaning:
        yield "the settings of the rule `meaning`"


def _other_base(old: Project, new: Project, merge: TrialMerge) -> str:
    was, now = (project.config.base or "the default branch" for project in (old, new))
    note = f" changes the base from {was} to {now}"
    try:
        fork = find_branch(new.repository, None, old.config.base).fork
    except TwinpageError:
        return note
    changed = touched_paths(changed_files(new.repository, fork, merge.branch.fork))
    unseen = sorted(filter(new.pages.page_of, changed))
    return f"{note}, which leaves the changes to {listing(unseen)} unjudged" if unseen else note


def _pages(old: Project, new: Project, merge: TrialMerge) -> Iterator[Note]:
    """Each page that is still there, and is now out of sight or judged more softly."""
    now = {pair.target: pair for pair in new.pairs}
    for pair in old.pairs:
        source, target = (merge.renamed.get(path, path) for path in (pair.source, pair.target))
        today = now.get(target)
        if today is None and target in new.tree.paths:
            is_source = any(each.source == target for each in new.pages.pairs_of(target))
            yield target, " becomes a source" if is_source else " is no longer checked"
        elif today is None and source in new.tree.paths and not _has_twin(new, source, pair):
            yield source, f" is no longer checked against its {pair.target_language.name}"
        elif today and today.source != source and source in new.tree.paths:
            yield source, f" is no longer the source of {target}"
        elif today and today.mode != pair.mode and not (today.mode.owns_target or pair.only_warns):
            yield target, f" goes from {pair.mode.name} to {today.mode.name}"
        elif today and today.lag and not pair.lag:
            yield target, " may now follow later"
        elif today and today.kind != pair.kind and today.source == pair.source:
            yield source, f" moves from the step `{pair.kind}` to `{today.kind}`"


def _has_twin(project: Project, source: str, like: Pair) -> bool:
    return any(pair.languages == like.languages for pair in project.pages.pairs_of(source))
