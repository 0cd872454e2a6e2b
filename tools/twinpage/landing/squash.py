"""The message and the co-authors of the one commit that a squash merge makes."""

from collections.abc import Iterable, Sequence

from twinpage.changelog.commits import Commit
from twinpage.runtime.regex import lazy_regex

_CO_AUTHOR = lazy_regex(r"(?im)^co-authored-by: *(.+>)[ \t]*$")


def build_squash_message(commits: Sequence[Commit]) -> str:
    """Join the commits' messages into one body. Co-authors are left out, to be credited once at the end."""
    if len(commits) == 1:
        return _strip_co_authors(commits[0].body)
    messages = [f"* {commit.subject}\n\n{_strip_co_authors(commit.body)}".strip() for commit in commits]
    return "\n\n".join(messages)


def list_co_authors(commits: Iterable[Commit], authors: Iterable[str]) -> tuple[str, ...]:
    """Return these authors and those whom the commits' trailers name, once for each email address."""
    people = list(authors)
    for commit in commits:
        people += _CO_AUTHOR.findall(commit.body)
    by_address = {person.rpartition("<")[2].lower(): person for person in people}
    return tuple(by_address.values())


def _strip_co_authors(body: str) -> str:
    return _CO_AUTHOR.sub("", body).strip()
