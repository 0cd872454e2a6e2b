"""What a project does on many pages is a convention, and a report for people says it once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from twinpage.findings import Finding, command

PAGES = 3
"""A matter of style on this many pages is a convention."""


def with_conventions_once(findings: Sequence[Finding]) -> list[Finding]:
    """Keep only the first finding of each convention, with its extent and the setting that ends it."""
    by_kind: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.is_style:
            by_kind[_key(finding)].append(finding)
    conventions = {key: alike for key, alike in by_kind.items() if _pages(alike) >= PAGES}
    kept = []
    for finding in findings:
        alike = conventions.get(_key(finding)) if finding.is_style else None
        if not alike:
            kept.append(finding)
        elif finding is alike[0]:
            kept.append(_as_convention(finding, alike))
    return kept


def _as_convention(first: Finding, alike: Sequence[Finding]) -> Finding:
    message = f"{first.message} (a convention: {len(alike):,} of this kind on {_pages(alike):,} pages)"
    help = (
        f'if it is meant, put `"{_key(first)}" = "off"` under [rules] in twinpage.toml; '
        f"`{command('check --format json')}` lists them all"
    )
    return replace(first, message=message, help=help)


def _key(finding: Finding) -> str:
    return f"{finding.rule}.{finding.kind}"


def _pages(findings: Sequence[Finding]) -> int:
    """A page counts once, in however many languages."""
    return len({(finding.related or finding.at).path for finding in findings})
