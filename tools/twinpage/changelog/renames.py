"""Keep an entry true when a later commit of the same branch renames what it names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from twinpage.changelog.classify import ClassifiedCommit
from twinpage.runtime.regex import lazy_regex

_NAME = r"""[`'"]?(-{0,2}[A-Za-z_](?:[\w./-]*\w)?)(?:\(\))?[`'"]?"""  # `--quiet`, 'a.b' or run()
_KIND = r"(?: (?:option|flag|function|method|class|command|parameter|argument|setting|key|field))?"
_RENAME = lazy_regex(
    rf"(?i)\b(?:rename|replace|change)[sd]?(?: the)?{_KIND} {_NAME}{_KIND}"  # rename the --quiet flag
    rf" (?:to|with|->|→|as) {_NAME}"  # to --silent
)


def apply_renames(
    kept: Sequence[ClassifiedCommit], all_commits: Sequence[ClassifiedCommit]
) -> list[ClassifiedCommit]:
    """Return `kept`, with the names in its entries as the branch's later commits left them.

    Only a commit with no entry renames anything in the others. One that has an entry tells users itself.
    """
    kept_by_id = {classified.commit.id: classified for classified in kept}
    earlier_ids: list[str] = []
    for classified in all_commits:
        commit = classified.commit
        if commit.id in kept_by_id and classified.entries:
            earlier_ids.append(commit.id)
            continue
        for old, new in _RENAME.findall(f"{classified.description}\n{commit.body}"):
            for earlier_id in earlier_ids:
                kept_by_id[earlier_id] = _rename_in_entries(kept_by_id[earlier_id], old, new)
    return list(kept_by_id.values())


def _rename_in_entries(commit: ClassifiedCommit, old: str, new: str) -> ClassifiedCommit:
    old_name = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-])")
    entries = [replace(entry, text=old_name.sub(new, entry.text)) for entry in commit.entries]
    return commit._replace(entries=tuple(entries))
