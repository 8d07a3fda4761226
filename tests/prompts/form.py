"""A Textual form, which saves its fields in the file `got`. Escape moves to the last field."""

from pathlib import Path

from textual.app import App, ComposeResult
from textual.widgets import Button, Input


class Form(App[None]):
    def compose(self) -> ComposeResult:
        yield Input(placeholder="Name")
        yield Input(placeholder="City")
        yield Input(placeholder="Note")
        yield Button("Save")

    def key_escape(self) -> None:
        self.query(Input).last().focus()

    def on_button_pressed(self) -> None:
        Path("got").write_text(",".join(field.value for field in self.query(Input)))
        self.exit()


Form().run()
