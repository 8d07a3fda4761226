"""What a call raises."""

from __future__ import annotations

import builtins
from typing import Any

from .results import ErrorKind


class Error(Exception):
    """A call has failed. Its text has the cause, the next step and the screen."""

    def __init__(
        self, message: str, kind: ErrorKind = "daemon", hint: str = "", screen: str | None = None
    ) -> None:
        super().__init__(message)
        self.message, self.kind, self.hint, self.screen = message, kind, hint, screen

    def __str__(self) -> str:
        lines = [self.message, *[f"hint: {self.hint}"] * bool(self.hint)]
        if self.screen is not None:
            lines += ["screen:", *(f"  | {row}".rstrip() for row in self.screen.split("\n"))]
        return "\n".join(lines)


class TimeoutError(Error, builtins.TimeoutError):
    """What was awaited did not happen in time."""


class UnmetError(Error, AssertionError):
    """An expectation does not hold, or what was awaited can no longer happen."""


class UnmetInTimeError(TimeoutError, UnmetError):
    """An expectation was waited for, and never held."""


class UsageError(Error, ValueError):
    """An argument is wrong, or past a limit. Nothing was done."""


class RefusedError(Error):
    """The program is in no state for this, so nothing was sent or confirmed."""


class SessionError(Error):
    """The session's program has ended, or there is no such session."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class DriverError(Error):
    """The `ttydrive` process, or a backend, has failed."""


_CLASSES: dict[str, type[Error]] = {
    "timeout": TimeoutError,
    "unmet": UnmetError,
    "usage": UsageError,
    "limit": UsageError,
    "refused": RefusedError,
    "incomplete": RefusedError,
    "exited": SessionError,
    "no_session": SessionError,
    "file": FileError,
}
# The steps that are no method of the same name.
_STEPS = {
    "any_answer": "reply(), press() or interrupt()",
    "reply_with_secret": "reply()",
    "reply_with_enter": 'reply("")',
    "press_enter": 'press("Enter")',
    "learn_prompt": "patterns_learn()",
    "wait": "wait_ready()",
    "follow_output": "wait_output()",
    "raw_output": "output(raw=True)",
    "close_all": "close()",
    "session_option": "name=",
}


def _worded(part: dict[str, Any]) -> str:
    match part.get("step"):
        case str(step):
            return _STEPS.get(step, f"{step}()")
        case {"option": option}:
            return f"the option {option.replace('-', '_')}"
        case {"command": words}:
            return "_".join(filter(str.islower, words.replace("-", " ").split())) + "()"
        case {"help": verb}:
            return f"the documentation of {verb}"
        case _:
            return str(part["text"])


def _read(operation: str, data: dict[str, Any]) -> Error:
    hint = "".join(map(_worded, data.get("hint_parts", []))) or data["hint"]
    own = _CLASSES.get(data["kind"], DriverError)
    if (operation, own) == ("expect", TimeoutError):
        own = UnmetInTimeError
    return own(data["message"], data["kind"], hint, data.get("screen"))


def _not_printed(outcome: dict[str, Any]) -> Error:
    """For a command that has not printed its `until`."""
    state, code = outcome["state"], outcome["exit_code"]
    how = f"its state is {state}" if code is None else f"it exited with code {code}"
    end = f"; its output ends:\n{outcome['excerpt']}" if "excerpt" in outcome else ""
    message = f"the command has not printed the text that was awaited, and {how}{end}"
    if state == "running":
        return UnmetInTimeError(message, "timeout", "go on with wait_output()")
    return UnmetError(message, "unmet")
