"""Threads, forks, signals and deaths."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pytest

import ttydrive
import ttydrive.aio

PATIENCE = 40


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def about(pid: object, field: str) -> str:
    listed = subprocess.run(
        ["ps", "-o", f"{field}=", "-p", str(pid)], capture_output=True, check=False
    )
    return listed.stdout.decode().strip()


def python(source: str) -> "subprocess.Popen[str]":
    command, pipe = [sys.executable, "-uc", f"import os, sys, ttydrive\n{source}"], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True)


def test_threads_get_their_own_answers() -> None:
    with ttydrive.open(hermetic=True) as shell, ThreadPoolExecutor(8) as pool:
        outputs = pool.map(lambda number: shell.exec(f"echo {number}").output, range(40))
        assert list(outputs) == [f"{number}\n" for number in range(40)]


def test_ctrl_c_cancels_a_wait_and_spares_the_session() -> None:
    with python("""
import signal
# A background job inherits it as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
app = ttydrive.open("cat")
try:
    print("waiting")
    app.read_until("never", timeout=3600)
except KeyboardInterrupt:
    app.type("hi")
    print(app.read_until("hi", timeout=40).text)
""") as process:
        assert process.stdout and process.stdout.readline() == "waiting\n"
        eventually(lambda: about(process.pid, "state") == "S")
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.read() == "hi\n"


def test_a_fork_has_sessions_of_its_own_and_keeps_none_alive() -> None:
    with python("""
app = ttydrive.open("cat")
pid = app.status().pid
if os.fork() == 0:
    try:
        app.status()
    except ttydrive.DriverError as error:
        print(pid, "forked" in str(error), ttydrive.open(hermetic=True).exec("echo own").output, end="")
sys.stdin.read()
""") as process:
        assert process.stdout
        pid, *rest = process.stdout.readline().split()
        assert rest == ["True", "own"] and about(pid, "comm") == "cat"
        process.kill()
        eventually(lambda: about(pid, "state") in ("", "Z"))


@pytest.mark.parametrize("backend", ["pty", "tmux"])
def test_a_later_umask_counts(backend: Literal["pty", "tmux"]) -> None:
    with ttydrive.open(hermetic=True, backend=backend):
        before = os.umask(0o077)
        try:
            with ttydrive.open(hermetic=True, backend=backend) as shell:
                assert shell.exec("umask").output == "0077\n"
        finally:
            os.umask(before)


@pytest.mark.parametrize("shared", [False, True])
def test_an_open_that_is_cancelled_too_late_leaves_nothing(shared: bool) -> None:
    def is_open() -> bool:
        sessions = (ttydrive.shared if shared else ttydrive.driver).ls().sessions
        return any(session.name == "late" for session in sessions)

    async def main() -> None:
        driver = ttydrive.aio.shared if shared else ttydrive.aio.driver
        opening = asyncio.create_task(driver.open("cat", name="late"))
        await asyncio.sleep(0)
        eventually(is_open)
        opening.cancel()
        await asyncio.wait([opening])
        eventually(lambda: not is_open())

    asyncio.run(main())


@pytest.mark.parametrize("shared", [False, True])
def test_a_read_that_is_cancelled_too_late_loses_no_text(shared: bool) -> None:
    async def main() -> None:
        driver = ttydrive.aio.shared if shared else ttydrive.aio.driver
        async with driver.open(["sh", "-c", "echo one two; cat"]) as app:
            await app.wait_text("two", timeout=PATIENCE)
            for turns in range(1, 40):
                reading = asyncio.create_task(app.read_until("one"))
                await asyncio.sleep(0)
                # This blocks the loop, so that the response comes and is not delivered.
                time.sleep(turns / 10_000)  # noqa: ASYNC251
                reading.cancel()
                await asyncio.wait([reading])
            assert (await app.read_until("two", timeout=PATIENCE)).before == "one "

    asyncio.run(main())


def test_a_result_that_crosses_its_cancellation_comes_again() -> None:
    def is_answered() -> bool:
        return all(it.stage == "completed" for it in ttydrive.driver.queue_list().actions)

    async def main() -> None:
        async with ttydrive.aio.open(hermetic=True) as shell:
            for command, state in [("echo hi", "ready"), ("echo hi; read", "needs_input")]:
                running = asyncio.create_task(shell.exec(command))
                await asyncio.sleep(0)
                # This blocks the loop, so that the response comes and is not delivered.
                eventually(is_answered)
                running.cancel()
                await asyncio.wait([running])
                result = await shell.wait_ready(timeout=PATIENCE)
                assert (result.state, result.output) == (state, "hi\n")

    asyncio.run(main())


def test_a_driver_that_dies_fails_every_call() -> None:
    with ttydrive.Driver() as driver, ThreadPoolExecutor(3) as pool:
        app = driver.open("cat", backend="pty")
        waits = [pool.submit(app.wait_text, "never", timeout=3600) for _ in range(3)]
        os.kill(int(about(app.status().pid, "ppid")), signal.SIGKILL)
        for wait in waits:
            assert isinstance(wait.exception(PATIENCE), ttydrive.DriverError)
        with pytest.raises(ttydrive.DriverError, match="has ended"):
            app.status()
        assert driver.open(hermetic=True).exec("echo again").output == "again\n"
