"""What a branch changes about how it is judged: the pairs, their modes, the rules, the steps and the base."""

from collections.abc import Iterator
from dataclasses import fields
from typing import NamedTuple

from twinpage.check.rules import default_levels
from twinpage.git.branch import changed_files, find_branch, touched_paths
from twinpage.landing.gate.merge import TrialMerge
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.config import CONFIG_FILE, Config
from twinpage.project.pairs import Pair
from twinpage.project.project import Project


class ReviewNote(NamedTuple):
    """One line of the `accepted` step, such as "docs/en/cache.md:12 waived number: The time-out is…"."""

    subject: str
    """The file or the commit that it is about."""
    remark: str
    line: int | None = None

    def __str__(self) -> str:
        place = self.subject if self.line is None else f"{self.subject}:{self.line}"
        return f"{place} {self.remark}"


def find_oversight_notes(merge: TrialMerge) -> Iterator[ReviewNote]:
    """Yield a note for each change that the branch makes to what is checked, or to how strictly."""
    old, new = merge.base_as_configured, merge.after
    if old is None:
        remark = f"cannot be read on {merge.branch.base}, so nothing shows what this branch changes in it"
        yield ReviewNote(new.config.file or CONFIG_FILE, remark)
        return
    config_file = new.config.file or old.config.file or CONFIG_FILE
    for setting in _describe_changed_settings(old.config, new.config):
        yield ReviewNote(config_file, f"changes {setting}")
    if old.config.base != new.config.base:
        yield ReviewNote(config_file, _describe_new_base(old, merge))
    if old.config.pairs and old.config.pairs != new.layouts:
        yield ReviewNote(config_file, "changes which pages are checked, or how")
    if old.pairs is not new.pairs:
        yield from _find_softened_pairs(old, merge)


def _describe_changed_settings(old: Config, new: Config) -> Iterator[str]:
    for name in sorted(old.rules.keys() | new.rules.keys()):
        old_level = _get_rule_level(old, name)
        new_level = _get_rule_level(new, name)
        if old_level != new_level:
            yield f"the rule `{name}` from {old_level} to {new_level}"
    for step in fields(old.gate):
        old_level = old.gate.level(step.name) or "its default"
        new_level = new.gate.level(step.name) or "its default"
        if old_level != new_level:
            yield f"the step `{step.name.replace('_', '-')}` from {old_level} to {new_level}"
    if old.glossary != new.glossary:
        yield "the glossary"
    if old.translate.avoid != new.translate.avoid:
        yield "the words to avoid"
    if old.translate.instructions != new.translate.instructions:
        yield "the translator's instructions"
    if list(old.encodings.items()) != list(new.encodings.items()):  # Their order counts.
        yield "the encodings"
    if old.meaning != new.meaning:
        yield "the settings of the rule `meaning`"


def _get_rule_level(config: Config, name: str) -> str:
    """Return the level of a rule, or of a kind such as `code.line`, which follows its rule unless set."""
    rule = name.partition(".")[0]
    return config.rules.get(name) or config.rules.get(rule) or default_levels()[name]


def _describe_new_base(old: Project, merge: TrialMerge) -> str:
    """Say how the `base` key changes, and name the pages whose changes that hides from the gate."""
    new = merge.after
    old_base = old.config.base or "the default branch"
    new_base = new.config.base or "the default branch"
    remark = f"changes the base from {old_base} to {new_base}"
    try:
        old_fork = find_branch(new.repository, None, old.config.base).fork
    except TwinpageError:
        return remark
    changed = touched_paths(changed_files(new.repository, old_fork, merge.branch.fork))
    hidden_pages = sorted(filter(new.pages.page_of, changed))
    if not hidden_pages:
        return remark
    return f"{remark}, which leaves the changes to {listing(hidden_pages)} unjudged"


def _find_softened_pairs(old: Project, merge: TrialMerge) -> Iterator[ReviewNote]:
    """Yield a note for each of the base's pages that is still there, but unchecked or judged more softly."""
    new_pairs = {pair.target: pair for pair in merge.after.pairs}
    for old_pair in old.pairs:
        new_pair = new_pairs.get(merge.follow_rename(old_pair.target))
        if new_pair is None:
            note = _describe_lost_pair(old_pair, merge)
        else:
            note = _describe_changed_pair(old_pair, new_pair, merge)
        if note:
            yield note


def _describe_lost_pair(old_pair: Pair, merge: TrialMerge) -> ReviewNote | None:
    project = merge.after
    source = merge.follow_rename(old_pair.source)
    target = merge.follow_rename(old_pair.target)
    if target in project.tree.paths:
        is_source = any(pair.source == target for pair in project.pages.pairs_of(target))
        return ReviewNote(target, "becomes a source" if is_source else "is no longer checked")
    if source not in project.tree.paths:
        return None
    if any(pair.languages == old_pair.languages for pair in project.pages.pairs_of(source)):
        return None
    return ReviewNote(source, f"is no longer checked against its {old_pair.target_language.name}")


def _describe_changed_pair(old_pair: Pair, new_pair: Pair, merge: TrialMerge) -> ReviewNote | None:
    source = merge.follow_rename(old_pair.source)
    target = new_pair.target
    if new_pair.source != source and source in merge.after.tree.paths:
        return ReviewNote(source, f"is no longer the source of {target}")
    is_no_softer = new_pair.mode.owns_target or old_pair.only_warns
    if new_pair.mode != old_pair.mode and not is_no_softer:
        return ReviewNote(target, f"goes from {old_pair.mode.name} to {new_pair.mode.name}")
    if new_pair.lag and not old_pair.lag:
        return ReviewNote(target, "may now follow later")
    if new_pair.kind != old_pair.kind and new_pair.source == old_pair.source:
        return ReviewNote(source, f"moves from the step `{old_pair.kind}` to `{new_pair.kind}`")
    return None
