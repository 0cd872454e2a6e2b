from steadyhand.text.matching import (
    find_changed_positions,
    find_longest_increasing,
    keep_in_order,
    match_equal_values,
)


def test_equal_values_are_told_apart_by_their_neighbours():
    assert match_equal_values(list("axbxc"), list("aybxc")) == {0: 0, 2: 2, 3: 3, 4: 4}


def test_a_value_that_moved_is_matched_and_counts_as_changed():
    assert match_equal_values(list("abc"), list("bcad")) == {0: 2, 1: 0, 2: 1}
    assert find_changed_positions(list("abc"), list("bcad")) == [2, 3]


def test_the_longest_increasing_subsequence_is_found():
    assert find_longest_increasing([5, 1, 2, 0, 3]) == [1, 2, 4]


def test_a_match_that_crosses_the_others_is_dropped():
    assert keep_in_order([(0, 2), (1, 0), (2, 1)]) == [(1, 0), (2, 1)]
