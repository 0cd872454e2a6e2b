"""The pairs whose findings a merge can change."""

import posixpath
from collections.abc import Iterator
from urllib.parse import quote

from twinpage.landing.gate.merge import TrialMerge
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown

_FOLDER_PAGES = ("index", "_index", "readme")


def linking_pairs(merge: TrialMerge) -> list[Pair]:
    """Those that may link to a file or a heading that is gone, or to a page that has gained a twin."""
    words = {form for word in _link_words(merge) for form in (word, quote(word)) if word}
    files = merge.files_mentioning(words) if words else set()
    return [pair for pair in merge.after.pairs if pair.source in files or pair.target in files]


def _link_words(merge: TrialMerge) -> Iterator[str]:
    """Text that any such link holds."""
    before, after = merge.before, merge.after
    for path in merge.touched:
        if path not in after.tree.paths:
            yield from _names(path)
        elif path not in before.tree.paths:
            page = after.pages.page_of(path)
            twins = page.languages.keys() & before.tree.paths if page else ()
            yield from (name for twin in twins for name in _names(twin))
        else:
            was, now = before.pages.ids(path), after.pages.ids(path)
            lost = was.all - (now.all if now else frozenset()) if was else ()
            yield from (f"#{name}" for name in lost)
        if path in before.tree.paths and (address := before.pages.address_of(path)):
            is_moved = path not in after.tree.paths or after.pages.address_of(path) != address
            yield from [posixpath.basename(address.rstrip("/")).removesuffix(".html")] if is_moved else ()


def _names(path: str) -> Iterator[str]:
    """A link to a page may leave out its ending and its language, and one to a folder's page its name."""
    folder, name = posixpath.split(path)
    yield (stem := name.partition(".")[0]) if is_markdown(path) else name
    if is_markdown(path) and stem.lower() in _FOLDER_PAGES:
        yield from (posixpath.basename(folder), "./)", "./#", "(.)", "..)")
