"""Find the families among a project's pages."""

from twinpage.project.detection.family import Family
from twinpage.project.detection.folders import folder_families
from twinpage.project.detection.names import name_families
from twinpage.project.detection.survey import PageSurvey


def find_families(survey: PageSurvey) -> list[Family]:
    """Single pages come first, since the first layout that matches a file wins."""
    families = [*folder_families(survey)]
    families += name_families(survey, {path for family in families for path in family.marked_files(survey)})
    return sorted(families, key=lambda family: not family.is_one_page)
