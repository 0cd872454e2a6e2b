"""The errors that a user sees."""


class TwinpageError(Exception):
    """Wrong usage, configuration or environment: printed without a traceback, exit code 2."""

    def __init__(self, message: str, help: str) -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help

    def __str__(self) -> str:
        return self.message


class Unreadable(TwinpageError):
    """A file that cannot be taken as a page. The message continues a sentence: "<path> <message>"."""

    def __init__(self, message: str, help: str, line: int = 1) -> None:
        super().__init__(message, help)
        self.line = line


class Refused(TwinpageError):
    """The forge or the remote said no. This blocks the gate (exit 1): the environment is sound."""


def from_os_error(error: OSError) -> TwinpageError:
    """Turn an error of the file system into one that a user can act on."""
    return TwinpageError(str(error), "check the path, its permissions and the free space, then try again")
