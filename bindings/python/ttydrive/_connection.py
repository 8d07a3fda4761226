"""A `ttydrive serve --stdio` process, and the calls that wait for it."""

from __future__ import annotations

import atexit
import contextlib
import itertools
import json
import os
import shutil
import subprocess
import threading
import weakref
from collections.abc import Callable
from typing import Any

from . import errors
from ._arguments import os_text

Response = dict[str, Any]

# The server cannot tell which call a longer line was.
MAX_LINE = 96 << 20
# How long the server gets to end its sessions and finish their recordings.
CLOSING_SECONDS = 30

_live: weakref.WeakSet[Connection] = weakref.WeakSet()
_links: weakref.WeakSet[Link] = weakref.WeakSet()
_numbers = itertools.count(1)


def _binary() -> str:
    if named := os.environ.get("TTYDRIVE_BINARY"):
        return named
    # This import is slow, and most processes that load the pytest plugin never need it.
    from importlib.metadata import distributions

    files = (file for it in distributions(name="ttydrive") for file in it.files or [])
    own = (shutil.which(str(file.locate())) for file in files if file.name == "ttydrive")
    return next(filter(None, own), "ttydrive")


def _failure(message: str, hint: str) -> Response:
    return {"error": {"data": {"kind": "daemon", "message": message, "hint": hint}}}


def result_of(operation: str, response: Response) -> Any:
    __tracebackhide__ = True
    if "error" in response:
        if operation == "close" and response["error"]["data"]["kind"] == "no_session":
            return {"closed": []}
        raise errors._read(operation, response["error"]["data"])
    result = response["result"]
    if isinstance(result, dict) and result.get("found") is False:
        raise errors._not_printed(result)
    return result


class Connection:
    def __init__(self, is_shared: bool) -> None:
        command = [_binary(), "serve", "--stdio", *["--shared"] * is_shared]
        pipe = subprocess.PIPE
        try:
            # In a session of its own, it does not get the Ctrl+C that is meant for Python.
            self.process = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, start_new_session=True
            )
        except OSError as cause:
            message = f"cannot start {command[0]}: {cause.strerror}"
            raise errors.DriverError(message, hint="install the ttydrive package again") from cause
        assert self.process.stdin and self.process.stdout
        self._requests, self._responses = self.process.stdin, self.process.stdout
        self._writing = threading.Lock()
        self._waiting: dict[int, Callable[[Response], object]] = {}
        # What every call gets once the server is gone.
        self.end: Response | None = None
        self._is_torn = False
        _live.add(self)
        threading.Thread(target=self._read, name="ttydrive", daemon=True).start()

    def start(self, method: str, params: object, done: Callable[[Response], object]) -> int:
        """Sends a request, and returns its id. `done` is called once, in any thread."""
        call = next(_numbers)
        request = {"jsonrpc": "2.0", "id": call, "method": method, "params": params}
        line = json.dumps(request, ensure_ascii=False, allow_nan=False).encode()
        if len(line) > MAX_LINE:
            raise errors.UsageError("the request is over 96 MiB", "limit", "send less at a time")
        self._waiting[call] = done
        if self.end is None:
            self._write(line)
        else:
            self._answer(call, self.end)
        return call

    def cancel(self, call: int) -> None:
        self._waiting.pop(call, None)
        # Even if it has been answered, since a read or an `open` is then undone.
        self._write_cancel(call)

    def close(self) -> None:
        """Ends the server, and returns when its sessions are gone."""
        ended = self.end = self.end or _failure("the driver was closed", "open a new session")
        for call in list(self._waiting):
            self._answer(call, ended)
            self._write_cancel(call)
        self._requests.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(CLOSING_SECONDS)

    def disown(self) -> None:
        """Lets go of the pipes in a child of `fork`, which would keep the server alive."""
        message = "this session belongs to the process that was forked"
        self.end = _failure(message, "open another in this one")
        self._requests.close()
        self._responses.close()
        self.process.returncode = 0

    def _write_cancel(self, call: int) -> None:
        self._write(b'{"jsonrpc":"2.0","method":"cancel","params":{"id":%d}}' % call)

    def _write(self, line: bytes) -> None:
        # If the server has gone, the reader tells each call so.
        with self._writing, contextlib.suppress(BrokenPipeError, ValueError):
            # A KeyboardInterrupt may have left half a line.
            rest = memoryview(b"\n" * self._is_torn + line + b"\n")
            self._is_torn = True
            while rest:
                rest = rest[self._requests.write(rest) :]
            self._is_torn = False

    def _answer(self, call: int, response: Response) -> None:
        if done := self._waiting.pop(call, None):
            done(response)

    def _read(self) -> None:
        # A buffered reader holds a lock, which a child of `fork` could never take.
        pieces: list[bytes] = []
        try:
            while chunk := self._responses.read(1 << 16):
                *ends, rest = chunk.split(b"\n")
                for end in ends:
                    response = json.loads(b"".join([*pieces, end]))
                    pieces.clear()
                    self._answer(response["id"], response)
                pieces.append(rest)
        finally:
            self._responses.close()
            message = f"the ttydrive process has ended, with code {self.process.wait()}"
            ended = self.end = self.end or _failure(message, "open a new session")
            for call in list(self._waiting):
                self._answer(call, ended)
            self._requests.close()


class Link:
    """A connection that is made when it is needed, and again after it has ended."""

    def __init__(self, is_shared: bool) -> None:
        self.is_shared = is_shared
        self._lock = threading.Lock()
        self._connection: Connection | None = None
        _links.add(self)

    def get(self) -> Connection:
        with self._lock:
            if self._connection is None or self._connection.end:
                self._connection = Connection(self.is_shared)
            return self._connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()


def opening(operation: str, params: dict[str, Any], name: str | None) -> dict[str, Any]:
    """`params` with a name for the session, and with this process's folder and variables."""
    params = {
        "session": f"python-{os.getpid()}-{next(_numbers)}" if name is None else name,
        **params,
    }
    if operation == "open":
        params["inherited"] = [[os_text(key), os_text(it)] for key, it in os.environ.items()]
        params["cwd"] = params.get("cwd") or os.getcwd()
    return params


def _after_fork() -> None:
    for connection in _live:
        connection.disown()
    _live.clear()
    for link in _links:
        link._lock = threading.Lock()


def _close_all() -> None:
    for connection in list(_live):
        connection.close()


os.register_at_fork(after_in_child=_after_fork)
atexit.register(_close_all)
