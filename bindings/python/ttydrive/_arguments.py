"""Checks each kind of argument, and puts it in the form that the RPC takes."""

from __future__ import annotations

import copy
import math
import os
import re
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .results import Cursor, Position, Size

if TYPE_CHECKING:
    from typing_extensions import Self

PathLike: TypeAlias = "str | os.PathLike[str]"
Duration: TypeAlias = float | timedelta
"""In seconds, if it is a number."""
Needle: TypeAlias = "str | re.Pattern[str]"
Cell: TypeAlias = tuple[int, int] | Position | Cursor | str
"""A column and a row, from 0, or a word that the verb takes in their place."""

T = TypeVar("T")
FLAGS = {re.IGNORECASE: "i", re.DOTALL: "s", re.VERBOSE: "x", re.ASCII: "-u"}
ESCAPE_OR_CLASS = r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]"


def encode(
    params: dict[str, Any], arguments: list[tuple[str, str, Callable[[Any], Any], object]]
) -> dict[str, Any]:
    """Adds to `params` each argument, which is its name, its field, its kind and its value."""
    for name, field, kind, value in arguments:
        if value is not None:
            try:
                params[field] = kind(value)
            except (TypeError, ValueError) as error:
                raise type(error)(f"{name}: {error}") from None
    needles = [it for _, _, kind, it in arguments if kind is needle and it is not None]
    if any(isinstance(it, re.Pattern) for it in needles):
        if not params.get("regex") and not all(isinstance(it, re.Pattern) for it in needles):
            raise ValueError("text and until must both be expressions, or neither")
        params["regex"] = True
    return params


def _checked(value: object, expected: type[T], name: str) -> T:
    if not isinstance(value, expected) or isinstance(value, bool) != (expected is bool):
        raise TypeError(f"expected {name}, not {type(value).__name__}")
    return value


