from twinpage.changelog.wording import format_entry


def test_a_name_after_an_at_sign_is_set_as_code_so_that_release_notes_mention_nobody():
    assert (
        format_entry("add @cache and `@ttl`, for a@b.example") == "Add `@cache` and `@ttl`, for a@b.example."
    )
