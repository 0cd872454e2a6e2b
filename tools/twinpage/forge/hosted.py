"""The base of a forge on a server: what it declares, and what the REST APIs have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import quote

from twinpage.forge.address import Address
from twinpage.forge.credentials import Token, read_token
from twinpage.forge.model import Check, Comment, Forge, Hidden, Overview, PageSize, Pull, PullSource
from twinpage.forge.replies import parse_comments, parse_pull, parse_statuses, parse_web_url
from twinpage.messages.errors import Refused, TwinpageError

if TYPE_CHECKING:
    from twinpage.forge.api import ApiResponse

_REFUSED = (409, 422)
"""The statuses with which a forge refuses to create something, as when it exists already."""


class Routes(NamedTuple):
    """What stands between the repository and the ref in the web address of each view."""

    file: str
    folder: str
    edit: str
    tagged: str


class Hosted(Forge):
    """A forge with a REST API in GitHub's style. A subclass declares how its own differs."""

    hosts: tuple[str, ...]
    """Patterns of the host names that are known to be this kind of forge."""
    token_variables: tuple[str, ...]
    """The environment variables that may hold its token, the preferred one first."""
    token_help: str
    routes: Routes
    page_size: PageSize
    headers: tuple[tuple[str, str], ...] = (("Accept", "application/json"),)
    ref_field = "ref"
    """The field of a pull request's head that names its branch."""
    state_field = "state"
    """The field of a commit status that holds its state."""
    may_push_field: str
    """The field by which a pull request's author lets maintainers push to the fork."""
    method_fields: Mapping[str, str]
    """For each merge method, the field of the repository that allows it."""
    newest_first: Mapping[str, str]
    """The query that sorts pull requests by their last change."""
    not_latest_fields: Mapping[str, str] = MappingProxyType({})
    """The fields that keep a new release from becoming the repository's latest."""

    def __init__(self, address: Address) -> None:
        from twinpage.forge.api import Api  # It loads httpx, which reading the declarations must not.

        self.address = address
        self.api = Api(self.api_root(), address.slug, self._require_token, dict(self.headers))

    @abstractmethod
    def api_root(self) -> str:
        """Return the address under which the server's API lives."""

    def find_token(self) -> Token | None:
        """Return the user's token for this forge, if there is one."""
        return read_token(self.token_variables)

    def token_advice(self) -> str:
        """Return the words that tell a user who has no token how to supply one."""
        return self.token_help

    def sign_in(self) -> str:
        """Return the repository's address, or raise if the token can only read."""
        overview = self.overview()
        if not overview.may_write:
            raise read_only_error(overview)
        return overview.place

    def overview(self) -> Overview:
        """Return what the repository tells this token about itself. Raise if it is archived."""
        return self._repository.read(self._parse_overview)

    def beside(self, full_name: str) -> Forge:
        """Return a forge of the same kind for another repository on this server."""
        return type(self)(self.address.beside(full_name))

    def user(self) -> str | None:
        """Return the token's account, if the token may ask. The server is asked once."""
        return self._user

    def allowed_methods(self) -> tuple[str, ...]:
        """Return the repository's merge methods. A token that may not see those settings gets them all."""
        fields = self.method_fields.items()
        return self._repository.read(lambda data: tuple(name for name, key in fields if data.get(key, True)))

    def recent_pulls(self, state: Literal["open", "closed"]) -> Iterator[Pull]:
        """Yield pull requests, the one that changed last first. Pages are read only as they are needed."""
        return self.list_pulls(state=state, **self.newest_first)

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        """Open a pull request. Raise `Refused` if the forge will not, as when one is open already."""
        fields = {**self.head_fields(source), "base": base, "title": title, "body": body}
        reply = self.api.call("POST", "/pulls", fields, allow=_REFUSED)
        if reply.status in _REFUSED:
            raise Refused(
                f"the forge did not open a pull request: {reply.message}", "run the same command again"
            )
        return reply.read(self._parse_pull)

    def head_fields(self, source: PullSource) -> dict[str, str]:
        """Return the fields that name the head in a request for a new pull request."""
        if not source.fork:
            return {"head": source.ref}
        owner = source.fork.partition("/")[0]
        return {"head": f"{owner}:{source.ref}"}

    def read_pull(self, number: int) -> Pull:
        """Return a pull request. Raise `Hidden` if the token sees none of this number."""
        reply = self.api.call("GET", f"/pulls/{number}", allow=(404,))
        if reply.status == 404:
            raise Hidden(
                f"{self.address.url} has no pull request {number}", "check the number, and the remote"
            )
        return reply.read(self._parse_pull)

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        """Replace the title and the description, and return the pull request as it then is."""
        reply = self.api.call("PATCH", f"/pulls/{number}", {"title": title, "body": body})
        return reply.read(self._parse_pull)

    def close_pull(self, number: int) -> None:
        """Close a pull request, and leave its branch."""
        self.api.call("PATCH", f"/pulls/{number}", {"state": "closed"})

    def own_comment(self, number: int, opening: str) -> Comment | None:
        """Return the first comment that the token's account wrote and that starts with `opening`."""
        for comment in self.api.pages(f"/issues/{number}/comments", parse_comments, self.page_size):
            if comment.body.startswith(opening) and self._is_own(comment):
                return comment
        return None

    def _is_own(self, comment: Comment) -> bool:
        """Return whether the token's account wrote the comment."""
        user = self.user()
        if user:
            return comment.author.lower() == user.lower()
        # A token that may not ask whose it is belongs to an app, as a workflow's own does.
        return comment.is_by_app

    def add_comment(self, number: int, body: str) -> None:
        """Post a new comment on a pull request."""
        self.api.call("POST", f"/issues/{number}/comments", {"body": body})

    def edit_comment(self, id: int, body: str) -> None:
        """Replace the text of a comment."""
        self.api.call("PATCH", f"/issues/comments/{id}", {"body": body})

    def edit_url(self, source: PullSource, path: str, line: int) -> str | None:
        """Return where a browser edits a file of a pull request's branch, or None if the branch is gone."""
        if source.fork == "" or not source.ref:
            return None
        address = self.address.beside(source.fork) if source.fork else self.address
        place = quote(f"{source.ref}/{path}", errors="surrogateescape")
        return f"{address.url}/{self.routes.edit}/{place}#L{line}"

    def publish(
        self, tag: str, notes: str, *, draft: bool = False, prerelease: bool = False, latest: bool = True
    ) -> str:
        """Create the release of a pushed tag unless it exists, and return its address."""
        if url := self._find_release_url(tag):
            return url
        fields = {"tag_name": tag, "name": tag, "body": notes, "draft": draft, "prerelease": prerelease}
        if not latest:
            fields.update(self.not_latest_fields)
        reply = self.create_release(fields)
        if reply.status not in _REFUSED:
            return reply.read(parse_web_url)
        if url := self._find_release_url(tag):  # The tag's own workflow was quicker.
            return url
        raise Refused(f"the forge did not create the release: {reply.message}", "run the same command again")

    def create_release(self, fields: Mapping[str, object]) -> "ApiResponse":
        """Send the request for a new release. A refusal is returned, and not raised."""
        return self.api.call("POST", "/releases", fields, allow=_REFUSED)

    def file_url(self, tag: str, path: str) -> str:
        """Return the web page of a file as it is at a tag."""
        return f"{self.address.url}/{self.routes.tagged}/{quote(tag)}/{quote(path)}"

    def list_pulls(self, **query: str) -> Iterator[Pull]:
        """Yield the pull requests that match a query, page after page."""
        return self.api.pages("/pulls", self._parse_pulls, self.page_size, **query)

    def checks(self, commit: str) -> list[Check]:
        """Return the commit's statuses."""
        parse = partial(parse_statuses, state_field=self.state_field)
        return list(self.api.pages(f"/commits/{commit}/status", parse, self.page_size))

    @cached_property
    def _repository(self) -> "ApiResponse":
        return self.api.call("GET", "")

    @cached_property
    def _user(self) -> str | None:
        return self.api.user()

    def _find_release_url(self, tag: str) -> str | None:
        reply = self.api.call("GET", f"/releases/tags/{quote(tag, safe='')}", allow=(404,))
        if reply.status != 404:
            return reply.read(parse_web_url)
        # GitHub finds no draft by its tag, and would make a second one.
        newest = self.api.call("GET", "/releases", query={self.page_size.parameter: self.page_size.items})
        urls = newest.read(lambda data: {release["tag_name"]: release["html_url"] for release in data})
        return urls.get(tag)

    def _require_token(self) -> Token:
        if token := self.find_token():
            return token
        help = f"{self.token_advice()}; `twinpage land --check` needs no token"
        raise TwinpageError(f"no token for {self.address.host}", help)

    def _parse_pull(self, data: Any) -> Pull:
        return parse_pull(data, ref_field=self.ref_field, may_push_field=self.may_push_field)

    def _parse_pulls(self, data: Any) -> list[Pull]:
        return [self._parse_pull(pull) for pull in data]

    def _parse_overview(self, data: Any) -> Overview:
        full_name = data["full_name"]
        if data.get("archived"):
            raise TwinpageError(f"{self.address.url} is archived", "`twinpage land --check` still works")
        permissions = data.get("permissions") or {}
        # An app's token is given no role in the repository at all, and may still be able to write.
        may_write = permissions.get("push") or not permissions.get("pull")
        parent = (data.get("parent") or {}).get("full_name")
        return Overview(f"{self.address.site}/{full_name}", full_name, may_write, parent)


def head_moved_error() -> Refused:
    """Return the refusal for a merge whose head is no longer the one that was confirmed."""
    return Refused(
        "the branch was pushed to after the confirmation, so nothing was merged",
        "run the same command without --confirm to see what changed",
    )


def read_only_error(overview: Overview) -> TwinpageError:
    """Return the error for a token that cannot write to the repository."""
    return TwinpageError(
        f"the token can only read {overview.place}",
        "use a token with write access, or `twinpage land --check`, which needs none",
    )
