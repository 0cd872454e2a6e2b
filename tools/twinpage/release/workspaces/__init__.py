"""Keeping a workspace in step with a release: its members, their requirements, and the lock files."""

import posixpath
from typing import Protocol

from twinpage.release.documents import Documents
from twinpage.release.workspaces import cargo, node, python
from twinpage.release.workspaces.node_locks import LOCKS as NODE_LOCKS
from twinpage.release.workspaces.rewrites import Released, Rewrites

LOCKS = ("Cargo.lock", *python.LOCKS, *NODE_LOCKS)


class Ecosystem(Protocol):
    """What each language's module here provides. A package is known by the path of its manifest."""

    def workspace_of(self, documents: Documents, manifest: str) -> str:
        """Find the root of a package's workspace. A package in none is its own."""

    def members(self, documents: Documents, root: str) -> list[str]:
        """List a workspace's packages, without its root."""

    def follow(self, rewrites: Rewrites, released: Released) -> None:
        """Move the requirements on the released packages, and their entries in lock files."""


ECOSYSTEMS: dict[str, Ecosystem] = {python.MANIFEST: python, node.MANIFEST: node, cargo.MANIFEST: cargo}


def keep_in_step(rewrites: Rewrites, released: Released) -> list[str]:
    """Rewrite all that refers to the released packages, and list the members that are not among them."""
    documents, others = rewrites.documents, []
    for name, ecosystem in ECOSYSTEMS.items():
        own = {manifest: old for manifest, old in released.items() if posixpath.basename(manifest) == name}
        if not own:
            continue
        for root in sorted({ecosystem.workspace_of(documents, manifest) for manifest in own}):
            for member in ecosystem.members(documents, root):
                documents.load(member)  # One that cannot be read may hold a requirement, and must stop us.
                if member not in own:
                    others.append(member)
        ecosystem.follow(rewrites, own)
    return others
