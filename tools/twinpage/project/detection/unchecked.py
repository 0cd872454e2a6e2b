"""What looks translated, and is in no pair."""

from collections import defaultdict
from collections.abc import Iterator, Set

from twinpage.language import is_written_in
from twinpage.messages.wording import count, listing
from twinpage.project.detection.families import find_families
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.tags import file_marks, marks_in
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.tree import Tree
from twinpage.runtime.regex import lazy_regex

_OTHER_FORMATS = (".rst", ".adoc", ".ipynb", ".qmd", ".org", ".tex")
_WHY = "twinpage reads only Markdown."
_DOCS_CATALOG = lazy_regex(r"(?:.*/)?(?:docs?|book)/.*\.po")


def describe_other_formats(tree: Tree, encodings: Encodings) -> Iterator[str]:
    """A sentence for each format other than Markdown that holds translations."""
    by_ending = defaultdict(list)
    for path in tree.paths:
        by_ending[path[path.rfind(".") :].lower()].append(path)
    for ending in _OTHER_FORMATS:
        as_markdown = {f"{path[: -len(ending)]}.md": path for path in by_ending[ending]}
        if twins := _count_twins(tree, encodings, as_markdown):
            yield f"{twins} {ending} files have twins and are not checked: {_WHY}"

    if catalogs := sum(bool(_DOCS_CATALOG.fullmatch(path)) for path in by_ending[".po"]):
        yield f"The translations in {count(catalogs, '.po file')} are not checked: {_WHY}"


def without_twins(survey: PageSurvey, paired: Set[str]) -> Iterator[str]:
    """A sentence on the pages that are marked and written as translations, but are not among the `paired`."""
    if left := [path for path in survey.ordered if path not in paired and _looks_translated(path, survey)]:
        pages = f"{count(len(left), 'page')} with a language tag but no twin"
        yield f"Not checked: {pages} ({listing(left, 2)})."


def _count_twins(tree: Tree, encodings: Encodings, files: dict[str, str]) -> int:
    """`files` gives each real path under the name that it would have as Markdown."""
    survey = PageSurvey(files, lambda path: read_text(tree, files[path], encodings) if path in files else "")
    pages = (page for family in find_families(survey) for page in family.pages(survey) if len(page) > 1)
    return len({path for page in pages for path in page.values()})


def _looks_translated(path: str, survey: PageSurvey) -> bool:
    readings = [*file_marks(path), *(each for name in path.split("/")[:-1] for each in marks_in(name))]
    return any(is_written_in(survey.opening(path), mark.language) for _, mark in readings)
