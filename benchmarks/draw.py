"""Draw errors at random from `twinpage check`, as a newcomer would meet them, to read and label.

    python benchmarks/draw.py FOLDER...                     15 errors of each repository
    python benchmarks/draw.py --kind code.line FOLDER...    15 findings of one kind, of any severity

Each repository is checked as it stands, with its history. docs/reference/measurements.md has the method.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import twinpage

_WIDTH = 240


def full_name(finding: twinpage.Finding) -> str:
    return f"{finding.rule}.{finding.kind}".removesuffix(".")


def print_place(file: Path, line: int, around: int) -> None:
    lines = file.read_text(encoding="utf-8", errors="replace").split("\n") if file.is_file() else []
    for number in range(max(1, line - around), min(len(lines), line + around) + 1):
        if text := lines[number - 1].rstrip():
            print(f"    {'>' if number == line else ' '} {text[:_WIDTH]}")


def print_draw(folder: Path, options: argparse.Namespace) -> None:
    findings = twinpage.check(folder).findings
    if options.kind:
        pool = [each for each in findings if full_name(each) == options.kind]
    else:
        pool = [each for each in findings if each.severity == "error"]
    kinds = ", ".join(f"{name} {count}" for name, count in Counter(map(full_name, pool)).most_common())
    print(f"\n{folder.name}: {len(pool)} to draw from ({kinds})")
    for number, each in enumerate(Random(options.seed).sample(pool, min(options.size, len(pool))), 1):
        print(f"\n{number}. {full_name(each)}: {each.message}")
        for place in filter(None, (each, each.related)):
            print(f"  {place.path}:{place.line}")
            print_place(folder / place.path, place.line, options.lines)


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
