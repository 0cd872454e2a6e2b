"""Fetching and pushing. Git uses its own credentials for these; no API token is handed to it."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from twinpage.git.guarded import NO_HOOKS, build_config_env
from twinpage.git.repository import Git
from twinpage.git.runner import GitResult
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.messages.redaction import redact

_LONGEST_REASON = 1000  # characters


@dataclass(frozen=True, slots=True)
class Remote:
    """Another repository, which `git` fetches from and pushes to."""

    git: Git
    name: str
    url: str | None = field(default=None, repr=False)
    """For a repository that git has no remote for. It may hold a password, so it stays off command lines."""

    def tips(self, *patterns: str) -> dict[str, str]:
        """Ask the remote which object each matching ref names now."""
        tips = {}
        for line in self._read("ls-remote", self.name, *patterns).splitlines():
            object_id, _, ref = line.partition("\t")
            tips[ref] = object_id
        return tips

    def head_branch(self) -> str | None:
        """Ask the remote which branch its HEAD names now."""
        first = self._read("ls-remote", "--symref", self.name, "HEAD").partition("\t")[0]
        return first.removeprefix("ref: refs/heads/") if first.startswith("ref: ") else None

    def fetch(self, branch: str, *, tags: bool = False) -> str:
        """Update the remote-tracking branch, if it can have one, and return its commit."""
        if self.url:
            return self.download(f"refs/heads/{branch}")
        tracking = f"refs/remotes/{self.name}/{branch}"
        # Without --no-tags, git brings the tags that point into what it has, and never replaces one.
        options = [] if tags else ["--no-tags"]
        self._read("fetch", *options, self.name, f"+refs/heads/{branch}:{tracking}")
        return self.git.run("rev-parse", tracking)

    def download(self, ref: str) -> str:
        """Fetch the commit that `ref` names, and return it. No ref here changes."""
        commit = self.download_if_present(ref)
        if commit is None:
            raise self._no_ref_error(ref)
        return commit

    def download_if_present(self, ref: str) -> str | None:
        """Fetch the commit that `ref` names and return it, or return None if the remote has no such ref."""
        commit = self.tips(ref).get(ref)
        if commit and not self.git.resolve(commit):
            self.download_all([ref])
            if not self.git.resolve(commit):  # The ref was replaced in between.
                raise self._no_ref_error(ref)
        return commit

    def download_all(self, refs: Sequence[str]) -> None:
        """Fetch the commits that these refs name. No ref here changes."""
        self._read("fetch", "--no-tags", "--no-write-fetch-head", "--refmap=", self.name, *refs)

    def push(self, refs: dict[str, str]) -> None:
        """Set each ref to its object, all or none, and never by force."""
        atomic = ("--atomic",) if len(refs) > 1 else ()
        self._push(atomic, [f"{object_id}:{ref}" for ref, object_id in refs.items()])

    def replace(self, ref: str, old: str | None, new: str | None) -> None:
        """Set a ref to any commit, or delete it, but only if it still names `old`. None is no such ref."""
        self._push([f"--force-with-lease={ref}:{old or ''}"], [f"{new or ''}:{ref}"])

    def unshallow(self) -> None:
        """Fetch the history that a shallow clone left out."""
        if self.git.shallow_commits:
            self._read("fetch", "--no-tags", "--no-write-fetch-head", "--unshallow", self.name)

    def _push(self, options: Sequence[str], specs: Sequence[str]) -> None:
        arguments = "--porcelain", "--no-follow-tags", *options, self.name, *specs
        result = self.git.attempt_write("push", *arguments, env=build_config_env(self._settings))
        if result.failed:
            raise Refused(
                f"the push to {self.name} was rejected: {_explain_rejection(result)}",
                "mend that, then run the same command again: it continues where it stopped",
            )

    @property
    def _settings(self) -> dict[str, str]:
        return {f"remote.{self.name}.url": self.url} if self.url else {}

    def _no_ref_error(self, ref: str) -> TwinpageError:
        return TwinpageError(f"{self.name} has no {ref}", "check the name, then run the same command again")

    def _read(self, *args: str) -> str:
        """Run a command that reads from the remote, and return its output."""
        # A fetch can run a hook, before it is known whose files are checked out.
        result = self.git.attempt_write(*args, env=build_config_env(NO_HOOKS | self._settings))
        if result.failed:
            raise TwinpageError(
                f"git {args[0]} from {self.name} failed: {redact(result.errors)}",
                "check the network and git's own credentials, then run the same command again",
            )
        return result.output


def remote_names(git: Git) -> list[str]:
    """List the repository's remotes."""
    return git.run("remote").split()


def remote_url(git: Git, name: str) -> str:
    """Return a remote's URL as the user wrote it, unless that is a shorthand which `insteadOf` expands."""
    url = git.setting(f"remote.{name}.url")
    return url if "://" in url or "@" in url else git.run("remote", "get-url", name)


def push_remote(git: Git, branch: str) -> str | None:
    """Return the remote that the user has chosen for pushing this branch, else the usual one."""
    chosen = git.setting(f"branch.{branch}.pushRemote") or git.setting("remote.pushDefault")
    return chosen if chosen in remote_names(git) else git.remote


def ssh_command(git: Git) -> list[str]:
    """Return the OpenSSH command with the options that git would give it.

    Where git is set to use another program, return plain `ssh`, since callers need its `-G`.
    """
    words = shlex.split(os.environ.get("GIT_SSH_COMMAND") or git.setting("core.sshCommand"))
    is_openssh = words and Path(words[0]).stem == "ssh"
    return [os.path.expanduser(word) for word in words] if is_openssh else ["ssh"]


def _explain_rejection(push: GitResult) -> str:
    """Join git's and the remote's reasons for a rejected push, each once and without credentials."""
    reasons = []
    for line in push.output.splitlines():
        if line.startswith("!"):  # "!", the refs and the reason, with tabs between
            reasons.append(line.rpartition("\t")[2])
    for line in push.errors.splitlines():
        if not line.startswith("hint:"):
            reasons.append(" ".join(line.split()))
    distinct = dict.fromkeys(reason for reason in reasons if reason not in ("", "remote:"))
    return redact("; ".join(distinct))[:_LONGEST_REASON]
