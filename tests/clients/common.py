"""What the clients share. The Rust suite gives each run a folder and a daemon of its own."""

import os
import subprocess
import time
from collections.abc import Callable

TTYDRIVE = os.environ["TTYDRIVE_BINARY"]
# Long enough for anything on a loaded machine. Only a failing test waits it out.
PATIENCE = 40


def run(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [TTYDRIVE, *words], capture_output=True, text=True, timeout=2 * PATIENCE, check=False
    )


def ok(*words: str) -> str:
    """The output of a command that must succeed."""
    ran = run(*words)
    assert ran.returncode == 0, ran
    return ran.stdout


def eventually(what: str, holds: Callable[[], bool]) -> None:
    """Waits for a condition that has no event to wait on."""
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"never true: {what}"
        time.sleep(0.005)
