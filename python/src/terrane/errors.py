"""What Terrane refuses, and what it warns of."""

from collections.abc import Sequence


class TerraneError(Exception):
    """A refusal. `code` is stable; `file`, `line` and the field's `path` are there where they are known."""

    def __init__(
        self, message: str, code: str, file: str | None = None, line: int | None = None, path: Sequence[str | int] = ()
    ) -> None:
        # All of them, so that the error survives the way back from a worker process.
        super().__init__(message, code, file, line, path)
        self.message = message
        self.code = code
        self.file = file or None
        self.line = line if file else None
        self.path = tuple(path)

    def __str__(self) -> str:
        return self.message


class TerraneWarning(UserWarning):
    """What the command line would print as a warning."""
