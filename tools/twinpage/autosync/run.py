"""One run of `sync`, from fetching the base to the pull request. Nothing here prints."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Literal

from twinpage.autosync import delivery
from twinpage.autosync.description import describe_offer
from twinpage.autosync.memory import WaitingAnswers
from twinpage.autosync.offer import Offer, make_offer
from twinpage.autosync.place import BRANCH_REF, SyncPlace
from twinpage.autosync.review_list import list_review_items
from twinpage.autosync.translating import Translate
from twinpage.git.branch import ChangedPath
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.translate.outcome import Options, Translation

DEFAULT_LIMIT = 2000  # blocks

Action = Literal["nothing", "unchanged", "opened", "updated", "closed", "committed"]


@dataclass(frozen=True)
class SyncOutcome:
    """What a run offered, and what it did with the offer."""

    place: SyncPlace
    offer: Offer
    action: Action
    commit: str | None = None
    """The last commit of the branch, or the base's new one."""
    pull: str | None = None
    """The pull request's address."""

    @property
    def pages(self) -> list[ChangedPath]:
        """What the commit changes on the base, records aside."""
        return self.offer.pages if self.commit else []


class Overtaken(Refused):
    """Someone pushed while the run worked. It can start again, and has kept its answers."""

    def __init__(self, refusal: Refused, translation: Translation) -> None:
        super().__init__(refusal.message, refusal.help)
        self.translation = translation


def run_once(
    place: SyncPlace, translate: Translate, limit: int, direct: bool, paid: list[str]
) -> SyncOutcome:
    """Translate, and deliver the result. Raise `Overtaken` if someone has pushed meanwhile.

    `paid` is the usage of earlier attempts that were overtaken.
    """
    state_directory = place.git.directory / "sync"
    state_directory.mkdir(parents=True, exist_ok=True)
    answers = WaitingAnswers.fetch(place, state_directory)
    # The pull request is the review that a mirrored pair otherwise gets from `--apply`.
    options = Options(limit=limit, apply=not direct, keeps_answers=True)
    try:
        offer = make_offer(place, state_directory, translate, options, direct)
        offer = replace(offer, log=replace(offer.log, usage=[*offer.log.usage, *paid]))
        outcome = _commit_directly(place, offer) if direct else _offer_on_branch(place, offer)
        answers.forget(change.path for change in offer.translation.changes)
        return outcome
    finally:
        with suppress(TwinpageError):
            answers.publish()


def _commit_directly(place: SyncPlace, offer: Offer) -> SyncOutcome:
    with _detect_overtaking(place, offer, f"refs/heads/{place.base_name}", place.base):
        commit = delivery.commit_to_base(place, offer)
    return SyncOutcome(place, offer, "committed" if commit else "nothing", commit)


def _offer_on_branch(place: SyncPlace, offer: Offer) -> SyncOutcome:
    with _detect_overtaking(place, offer, BRANCH_REF, place.tip):
        if not delivery.is_worth_a_review(offer):
            return _withdraw(place, offer)
        commit = delivery.update_branch(place, offer)
    is_unchanged = commit == place.tip
    outcome = SyncOutcome(place, offer, "unchanged" if is_unchanged else "updated", commit)
    if place.forge is None:
        return outcome if place.fork else replace(outcome, action="opened")

    items = list_review_items(place, offer, commit)
    usage = offer.log.usage if is_unchanged else delivery.list_total_usage(offer)
    body = describe_offer(place.base_name, items, outcome.pages, offer.translation, usage)
    pull, is_new = delivery.open_or_update_pull(place.forge, place.base_name, body)
    return replace(outcome, action="opened" if is_new else outcome.action, pull=pull.label)


def _withdraw(place: SyncPlace, offer: Offer) -> SyncOutcome:
    if pull := delivery.withdraw(place):
        return SyncOutcome(place, offer, "closed", pull=pull.label)
    return SyncOutcome(place, offer, "closed" if place.fork else "nothing")


@contextmanager
def _detect_overtaking(place: SyncPlace, offer: Offer, ref: str, expected_tip: str | None) -> Iterator[None]:
    """Turn a refusal into `Overtaken` if `ref` has moved since the run began."""
    try:
        yield
    except Refused as refusal:
        if place.read_tip(ref) != expected_tip:
            raise Overtaken(refusal, offer.translation) from refusal
        raise
