"""Hand an offer over: as the standing branch and its pull request, or as a commit on the base."""

from contextlib import suppress

from twinpage.autosync.commits import SUBJECT, write_own_commit
from twinpage.autosync.offer import Offer
from twinpage.autosync.place import BRANCH, BRANCH_REF, SyncPlace
from twinpage.forge.model import Forge, Pull, PullSource
from twinpage.git.branch import touched_paths
from twinpage.git.write import advance_branch, set_ref
from twinpage.markdown.write.escape import same_text
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.messages.wording import count
from twinpage.project.pairs import is_record, record_target
from twinpage.translate.outcome import Translation


def is_worth_a_review(offer: Offer) -> bool:
    """Return whether the offer changes a page, or a record in which a reviewer has accepted something."""
    paths = touched_paths(offer.changes)
    return any(not is_record(path) or record_target(path) in offer.peoples_paths for path in paths)


def describe_usage(translation: Translation) -> list[str]:
    """Return a line for what was sent to the engine, if anything was."""
    return [f"{count(translation.sent, 'block')}: {translation.usage}"] if translation.sent else []


def list_total_usage(offer: Offer) -> list[str]:
    """Return what each run has paid for the branch, this one last."""
    return [*offer.log.usage, *describe_usage(offer.translation)]


def commit_to_base(place: SyncPlace, offer: Offer) -> str | None:
    """Commit the offer to the base. Return the commit, or None if there is nothing to commit.

    Raise `Refused` if the base has moved meanwhile.
    """
    if offer.tree == offer.untranslated_tree:
        return None
    message = _build_message(place, offer)
    commit = write_own_commit(place.git, offer.tree, [place.base], message, usage=list_total_usage(offer))
    if place.remote:
        place.remote.push({f"refs/heads/{place.base_name}": commit})
    else:
        advance_branch(place.git, place.base_name, place.base, commit)
    return commit


def update_branch(place: SyncPlace, offer: Offer) -> str:
    """Make the branch hold the offer, and return its last commit. Raises Refused if it has moved meanwhile.

    While nobody else has pushed to it, the branch is one commit on the base. After that it only grows.
    """
    git, tip = place.git, place.tip
    if tip and place.fork:
        merged_tree, conflicts = git.merge_trees(place.base, tip)
        if merged_tree == offer.tree and conflicts is None:  # Merging the branch as it is would do.
            return tip
    parent = place.base
    if tip and offer.peoples_paths:
        parent = tip
        if not git.is_ancestor(place.base, tip):
            merge_message = f"Merge {place.base_name} into {BRANCH}"
            parent = write_own_commit(git, offer.untranslated_tree, [tip, place.base], merge_message)
    keeps = offer.peoples_paths - offer.log.peoples_paths
    message = _build_message(place, offer)
    commit = write_own_commit(git, offer.tree, [parent], message, usage=list_total_usage(offer), keeps=keeps)
    _move_branch(place, commit)
    return commit


def withdraw(place: SyncPlace) -> Pull | None:
    """Delete the branch, and close its pull request. Return that, if there was one."""
    pull = place.forge.find_open_pull(PullSource(BRANCH)) if place.forge else None
    if place.tip:  # The branch goes first, since that fails if someone has just pushed to it.
        _move_branch(place, None)
    if place.forge and pull:
        _close_pull(place.forge, pull.number)
    return pull


def open_or_update_pull(forge: Forge, base_name: str, body: str) -> tuple[Pull, bool]:
    """Open the pull request or bring its description up to date. Return it, and whether it is new."""
    pull = forge.find_open_pull(PullSource(BRANCH))
    if pull is None:
        try:
            return forge.create_pull(PullSource(BRANCH), base_name, SUBJECT, body), True
        except Refused:
            pull = forge.find_open_pull(PullSource(BRANCH))  # Another run may have been quicker.
            if pull is None:
                raise
    if not same_text(body, pull.body):
        pull = forge.edit_pull(pull.number, pull.title, body)
    return pull, False


def _close_pull(forge: Forge, number: int) -> None:
    """Close a pull request whose branch was deleted, unless the forge does that by itself."""
    if forge.read_pull(number).closed:
        return
    try:
        forge.close_pull(number)
    except TwinpageError:
        if not forge.read_pull(number).closed:  # Gitea can fail the request while it closes it too.
            raise


def _move_branch(place: SyncPlace, commit: str | None) -> None:
    place.move(BRANCH_REF, place.tip, commit)
    if place.remote and not place.forge:  # The clone's copy follows, unless it has commits of its own.
        local = place.git.resolve(BRANCH_REF)
        if local is None or (place.tip and place.git.is_ancestor(local, place.tip)):
            with suppress(Refused):
                set_ref(place.git, BRANCH_REF, local, commit)


def _build_message(place: SyncPlace, offer: Offer) -> str:
    if not offer.pages:
        return "docs: sync records\n\nPeople have changed or accepted translations since these were written."
    files = count(len(offer.pages), "file")
    return f"{SUBJECT}\n\nThe sources on {place.base_name} changed. These edits to {files} follow them."
