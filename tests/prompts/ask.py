"""Usage: python ask.py LIBRARY QUESTION...

Asks each question with a real prompt library, and adds each answer to the file `got`.
"""

import sys
from collections.abc import Callable

Questions = dict[str, Callable[[], object]]

FRUITS = ["Apple", "Banana split", "Banana", "Cherry"]
TOWNS = [f"Town {number}" for number in range(1, 41)]
TICKED = ["Banana split", "Town 38"]
DELETE = "Delete existing files?"


def is_high(port: str) -> bool:
    return port.isdigit() and int(port) > 1023


def with_questionary() -> Questions:
    from questionary import Choice, checkbox, confirm, password, path, select, text

    def boxes(labels: list[str]) -> list[Choice]:
        return [Choice(label, checked=label in TICKED) for label in labels]

    return {
        "text": lambda: text("Your name").ask(),
        "filled": lambda: text("Folder", default="my-app").ask(),
        "port": lambda: text("Port", validate=is_high).ask(),
        "below": lambda: text("Port\n ", qmark="🎤", validate=is_high).ask(),
        "path": lambda: path("Where").ask(),
        "path-below": lambda: path("Where\n ", qmark="🎤").ask(),
        "password": lambda: password("Password").ask(),
        "confirm": lambda: confirm(DELETE).ask(),
        "menu": lambda: select("Fruit", FRUITS).ask(),
        "long": lambda: select("Town", TOWNS).ask(),
        "ticks": lambda: checkbox("Fruits", boxes(FRUITS)).ask(),
        "many": lambda: checkbox("Towns", boxes(TOWNS)).ask(),
    }


def with_inquirerpy() -> Questions:
    from InquirerPy.base.control import Choice
    from InquirerPy.prompts.checkbox import CheckboxPrompt
    from InquirerPy.prompts.confirm import ConfirmPrompt
    from InquirerPy.prompts.input import InputPrompt
    from InquirerPy.prompts.list import ListPrompt
    from InquirerPy.prompts.secret import SecretPrompt

    def checklist(message: str, labels: list[str]) -> object:
        boxes = [Choice(label, enabled=label in TICKED) for label in labels]
        return CheckboxPrompt(message, list(boxes)).execute()

    return {
        "text": lambda: InputPrompt("Your name").execute(),
        "filled": lambda: InputPrompt("Folder", default="my-app").execute(),
        "port": lambda: InputPrompt("Port", validate=is_high).execute(),
        "password": lambda: SecretPrompt("Password").execute(),
        "confirm": lambda: ConfirmPrompt(DELETE, default=True).execute(),
        "menu": lambda: ListPrompt("Fruit", list(FRUITS)).execute(),
        "long": lambda: ListPrompt("Town", list(TOWNS)).execute(),
        "ticks": lambda: checklist("Fruits", FRUITS),
        "many": lambda: checklist("Towns", TOWNS),
    }


def with_inquirer() -> Questions:
    from inquirer import (  # type: ignore[import-untyped]
        checkbox,
        confirm,
        list_input,
        password,
        text,
    )

    return {
        "text": lambda: text("Your name"),
        "filled": lambda: text("Folder", default="my-app"),
        "port": lambda: text("Port", validate=lambda _, port: is_high(port)),
        "password": lambda: password("Password"),
        "confirm": lambda: confirm(DELETE, default=True),
        "menu": lambda: list_input("Fruit", choices=FRUITS),
        "long": lambda: list_input("Town", choices=TOWNS),
        "ticks": lambda: checkbox("Fruits", choices=FRUITS, default=TICKED[:1]),
        "many": lambda: checkbox("Towns", choices=TOWNS, default=TICKED[1:]),
    }


def with_simple_term_menu() -> Questions:
    from simple_term_menu import TerminalMenu  # type: ignore[import-untyped]

    def checklist() -> object:
        menu = TerminalMenu(
            FRUITS, multi_select=True, show_multi_select_hint=True, preselected_entries=TICKED[:1]
        )
        return [FRUITS[at] for at in menu.show()]

    return {"ticks": checklist}


def with_prompt_toolkit() -> Questions:
    from prompt_toolkit.shortcuts import checkboxlist_dialog, radiolist_dialog

    fruits = [(label, label) for label in FRUITS]
    return {
        "menu": lambda: radiolist_dialog("Fruit", values=fruits).run(),
        "ticks": lambda: checkboxlist_dialog("Fruits", values=fruits, default_values=TICKED).run(),
    }


LIBRARIES = {
    "prompt_toolkit": with_prompt_toolkit,
    "simple-term-menu": with_simple_term_menu,
    "questionary": with_questionary,
    "inquirerpy": with_inquirerpy,
    "inquirer": with_inquirer,
}

if __name__ == "__main__":
    questions = LIBRARIES[sys.argv[1]]()
    for name in sys.argv[2:]:
        answer = questions[name]()
        if isinstance(answer, list):
            answer = ",".join(answer)
        with open("got", "a", encoding="utf-8") as got:
            print(str(answer).lower() if isinstance(answer, bool) else answer, file=got)
