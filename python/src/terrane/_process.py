"""The one Terrane process of this interpreter. Its side of the messages is in src/commands/pipe."""

import atexit
import contextlib
import json
import os
import shutil
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from .errors import TerraneError, TerraneWarning

PROTOCOL = 1
PIPE_BYTES = 2**20
STOP_SECONDS = 5

#: Told the share of a job that is done, from 0 to 1.
OnProgress = Callable[[float], object]


class _Fault(TypedDict, total=False):
    message: str
    code: str
    file: str
    line: int
    path: list[str | int]


class _Message(TypedDict, total=False):
    protocol: int
    warning: str
    progress: dict[str, float]
    part: object
    error: _Fault
    result: object


def _command() -> list[str]:
    """The TERRANE variable's, or the nearest project's, or the one on the path."""
    installed = (folder / "node_modules/terrane/dist/terrane.js" for folder in (Path.cwd(), *Path.cwd().parents))
    found = os.environ.get("TERRANE") or next(map(str, filter(Path.is_file, installed)), shutil.which("terrane"))
    if not found:
        raise TerraneError(
            "Terrane was not found; install it with npm, or set TERRANE to its terrane.js", "unavailable"
        )
    return ["node", found] if found.endswith(".js") else [found]


def _plain(value: object) -> object:
    """JSON for what a config may hold besides Python's own types."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be given to Terrane")


def to_json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except ValueError:
        raise TerraneError("every number of a config or an option must be finite", "invalid_value") from None


class _Process:
    def __init__(self) -> None:
        command = _command()
        try:
            # In a session of its own, or on Windows a group, Ctrl-C reaches it only through `stop`.
            self.child = subprocess.Popen(
                [*command, "pipe"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise TerraneError(f"{command[0]} cannot be started: {error.strerror}", "unavailable") from None
        assert self.child.stdin
        assert self.child.stdout
        self.input = open(self.child.stdin.fileno(), "wb", closefd=False)  # noqa: SIM115
        self.output = open(self.child.stdout.fileno(), "rb", closefd=False)  # noqa: SIM115
        if sys.platform == "linux":
            import fcntl

            # Fewer turns for a large grid. A user's share of pipe memory may be used up.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self.output, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        if self.output.readline().strip() != b'{"protocol":%d}' % PROTOCOL:
            self.stop()
            raise TerraneError(
                f"{command[-1]} is not the release of Terrane that this package came with", "unavailable"
            )

    def send(self, line: str, arrays: list[NDArray[np.float64]]) -> None:
        try:
            self.input.write(f"{line}\n".encode())
            for array in arrays:
                self.input.write(array.reshape(-1).data)
            self.input.flush()
        except OSError:
            # Windows calls a broken pipe an invalid argument.
            raise EOFError from None

    def receive(self) -> _Message:
        def with_array(value: dict[str, tuple[str, int]]) -> object:
            if "$array" not in value:
                return value
            dtype, length = value["$array"]
            array = np.empty(length, dtype)
            if self.output.readinto(array.view(np.uint8).data) < array.nbytes:
                raise EOFError
            return array

        line = self.output.readline()
        if not line.endswith(b"\n"):
            raise EOFError
        return cast(_Message, json.loads(line, object_hook=with_array))

    def stop(self) -> None:
        """Lets it remove its unfinished files first."""
        self.child.terminate()
        with contextlib.suppress(OSError):
            self.input.close()
        self.output.close()
        try:
            self.child.communicate(timeout=STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.communicate()


_process: _Process | None = None
_lock = threading.Lock()


def close() -> None:
    """Ends the Terrane process, and frees its memory. The next call starts another."""
    with _lock:
        _stop()


def _stop() -> None:
    global _process
    process, _process = _process, None
    if process:
        process.stop()


def _forget() -> None:
    """A forked child, such as a data loader's, starts a process of its own."""
    global _process, _lock
    if _process:
        _inherited.append(_process)
    _process, _lock = None, threading.Lock()


#: Kept, since collecting them would flush and close pipes that are the parent's.
_inherited: list[_Process] = []
atexit.register(_stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)


def call(
    name: str,
    given: Mapping[str, object],
    arrays: Mapping[str, NDArray[np.float64]] | None = None,
    on_progress: OnProgress | None = None,
    on_part: Callable[[object], None] | None = None,
) -> object:
    global _process
    arrays = arrays or {}
    marks = {key: {"$array": ["float64", array.size]} for key, array in arrays.items()}
    line = to_json({"call": name, "given": {**given, **marks}})
    said: list[str] = []
    with _lock:
        if _process and _process.child.poll() is not None:
            _stop()
        try:
            _process = _process or _Process()
            _process.send(line, [np.ascontiguousarray(array, np.float64) for array in arrays.values()])
            while not {"result", "error"} & (message := _process.receive()).keys():
                if "warning" in message:
                    said.append(message["warning"])
                elif "part" in message and on_part:
                    on_part(message["part"])
                elif "progress" in message and on_progress:
                    on_progress(message["progress"]["done"] / message["progress"]["total"])
        except EOFError:
            _stop()
            raise TerraneError("the Terrane process ended during the call", "worker_failed") from None
        except BaseException:
            # The rest of this answer would be taken for the next one.
            _stop()
            raise
    for warning in said:
        warnings.warn(warning, TerraneWarning, stacklevel=4)
    if "error" in message:
        raise TerraneError(**message["error"])
    return message["result"]
