import random

from twinpage.autosync.three_way import MergeConflict, merge_sequences


def test_changes_to_different_items_are_all_kept_however_close_they_stand():
    def never(conflict):
        raise AssertionError(conflict)

    chance = random.Random(1)
    for _ in range(300):
        before = [f"item {number}" for number in range(chance.randrange(8))]
        owners = {item: chance.choice(["ours", "theirs", None]) for item in before}

        def changed_by(*sides):
            return [item.upper() if owners[item] in sides else item for item in before]  # noqa: B023

        assert merge_sequences(before, changed_by("ours"), changed_by("theirs"), never) == changed_by(
            "ours", "theirs"
        )


def test_only_what_both_changed_is_a_conflict():
    conflicts = []

    def theirs(conflict):
        conflicts.append(conflict)
        return conflict.theirs

    assert merge_sequences("abcd", "aXcdP", "aYdQ", theirs) == list("aYdQ")
    assert conflicts == [MergeConflict(["b", "c"], ["X", "c"], ["Y"]), MergeConflict([], ["P"], ["Q"])]
