"""A conversation with a model, kept fit to be sent again however a reply ends.

An API refuses a conversation that holds an empty message, a tool call without its result, or something that
it has refused before. `Chat` keeps those out. providers.py has the part that differs between APIs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from steadyhand import Result

CALLS_LOST = (
    "Your last tool calls ran, but the API refused them or their results, so they were removed from this "
    "conversation. Check the state of the files before you go on, and ask for less output."
)
NO_KEY = "none"  # A local server wants no key, but the SDKs insist on one.
REFUSED_STATUSES = (400, 413, 422)  # The same messages would meet these again.

Listener = Callable[[str, str], None]  # Gets "text" or "reasoning", and the next piece of it.


class ChatError(Exception):
    """A failed request. Its message is for the user, and names the cause and the next step."""


@dataclass(frozen=True)
class ToolCall:
    """A tool call that the model has asked for."""

    id: str
    name: str
    arguments: object  # A mapping or JSON text, unchecked: the Toolbox takes either.


class Chat(ABC):
    """The messages of one conversation, and the client that sends them."""

    KEY: str  # The environment variable that holds the API key.

    def __init__(self, sdk, client) -> None:
        self._sdk = sdk
        self._client = client
        self.clear()

    def clear(self) -> None:
        """Forget the conversation."""
        self._messages: list[dict] = []
        self._safe_count = 0  # How many messages, from the start, a refusal cannot be blamed on.
        self._has_new_results = False  # Whether the messages after those hold tool results.

    def check_key(self) -> str | None:
        """Return a warning if a remote server is given no key. It may not need one, so that is no error."""
        host = urlsplit(str(self._client.base_url)).hostname
        if self._client.api_key == NO_KEY and host not in ("127.0.0.1", "::1", "localhost"):
            return f"{self.KEY} is not set. If {host} needs a key, put it in that variable and start again."
        return None

    def add_prompt(self, text: str) -> None:
        """Add a message from the user."""
        self._messages.append({"role": "user", "content": text})

    def add_results(self, results: list[tuple[ToolCall, Result]]) -> None:
        """Add the result of each call in the last reply."""
        self._messages += self._build_result_messages(results)
        self._has_new_results = True

    async def reply(self, listener: Listener) -> list[ToolCall]:
        """Stream the next reply to the listener, and return its calls.

        A reply that is stopped or cut short leaves its text in the conversation, but not its calls.
        """
        partial_reply = {"text": "", "reasoning": ""}

        def collect(kind: str, piece: str) -> None:
            partial_reply[kind] += piece
            listener(kind, piece)

        try:
            message, calls = await self._stream(collect)
        except self._sdk.APIStatusError as error:
            raise ChatError(f"{error.message}\n{self._recover(error.status_code)}") from error
        except self._sdk.APIConnectionError as error:
            raise ChatError(
                f"the connection to {self._client.base_url} failed. Check --base-url and the network, "
                "then send a message to go on."
            ) from error
        else:
            self._accept(message, has_calls=bool(calls))
            partial_reply["text"] = ""  # The whole reply is in, so `finally` has nothing to add.
            return calls
        finally:
            # The user has read this much, so the model must know that it said it.
            if partial_reply["text"].strip():
                self._accept(self._build_reply_message(**partial_reply), has_calls=False)

    def _accept(self, message: dict, has_calls: bool) -> None:
        """Add a reply. It shows that the API has taken all the messages before it."""
        if has_calls or message["content"]:  # The APIs refuse an empty message.
            self._messages.append(message)
        self._safe_count = len(self._messages)
        if has_calls:
            self._safe_count -= 1  # If their results are refused, the calls must go with them.
        self._has_new_results = False

    def _recover(self, status: int) -> str:
        """Take refused messages out, lest every later request be refused too. Return advice for the user."""
        if status in REFUSED_STATUSES:
            del self._messages[self._safe_count :]
            if self._has_new_results:
                self.add_prompt(CALLS_LOST)
                self._safe_count = len(self._messages)
                self._has_new_results = False
            return "What the API refused will not be sent again. Send another message, or start a new chat."
        if status in (401, 403):
            return f"Check {self.KEY}, and start again."
        if status == 404:
            return "Check --model and --base-url."
        return "Send a message to try again."

    def _build_reply_message(self, text: str, reasoning: str) -> dict:
        return {"role": "assistant", "content": text}

    @abstractmethod
    def _build_result_messages(self, results: list[tuple[ToolCall, Result]]) -> list[dict]:
        """Return the messages that give the model the results of its calls."""

    @abstractmethod
    async def _stream(self, listener: Listener) -> tuple[dict, list[ToolCall]]:
        """Ask for a reply, and return it as a message together with its calls."""
