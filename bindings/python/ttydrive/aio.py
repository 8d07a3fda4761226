"""The same API for asyncio. Cancelling a task cancels its call.

async with ttydrive.aio.open(hermetic=True) as shell:
    assert (await shell.exec("echo hi")).output == "hi\\n"
"""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Coroutine, Generator
from typing import TYPE_CHECKING, Any

import ttydrive

from ._arguments import Chain, text
from ._async_calls import DriverCalls, LocatorCalls, SessionCalls
from ._base import SessionBase
from ._connection import Connection, Link, Response, opening, result_of
from .errors import DriverError

if TYPE_CHECKING:
    from typing_extensions import Self


__all__ = ["Driver", "Locator", "Opening", "Session", "driver", "open", "shared"]


async def _perform(connection: Connection, operation: str, params: dict[str, Any]) -> Any:
    __tracebackhide__ = True
    loop = asyncio.get_running_loop()
    answer: asyncio.Future[Response] = loop.create_future()

    def settle(response: Response) -> None:
        if not answer.done():
            answer.set_result(response)

    def done(response: Response) -> None:
        # The loop may have been closed meanwhile.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(settle, response)

    call = connection.start(operation, params, done)
    try:
        response = await answer
    except BaseException:
        connection.cancel(call)
        raise
    return result_of(operation, response)


class Locator(Chain, LocatorCalls):
    """What to look for on a screen. It looks anew at each use, and an action needs one match."""

    def __init__(self, session: Session, data: dict[str, Any]) -> None:
        self._session, self._data = session, data

    async def _call(self, operation: str, params: dict[str, Any]) -> Any:
        return await self._session._call(operation, {**params, "locator": self._data})


class Session(SessionBase[Locator], SessionCalls):
    """A terminal with a program in it. `async with` closes it."""

    async def _call(self, operation: str, params: dict[str, Any]) -> Any:
        return await _perform(self._connection(), operation, {"session": self.name, **params})

    def _locate(self, data: dict[str, Any]) -> Locator:
        return Locator(self, data)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        with contextlib.suppress(DriverError):
            await self.close()


class Opening(Coroutine[Any, Any, Session]):
    """A session that opens at `await`, or for the length of an `async with`."""

    def __init__(self, work: Coroutine[Any, Any, Session]) -> None:
        self._work = work

    def __await__(self) -> Generator[Any, None, Session]:
        return self._work.__await__()

    def send(self, value: Any) -> Any:
        return self._work.send(value)

    def throw(self, *error: Any) -> Any:
        return self._work.throw(*error)

    def close(self) -> None:
        self._work.close()

    async def __aenter__(self) -> Session:
        self._session = await self._work
        return self._session

    async def __aexit__(self, *_: object) -> None:
        await self._session.__aexit__()


class Driver(DriverCalls[Opening]):
    """A set of sessions: its own, or if it is `shared` the daemon's."""

    def __init__(self, *, shared: bool = False) -> None:
        self._link = Link(shared)

    async def _call(self, operation: str, params: dict[str, Any]) -> Any:
        return await _perform(self._link.get(), operation, params)

    async def _session_after(self, operation: str, params: dict[str, Any]) -> Session:
        return Session((await self._call(operation, params))["name"], self._link)

    def _open(self, operation: str, params: dict[str, Any], name: str | None) -> Opening:
        return Opening(self._session_after(operation, opening(operation, params, name)))

    async def session(self, name: str) -> Session:
        """The open session that has this name."""
        return await self._session_after("status", {"session": text(name)})

    async def close(self) -> None:
        """Ends its process, and so its own sessions. The next call starts another."""
        await asyncio.to_thread(self._link.close)


driver = Driver()
"""The sessions of this process, which end with it."""
shared = Driver(shared=True)
"""The daemon's named sessions, which the command line has too."""
driver._link, shared._link = ttydrive.driver._link, ttydrive.shared._link
open = driver.open
