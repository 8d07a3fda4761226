"""A Textual app with a Delete button in a pane for each border style, and a dialog to confirm."""

import sys

from textual.app import App, ComposeResult
from textual.containers import Container, Grid
from textual.screen import ModalScreen
from textual.widgets import Button, Label


class Confirm(ModalScreen[bool]):
    def compose(self) -> ComposeResult:
        with Container():
            yield Label("Are you sure?")
            yield Button("Delete")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.dismiss(True)


class Panes(App[None]):
    CSS = """
    Grid { grid-size: 4; grid-rows: 5; }
    Confirm { align: right bottom; }
    Confirm Container { border: thick red; width: 24; height: 6; }
    """

    def compose(self) -> ComposeResult:
        with Grid():
            for border in sys.argv[1:]:
                with Container() as pane:
                    pane.styles.border = (border, "green")  # type: ignore[assignment]
                    pane.border_title = f"<{border}>"
                    yield Button("Delete", name=border)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        def delete(_: bool | None) -> None:
            self.copy_to_clipboard(f"deleted {event.button.name}")
            self.bell()
            event.button.remove()

        self.push_screen(Confirm(), delete)


Panes().run()
