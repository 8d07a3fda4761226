"""What the synchronous and the asyncio classes have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from . import _arguments as a
from ._connection import Connection, Link

L = TypeVar("L")


class SessionBase(ABC, Generic[L]):
    def __init__(self, name: str, link: Link) -> None:
        self.name = name
        self._link = link
        # A session of our own dies with its server, while the daemon's is there for the next.
        self._own = None if link.is_shared else link.get()

    def __repr__(self) -> str:
        return f"<ttydrive session {self.name}>"

    def _connection(self) -> Connection:
        return self._own or self._link.get()

    @abstractmethod
    def _locate(self, data: dict[str, Any]) -> L: ...

    def get_by_text(self, text: a.Needle) -> L:
        """A locator for a text or a regular expression. It looks only when it is used."""
        return self._locate(a.locator(text))

    def get_by_style(self, *words: str) -> L:
        """A locator for the runs of cells with these style words, such as `inverse`."""
        return self._locate({"style": a.texts(words)})

    def get_by_link(self, url: str) -> L:
        """A locator for the links to this target."""
        return self._locate({"link": a.text(url)})
