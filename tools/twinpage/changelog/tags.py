"""A project's version tags, and the form that they have, such as `v{version}` or `core/{version}`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set

from twinpage.changelog.versions import Version
from twinpage.runtime.regex import lazy_regex

_DEFAULT_FORM = "v{version}"
_PLAIN_FORMS = (_DEFAULT_FORM, "{version}")
_TAG = lazy_regex(r"(?P<prefix>(?:.*[/@_-])??v?)(?P<version>\d+\.\d.*)")
_SMALLEST_YEAR = 1000


def detect_tag_form(tags: Iterable[str], known: Set[Version]) -> str:
    """Return the form whose tags best match the `known` versions, or `v{version}` if there is no tag."""
    versions_by_form: dict[str, list[Version]] = defaultdict(list)
    for tag in tags:
        match = _TAG.fullmatch(tag)
        if match and (version := Version.parse(match["version"])):
            form = match["prefix"] + "{version}"
            if form in _PLAIN_FORMS or version in known or not _is_date(version):  # not `nightly-2024.01.02`
                versions_by_form[form].append(version)
    if not versions_by_form:
        return _DEFAULT_FORM

    # Each step narrows the choice, unless it would leave none.
    forms = list(versions_by_form)
    with_known_version = [form for form in forms if not known.isdisjoint(versions_by_form[form])]
    if with_known_version:
        forms = with_known_version
    if any(form in _PLAIN_FORMS for form in forms):
        # A project that moved from `1.4.0` to `v1.5.0` has one line of versions, so both forms count.
        forms = [form for form in versions_by_form if form in _PLAIN_FORMS]
    return max(forms, key=lambda form: (max(versions_by_form[form]), form))


def find_later_release(tags: Iterable[str], tag: str, version: Version) -> str | None:
    """Find the tag of the highest final release above `version`, among those of the same form as `tag`."""
    prefix, _, suffix = tag.rpartition(str(version))
    for candidate, name in reversed(find_version_tags(tags, prefix + "{version}" + suffix).items()):
        is_stray_date = _is_date(candidate) and not _is_date(version)
        if candidate > version and not candidate.label and not is_stray_date:
            return name
    return None


def find_version_tags(tags: Iterable[str], form: str) -> dict[Version, str]:
    """Map each version to its tag of this form, oldest first. A plain tag's `v` may be there or not."""
    prefix, _, suffix = form.partition("{version}")
    prefix_pattern = "v?" if form in _PLAIN_FORMS else re.escape(prefix)
    pattern = re.compile(rf"{prefix_pattern}(?P<version>\d+\.\d.*){re.escape(suffix)}")
    version_tags = []
    for tag in tags:
        match = pattern.fullmatch(tag)
        if match and (version := Version.parse(match["version"])):
            version_tags.append((version, tag))
    return dict(sorted(version_tags))


def _is_date(version: Version) -> bool:
    return version.major >= _SMALLEST_YEAR
