"""Keep docs and their translations in step, block by block.

The names in `__all__` are the public API, which docs/reference/api.md describes. Every module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_NAMES_BY_MODULE = {
    "api.accept": ("accept", "AcceptReport"),
    "api.changelog": ("draft_changelog", "ChangelogDraft"),
    "api.check": ("check",),
    "api.diff": ("diff", "DiffReport"),
    "api.gate": ("gate", "GateReport"),
    "api.status": ("status",),
    "api.sync": ("sync", "SyncReport"),
    "api.translate": ("translate", "Segment", "TranslateReport"),
    "messages.errors": ("TwinpageError",),
    "report.status": ("StatusReport",),
    "report.results": ("Finding", "Report"),
}
"""Each name is loaded when it is first used, so that no command waits for the others."""

__all__ = [
    "AcceptReport",
    "ChangelogDraft",
    "DiffReport",
    "Finding",
    "GateReport",
    "Report",
    "Segment",
    "StatusReport",
    "SyncReport",
    "TranslateReport",
    "TwinpageError",
    "accept",
    "check",
    "diff",
    "draft_changelog",
    "gate",
    "status",
    "sync",
    "translate",
]

if TYPE_CHECKING:
    from twinpage.api.accept import AcceptReport, accept
    from twinpage.api.changelog import ChangelogDraft, draft_changelog
    from twinpage.api.check import check
    from twinpage.api.diff import DiffReport, diff
    from twinpage.api.gate import GateReport, gate
    from twinpage.api.status import status
    from twinpage.api.sync import SyncReport, sync
    from twinpage.api.translate import Segment, TranslateReport, translate
    from twinpage.messages.errors import TwinpageError
    from twinpage.report.results import Finding, Report
    from twinpage.report.status import StatusReport
else:
    # Three functions share their names with subpackages. Python binds a subpackage's name here when it first
    # loads it, which would hide the function. So load them now, and unbind them.
    import_module("twinpage.check")
    import_module("twinpage.sync")
    import_module("twinpage.translate")
    del check, sync, translate

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"twinpage.{module}"), name)
        raise AttributeError(f"module 'twinpage' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
