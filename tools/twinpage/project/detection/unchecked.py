"""Tell the user what looks translated, and is in no pair."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from twinpage.language import is_written_in
from twinpage.messages.wording import count, listing
from twinpage.project.detection.families import find_families
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.tags import parse_file_name, parse_name
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.tree import Tree
from twinpage.runtime.regex import lazy_regex

_OTHER_FORMATS = (".rst", ".adoc", ".ipynb", ".qmd", ".org", ".tex")
_REASON = "twinpage reads only Markdown."
_DOCS_CATALOG = lazy_regex(r"(?:.*/)?(?:docs?|book)/.*\.po")
_PATHS_SHOWN = 2


def describe_other_formats(tree: Tree, encodings: Encodings) -> Iterator[str]:
    """Yield a sentence for each format other than Markdown that holds translations."""
    paths_by_ending = defaultdict(list)
    for path in tree.paths:
        ending = path[path.rfind(".") :].lower()
        paths_by_ending[ending].append(path)
    for ending in _OTHER_FORMATS:
        if twin_count := _count_twins(tree, encodings, paths_by_ending[ending]):
            yield f"{twin_count} {ending} files have twins and are not checked: {_REASON}"
    catalogs = paths_by_ending[".po"]
    if "book.toml" not in tree.paths:  # Outside an mdBook, most catalogs translate a program.
        catalogs = [path for path in catalogs if _DOCS_CATALOG.fullmatch(path)]
    if catalogs:
        yield f"The translations in {count(len(catalogs), '.po file')} are not checked: {_REASON}"


def describe_unpaired_pages(survey: PageSurvey, paired: Set[str]) -> Iterator[str]:
    """Yield a sentence if some pages are named and written as translations, but are not `paired`."""
    unpaired = [path for path in sorted(survey.paths - paired) if _looks_translated(path, survey)]
    if unpaired:
        pages = f"{count(len(unpaired), 'page')} with a language tag but no twin"
        yield f"Not checked: {pages} ({listing(unpaired, _PATHS_SHOWN)})."


def _count_twins(tree: Tree, encodings: Encodings, paths: Iterable[str]) -> int:
    """Count the files that have a twin, by running detection on them as if they ended in `.md`."""
    real_paths = {path.rpartition(".")[0] + ".md": path for path in paths}

    def read(path: str) -> str:
        return read_text(tree, real_paths[path], encodings) if path in real_paths else ""

    survey = PageSurvey(real_paths, read)
    twins: set[str] = set()
    for family in find_families(survey):
        for page in family.find_pages(survey):
            if len(page) > 1:
                twins.update(page.values())
    return len(twins)


def _looks_translated(path: str, survey: PageSurvey) -> bool:
    """Tell whether a page is in a language that its name, or one of its folders, has a tag for."""
    folder_names = path.split("/")[:-1]
    for tagged in (parse_file_name(path), *map(parse_name, folder_names)):
        if tagged and is_written_in(survey.opening(path), tagged.affix.language):
            return True
    return False
