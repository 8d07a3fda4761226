#!/usr/bin/env python
"""An address book in Textual, which keeps its names in the file `contacts`."""

import sys
from pathlib import Path
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.containers import Horizontal
from textual.screen import ModalScreen
from textual.widgets import Button, Header, Input, Label, OptionList


class Confirm(ModalScreen[bool]):
    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = question

    def compose(self) -> ComposeResult:
        yield Label(self.question)
        yield Horizontal(Button("Keep", id="no"), Button("Really", id="yes", variant="error"))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.dismiss(event.button.id == "yes")


class Contacts(App[None]):
    CSS = "OptionList { height: 6 } Horizontal { height: 3 }"
    names: ClassVar[list[str]] = ["Ada Lovelace", "Grace Hopper", "Alan Turing"]

    def compose(self) -> ComposeResult:
        yield Header(show_clock=True)
        yield OptionList()
        yield Input(placeholder="New name")
        yield Horizontal(Button("Sort", id="sort"), Button("Delete", id="delete"))
        yield Label(id="count")
        yield Label("[link='https://example.invalid/manual']Manual[/link]")

    def on_mount(self) -> None:
        self.show()

    def show(self) -> None:
        Path("contacts").write_text("\n".join(self.names))
        self.query_one(OptionList).set_options(self.names).highlighted = 0
        self.query_one("#count", Label).update(f"{len(self.names)} contacts")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.names.append(event.value)
        event.input.clear()
        self.show()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "sort":
            self.names.sort()
            self.show()
            return
        index = self.query_one(OptionList).highlighted or 0

        def delete(is_sure: bool | None) -> None:
            if is_sure:
                del self.names[index]
                self.show()

        self.push_screen(Confirm(f"Forget {self.names[index]}?"), delete)


app = Contacts()
app.run()
sys.exit(app.return_code)
