"""The `terminal` fixture, its options, and what it adds to a failure's report."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import re
import shutil
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from . import driver
from ._arguments import GivenPath
from ._connection import opening
from ._sync import Driver, Session
from .errors import Error, UnmetError

TERMINAL = pytest.StashKey["Terminal"]()


class _TestedSession(Session):
    """A session whose baselines lie beside its test, and that leaves evidence behind."""

    def __init__(self, opened: dict[str, Any], terminal: Terminal) -> None:
        super().__init__(opened["name"], terminal._link)
        self._terminal, self._backend = terminal, opened["backend"]
        self._trace = terminal._scratch / f"{len(terminal._sessions)}.html"
        self._last_screen: str | None = None
        self._crash: UnmetError | None = None
        self._is_checked = False

    def _call(self, operation: str, params: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        self._is_checked = False
        if operation == "snapshot":
            given: GivenPath = params["file"]
            file = self._terminal._item.path.parent / given.given
            with self._claim(file) as update:
                return super()._call(operation, {"update": update, **params, "file": str(file)})
        if operation == "close":
            self._look_before_the_end()
        elif operation == "exec":
            # It would cover up how the last command ended.
            self._look_for_crash()
        elif operation == "trace" and params["action"] == "start":
            self._drop_trace()
        return super()._call(operation, params)

    @contextlib.contextmanager
    def _claim(self, file: Path) -> Generator[bool]:
        """Only a baseline's first use writes it, so that a later one which differs fails."""
        if self._terminal._claims is None:
            yield False
            return
        use = hashlib.sha256(bytes(file.resolve()) + self._backend.encode()).hexdigest()
        with open(self._terminal._claims / f"ttydrive-{use}", "a") as claim:
            fcntl.flock(claim, fcntl.LOCK_EX)
            is_first = claim.seek(0, 2) == 0
            claim.write("used")
            yield is_first

    def _look_for_crash(self) -> None:
        with contextlib.suppress(Error):
            try:
                self.check_crash()
            except UnmetError as crash:
                self._crash = self._crash or crash

    def _look_before_the_end(self) -> None:
        self._look_for_crash()
        with contextlib.suppress(Error):
            self._last_screen = self.screen(hide_secrets=True).text

    def _drop_trace(self) -> None:
        with contextlib.suppress(Error):
            self.trace_stop(discard=True)


class Terminal(Driver):
    """Opens a test's sessions. They are hermetic, and end with the test."""

    def __init__(self, item: pytest.Item, scratch: Path, claims: Path | None) -> None:
        self._link, self._item, self._scratch = driver._link, item, scratch
        # While baselines are updated, a folder that all of the run's workers share.
        self._claims = claims
        self._sessions: list[_TestedSession] = []
        self._has_run = self._has_failed = False

    def _open(self, operation: str, params: dict[str, Any], name: str | None) -> Session:
        __tracebackhide__ = True
        if operation == "open":
            backend = self._item.config.getoption("ttydrive_backend")
            params = {"hermetic": True, "backend": backend, **params}
        for replaced in self._sessions:
            if replaced.name == name:
                replaced._look_before_the_end()
        session = _TestedSession(self._call(operation, opening(operation, params, name)), self)
        self._sessions.append(session)
        Session._call(session, "trace", {"action": "start", "file": str(session._trace)})
        return session

    def close(self) -> None:
        """Closes the test's sessions."""
        for session in self._sessions:
            session._drop_trace()
            Session.__exit__(session)

    def _check_for_crashes(self) -> None:
        __tracebackhide__ = True
        for session in self._sessions:
            if not session._is_checked:
                session._look_for_crash()
                session._is_checked = True
            if session._crash:
                pytest.fail(str(session._crash), pytrace=False)

    def _check_after_teardown(self) -> None:
        """Another fixture's teardown may have quit a program, and so crashed it."""
        __tracebackhide__ = True
        try:
            self._check_for_crashes()
        except pytest.fail.Exception as crash:
            sections = [f"{title}:\n{text}" for title, text in self._evidence(str(crash))]
            report = "\n\n".join([str(crash), *sections])
            raise pytest.fail.Exception(report, pytrace=False) from None

    def _trace_path(self, index: int) -> Path:
        whole = self._item.nodeid.partition("::")[2].replace("::", ".")
        test = re.sub(r"[^\w.-]+", "_", whole, flags=re.ASCII)[:150]
        if test != whole:
            test += f"-{hashlib.sha256(whole.encode()).hexdigest()[:6]}"
        number = f".{index + 1}" if index else ""
        name = f"{self._item.path.stem}.{test}{number}.{self._sessions[index]._backend}"
        return self._item.path.with_name(f"{name}.actual.html")

    def _evidence(self, failure: str) -> Iterator[tuple[str, str]]:
        """A section of the report for each session."""
        self._has_failed = True
        for index, session in enumerate(self._sessions):
            screen = session._last_screen
            with contextlib.suppress(Error):
                screen = session.screen(hide_secrets=True).text
                session.trace_stop(failure=failure)
            text = "The screen cannot be read." if screen is None else screen
            with contextlib.suppress(OSError):
                text += f"\n\nTrace: {shutil.move(session._trace, self._trace_path(index))}"
            yield f"terminal {session.name}", text


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ttydrive")
    group.addoption(
        "--ttydrive-update", action="store_true", help="write baselines that are missing or differ"
    )
    group.addoption(
        "--ttydrive-backend", choices=["pty", "tmux", "xvfb"], help="for sessions that name none"
    )


@pytest.fixture
def terminal(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Terminal]:
    """Opens terminals with `terminal.open(...)`. They are hermetic, and end with the test."""
    claims = None
    if request.config.getoption("ttydrive_update"):
        base = tmp_path_factory.getbasetemp()
        claims = base.parent if hasattr(request.config, "workerinput") else base
    with (
        tempfile.TemporaryDirectory() as scratch,
        Terminal(request.node, Path(scratch), claims) as own,
    ):
        request.node.stash[TERMINAL] = own
        yield own
        if own._has_run and not own._has_failed:
            own._check_after_teardown()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    __tracebackhide__ = True
    yield
    if own := item.stash.get(TERMINAL, None):
        own._check_for_crashes()
        own._has_run = True
        # A subtest that has failed does not fail this call.
        for index in range(0 if own._has_failed else len(own._sessions)):
            own._trace_path(index).unlink(missing_ok=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    own = item.stash.get(TERMINAL, None)
    if own and report.failed and call.excinfo and call.when != "teardown":
        report.sections.extend(own._evidence(call.excinfo.exconly()))
    return report
