"""How the rules do in each language of a corpus, beside Chinese. accuracy.py calls this."""

from collections import Counter

from corpora import OTHER_LANGUAGES, Twins, read, read_language
from faults import seeded

from twinpage.project.project import Project

COLUMNS = {
    "numbers": ("changed number",),
    "code": ("changed inline code", "changed code line"),
    "links": ("changed link",),
    "dropped": ("dropped paragraph", "dropped list item", "dropped table row"),
    "untranslated": ("untranslated paragraph",),
    "lost sentence": ("lost sentence",),
}
HELD = ("numbers", "code", "links", "dropped")
MARGIN = 5
"""Each language is to find the faults of `HELD` within this many points of Chinese."""


def report_languages(name: str, project: Project, faults: int, seed: int) -> None:
    print(
        f"  {'by language':14}{'pairs':>6}{'errors':>8}{'warnings':>9}"
        + "".join(f"{each:>15}" for each in COLUMNS)
    )
    chinese = _report("zh", read(project), faults, seed)
    for layout in OTHER_LANGUAGES[name]:
        found = _report(
            layout.target_language, read_language(name, project, layout.target_language), faults, seed
        )
        if behind := [each for each in HELD if each in found and found[each] < chinese.get(each, 0) - MARGIN]:
            print(f"      more than {MARGIN} points behind Chinese: {', '.join(behind)}")


def _report(tag: str, corpus: list[Twins], faults: int, seed: int) -> dict[str, float]:
    """Print a row: findings for each 1,000 blocks, and the percentage found of each kind of fault."""
    blocks = sum(len(twins.source.blocks) for twins in corpus)
    noise = Counter(
        each.severity for twins in corpus for each in twins.findings() if each.rule != "broken-link"
    )
    errors, warnings = (1000 * noise[severity] / blocks for severity in ("error", "warning"))
    row = f"    {tag:12}{len(corpus):6}{errors:8.1f}{warnings:9.1f}"
    shares = {}
    for column, kinds in COLUMNS.items():
        outcomes = [bool(found) for kind in kinds for _, _, found in seeded(corpus, kind, faults, seed)]
        if outcomes:
            shares[column] = 100 * sum(outcomes) / len(outcomes)
        row += f"{f'{shares[column]:.1f} of {len(outcomes)}' if outcomes else '-':>15}"
    print(row, flush=True)
    return shares
