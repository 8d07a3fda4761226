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
        self._trace = Path(terminal._scratch.name) / f"{len(terminal._sessions)}.html"
        self._last_screen: str | None = None
        self._crash: UnmetError | None = None
        self._is_checked = False
        # Its fixture may check the exit code at teardown.
        self._is_a_fixtures = not terminal._has_started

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
        if self._terminal._claims is None or self._terminal._is_expected_to_fail():
            yield False
            return
        use = hashlib.sha256(bytes(file.resolve()) + self._backend.encode()).hexdigest()
        with open(self._terminal._claims / f"ttydrive-{use}", "a") as claim:
            fcntl.flock(claim, fcntl.LOCK_EX)
            is_first = claim.seek(0, 2) == 0
            claim.write("used")
            yield is_first

    def _look_for_crash(self, any_code: bool = False) -> None:
        with contextlib.suppress(Error):
            try:
                Session._call(self, "check-crash", {"any_code": any_code})
            except UnmetError as crash:
                self._crash = self._crash or crash

    def _has_exited(self) -> bool:
        listed = self._terminal.ls().sessions
        return any(it.name == self.name and it.state == "exited" for it in listed)

    def _look_before_the_end(self) -> None:
        self._look_for_crash()
        with contextlib.suppress(Error):
            self._last_screen = self.screen(hide_secrets=True).text

    def _drop_trace(self) -> None:
        with contextlib.suppress(Error):
            self.trace_stop(discard=True)


class Terminal(Driver):
    """Opens a test's sessions. They are hermetic, and end with the test."""

    def __init__(self, item: pytest.Item, claims: Path | None) -> None:
        self._link, self._item = driver._link, item
        # It lasts until the teardown has been reported, which may need its traces.
        self._scratch = tempfile.TemporaryDirectory()
        # While baselines are updated, a folder that all of the run's workers share.
        self._claims = claims
        self._sessions: list[_TestedSession] = []
        self._has_started = self._has_run = self._has_failed = False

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

    def _is_expected_to_fail(self) -> bool:
        marks = self._item.iter_markers("xfail")
        return any(mark.kwargs.get("condition", all(mark.args)) for mark in marks)

    def _check_after_call(self) -> None:
        __tracebackhide__ = True
        for session in self._sessions:
            session._look_for_crash(any_code=session._is_a_fixtures)
            session._is_checked = True
        self._fail_for_crash()

    def _check_after_teardown(self) -> None:
        """Another fixture's teardown may have used a program, and so failed or crashed it."""
        __tracebackhide__ = True
        for session in self._sessions:
            if not session._is_checked or (session._is_a_fixtures and session._has_exited()):
                session._look_before_the_end()
                with contextlib.suppress(Error):
                    session.trace_stop(failure=session._crash.message if session._crash else None)
        self._fail_for_crash()

    def _fail_for_crash(self) -> None:
        __tracebackhide__ = True
        for session in self._sessions:
            if session._crash:
                pytest.fail(str(session._crash), pytrace=False)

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
    with Terminal(request.node, claims) as own:
        request.node.stash[TERMINAL] = own
        yield own
        if own._has_run and not own._has_failed:
            own._check_after_teardown()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    __tracebackhide__ = True
    if own := item.stash.get(TERMINAL, None):
        own._has_started = True
    yield
    if own := item.stash.get(TERMINAL, None):
        own._check_after_call()
        own._has_run = True
        # A subtest that has failed does not fail this call.
        for index in range(0 if own._has_failed else len(own._sessions)):
            own._trace_path(index).unlink(missing_ok=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    own, is_over = item.stash.get(TERMINAL, None), call.when == "teardown"
    if own and report.failed and call.excinfo and not (is_over and own._has_failed):
        report.sections.extend(own._evidence(call.excinfo.exconly()))
    if own and is_over:
        own._scratch.cleanup()
    return report
