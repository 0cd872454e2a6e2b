"""Keeping a workspace in step with a release: its members, their requirements, and the lock files.

A package is known by the path of its manifest. A workspace is known by the manifest at its top, its "root".
To "follow" a release is to rewrite what a file says of a package that gets the new version.
"""

import posixpath
from typing import Protocol

from twinpage.release.documents import Documents
from twinpage.release.workspaces import cargo, node, python
from twinpage.release.workspaces.node_locks import LOCKS as NODE_LOCKS
from twinpage.release.workspaces.rewrites import Released, Rewrites

LOCKS = ("Cargo.lock", *python.LOCKS, *NODE_LOCKS)


class Ecosystem(Protocol):
    """What each language's module here provides."""

    def find_workspace(self, documents: Documents, manifest: str) -> str:
        """Find the root of a package's workspace. A package in none is its own."""

    def list_members(self, documents: Documents, root: str) -> list[str]:
        """List a workspace's packages, without its root."""

    def follow_release(self, rewrites: Rewrites, released: Released) -> None:
        """Move the requirements on the released packages, and their entries in lock files."""


ECOSYSTEMS: dict[str, Ecosystem] = {python.MANIFEST: python, node.MANIFEST: node, cargo.MANIFEST: cargo}


def keep_in_step(rewrites: Rewrites, released: Released) -> list[str]:
    """Rewrite all that refers to the released packages, and list the members that are not among them."""
    documents = rewrites.documents
    other_members = []
    for name, ecosystem in ECOSYSTEMS.items():
        packages = {path: old for path, old in released.items() if posixpath.basename(path) == name}
        if not packages:
            continue
        for root in sorted({ecosystem.find_workspace(documents, manifest) for manifest in packages}):
            for member in ecosystem.list_members(documents, root):
                documents.load(member)  # Refuses one that cannot be read, since it may hold a requirement.
                if member not in packages:
                    other_members.append(member)
        ecosystem.follow_release(rewrites, packages)
    return other_members
