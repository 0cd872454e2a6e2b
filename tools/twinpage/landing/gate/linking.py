"""Find the pairs whose links a merge may break, although it does not touch their files.

Parsing every page would be too slow for the gate. So this works out words that any such link must hold, and
lets git search for them. If `docs/install.md` is deleted, every page that says "install" is checked.
"""

import posixpath
from urllib.parse import quote

from twinpage.landing.gate.merge import TrialMerge
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown

_FOLDER_PAGE_STEMS = ("index", "_index", "readme")
_NAMELESS_LINKS = ("./)", "./#", "(.)", "..)")
"""Parts of the links that lead to a folder's own page without naming it, such as `[Up](../)`."""


def find_linking_pairs(merge: TrialMerge) -> list[Pair]:
    """Return the pairs that may link to a lost file or heading, or to a page that has gained a twin."""
    words: set[str] = set()
    for path in merge.touched:
        for word in [*_find_link_words(merge, path), *_find_old_address_words(merge, path)]:
            words.update((word, quote(word)))
    words.discard("")
    if not words:
        return []
    files = merge.find_files_mentioning(words)
    return [pair for pair in merge.after.pairs if pair.source in files or pair.target in files]


def _find_link_words(merge: TrialMerge, path: str) -> list[str]:
    """Return words that are in any link which the change to one file can make wrong."""
    if path not in merge.after.tree.paths:
        return _list_link_names(path)
    if path not in merge.before.tree.paths:
        return _list_names_of_older_twins(merge, path)
    return _list_lost_fragments(merge, path)


def _list_names_of_older_twins(merge: TrialMerge, new_path: str) -> list[str]:
    """Return the names of a new page's twins, since links to those should now lead to the new page."""
    page = merge.after.pages.page_of(new_path)
    if page is None:
        return []
    names = []
    for twin in page.languages.keys() & merge.before.tree.paths:
        names += _list_link_names(twin)
    return names


def _list_lost_fragments(merge: TrialMerge, path: str) -> list[str]:
    old_ids = merge.before.pages.ids(path)
    new_ids = merge.after.pages.ids(path)
    if old_ids is None:
        return []
    lost = old_ids.all - new_ids.all if new_ids else old_ids.all
    return [f"#{name}" for name in lost]


def _find_old_address_words(merge: TrialMerge, path: str) -> list[str]:
    """Return the last part of a page's address on the site, if the page has left that address."""
    if path not in merge.before.tree.paths:
        return []
    old_address = merge.before.pages.address_of(path)
    if not old_address:
        return []
    if path in merge.after.tree.paths and merge.after.pages.address_of(path) == old_address:
        return []
    return [posixpath.basename(old_address.rstrip("/")).removesuffix(".html")]


def _list_link_names(path: str) -> list[str]:
    """Return words of which any link to this file holds at least one."""
    folder, name = posixpath.split(path)
    if not is_markdown(path):
        return [name]
    stem = name.partition(".")[0]  # A link to a page may leave out its ending and its language.
    if stem.lower() in _FOLDER_PAGE_STEMS:
        return [stem, posixpath.basename(folder), *_NAMELESS_LINKS]
    return [stem]
