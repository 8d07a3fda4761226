"""Times one job with tui-test and prints its median in milliseconds, and one more figure."""

import asyncio
import importlib
import resource
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

# Only the benchmark's own environment has the package, so it is not imported for the type checker.
TuiTest: Any = importlib.import_module("tui_test").TuiTest


async def median(rounds: int, job: Callable[[int], Awaitable[None]]) -> float:
    times = []
    for number in range(rounds):
        started = time.perf_counter()
        await job(number)
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


async def until_shown(terminal: Any, text: str) -> None:
    """Asking in a loop is far quicker than its own waits, which poll slowly."""
    while text not in await terminal.text():
        pass


async def main(job: str, argument: str) -> tuple[float, float]:
    terminal = TuiTest.ephemeral()

    async def execute(number: int) -> None:
        await terminal.submit(f"echo hi{number}")
        await terminal.wait_command()
        assert (await terminal.get_output()).strip() == f"hi{number}"
        assert await terminal.get_exit_code() == 0

    async def key(number: int) -> None:
        await terminal.type("x")
        await until_shown(terminal, "$ " + "x" * (number + 1))

    async def open_shell(_: int) -> None:
        await TuiTest.ephemeral().open(shell="bash", cols=80, rows=24, wait_ready=True)

    async def flood(_: int) -> None:
        await terminal.run("cat", argument, cols=80, rows=24)
        await terminal.wait_exit(timeout=120_000)
        await until_shown(terminal, "the end")

    async def picture(_: int) -> None:
        await terminal.screenshot("peer.png")

    if job == "exec":
        await terminal.open(shell="bash", cols=80, rows=24, wait_ready=True)
        return await median(40, execute), 0
    if job == "key":
        await terminal.run("bash", "--norc", cols=80, rows=24, env={"PS1": "$ "})
        await until_shown(terminal, "$")
        return await median(70, key), 0
    if job == "open":
        return await median(10, open_shell), 0
    if job == "flood":
        took = await median(1, flood)
        return took, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6
    await terminal.run("sh", "-c", f"cat {argument}; cat", cols=80, rows=24)
    await until_shown(terminal, "the end")
    return await median(30, picture), Path("peer.png").stat().st_size / 1000


if __name__ == "__main__":
    print(*asyncio.run(main(sys.argv[1], sys.argv[2])))
