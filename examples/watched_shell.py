"""A shell that lets the agent show, and stop, the command that a call is waiting for."""

from dataclasses import replace

from steadyhand.shell import Command, Job, LocalShell


class WatchedShell(LocalShell):
    job: Job | None = None  # The latest. The agent makes one call at a time, and clears this after each.

    def start(self, command: Command) -> Job:
        # Only one log for both streams can keep their lines in the order in which they were printed.
        self.job = job = super().start(replace(command, merge_stderr=True))
        return job
