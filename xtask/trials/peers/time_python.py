"""Usage: time_python.py JOB. Prints its median in milliseconds, from ttydrive, pexpect or tui-test."""

import asyncio
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import ttydrive

# Only the benchmark's own environment has these, so they are not imported for the type checker.
pexpect: Any = importlib.import_module("pexpect")
replwrap: Any = importlib.import_module("pexpect.replwrap")
TuiTest: Any = importlib.import_module("tui_test").TuiTest

FLOOD = ["sh", "flood.sh"]
# Each test is a program, the text of its first screen, and keys with the text that they bring.
TESTS = [
    (
        ["sh", "-c", "seq -f 'row %g.' 500 | less"],
        "row 23.",
        [("Space", "row 46."), ("G", "row 500.")],
    ),
    (
        ["vim", "--clean", "-n", "a.txt"],
        "a.txt",
        [("i", "INSERT"), ("Z", "Z"), ("Q", "ZQ")],
    ),
    (
        [
            "dialog",
            "--checklist",
            "Fruit",
            "9",
            "30",
            "2",
            "a",
            "Apple",
            "off",
            "b",
            "Fig",
            "off",
        ],
        "Fig",
        [("Space", "[*] a"), ("Down", "Fig"), ("Space", "[*] b")],
    ),
]


def median(rounds: int, job: Callable[[], object]) -> float:
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        assert job()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def our_exec() -> float:
    with ttydrive.open(hermetic=True) as shell:
        return median(2000, lambda: shell.exec("echo hi").output == "hi\n")


def pexpect_exec(is_tuned: bool = False) -> float:
    shell = replwrap.bash()
    if is_tuned:
        shell.child.delaybeforesend = None
    return median(
        2000 if is_tuned else 40, lambda: "hi\r\n" in shell.run_command("echo hi")
    )


def our_flood() -> bool:
    with ttydrive.open(FLOOD) as app:
        return len(app.read_until("MARK", timeout=600).before) == 20_000_000


def pexpect_flood() -> bool:
    with pexpect.spawn(FLOOD[0], FLOOD[1:], timeout=600) as app:
        app.expect_exact("MARK")
        return len(app.before) > 20_000_000


def our_suite() -> float:
    took = 0.0
    for command, first, steps in TESTS:
        with ttydrive.open(command, hermetic=True) as app:
            app.wait_text(first)
            # vim goes on starting for some milliseconds after its first screen.
            app.wait_idle()
            started = time.perf_counter()
            for key, text in steps:
                app.press(key)
                app.wait_text(text)
            took += time.perf_counter() - started
    return took * 1000


async def tui_test_suite() -> float:
    took = 0.0
    for command, first, steps in TESTS:
        app = TuiTest.ephemeral()
        await app.run(*command, cols=80, rows=24)
        await app.get_by_text(first).wait()
        await app.wait_idle()
        started = time.perf_counter()
        for key, text in steps:
            await app.press(key)
            await app.get_by_text(text).wait()
        took += time.perf_counter() - started
        await app.close()
    return took * 1000


JOBS: dict[str, Callable[[], float]] = {
    "exec": our_exec,
    "pexpect exec": pexpect_exec,
    "pexpect tuned exec": lambda: pexpect_exec(is_tuned=True),
    "open": lambda: median(100, lambda: ttydrive.open("cat").close().closed),
    "pexpect open": lambda: median(20, lambda: pexpect.spawn("cat").close() is None),
    "flood": lambda: median(3, our_flood),
    "pexpect flood": lambda: median(3, pexpect_flood),
    "suite": lambda: statistics.median(our_suite() for _ in range(7)),
    "tui-test suite": lambda: statistics.median(
        asyncio.run(tui_test_suite()) for _ in range(7)
    ),
}
print(JOBS[sys.argv[1]]())
