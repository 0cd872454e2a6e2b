"""The base of a forge on a server: what it declares, and what the REST APIs have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import quote

from twinpage.forge.address import Address
from twinpage.forge.credentials import Token, token_in
from twinpage.forge.model import Check, CheckState, Comment, Forge, Hidden, Overview, Pull, PullSource
from twinpage.messages.errors import Refused, TwinpageError

if TYPE_CHECKING:
    from twinpage.forge.api import ApiResponse

_STATES: dict[str, CheckState] = {"success": "passed", "skipped": "passed", "pending": "pending"}
"""A commit status in any other state counts as failed."""


class Routes(NamedTuple):
    """What stands between the repository and the ref in the web address of each view."""

    file: str
    folder: str
    edit: str
    tagged: str


class Hosted(Forge):
    hosts: tuple[str, ...]
    """Patterns of the host names that are known to be this kind of forge."""
    token_variables: tuple[str, ...]
    token_help: str
    routes: Routes
    page_size: tuple[str, int]
    """The query parameter for the length of a page, and the most that it allows."""
    headers: tuple[tuple[str, str], ...] = (("Accept", "application/json"),)
    ref_field, state_field = "ref", "state"
    """The JSON fields for a pull request's head ref and for the state of a commit status."""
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
    def api_root(self) -> str: ...

    def find_token(self) -> Token | None:
        return token_in(self.token_variables)

    def token_advice(self) -> str:
        return self.token_help

    def sign_in(self) -> str:
        overview = self.overview()
        if not overview.may_write:
            raise read_only_error(overview)
        return overview.place

    def overview(self) -> Overview:
        name, archived, permissions, parent = self._repository.read(
            lambda data: (
                data["full_name"],
                data.get("archived"),
                data.get("permissions") or {},
                (data.get("parent") or {}).get("full_name"),
            )
        )
        if archived:
            raise TwinpageError(f"{self.address.url} is archived", "`twinpage land --check` still works")
        # An app's token is given no role in the repository at all, and may still be able to write.
        may_write = permissions.get("push") or not permissions.get("pull")
        return Overview(f"{self.address.site}/{name}", name, may_write, parent)

    def beside(self, full_name: str) -> Forge:
        return type(self)(self.address.beside(full_name))

    def user(self) -> str | None:
        return self._user

    def allowed_methods(self) -> tuple[str, ...]:
        """A token that may not see these settings is told nothing, which forbids nothing."""
        fields = self.method_fields.items()
        return self._repository.read(lambda data: tuple(name for name, key in fields if data.get(key, True)))

    def recent_pulls(self, state: Literal["open", "closed"]) -> Iterator[Pull]:
        return self.list_pulls(state=state, **self.newest_first)

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        fields = {**self.head_fields(source), "base": base, "title": title, "body": body}
        reply = self.api.call("POST", "/pulls", fields, allow=(409, 422))
        if reply.status in (409, 422):
            raise Refused(
                f"the forge did not open a pull request: {reply.message}", "run the same command again"
            )
        return reply.read(self._to_pull)

    def head_fields(self, source: PullSource) -> dict[str, str]:
        """How a request for a new pull request names its head."""
        return {"head": f"{source.fork.partition('/')[0]}:{source.ref}" if source.fork else source.ref}

    def read_pull(self, number: int) -> Pull:
        reply = self.api.call("GET", f"/pulls/{number}", allow=(404,))
        if reply.status == 404:
            raise Hidden(
                f"{self.address.url} has no pull request {number}", "check the number, and the remote"
            )
        return reply.read(self._to_pull)

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        return self.api.call("PATCH", f"/pulls/{number}", {"title": title, "body": body}).read(self._to_pull)

    def close_pull(self, number: int) -> None:
        self.api.call("PATCH", f"/pulls/{number}", {"state": "closed"})

    def own_comment(self, number: int, opening: str) -> Comment | None:
        """The first comment on a pull request that this token's account wrote and starts with `opening`."""
        for comment in self.api.pages(f"/issues/{number}/comments", _to_comments, self.page_size):
            if comment.body.startswith(opening) and self.is_own(comment):
                return comment
        return None

    def is_own(self, comment: Comment) -> bool:
        """A token that may not ask whose it is belongs to an app, as a workflow's own does."""
        user = self.user()
        return comment.author.lower() == user.lower() if user else comment.is_by_app

    def add_comment(self, number: int, body: str) -> None:
        self.api.call("POST", f"/issues/{number}/comments", {"body": body})

    def edit_comment(self, id: int, body: str) -> None:
        self.api.call("PATCH", f"/issues/comments/{id}", {"body": body})

    def edit_url(self, source: PullSource, path: str, line: int) -> str | None:
        """Where a file of a pull request's branch is edited in a browser. None if the branch is gone."""
        if source.fork == "" or not source.ref:
            return None
        address = self.address.beside(source.fork) if source.fork else self.address
        place = quote(f"{source.ref}/{path}", errors="surrogateescape")
        return f"{address.url}/{self.routes.edit}/{place}#L{line}"

    def publish(
        self, tag: str, notes: str, *, draft: bool = False, prerelease: bool = False, latest: bool = True
    ) -> str:
        if url := self._release_url(tag):
            return url
        fields = {"tag_name": tag, "name": tag, "body": notes, "draft": draft, "prerelease": prerelease}
        if not latest:
            fields.update(self.not_latest_fields)
        reply = self.create_release(fields)
        if reply.status not in (409, 422):
            return reply.read(lambda data: str(data["html_url"]))
        if url := self._release_url(tag):  # The tag's own workflow was quicker.
            return url
        raise Refused(f"the forge did not create the release: {reply.message}", "run the same command again")

    def create_release(self, fields: Mapping[str, object]) -> "ApiResponse":
        return self.api.call("POST", "/releases", fields, allow=(409, 422))

    def file_url(self, tag: str, path: str) -> str:
        return f"{self.address.url}/{self.routes.tagged}/{quote(tag)}/{quote(path)}"

    def list_pulls(self, **query: str) -> Iterator[Pull]:
        return self.api.pages("/pulls", lambda data: list(map(self._to_pull, data)), self.page_size, **query)

    def checks(self, commit: str) -> list[Check]:
        # The combined state is `pending` when there are no statuses, so only the items are read.
        return list(self.api.pages(f"/commits/{commit}/status", self._to_checks, self.page_size))

    @cached_property
    def _repository(self) -> "ApiResponse":
        return self.api.call("GET", "")

    @cached_property
    def _user(self) -> str | None:
        return self.api.user()

    def _release_url(self, tag: str) -> str | None:
        reply = self.api.call("GET", f"/releases/tags/{quote(tag, safe='')}", allow=(404,))
        if reply.status != 404:
            return reply.read(lambda data: str(data["html_url"]))
        # GitHub finds no draft by its tag, and would make a second one.
        newest = self.api.call("GET", "/releases", query=dict([self.page_size]))
        return newest.read(lambda data: {each["tag_name"]: each["html_url"] for each in data}).get(tag)

    def _to_checks(self, data: Any) -> list[Check]:
        statuses = data["statuses"] or ()
        return [Check(each["context"], _STATES.get(each[self.state_field], "failed")) for each in statuses]

    def _require_token(self) -> Token:
        if token := self.find_token():
            return token
        help = f"{self.token_advice()}; `twinpage land --check` needs no token"
        raise TwinpageError(f"no token for {self.address.host}", help)

    def _to_pull(self, data: Any) -> Pull:
        origin = data["head"]["repo"] or {}
        fork = None if origin.get("id") == data["base"]["repo"]["id"] else origin.get("full_name", "")
        # GitHub fills merge_commit_sha with a trial merge while the pull request is still open.
        merged = data.get("merged") or data.get("merged_at")
        return Pull(
            number=data["number"],
            label=data["html_url"],
            title=data["title"],
            body=data["body"] or "",
            source=PullSource(data["head"][self.ref_field], fork),
            head=data["head"]["sha"],
            base=data["base"]["ref"],
            draft=bool(data.get("draft")),
            merge_commit=data["merge_commit_sha"] if merged else None,
            closed=data["state"] == "closed",
            author=(data["user"] or {}).get("login", ""),
            maintainers_may_push=bool(data.get(self.may_push_field)),
        )


def _to_comments(data: Any) -> list[Comment]:
    comments = []
    for each in data:
        user = each["user"] or {}
        comments.append(
            Comment(each["id"], each["body"] or "", user.get("login", ""), user.get("type") == "Bot")
        )
    return comments


def head_moved() -> Refused:
    return Refused(
        "the branch was pushed to after the confirmation, so nothing was merged",
        "run the same command without --confirm to see what changed",
    )


def read_only_error(overview: Overview) -> TwinpageError:
    return TwinpageError(
        f"the token can only read {overview.place}",
        "use a token with write access, or `twinpage land --check`, which needs none",
    )
