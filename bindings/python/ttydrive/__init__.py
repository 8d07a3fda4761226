"""Drive real terminal programs: shells, REPLs, debuggers and TUIs.

with ttydrive.open(hermetic=True) as shell:
    assert shell.exec("echo hi").output == "hi\\n"
"""

from . import results
from ._sync import Driver, Locator, Session
from .errors import (
    DriverError,
    Error,
    FileError,
    RefusedError,
    SessionError,
    TimeoutError,
    UnmetError,
    UsageError,
)

driver = Driver()
"""The sessions of this process, which end with it."""
shared = Driver(shared=True)
"""The daemon's named sessions, which the command line has too."""
open = driver.open

__all__ = [
    "Driver",
    "DriverError",
    "Error",
    "FileError",
    "Locator",
    "RefusedError",
    "Session",
    "SessionError",
    "TimeoutError",
    "UnmetError",
    "UsageError",
    "driver",
    "open",
    "results",
    "shared",
]
