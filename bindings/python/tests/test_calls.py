"""The methods reach their operations, and bad arguments raise Python's usual errors."""

import asyncio
import os
import pickle
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest

import ttydrive
import ttydrive.aio
from ttydrive.pytest_plugin import Terminal

PATIENCE = 40


def test_commands_questions_and_menus(terminal: Terminal, tmp_path: Path) -> None:
    shell = terminal.open(cwd=tmp_path, env={"WHO": "Zoë"}, size=(60, 20))
    done = shell.exec("echo $WHO; false")
    assert (done.output, done.exit_code, done.truncated) == ("Zoë\n", 1, False)
    assert shell.exec("read -sp 'Password: ' word; echo ${#word}").secret
    assert shell.reply("hunter2").output.strip() == "7"
    menu = shell.exec("dialog --menu Fruit 9 30 2 a Apple b Banana 2> got").menu
    assert menu and menu.selected == 0
    assert shell.choose("Banana").exit_code == 0 and (tmp_path / "got").read_text() == "b"
    assert shell.exec("echo port 80; cat", until=re.compile(r"PORT \d+", re.IGNORECASE)).found
    shell.interrupt()
    assert shell.wait_ready(timeout=PATIENCE).exit_code == 130
    with pytest.raises(ttydrive.UnmetError, match="code 0; its output ends:\nFailed"):
        shell.exec("echo Failed", until="Saved")
    with pytest.raises(ttydrive.UnmetError, match=r"ends:\n\[secret\]\n$"):
        shell.exec("echo $word", until="Saved")
    with pytest.raises(ttydrive.UnmetError) as unmet:
        shell.expect_output("Saved")
    assert "[secret]" in str(unmet.value) and "hunter2" not in str(unmet.value)
    with pytest.raises(ttydrive.UnmetError, match=r"\| \[secret\]"):
        terminal.open(["echo", "hunter2"]).wait_text("Saved", timeout=PATIENCE)
    assert shell.exec("echo 'a #'", until=re.compile(r"a [ ] [#] # it's [", re.VERBOSE)).found
    assert shell.exec("echo '<a> &~'", until=re.compile(r"\<a[\>] [a&&b][~~]")).found
    assert shell.screen().size.cols == 60
    assert shell.patterns_add("lua", "ready", "> ").added
    assert shell.patterns_test("lua", "> ") == "ready"
    shell.exec("exit 3")
    assert shell.wait_exit(timeout=PATIENCE) == 3


def test_locators(terminal: Terminal) -> None:
    app = terminal.open(["dialog", "--no-label", "Delete", "--yesno", "Delete a.txt?", "7", "30"])
    delete = app.get_by_text("Delete")
    delete.expect_count(2, timeout=PATIENCE)
    assert delete.after("a.txt").all() == delete.last.within("Yes").all() != delete.first.all()
    with pytest.raises(ttydrive.RefusedError, match=r"screen:(?s:.*)a\.txt"):
        delete.click()
    delete.last.click()
    assert app.wait_exit(timeout=PATIENCE) == 1


def test_the_cursor_reads_each_thing_once(terminal: Terminal) -> None:
    app = terminal.open(["sh", "-c", "echo a 1; echo b 22; read _; seq 200000; echo end"])
    patterns: list[str | re.Pattern[str]] = ["never", re.compile(r"(\w) (\d+)\n")]
    first, second = app.read_until(*patterns, timeout=PATIENCE), app.read_until(*patterns)
    assert (first.index, first.groups, second.groups) == (1, ["a", "1"], ["b", "22"])
    with pytest.raises(TimeoutError):
        app.read_until("a", timeout=0.01)
    assert app.read_until("a", or_timeout=True, timeout=0).ended_by == "timeout"
    app.press("Enter")
    numbers = app.read_until(re.compile(r"(?s)^2$.*^200000\n"), timeout=PATIENCE)
    assert (numbers.before, numbers.text.count("\n")) == ("\n1\n", 199999)
    with pytest.raises(AssertionError, match="exited"):
        app.read_until("never", timeout=PATIENCE)
    assert app.read_until().before == "end\n"


@pytest.mark.parametrize(
    ("method", "arguments", "options", "error"),
    [
        ("exec", [3], {}, TypeError),
        ("exec", [None], {}, ValueError),
        ("exec", ["true"], {"timeout": -1}, ValueError),
        ("exec", ["true"], {"timeout": float("nan")}, ValueError),
        ("exec", ["true"], {"timeut": 1}, TypeError),
        ("exec", ["\ud800"], {}, ValueError),
        ("press", ["Entr"], {}, ValueError),
        ("resize", [(0, 0)], {}, ValueError),
        ("wait_text", [re.compile("(?=a)")], {}, ValueError),
        ("screenshot", ["/no/such/folder/a.png"], {}, OSError),
    ],
)
def test_bad_arguments(
    terminal: Terminal, method: str, arguments: Any, options: Any, error: type[Exception]
) -> None:
    shell = terminal.open()
    with pytest.raises(error) as raised:
        getattr(shell, method)(*arguments, **options)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert shell.exec("echo on").output == "on\n"


def test_a_session_gets_the_present_folder_and_variables(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    ttydrive.driver.ls()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ODD", os.fsdecode(b"\xff"))
    with ttydrive.open(["sh", "-c", "pwd; printf %s $ODD | od -An -tx1"]) as app:
        assert app.read_until(timeout=PATIENCE).before == f"{tmp_path}\n ff\n"
        app.screenshot("a.png")
    assert (tmp_path / "a.png").exists()


def test_named_sessions_are_the_command_lines(
    tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("TTYDRIVE_DIR", str(tmp_path_factory.mktemp("daemon")))
    try:
        with ttydrive.Driver(shared=True) as daemon:
            daemon.open(name="work", hermetic=True).exec("A=1")
        subprocess.run(["ttydrive", "exec", "-s", "work", "A=$((A + 1))"], check=True)
        with ttydrive.Driver(shared=True) as daemon, daemon.session("work") as work:
            assert work.exec("echo $A").output == "2\n"
    finally:
        subprocess.run(["ttydrive", "daemon", "stop", "--force"], check=True)


def test_asyncio_calls_overlap_and_can_be_cancelled() -> None:
    async def main() -> None:
        async with ttydrive.aio.open("cat") as app:
            other = await asyncio.create_task(ttydrive.aio.open(hermetic=True))
            dropped = asyncio.create_task(app.read_until("never", timeout=3600))
            shown = asyncio.create_task(app.get_by_text("hi").wait(timeout=PATIENCE))
            assert (await other.exec("echo there")).output == "there\n"
            dropped.cancel()
            await app.type("hi")
            assert (await shown).text == (await app.read_until("hi", timeout=PATIENCE)).text
            await other.close()

    asyncio.run(main())
