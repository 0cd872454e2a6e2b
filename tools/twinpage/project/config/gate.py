"""The keys that set how much each step of the gate counts."""

from dataclasses import dataclass
from typing import Literal

from twinpage.project.config.setting import setting

Level = Literal["error", "warning", "off"]


@dataclass(frozen=True)
class GateSettings:
    """The `[gate]` table. A step's faults block with "error" and only warn with "warning"; "off" skips it."""

    symlinks: Level = setting("The step for symbolic links that may not be followed.", "error")
    research: Level = setting("The step for research notes.", "error")
    dev_notes: Level = setting("The step for dev notes.", "error")
    docs: Level = setting("The step for other paired pages.", "error")
    readme: Level | None = setting('The step for READMEs. With "error", their warnings block too.', None)
    accepted: Level = setting("The step that lists what was settled by hand.", "warning")
    changelog: Level = setting("The step that asks for a changelog entry.", "error")
    commits: Level = setting("The step that asks for Conventional Commits.", "warning")

    def level(self, step: str) -> Level | None:
        """Return the level of a step by its name, such as `dev-notes`, or None if it is not set."""
        level: Level | None = getattr(self, step.replace("-", "_"))
        return level