def _several(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def text(value: object) -> str:
    return _checked(value, str, "a str")


def integer(value: object) -> int:
    if _checked(value, int, "an int") < 0:
        raise ValueError(f"expected at least 0, not {value}")
    return _checked(value, int, "an int")


def signal(value: object) -> str:
    return value if isinstance(value, str) else str(int(integer(value)))


def flag(value: object) -> bool:
    return _checked(value, bool, "a bool")


def number(value: object) -> float:
    checked = value if isinstance(value, float) else _checked(value, int, "a number")
    if not 0 <= checked < math.inf:
        raise ValueError(f"expected a finite number of at least 0, not {checked}")
    return checked


def numeral(value: object) -> str:
    return str(integer(value))


def one_text(value: object) -> list[str]:
    return [text(value)]


def one_numeral(value: object) -> list[str]:
    return [numeral(value)]


def texts(value: object) -> list[str]:
    return [text(it) for it in _several(value)]


def duration(value: object) -> str:
    seconds = number(value.total_seconds() if isinstance(value, timedelta) else value)
    return f"{round(seconds * 1e6)}us"


def pair(value: object) -> list[int]:
    if len(_several(value)) != 2:
        raise TypeError("expected two ints")
    return [integer(it) for it in _several(value)]


def size(value: object) -> dict[str, int]:
    value = (value.cols, value.rows) if isinstance(value, Size) else value
    return dict(zip(["cols", "rows"], pair(value), strict=True))


def cell(value: object) -> str:
    value = (value.col, value.row) if isinstance(value, Position | Cursor) else value
    return value if isinstance(value, str) else "{},{}".format(*pair(value))


def cells(value: tuple[object, ...]) -> list[str]:
    return [cell(it) for it in value]


class GivenPath(str):
    """An absolute path, since the driver does not follow this process from folder to folder."""

    given: str


def path(value: PathLike) -> GivenPath:
    given = text(os.fspath(value))
    whole = GivenPath(given if os.path.isabs(given) else os.path.join(os.getcwd(), given))
    whole.given = given
    return whole


def theme(value: PathLike) -> str:
    return path(value) if os.path.isfile(value) else os.fspath(value)


def os_text(value: Any) -> str | list[int]:
    """Names and variables need not be UTF-8."""
    decoded = os.fsdecode(value)
    return decoded if decoded.isascii() else list(os.fsencode(decoded))


def words(value: object) -> list[str | list[int]]:
    if not _several(value):
        raise ValueError("expected a program; leave it out for a shell")
    return [os_text(it) for it in _several(value)]


def record(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"expected a mapping, not {type(value).__name__}")
    return {text(name): own for name, own in value.items()}


def variables(value: object) -> list[str | list[int]]:
    if any("=" in name for name in record(value)):
        raise ValueError("a variable's name cannot hold =")
    return [os_text(f"{name}={os.fsdecode(own)}") for name, own in record(value).items()]


def needle(value: object) -> str:
    if not isinstance(value, re.Pattern):
        return _checked(value, str, "a str or a re.Pattern")
    letters = "".join(letter for own, letter in FLAGS.items() if value.flags & own)
    parts = rf"{ESCAPE_OR_CLASS}|#.*" if value.flags & re.VERBOSE else ESCAPE_OR_CLASS
    return (f"(?{letters})" if letters else "") + re.sub(parts, _for_rust, text(value.pattern))


def _for_rust(found: re.Match[str]) -> str:
    """An escape or a class, with each sign spelled out that means more in Rust than in Python."""
    part = found[0]
    if not part.startswith("["):
        return {r"\<": "<", r"\>": ">", r"\Z": r"\z"}.get(part, part)
    signs = r"\\[<>]|\\.|[\s#&~[]|(?<=-)-"
    return "[" + re.sub(signs, lambda it: _spelled_out(it[0]), part[1:])


def _spelled_out(sign: str) -> str:
    is_known_escape = len(sign) == 2 and sign[1] not in "<>"
    return sign if is_known_escape else f"\\x{{{ord(sign[-1]):x}}}"


def expressions(value: object) -> list[str]:
    return [needle(it) for it in _several(value)]


def patterns(value: object) -> list[object]:
    return [it if isinstance(it, str) else {"regex": needle(it)} for it in _several(value)]


def locator(value: object) -> dict[str, Any]:
    if isinstance(value, Chain):
        return value._data
    return {"text": needle(value), "regex": isinstance(value, re.Pattern)}


def scope(value: object) -> object:
    return value if isinstance(value, str) else locator(value)


class Chain:
    """The steps of a locator. Each gives a new locator, for what the steps before it left."""

    _data: dict[str, Any]

    def __bool__(self) -> bool:
        raise TypeError("a locator has not looked yet; use its count() or wait()")

    def _then(self, field: str, value: object) -> Self:
        following = copy.copy(self)
        is_closed = self._data.keys() & {field, "nth", "last"}
        following._data = {**({"of": self._data} if is_closed else self._data), field: value}
        return following

    def style(self, *words: str) -> Self:
        """The matches that have these style words, such as `bold` or `fg=red`."""
        return self._then("style", texts(words))

    def link(self, url: str) -> Self:
        """The matches that are part of a link to this target."""
        return self._then("link", text(url))

    def within(self, area: Needle | Chain) -> Self:
        """The matches in a region such as `0,2+40x10`, or in the box that is drawn around a text."""
        return self._then("within", scope(area))

    def after(self, other: Needle | Chain) -> Self:
        """The matches that follow a text in reading order."""
        return self._then("after", locator(other))

    def before(self, other: Needle | Chain) -> Self:
        """The matches that precede a text in reading order."""
        return self._then("before", locator(other))

    def beside(self, other: Needle | Chain) -> Self:
        """The matches on a row with a text."""
        return self._then("beside", locator(other))

    def nth(self, index: int) -> Self:
        """The match with this index, from 0."""
        return self._then("nth", integer(index))

    @property
    def first(self) -> Self:
        """The first match."""
        return self.nth(0)

    @property
    def last(self) -> Self:
        """The last match."""
        return self._then("last", True)
