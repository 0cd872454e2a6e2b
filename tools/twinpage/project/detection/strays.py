"""Find the pages that fit an untagged pattern such as `docs/**/*.md` by accident, so as to exclude them."""

from collections.abc import Set

from twinpage.language import is_written_in
from twinpage.project.detection.family import Family
from twinpage.project.detection.survey import PageSurvey


def find_stray_pages(family: Family, survey: PageSurvey, owned: Set[str]) -> set[str]:
    """Return the untagged pages with no twin that are hidden, in another language, or `owned` by a family."""
    language = family.untagged
    if language is None or family.is_one_page:
        return set()
    root = family.sides[language].fixed_start
    strays = set()
    for page in family.find_pages(survey):
        if page.keys() != {language}:
            continue
        path = page[language]
        is_hidden = "/." in f"/{path.removeprefix(root)}"
        if path in owned or is_hidden or is_written_in(survey.opening(path), language) is False:
            strays.add(path)
    return strays


def build_exclusions(paths: Set[str], survey: PageSurvey) -> tuple[str, ...]:
    """Return patterns for exactly these pages, with a folder in the place of all that it holds."""
    patterns: set[str] = set()
    covered: set[str] = set()
    for path in sorted(paths):
        if path in covered:
            continue
        if folder := _find_excluded_folder(path, paths, survey):
            patterns.add(f"{folder}**")
            covered.update(survey.under(folder))
        else:
            patterns.add(path)
    return tuple(sorted(patterns))


def _find_excluded_folder(path: str, excluded: Set[str], survey: PageSurvey) -> str | None:
    """Return the outermost folder of `path` that holds nothing but excluded pages."""
    folder = ""
    for name in path.split("/")[:-1]:
        folder += f"{name}/"
        if all(page in excluded for page in survey.under(folder)):
            return folder
    return None
