"""The failure that a tool reports to its caller."""


class Refusal(Exception):
    """A tool's refusal, with a stable `code` and a message that says what happened and what to do next."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
