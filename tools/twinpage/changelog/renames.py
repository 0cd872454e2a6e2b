"""Keep an entry true when a later commit of the same branch renames what it names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from twinpage.changelog.classify import ClassifiedCommit
from twinpage.runtime.regex import lazy_regex

_NAME = r"""[`'"]?(-{0,2}[A-Za-z_](?:[\w./-]*\w)?)(?:\(\))?[`'"]?"""
_NOUN = r"(?: (?:option|flag|function|method|class|command|parameter|argument|setting|key|field))?"
_RENAME = lazy_regex(
    rf"(?i)\b(?:rename|replace|change)[sd]?(?: the)?{_NOUN} {_NAME}{_NOUN} (?:to|with|->|→|as) {_NAME}"
)


def with_later_names(
    kept: Sequence[ClassifiedCommit], commits: Sequence[ClassifiedCommit]
) -> list[ClassifiedCommit]:
    """`kept` are the `commits` that stand. A rename that has an entry changes no other."""
    listed = {each.commit.id: each for each in kept}
    earlier: list[str] = []
    for each in commits:
        if each.commit.id in listed and each.entries:
            earlier.append(each.commit.id)
            continue
        for old, new in _RENAME.findall(f"{each.description}\n{each.commit.body}"):
            listed |= {name: _renamed(listed[name], old, new) for name in earlier}
    return list(listed.values())


def _renamed(commit: ClassifiedCommit, old: str, new: str) -> ClassifiedCommit:
    name = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-])")
    entries = (replace(entry, text=name.sub(new, entry.text)) for entry in commit.entries)
    return commit._replace(entries=tuple(entries))
