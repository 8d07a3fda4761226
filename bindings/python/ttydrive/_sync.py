"""The API whose calls block."""

from __future__ import annotations

import contextlib
import queue
from typing import TYPE_CHECKING, Any

from ._arguments import Chain, text
from ._base import SessionBase
from ._connection import Connection, Link, Response, opening, result_of
from ._sync_calls import DriverCalls, LocatorCalls, SessionCalls
from .errors import DriverError

if TYPE_CHECKING:
    from typing_extensions import Self


def perform(connection: Connection, operation: str, params: dict[str, Any]) -> Any:
    __tracebackhide__ = True
    answers: queue.SimpleQueue[Response] = queue.SimpleQueue()
    call = connection.start(operation, params, answers.put)
    try:
        response = answers.get()
    except BaseException:
        connection.cancel(call)
        raise
    return result_of(operation, response)


class Locator(Chain, LocatorCalls):
    """What to look for on a screen. It looks anew at each use, and an action needs one match."""

    def __init__(self, session: Session, data: dict[str, Any]) -> None:
        self._session, self._data = session, data

    def _call(self, operation: str, params: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        return self._session._call(operation, {**params, "locator": self._data})


class Session(SessionBase[Locator], SessionCalls):
    """A terminal with a program in it. `with` closes it."""

    def _call(self, operation: str, params: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        return perform(self._connection(), operation, {"session": self.name, **params})

    def _locate(self, data: dict[str, Any]) -> Locator:
        return Locator(self, data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(DriverError):
            self.close()


class Driver(DriverCalls[Session]):
    """A set of sessions: its own, or if it is `shared` the daemon's. `with` closes its own."""

    def __init__(self, *, shared: bool = False) -> None:
        self._link = Link(shared)

    def _call(self, operation: str, params: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        return perform(self._link.get(), operation, params)

    def _open(self, operation: str, params: dict[str, Any], name: str | None) -> Session:
        __tracebackhide__ = True
        params = opening(operation, params, name)
        return Session(self._call(operation, params)["name"], self._link)

    def session(self, name: str) -> Session:
        """The open session that has this name."""
        return Session(self._call("status", {"session": text(name)})["name"], self._link)

    def close(self) -> None:
        """Ends its process, and so its own sessions. The next call starts another."""
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
