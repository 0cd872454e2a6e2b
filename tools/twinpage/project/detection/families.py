"""Find the families among a project's pages."""

from collections.abc import Iterable, Set
from functools import cached_property

from twinpage.project.detection.family import Family, PageVersions
from twinpage.project.detection.folders import find_folder_families
from twinpage.project.detection.names import find_name_families
from twinpage.project.detection.strays import find_stray_pages
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.pairs import RECORDS, record_path, record_target
from twinpage.project.patterns import is_markdown
from twinpage.project.tree import Tree


def find_families(survey: PageSurvey) -> list[Family]:
    """Return the families that the folders show, and those that the names of the other files show.

    Families of one page come first, since the first layout that matches a file wins.
    """
    families = find_folder_families(survey)
    families += find_name_families(survey, taken=_find_own_files(families, survey))
    return sorted(families, key=lambda family: not family.is_one_page)


class TreeFamilies:
    """The families of one tree, with their pages. A record stands in for a target that was deleted."""

    def __init__(self, tree: Tree, encodings: Encodings) -> None:
        self.tree = tree
        self.encodings = encodings

    @cached_property
    def survey(self) -> PageSurvey:
        """The pages that exist."""
        return PageSurvey(filter(is_markdown, self.tree.paths), self._read)

    @cached_property
    def records(self) -> dict[str, str]:
        """The path of the record of each target that has one."""
        targets = [record_target(path) for path in self.tree.paths if path.startswith(f"{RECORDS}/")]
        return {target: record_path(target) for target in targets if is_markdown(target)}

    @cached_property
    def survey_with_deleted(self) -> PageSurvey:
        """The pages that exist, and the targets of which only a record is left."""
        if not self._deleted_targets:
            return self.survey
        return PageSurvey(self.survey.paths | self._deleted_targets, self._read)

    @cached_property
    def families(self) -> list[Family]:
        """The families that only records still show, and then those of the files."""
        families = find_families(self.survey)
        if not self._deleted_targets:
            return families
        return self._find_deleted_families(taken=_find_own_files(families, self.survey)) + families

    def find_strays(self, family: Family) -> set[str]:
        """Return the files that fit a family's untagged pattern, and are not its pages."""
        return find_stray_pages(family, self.survey_with_deleted, self._files_of_any_family)

    def find_pages(self, family: Family, strays: Set[str]) -> list[PageVersions]:
        """Return a family's pages, without the strays."""
        return [page for page in family.find_pages(self.survey) if strays.isdisjoint(page.values())]

    def _read(self, path: str) -> str:
        return read_text(self.tree, path, self.encodings)

    @cached_property
    def _deleted_targets(self) -> set[str]:
        return self.records.keys() - self.survey.paths

    @cached_property
    def _files_of_any_family(self) -> set[str]:
        return _find_own_files(self.families, self.survey_with_deleted)

    def _find_deleted_families(self, taken: Set[str]) -> list[Family]:
        """Return the families in which a deleted target is the twin of a page that is not `taken`."""
        survey = PageSurvey((self.survey.paths - taken) | self._deleted_targets, self._read)
        families = []
        for family in find_families(survey):
            paired_pages = [page for page in family.find_pages(survey) if len(page) > 1]
            if any(self.survey.paths.intersection(page.values()) for page in paired_pages):
                families.append(family)
        return families


def _find_own_files(families: Iterable[Family], survey: PageSurvey) -> set[str]:
    files: set[str] = set()
    for family in families:
        files |= family.find_own_files(survey)
    return files
