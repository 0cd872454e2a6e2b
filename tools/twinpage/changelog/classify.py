"""Classify one commit by itself: the entries that it calls for, or why it calls for none."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit, Subject, parse_subject
from twinpage.changelog.entries import BREAKING, GROUPS, ChangelogEntry, group_named, to_single_line
from twinpage.changelog.free_form import free_form_group, group_of_edits, is_tidying
from twinpage.changelog.wording import FOLLOW_UP, SECURITY, format_entry, group_of_verb, without_reference
from twinpage.runtime.regex import lazy_regex

Role = Literal["feature", "repair", "follow-up"]
"""A repair can fold into the commit that it mends, and a follow-up (`wip`, `fix typo`) into any."""

_TYPES = {
    **dict.fromkeys(("feat", "feature", "add"), "Added"),
    **dict.fromkeys(("perf", "change"), "Changed"),
    **dict.fromkeys(("deprecate", "deprecation"), "Deprecated"),
    **dict.fromkeys(("remove",), "Removed"),
    **dict.fromkeys(("fix", "bugfix", "hotfix"), "Fixed"),
    **dict.fromkeys(("security", "sec"), "Security"),
}
_INTERNAL_TYPES = frozenset(
    ("build", "chore", "ci", "deps", "doc", "docs", "refactor", "release", "style", "test", "tests")
)
_CHORE_SCOPES = frozenset(("ci", "test", "tests", "lint", "deps-dev", "dev-deps"))

_DROPPED = lazy_regex(
    r"(?i)(?:fixup|squash|amend)! |merge (?:branch|remote|pull|tag|commit|origin|upstream|main|master)\b"
    r"|sync(?:ed)? (?:branch )?(?:with |from |to )?(?:the )?(?:origin|upstream|main|master|changelog)\b"
)
_DECORATION = lazy_regex(r"^(?::\w+: *|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+ *)+")
_NONE = lazy_regex(r"(?i)(?:none|skip)(?:\.?$| *[,:;(—–-]+ *| +(?=because ))(?:because )?(.*)")
_GROUPED = lazy_regex(rf"(?i)({'|'.join(GROUPS)})(?:$|: *)(.*)")
_REVERT = lazy_regex(r'(?i)(revert|reapply):? +"?(.*?)"?(?: \(#\d+\))?')
_ENDS_SUPPORT = lazy_regex(r"(?i)(?:drop|remove)\w* .*\bsupport\b")


class ClassifiedCommit(NamedTuple):
    commit: Commit
    scope: str | None
    description: str
    role: Role
    entries: tuple[ChangelogEntry, ...] = ()
    why_none: str = ""
    """With no entries, the kind of work that this is, or the reason that its trailer gives."""
    explicit: bool = False
    """Whether it has a trailer or a breaking mark. If so, it is never folded into another commit."""


def classify(commit: Commit, branch: str = "") -> ClassifiedCommit:
    """`branch` is the name of the branch that holds the commit."""
    subject, others = _with_squashed(_read(commit.subject), commit.squashed)
    scope = subject.scope.lower() if subject.scope else None
    breaking = bool(commit.breaking_notes) or subject.breaking
    if _DROPPED.match(commit.subject) and not commit.changelog_trailers:
        return ClassifiedCommit(commit, scope, subject.description, "repair", why_none="merges and fixups")
    group, why_none = _judge(commit, subject, branch)
    if breaking and group is None:
        group = "Removed" if group_of_verb(subject.description) == "Removed" else "Changed"
    role = _role(subject, group)
    text = " ".join(
        [format_entry(subject.description, scope), *map(format_entry, filter(None, commit.breaking_notes))]
    )
    wordings = [(group, text)] if group else []
    if trailers := commit.changelog_trailers:
        refusal = _NONE.fullmatch(trailers[-1])
        why_none = (refusal[1].rstrip(").") if refusal else "") or "`Changelog: none`"
        usual = group or group_of_edits(commit.edits)
        wordings = [] if refusal else [_trailer(value, usual, text) for value in trailers]
    entries = tuple(_entry(group, text, breaking) for group, text in wordings)
    for other in () if trailers else others:
        kind = f"{other.type}({other.scope})" if other.scope else other.type
        line = f"{kind}{'!' * other.breaking}: {other.description}"
        entries += classify(Commit(commit.id, line, "", commit.edits)).entries
    is_explicit = breaking or commit.breaking or bool(trailers)
    return ClassifiedCommit(commit, scope, subject.description, role, entries, why_none, is_explicit)


def reverted_subject(subject: str) -> str | None:
    """The subject that a revert quotes."""
    match = _REVERT.fullmatch(subject)
    return match[2] if match else None


def _read(subject: str) -> Subject:
    """Forgives emoji and a Chinese colon. The type is empty when the subject has no known one."""
    plain = _DECORATION.sub("", subject)
    parsed = parse_subject(re.sub(r"^([A-Za-z]+(?:\([^()]*\))?!?)[:：] *", r"\1: ", plain))
    if parsed is None or parsed.type == "revert":
        return Subject("", None, bool(parsed and parsed.breaking), plain)
    description = parsed.description
    if parsed.type in _TYPES or parsed.type in _INTERNAL_TYPES:
        return Subject(parsed.type, parsed.scope, parsed.breaking, description)
    if parsed.type == "breaking":
        return Subject("", parsed.scope, True, description)
    return Subject("", parsed.scope or parsed.type, parsed.breaking, description)  # "parser: accept tabs"


def _with_squashed(subject: Subject, squashed: Sequence[Subject]) -> tuple[Subject, list[Subject]]:
    """The subject with what a squashed body says of it, and the body's other features and breaking changes.

    The body's fixes mostly mend the work itself, so they speak only for a subject that has no type.
    """
    words = without_reference(subject.description)[0].lower()
    same = [each for each in squashed if without_reference(each.description)[0].lower() == words]
    news = [e for e in squashed if e not in same and (e.breaking or _TYPES.get(e.type) == "Added")]
    kind = subject.type or next((each.type for each in (*same, *news, *squashed) if each.type in _TYPES), "")
    if len(news) == 1 and not same and _TYPES.get(kind) == _TYPES.get(news[0].type) == "Added":
        same, news = news, []  # the title is the one feature, in other words
    return subject._replace(type=kind, breaking=subject.breaking or any(e.breaking for e in same)), news


def _judge(commit: Commit, subject: Subject, branch: str) -> tuple[str | None, str]:
    """The group, or else the kind of internal work."""
    areas = {area_of(edit.path) for edit in commit.edits}
    scope, verb = (subject.scope or "").lower(), group_of_verb(subject.description)
    ships = "product" in areas
    where = " and ".join(sorted(areas, key=str.lower)) or "empty commits"
    grows = any(edit.before is None and area_of(edit.path) == "product" for edit in commit.edits)
    # In a tool for testing or CI, such a scope names a part of the product.
    if scope == "internal" or (scope in _CHORE_SCOPES and not (subject.type == "feat" and grows)):
        return None, scope
    if ships and subject.type not in ("test", "docs", "ci"):
        if scope == "security" or SECURITY.search(subject.description):
            return "Security", ""
        if subject.type in _INTERNAL_TYPES and _ENDS_SUPPORT.match(subject.description):
            return "Removed", ""
    if subject.type in _INTERNAL_TYPES:
        return None, subject.type
    group = _TYPES.get(subject.type)
    # Docs and tooling can be what a project offers, and `feat` says that these are.
    if group == "Added" and (ships or areas & {"docs", "tooling"}):
        return (verb if verb in ("Changed", "Deprecated", "Removed") else group), ""
    if not ships:
        return None, where
    if group:
        return group, ""
    if (undone := reverted_subject(subject.description)) is not None:
        kind = _read(undone).type
        if kind in _INTERNAL_TYPES:
            return None, kind
        return (
            "Removed" if _TYPES.get(kind) == "Added" and commit.subject[:3].lower() == "rev" else "Changed"
        ), ""
    return (
        (None, "tidying")
        if is_tidying(without_reference(subject.description)[0])
        else (free_form_group(commit, subject.description, branch), "")
    )


def _role(subject: Subject, group: str | None) -> Role:
    if _TYPES.get(subject.type) == "Added":
        return "feature"
    if FOLLOW_UP.fullmatch(subject.description):
        return "follow-up"
    return "feature" if group == "Added" else "repair"


def _trailer(value: str, group: str, text: str) -> tuple[str, str]:
    """`Changelog: Text`, `Changelog: Fixed: Text`, or the group alone."""
    grouped = _GROUPED.fullmatch(value)
    return (group_named(grouped[1]) or group, grouped[2] or text) if grouped else (group, value)


def _entry(group: str, text: str, breaking: bool) -> ChangelogEntry:
    entry = ChangelogEntry(group, to_single_line(text))
    return ChangelogEntry(group, f"{BREAKING} {entry.text}") if breaking and not entry.breaking else entry
