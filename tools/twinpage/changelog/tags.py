"""A project's version tags, and the form that they have."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set

from twinpage.changelog.versions import Version
from twinpage.runtime.regex import lazy_regex

_PLAIN = ("v{version}", "{version}")
_TAG = lazy_regex(r"((?:.*[/@_-])??v?)(\d+\.\d.*)")
_YEAR = 1000


def detect_tag_form(tags: Iterable[str], known: Set[Version]) -> str:
    """The form, such as `core/{version}`, whose tags best match the `known` versions. Else `v{version}`."""
    forms: dict[str, list[Version]] = defaultdict(list)
    for tag in tags:
        found = _TAG.fullmatch(tag)
        if found and (version := Version.parse(found[2])):
            form = f"{found[1]}{{version}}"
            if form in _PLAIN or version in known or version.major < _YEAR:  # not `nightly-2024.01.02`
                forms[form].append(version)

    def fit(form: str) -> tuple[bool, bool, Version, str]:
        return not known.isdisjoint(forms[form]), form in _PLAIN, max(forms[form]), form

    # A project that moved from `1.4.0` to `v1.5.0` has one line of versions, and the newest decides.
    best = max(forms, key=fit, default=_PLAIN[0])
    return (
        max(forms.keys() & _PLAIN, key=lambda form: fit(form)[2:], default=best) if best in _PLAIN else best
    )


def find_later_release(tags: Iterable[str], tag: str, version: Version) -> str | None:
    """Find the tag of the highest final release above `version`, among those of the same form as `tag`."""
    before, _, after = tag.rpartition(str(version))
    for other, name in reversed(find_version_tags(tags, f"{before}{{version}}{after}").items()):
        is_a_date = other.major >= _YEAR > version.major
        if other > version and not (other.label or is_a_date):
            return name
    return None


def find_version_tags(tags: Iterable[str], form: str) -> dict[Version, str]:
    """The tags of this form, oldest version first. The `v` of a plain tag may be there or not."""
    before, _, after = form.partition("{version}")
    pattern = re.compile(rf"{'v?' if form in _PLAIN else re.escape(before)}(\d+\.\d.*){re.escape(after)}")
    matches = filter(None, map(pattern.fullmatch, tags))
    return dict(sorted((version, found[0]) for found in matches if (version := Version.parse(found[1]))))
