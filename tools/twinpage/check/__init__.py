"""A pair and the page index in, findings out."""

from pathlib import Path

from twinpage.check.rules import NAMES
from twinpage.project.project import Project


def open_project(start: Path) -> Project:
    """The project that holds the folder `start`, with its configuration checked against the rules."""
    return Project.open(start, NAMES)
