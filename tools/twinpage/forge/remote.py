"""Fetching and pushing. Git uses its own credentials for these; no API token is handed to it."""

from dataclasses import dataclass

from twinpage.errors import TwinpageError
from twinpage.forge.credentials import redact
from twinpage.forge.model import Refused
from twinpage.project.git import Git


@dataclass(frozen=True, slots=True)
class Remote:
    git: Git
    name: str

    def tips(self, *patterns: str) -> dict[str, str]:
        """The object that each matching ref names on the remote now."""
        lines = self._read("ls-remote", self.name, *patterns).splitlines()
        return {ref: name for name, _, ref in (line.partition("\t") for line in lines)}

    def default_branch(self) -> str | None:
        first = self._read("ls-remote", "--symref", self.name, "HEAD").partition("\t")[0]
        return first.removeprefix("ref: refs/heads/") if first.startswith("ref: ") else None

    def fetch(self, branch: str, *, tags: bool = False) -> str:
        """Update the remote-tracking branch, and return its commit."""
        tracking = f"refs/remotes/{self.name}/{branch}"
        # Without --no-tags, git brings the tags that point into what it has, and never replaces one.
        self._read("fetch", *(() if tags else ("--no-tags",)), self.name, f"+refs/heads/{branch}:{tracking}")
        return self.git.run("rev-parse", tracking)

    def push(self, refs: dict[str, str]) -> None:
        """Set each ref to its object, all or none, and never by force."""
        atomic = ("--atomic",) if len(refs) > 1 else ()
        specs = (f"{name}:{ref}" for ref, name in refs.items())
        status, out, err = self.git.attempt_remote(
            "push", "--porcelain", "--no-follow-tags", *atomic, self.name, *specs
        )
        if status:
            rejected = [line.rpartition("\t")[2] for line in out.splitlines() if line.startswith("!")]
            said = [" ".join(line.split()) for line in err.splitlines() if not line.startswith("hint:")]
            reasons = dict.fromkeys(line for line in (*rejected, *said) if line not in ("", "remote:"))
            raise Refused(
                f"the push to {self.name} was rejected: {redact('; '.join(reasons))[:1000]}",
                "mend that, then run the same command again: it continues where it stopped",
            )

    def _read(self, *args: str) -> str:
        status, out, err = self.git.attempt_remote(*args)
        if status:
            raise TwinpageError(
                f"git {args[0]} from {self.name} failed: {redact(err)}",
                "check the network and git's own credentials, then run the same command again",
            )
        return out
