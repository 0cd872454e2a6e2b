"""Follow a change that touches nothing but addresses."""

from twinpage.links.addresses import strip_language
from twinpage.links.relative import resolve
from twinpage.links.substitution import learn_substitution
from twinpage.markdown.write.addresses import replace_urls
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.texts import ASK, EditedText, Versions


def edit_addresses(versions: Versions, habits: PairConventions) -> EditedText | None:
    """Give the translation the new addresses, or ask where it has its own. Return None if more has changed.

    A relative address is written as the source has it, and is turned when the page is put together.
    """
    old, new, translation = ([link.url for link in block.links] for block in versions)
    if len(old) != len(new) or old == new:
        return None
    changed = {before: after for before, after in zip(old, new, strict=True) if before != after}
    if replace_urls(versions.old_source.source, changed).split() != versions.new_source.source.split():
        return None
    counterparts = _counterparts(old, translation)
    replacements = {}
    for before, after in changed.items():
        url = _followed(before, after, counterparts[before], habits) if before in counterparts else None
        if url is None:
            return ASK
        replacements[counterparts[before]] = url
    written = versions.translation.source
    if any(replace_urls(written, {url: f"{url}x"}) == written for url in replacements):
        return None  # it is a bare address, or stands in a definition
    return EditedText(replace_urls(written, replacements))


def _counterparts(source: list[str], translation: list[str]) -> dict[str, str]:
    """Pair each address with itself, and the rest in order if they are equally many and on like sites."""
    found = {url: url for url in source if url in translation}
    ours = [url for url in dict.fromkeys(source) if url not in found]
    theirs = [url for url in dict.fromkeys(translation) if url not in found]
    if len(ours) == len(theirs) == 1:
        return found | {ours[0]: theirs[0]}
    for url in ours:  # A translation may name them in another order.
        alike = [other for other in theirs if _last_name(other) == _last_name(url)]
        if len(alike) == 1:
            found[url] = alike[0]
    return found


def _last_name(url: str) -> str:
    return url.partition("#")[0].rstrip("/").rpartition("/")[2].partition(".")[0]


def _followed(before: str, after: str, counterpart: str, habits: PairConventions) -> str | None:
    """Return what the counterpart of `before` becomes, now that the source has `after`."""
    pair = habits.pair
    if counterpart == after or (resolve("", after) and resolve("", counterpart)):
        return after
    if strip_language(before, pair) == strip_language(after, pair):
        return counterpart  # The source has only mended its own language.
    if counterpart == before:
        may_have_edition = strip_language(before, pair) != before or habits.links_to_own_edition(after)
        return None if may_have_edition else after
    (old_page, _, old_id), (new_page, _, new_id), (own_page, _, own_id) = (
        url.partition("#") for url in (before, after, counterpart)
    )
    page = learn_substitution(old_page, own_page)(new_page)
    if page is None or (new_id != old_id != own_id):
        return None
    fragment = own_id if new_id == old_id else new_id
    return f"{page}#{fragment}" if fragment else page
