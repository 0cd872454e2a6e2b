"""Classify one commit by itself: the entries that it calls for, or why it calls for none.

A `Changelog:` trailer decides if there is one. Otherwise the type in the subject gives the group, as long as
the commit touches a file that reaches users. `free_form` guesses the group of a subject that has no type.
"""

import re
from typing import Literal, NamedTuple

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit, Subject
from twinpage.changelog.entries import BREAKING, GROUPS, ChangelogEntry, parse_group, to_single_line
from twinpage.changelog.free_form import group_of_edits, guess_group, is_tidying
from twinpage.changelog.subjects import (
    GROUP_BY_TYPE,
    INTERNAL_TYPES,
    find_reverted_subject,
    is_feature,
    merge_squashed,
    read_subject,
)
from twinpage.changelog.wording import format_entry, group_of_verb, split_reference
from twinpage.runtime.regex import lazy_regex

Role = Literal["feature", "repair", "follow-up"]
"""What a commit is to the others of its branch, which decides whether `follow_ups` drops its entry.

A "feature" brings something new. A "follow-up" has a subject that says nothing, such as `wip` or "fix typo".
Any other commit is a "repair".
"""

_CHORE_SCOPES = frozenset(("ci", "test", "tests", "lint", "deps-dev", "dev-deps"))
_MERGE_OR_FIXUP = lazy_regex(
    r"""
    (?:fixup|squash|amend)![ ]                                            # fixup! feat: add export
    | merge\ (?:branch|remote|pull|tag|commit|origin|upstream|main|master)\b  # Merge branch 'main'
    | sync(?:ed)?\ (?:branch\ )?(?:with\ |from\ |to\ )?(?:the\ )?         # Sync with main
      (?:origin|upstream|main|master|changelog)\b
    | merge\ \S+\ into\ \S+$                                              # Merge 1a2b3c into 4d5e6f
    | (?:fix:\ )?(?:fix|resolve)\w*\ (?:merge|rebase)\ conflicts?\b       # Resolve merge conflicts
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FOLLOW_UP = lazy_regex(
    r"""
    wip\b.*
    | (?:address|apply)\w*\ (?:the\ )?(?:review|comments|feedback|suggestions?)\b.*  # address review comments
    | .*\b(?: review(?:er)?s?'?\ (?:comments?|feedback|findings|suggestions)  # changes after review feedback
            | code\ review | pr\ feedback )\b.*
    | (?:(?:fix(?:e[sd])?|more|minor|small|a|the|some)\ )*                    # fix typo, minor tweaks
      (?: typos? | lint(?:ing)? | tests? | ci | build | format(?:ting)? | clean\ ?up
        | nits? | oops | tweaks? | fix(?:es)? | updates? )
      (?:\ (?:errors?|warnings?|failures?))? \.?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SECURITY = lazy_regex(
    r"""
    \b(?: CVE-\d{4}-\d+ | GHSA-\w{4}                  # the id of an advisory
        | vulnerabilit | security\ (?:fix|issue|hole)
    ) | 漏洞
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ENDS_SUPPORT = lazy_regex(r"(?i)(?:drop|remove)\w* .*\bsupport\b")
_TRAILER_WITH_GROUP = lazy_regex(rf"(?i)(?P<group>{'|'.join(GROUPS)})(?:$|: *)(?P<text>.*)")
_TRAILER_FOR_NO_ENTRY = lazy_regex(
    r"""
    (?:none|skip)                # but not "None of the rows is lost."
    (?: \.?$                     # none
      | \ *[,:;(—–-]+\ *         # none (behind a flag)
      | \ +(?=because\ )         # none because it is hidden
    )
    (?:because\ )? (?P<reason>.*)
    """,
    re.IGNORECASE | re.VERBOSE,
)


class ClassifiedCommit(NamedTuple):
    """A commit, and what it means for the changelog if it is taken by itself."""

    commit: Commit
    scope: str | None
    description: str
    role: Role
    entries: tuple[ChangelogEntry, ...] = ()
    why_none: str = ""
    """With no entries, the kind of work that this is, or the reason that its trailer gives."""
    explicit: bool = False
    """Whether it has a trailer or a breaking mark. If so, it is never folded into another commit."""


class _GroupChoice(NamedTuple):
    """A commit's group, or else the kind of internal work that it is."""

    group: str | None = None
    internal_work: str = ""


def classify(commit: Commit, branch: str = "") -> ClassifiedCommit:
    """Work out a commit's entries. `branch` is the name of the branch that holds it."""
    subject, squashed_extras = merge_squashed(read_subject(commit.subject), commit.squashed)
    scope = subject.scope.lower() if subject.scope else None
    trailers = commit.changelog_trailers
    if _MERGE_OR_FIXUP.match(commit.subject) and not trailers:
        return ClassifiedCommit(commit, scope, subject.description, "repair", why_none="merges and fixups")

    group, why_none = _choose_group(commit, subject, branch)
    is_breaking = subject.breaking or bool(commit.breaking_notes)
    if is_breaking and group is None:
        group = "Removed" if group_of_verb(subject.description) == "Removed" else "Changed"
    sentences = [format_entry(subject.description, scope)]
    sentences += [format_entry(note) for note in commit.breaking_notes if note]
    text = " ".join(sentences)

    entries = []
    if not trailers:
        if group:
            entries.append(_build_entry(group, text, is_breaking))
        for extra in squashed_extras:
            entries += classify(Commit(commit.id, str(extra), edits=commit.edits)).entries
    elif refusal := _TRAILER_FOR_NO_ENTRY.fullmatch(trailers[-1]):
        why_none = refusal["reason"].rstrip(").") or "`Changelog: none`"
    else:
        default_group = group or group_of_edits(commit.edits)
        entries = [_read_trailer(trailer, default_group, text, is_breaking) for trailer in trailers]

    return ClassifiedCommit(
        commit=commit,
        scope=scope,
        description=subject.description,
        role=_choose_role(subject, group),
        entries=tuple(entries),
        why_none=why_none,
        explicit=is_breaking or commit.breaking or bool(trailers),
    )


def _choose_group(commit: Commit, subject: Subject, branch: str) -> _GroupChoice:
    scope = (subject.scope or "").lower()
    areas = {area_of(edit.path) for edit in commit.edits}
    touches_product = "product" in areas
    if scope == "internal" or (scope in _CHORE_SCOPES and not _adds_to_product(commit, subject)):
        return _GroupChoice(internal_work=scope)

    # Users must hear of these, even from a `build` or a `chore`.
    if touches_product and subject.type not in ("test", "docs", "ci"):
        if scope == "security" or _SECURITY.search(subject.description):
            return _GroupChoice("Security")
        if subject.type in INTERNAL_TYPES and group_of_verb(subject.description) == "Deprecated":
            return _GroupChoice("Deprecated")
        if subject.type in INTERNAL_TYPES and _ENDS_SUPPORT.match(subject.description):
            return _GroupChoice("Removed")
    if subject.type in INTERNAL_TYPES:
        return _GroupChoice(internal_work=subject.type)

    # Docs and tooling can be what a project offers, and `feat` says that these are.
    if is_feature(subject) and areas & {"product", "docs", "tooling"}:
        verb_group = group_of_verb(subject.description)
        return _GroupChoice(verb_group if verb_group in ("Changed", "Deprecated", "Removed") else "Added")
    if not touches_product:
        return _GroupChoice(internal_work=" and ".join(sorted(areas, key=str.lower)) or "empty commits")
    if subject.type in GROUP_BY_TYPE:
        return _GroupChoice(GROUP_BY_TYPE[subject.type])
    return _choose_untyped_group(commit, subject.description, branch)


def _adds_to_product(commit: Commit, subject: Subject) -> bool:
    """Tell whether this is a `feat` with a new product file. Then a scope such as `ci` names a part of it."""
    new_files = [edit.path for edit in commit.edits if edit.before is None]
    return subject.type == "feat" and "product" in map(area_of, new_files)


def _choose_untyped_group(commit: Commit, description: str, branch: str) -> _GroupChoice:
    """Choose for a commit that touches the product, and whose subject has no type."""
    reverted_line = find_reverted_subject(description)
    if reverted_line is not None:
        reverted = read_subject(reverted_line)
        if reverted.type in INTERNAL_TYPES:
            return _GroupChoice(internal_work=reverted.type)
        is_undoing = commit.subject.lower().startswith("rev")  # and not "Reapply"
        return _GroupChoice("Removed" if is_undoing and is_feature(reverted) else "Changed")
    words, _ = split_reference(description)
    if is_tidying(words):
        return _GroupChoice(internal_work="tidying")
    return _GroupChoice(guess_group(commit, description, branch))


def _choose_role(subject: Subject, group: str | None) -> Role:
    says_add = group == "Added" and group_of_verb(subject.description)  # even "Add a code review mode"
    if is_feature(subject) or says_add:
        return "feature"
    if _FOLLOW_UP.fullmatch(subject.description):
        return "follow-up"
    return "feature" if group == "Added" else "repair"


def _read_trailer(trailer: str, default_group: str, default_text: str, is_breaking: bool) -> ChangelogEntry:
    """Build the entry for `Changelog: Text`, `Changelog: Fixed: Text` or `Changelog: fixed`."""
    match = _TRAILER_WITH_GROUP.fullmatch(trailer)
    if match is None:
        return _build_entry(default_group, trailer, is_breaking)
    group = parse_group(match["group"]) or default_group
    return _build_entry(group, match["text"] or default_text, is_breaking)


def _build_entry(group: str, text: str, is_breaking: bool) -> ChangelogEntry:
    entry = ChangelogEntry(group, to_single_line(text))
    if is_breaking and not entry.breaking:
        return ChangelogEntry(group, f"{BREAKING} {entry.text}")
    return entry
