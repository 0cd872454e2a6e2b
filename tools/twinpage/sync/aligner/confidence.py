"""Decide where the aligner is unsure, so that the rules do not blame a page for the aligner's guesses.

A step is trusted if it scores well, or fairly well beside another that does. The run of steps between two
trusted ones is unsure as a whole if too many of its pairings are guesses. A *guess* is a pairing with a poor
score, a *gap* is a block without a counterpart, and a *loose* page has more gaps than slips would explain.
"""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from twinpage.sync import weights
from twinpage.sync.aligner.path import PathStep


def rate_steps(steps: Sequence[PathStep]) -> list[bool]:
    """Return, for each step of a page's path, whether it is sure."""
    gaps = sum(not step.is_pairing for step in steps)
    is_loose = gaps > weights.LOOSE_GAPS + len(steps) / weights.BLOCKS_A_SLIP
    are_sure: list[bool] = []
    for _, stretch in groupby(zip(steps, _find_trusted(steps), strict=True), key=itemgetter(1)):
        run = [step for step, _ in stretch]
        are_sure += [_is_run_sure(run, is_loose)] * len(run)
    if _is_mostly_chance(steps, are_sure):
        return [False] * len(steps)
    return are_sure


def _find_trusted(steps: Sequence[PathStep]) -> list[bool]:
    scores = [weights.POOR, *(step.score for step in steps), weights.POOR]
    are_trusted = []
    for before, score, after in zip(scores, scores[1:], scores[2:], strict=False):
        has_support = score >= weights.FAIR and max(before, after) >= weights.FAIR
        are_trusted.append(score >= weights.FIRM or has_support)
    return are_trusted


def _is_run_sure(run: Sequence[PathStep], is_page_loose: bool) -> bool:
    guesses = sum(step.score < weights.POOR for step in run)
    pairings = sum(step.is_pairing for step in run)
    if pairings == len(run):
        return guesses < max(weights.GUESSES, pairings * weights.GUESS_SHARE)
    if is_page_loose and len(run) <= weights.SHORT_RUN:
        return guesses == 0  # one guess beside a short gap may have taken the gap's counterpart
    return guesses < max(weights.GAP_GUESSES, pairings * weights.GAP_GUESS_SHARE)


def _is_mostly_chance(steps: Sequence[PathStep], are_sure: Sequence[bool]) -> bool:
    """Say whether a page is so full of gaps and guesses that the pairings which look good are chance."""
    pairings = good_pairings = 0
    for step, is_sure in zip(steps, are_sure, strict=True):
        if step.is_pairing:
            pairings += 1
            good_pairings += is_sure and step.score >= 0
    is_full_of_gaps = weights.CHANCE_PAIRINGS <= pairings < weights.CHANCE_PAIRED * len(steps)
    return is_full_of_gaps and good_pairings < weights.CHANCE_GOOD * pairings
