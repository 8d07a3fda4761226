"""Usage: python menu.py SELECTED OTHERS wrap|stop ITEM...

A menu that marks its selection only with the SGR codes SELECTED. Writes the choice to `got`.
"""

import os
import sys
import termios
import tty
from pathlib import Path


def choose(selected: str, others: str, wraps: bool, items: list[str]) -> str:
    at = 0
    while True:
        rows = [
            f"  \033[{selected if place == at else others}m{item}\033[m"
            for place, item in enumerate(items)
        ]
        os.write(1, "\r\n".join(["\033[H\033[J  \033[1mPick one\033[m", *rows]).encode())
        key = os.read(0, 3)
        if key == b"\r":
            return items[at]
        at += {b"\033[A": -1, b"\033[B": 1}.get(key, 0)
        at = at % len(items) if wraps else min(max(at, 0), len(items) - 1)


if __name__ == "__main__":
    modes = termios.tcgetattr(0)
    tty.setraw(0)
    os.write(1, b"\033[?1049h\033[?25l")
    choice = choose(sys.argv[1], sys.argv[2], sys.argv[3] == "wrap", sys.argv[4:])
    os.write(1, b"\033[?1049l\033[?25h")
    termios.tcsetattr(0, termios.TCSANOW, modes)
    Path("got").write_text(choice, encoding="utf-8")
