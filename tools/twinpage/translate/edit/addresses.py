"""Follow a change that touches nothing but addresses."""

from twinpage.links.addresses import strip_language
from twinpage.links.relative import resolve
from twinpage.links.substitution import learn_substitution
from twinpage.markdown.write.addresses import replace_urls
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.texts import NEEDS_ANSWER, EditedText, Versions


def edit_addresses(versions: Versions, conventions: PairConventions) -> EditedText | None:
    """Give the translation the new addresses, or ask where it has its own. Return None if more has changed.

    A relative address is written as the source has it, and is turned when the page is put together.
    """
    old_urls = [link.url for link in versions.old_source.links]
    new_urls = [link.url for link in versions.new_source.links]
    if len(old_urls) != len(new_urls) or old_urls == new_urls:
        return None
    changes = {old: new for old, new in zip(old_urls, new_urls, strict=True) if old != new}
    if replace_urls(versions.old_source.source, changes).split() != versions.new_source.source.split():
        return None

    counterparts = _match_addresses(old_urls, [link.url for link in versions.translation.links])
    replacements = {}
    for old_url, new_url in changes.items():
        if old_url not in counterparts:
            return NEEDS_ANSWER
        replacement = _follow_change(old_url, new_url, counterparts[old_url], conventions)
        if replacement is None:
            return NEEDS_ANSWER
        replacements[counterparts[old_url]] = replacement

    text = versions.translation.source
    if not all(_can_replace(text, url) for url in replacements):
        return None
    return EditedText(replace_urls(text, replacements))


def _match_addresses(source_urls: list[str], translated_urls: list[str]) -> dict[str, str]:
    """Return the translation's address for each of the source's, where that is clear.

    An address pairs with itself. Of the rest, a single one on each side pairs up, and so do those that end
    in the same name.
    """
    counterparts = {url: url for url in source_urls if url in translated_urls}
    source_rest = [url for url in dict.fromkeys(source_urls) if url not in counterparts]
    translated_rest = [url for url in dict.fromkeys(translated_urls) if url not in counterparts]
    if len(source_rest) == len(translated_rest) == 1:
        return counterparts | {source_rest[0]: translated_rest[0]}
    for url in source_rest:  # A translation may name them in another order.
        candidates = [candidate for candidate in translated_rest if _last_name(candidate) == _last_name(url)]
        if len(candidates) == 1:
            counterparts[url] = candidates[0]
    return counterparts


def _last_name(url: str) -> str:
    """Return `setup` for `https://example.com/en/setup.html#linux`."""
    path = url.partition("#")[0].rstrip("/")
    return path.rpartition("/")[2].partition(".")[0]


def _follow_change(
    old_url: str, new_url: str, translated_url: str, conventions: PairConventions
) -> str | None:
    """Return what the translation's address becomes, or None if that takes a translator."""
    pair = conventions.pair
    are_relative = resolve("", new_url) and resolve("", translated_url)
    if translated_url == new_url or are_relative:
        return new_url
    if strip_language(old_url, pair) == strip_language(new_url, pair):
        return translated_url  # The source has only mended its own language.
    if translated_url == old_url:  # The two shared an address, and still do unless a language is involved.
        named_a_language = strip_language(old_url, pair) != old_url
        return None if named_a_language or conventions.links_to_own_edition(new_url) else new_url
    return _change_own_address(old_url, new_url, translated_url)


def _change_own_address(old_url: str, new_url: str, translated_url: str) -> str | None:
    """Change a translation's own address in step with the source's.

    If `example.org/zh/a` was translated as `example.org/en/a`, then `…/zh/b` becomes `…/en/b`.
    """
    old_page, _, old_fragment = old_url.partition("#")
    new_page, _, new_fragment = new_url.partition("#")
    translated_page, _, translated_fragment = translated_url.partition("#")
    page = learn_substitution(old_page, translated_page)(new_page)
    if page is None:
        return None
    if new_fragment == old_fragment:
        fragment = translated_fragment
    elif translated_fragment == old_fragment:
        fragment = new_fragment
    else:  # The fragment was translated, and nothing tells what the new one is called.
        return None
    return f"{page}#{fragment}" if fragment else page


def _can_replace(text: str, url: str) -> bool:
    """Return whether `replace_urls` finds this address. It does not if it is bare, or in a definition."""
    return replace_urls(text, {url: f"{url}x"}) != text
