"""One run of `sync`, from fetching the base to the pull request. Nothing here prints."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from twinpage.autosync import delivery
from twinpage.autosync.description import describe
from twinpage.autosync.memory import WaitingAnswers
from twinpage.autosync.offer import Offer, Translate, make_offer
from twinpage.autosync.place import BRANCH_REF, SyncPlace
from twinpage.autosync.review_list import review_list
from twinpage.git.branch import ChangedPath
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.translate.outcome import Options, Translation

DEFAULT_LIMIT = 2000

Action = Literal["nothing", "unchanged", "opened", "updated", "closed", "committed"]


@dataclass(frozen=True)
class SyncOutcome:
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
    """Translate and deliver. `paid` is the usage of attempts that were overtaken. Raises Overtaken."""
    directory = place.git.directory / "sync"
    directory.mkdir(parents=True, exist_ok=True)
    answers = WaitingAnswers(place, directory)
    # The pull request is the review that a mirrored pair otherwise gets from `--apply`.
    options = Options(limit=limit, apply=not direct, keeps_answers=True)
    try:
        offer = make_offer(place, directory, translate, options, direct)
        offer = replace(offer, log=replace(offer.log, usage=[*offer.log.usage, *paid]))
        outcome = _delivered(place, offer, direct)
        answers.forget(change.path for change in offer.translation.changes)
        return outcome
    finally:
        with suppress(TwinpageError):
            answers.publish()


def _delivered(place: SyncPlace, offer: Offer, direct: bool) -> SyncOutcome:
    ref, old = (f"refs/heads/{place.base_name}", place.base) if direct else (BRANCH_REF, place.tip)
    try:
        if direct:
            commit = delivery.commit_to_base(place, offer)
            return SyncOutcome(place, offer, "committed" if commit else "nothing", commit)
        if not delivery.is_worth_a_review(offer):
            if pull := delivery.withdraw(place):
                return SyncOutcome(place, offer, "closed", pull=pull.label)
            return SyncOutcome(place, offer, "closed" if place.fork else "nothing")
        commit = delivery.update_branch(place, offer)
    except Refused as refusal:
        if place.tip_of(ref) != old:
            raise Overtaken(refusal, offer.translation) from refusal
        raise
    outcome = SyncOutcome(place, offer, "unchanged" if commit == place.tip else "updated", commit)
    if place.forge is None:
        return outcome if place.fork else replace(outcome, action="opened")
    usage = offer.log.usage if commit == place.tip else delivery.total_usage(offer)
    body = describe(
        place.base_name, review_list(place, offer, commit), outcome.pages, offer.translation, usage
    )
    pull, is_new = delivery.stand_pull(place.forge, place.base_name, body)
    return replace(outcome, action="opened" if is_new else outcome.action, pull=pull.label)
