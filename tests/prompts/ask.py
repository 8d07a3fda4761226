"""Usage: python ask.py LIBRARY QUESTION...

Asks each question with a real prompt library, and adds each answer to the file `got`.
"""

import sys
from collections.abc import Callable

Questions = dict[str, Callable[[], object]]

FRUITS = ["Apple", "Banana split", "Banana", "Cherry"]
TOWNS = [f"Town {number}" for number in range(1, 41)]
DELETE = "Delete existing files?"


def is_high(port: str) -> bool:
    return port.isdigit() and int(port) > 1023


def with_questionary() -> Questions:
    from questionary import confirm, password, select, text

    return {
        "text": lambda: text("Your name").ask(),
        "filled": lambda: text("Folder", default="my-app").ask(),
        "port": lambda: text("Port", validate=is_high).ask(),
        "password": lambda: password("Password").ask(),
        "confirm": lambda: confirm(DELETE).ask(),
        "menu": lambda: select("Fruit", FRUITS).ask(),
        "long": lambda: select("Town", TOWNS).ask(),
    }


def with_inquirerpy() -> Questions:
    from InquirerPy.prompts.confirm import ConfirmPrompt
    from InquirerPy.prompts.input import InputPrompt
    from InquirerPy.prompts.list import ListPrompt
    from InquirerPy.prompts.secret import SecretPrompt

    return {
        "text": lambda: InputPrompt("Your name").execute(),
        "filled": lambda: InputPrompt("Folder", default="my-app").execute(),
        "port": lambda: InputPrompt("Port", validate=is_high).execute(),
        "password": lambda: SecretPrompt("Password").execute(),
        "confirm": lambda: ConfirmPrompt(DELETE, default=True).execute(),
        "menu": lambda: ListPrompt("Fruit", list(FRUITS)).execute(),
        "long": lambda: ListPrompt("Town", list(TOWNS)).execute(),
    }


def with_inquirer() -> Questions:
    from inquirer import confirm, list_input, password, text  # type: ignore[import-untyped]

    return {
        "text": lambda: text("Your name"),
        "filled": lambda: text("Folder", default="my-app"),
        "port": lambda: text("Port", validate=lambda _, port: is_high(port)),
        "password": lambda: password("Password"),
        "confirm": lambda: confirm(DELETE, default=True),
        "menu": lambda: list_input("Fruit", choices=FRUITS),
        "long": lambda: list_input("Town", choices=TOWNS),
    }


LIBRARIES = {
    "questionary": with_questionary,
    "inquirerpy": with_inquirerpy,
    "inquirer": with_inquirer,
}

if __name__ == "__main__":
    questions = LIBRARIES[sys.argv[1]]()
    for name in sys.argv[2:]:
        answer = questions[name]()
        with open("got", "a", encoding="utf-8") as got:
            print(str(answer).lower() if isinstance(answer, bool) else answer, file=got)
