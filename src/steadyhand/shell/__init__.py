"""Processes and terminals."""

from steadyhand.shell.base import Command, Job, Shell
from steadyhand.shell.local import LocalShell
from steadyhand.shell.terminals import TerminalStatus

__all__ = ["Command", "Job", "LocalShell", "Shell", "TerminalStatus"]
