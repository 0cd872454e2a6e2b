"""Draw errors at random from `twinpage check`, as a newcomer would meet them, to read and label.

    python benchmarks/draw.py FOLDER...                     15 errors of each repository
    python benchmarks/draw.py --kind code.line FOLDER...    15 findings of one kind, of any severity

Each repository is checked as it stands, with its history. Choose repositories that the rules were not tuned
on, and read each error beside both texts. It is real if it is true, names the right block, and is neither
harmless nor plainly meant. Once the rules have been mended after a draw, its repositories are no longer new.
The errors of one repository often share a cause, so a draw depends much on which repositories it takes.

docs/reference/measurements.md has the figures.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import twinpage

_LINE_WIDTH = 240


def full_name(finding: twinpage.Finding) -> str:
    """Return a name such as `code.line`, or only the rule's name if the finding has no kind."""
    return f"{finding.rule}.{finding.kind}".removesuffix(".")


def print_excerpt(file: Path, line: int, context: int) -> None:
    """Print a line of the file with `context` lines before and after it, leaving out blank ones."""
    if not file.is_file():
        return
    lines = file.read_text(encoding="utf-8", errors="replace").split("\n")
    for number, text in enumerate(lines, 1):
        if abs(number - line) <= context and text.strip():
            marker = ">" if number == line else " "
            print(f"    {marker} {text.rstrip()[:_LINE_WIDTH]}")


def print_draw(folder: Path, options: argparse.Namespace) -> None:
    """Check one repository, and print a random sample of its findings with the text of both sides."""
    findings = twinpage.check(folder).findings
    if options.kind:
        pool = [finding for finding in findings if full_name(finding) == options.kind]
    else:
        pool = [finding for finding in findings if finding.severity == "error"]
    counts = Counter(full_name(finding) for finding in pool)
    kinds = ", ".join(f"{name} {count}" for name, count in counts.most_common())
    print(f"\n{folder.name}: {len(pool)} to draw from ({kinds})")

    sample = Random(options.seed).sample(pool, min(options.size, len(pool)))
    for number, finding in enumerate(sample, 1):
        print(f"\n{number}. {full_name(finding)}: {finding.message}")
        for place in (finding, finding.related):
            if place:
                print(f"  {place.path}:{place.line}")
                print_excerpt(folder / place.path, place.line, options.lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--size", type=int, default=15, help="findings of each repository")
    parser.add_argument("--seed", type=int, default=26)
    parser.add_argument("--kind", metavar="RULE.KIND", help="draw findings of this kind instead of errors")
    parser.add_argument("--lines", type=int, default=2, help="lines to show before and after each place")
    options = parser.parse_args()
    for folder in options.folders:
        print_draw(folder, options)


if __name__ == "__main__":
    main()
