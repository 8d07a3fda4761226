"""Drives `ttydrive mcp` with the official SDK. Run as: mcp_cases.py CASE"""

import asyncio
import base64
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, ImageContent, TextContent, TextResourceContents

from common import PATIENCE, TTYDRIVE, eventually, ok

LONG = f"{PATIENCE}s"
Fields = dict[str, Any]


def text_of(result: CallToolResult) -> str:
    text = "".join(part.text for part in result.content if isinstance(part, TextContent))
    assert len(text.encode()) <= 16 << 10
    return text


class Agent:
    def __init__(self, client: Client) -> None:
        self.client = client

    async def call(self, tool: str, **arguments: Any) -> Fields:
        """The SDK checks each result against the tool's output schema."""
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, (tool, arguments, text_of(result))
        assert isinstance(result.structured_content, dict)
        return {**result.structured_content, "shown": text_of(result)}

    async def fails(self, tool: str, *mentions: str, **arguments: Any) -> None:
        result = await self.client.call_tool(tool, arguments)
        text = text_of(result)
        assert result.is_error and all(it in text for it in mentions), text

    async def shell(self, **arguments: Any) -> str:
        launched = await self.call("terminal_launch", hermetic=True, **arguments)
        assert launched["state"] == "ready", launched
        return str(launched["session"])

    async def exec(self, command: str, **arguments: Any) -> Fields:
        return await self.call("terminal_exec", command=command, **arguments)

    async def input(self, **arguments: Any) -> Fields:
        return await self.call("terminal_input", **{"timeout": LONG, **arguments})


@asynccontextmanager
async def connect(mode: str = "auto", options: str = "--structured") -> AsyncIterator[Agent]:
    script = f'echo $$ > server.pid; exec "$0" mcp {options}'
    server = StdioServerParameters(
        command="sh", args=["-c", script, TTYDRIVE], env=dict(os.environ)
    )
    async with Client(server, mode=mode, read_timeout_seconds=2 * PATIENCE) as client:
        yield Agent(client)


def sessions() -> list[str]:
    return [it["name"] for it in json.loads(ok("ls", "--json"))["sessions"]]


def decoy(*words: str) -> bytes:
    """Runs a command on a tmux server that stands for a person's own."""
    tmux = os.environ.get("TTYDRIVE_TMUX", "tmux")
    return subprocess.check_output([tmux, "-S", "decoy", "-f", "/dev/null", *words])


async def tools_are_few_small_and_described(agent: Agent) -> None:
    listing = await agent.client.list_tools()
    assert len(listing.tools) == 8
    assert len(json.dumps(listing.model_dump(by_alias=True, exclude_none=True))) < 12_000
    for tool in listing.tools:
        assert tool.description and tool.annotations
        assert tool.output_schema or tool.name == "terminal_capture"
        looks = tool.name in ("terminal_wait", "terminal_capture", "terminal_list")
        assert tool.annotations.read_only_hint == looks
    async with connect("legacy") as older:
        await older.shell()
        assert (await older.exec("echo hi"))["output"] == "hi\n"


async def vim_edits_a_file(agent: Agent) -> None:
    await agent.call("terminal_launch", command="vim -u NONE 'my notes.txt'")
    await agent.call("terminal_wait", text="my notes.txt", timeout=LONG)
    typed = await agent.input(text="iC-c; -", keys=["Escape"])
    assert typed["screen"].startswith("C-c; -\n~") and typed["state"] == "needs_input", typed
    resized = await agent.input(size="40x10")
    assert resized["screen"].count("~") == 8, resized
    ended = await agent.input(text=":wq", keys=["Enter"], until="exit")
    assert (ended["state"], ended["exit_code"]) == ("exited", 0)
    assert Path("my notes.txt").read_text() == "C-c; -\n"


async def one_of_two_labels_is_clicked(agent: Agent) -> None:
    await agent.call("terminal_launch", command="dialog --no-label Drop --yesno 'Drop it?' 7 30")
    await agent.call("terminal_wait", text="Yes", timeout=LONG)
    click = {"action": "click", "text": "Drop"}
    await agent.fails("terminal_input", "2 matches", "beside, within or nth", mouse=click)
    ended = await agent.input(mouse={**click, "beside": "Yes"}, until="exit")
    assert ended["exit_code"] == 1, ended


async def pdb_finds_a_bug(agent: Agent) -> None:
    Path("bug.py").write_text("def mean(xs):\n    return sum(xs) / len(xs)\nmean([])\n")
    await agent.shell()
    assert (await agent.exec("python3 -m pdb bug.py"))["state"] == "ready"
    assert "ZeroDivisionError" in (await agent.exec("continue"))["output"]
    assert (await agent.exec("p xs"))["output"] == "[]\n"


async def prompts_are_answered(agent: Agent) -> None:
    await agent.shell()
    asked = await agent.exec("read -p 'Name: ' n; echo \"hi $n\"; (exit 3)")
    assert asked["state"] == "needs_input" and "[needs_input" in asked["shown"], asked
    await agent.fails("terminal_exec", "terminal_input", command="echo no")
    answered = await agent.input(reply="Ada")
    assert (answered["output"], answered["exit_code"]) == ("hi Ada\n", 3)
    assert (await agent.exec("read -s -p 'Password: ' p; echo ${#p}"))["secret"]
    answered = await agent.input(reply="hunter2")
    assert "7" in answered["output"] and "hunter2" not in json.dumps(answered)


async def a_menu_shows_its_selection(agent: Agent) -> None:
    await agent.shell()
    menu = await agent.exec("dialog --menu Fruit 12 40 4 a Apple b Banana c Cherry")
    assert ">a  Apple | b  Banana | c  Cherry" in menu["menu"] and "screen" not in menu, menu
    moved = await agent.input(keys=["Down"])
    marked = [it["text"] for it in moved["highlighted"]]
    assert "Banana" in marked and "Apple" not in marked and ": Banana" in moved["shown"], moved
    left = await agent.input(mouse={"action": "click", "text": "Cancel"}, until="ready")
    assert left["exit_code"] == 1, left
    await agent.exec("dialog --checklist Fruit 12 40 4 a Apple on b Banana off c Cherry off 2>got")
    assert (await agent.input(choose=["Banana", "Cherry"]))["exit_code"] == 0
    assert Path("got").read_text() == "b c"


async def captures_come_in_every_form(agent: Agent) -> None:
    name = await agent.shell()
    await agent.exec(r"printf '\033[31mERR\033[0m\n'")
    assert "\nERR\n" in (await agent.call("terminal_capture"))["text"]
    assert 'fg=red "ERR"' in (await agent.call("terminal_capture", format="styled"))["shown"]
    picture = await agent.client.call_tool("terminal_capture", {"format": "png"})
    image = picture.content[0]
    assert picture.structured_content is None
    assert isinstance(image, ImageContent) and image.mime_type == "image/png"
    assert base64.b64decode(image.data).startswith(b"\x89PNG")
    resources = (await agent.client.list_resources()).resources
    for resource, mention in zip(resources, [name, "\nERR\n"], strict=True):
        (read,) = (await agent.client.read_resource(str(resource.uri))).contents
        assert isinstance(read, TextResourceContents) and mention in read.text


async def long_output_is_cut_and_can_be_paged(agent: Agent) -> None:
    await agent.shell()
    whole = "".join(f"{number}\n" for number in range(1, 20001))
    cut = await agent.exec("seq 20000")
    head, lines, since, tail = re.split(r"\[\.\.\. (\d+) .* since: (\d+).*\n", cut["output"])
    assert cut["truncated"] and whole.endswith(tail) and cut["output"] in cut["shown"]
    assert (head + tail).count("\n") + int(lines) == 20000
    page: Fields = {"more": True, "next_offset": int(since)}
    while page["more"]:
        page = await agent.call("terminal_capture", format="output", since=page["next_offset"])
        head += page["text"]
    assert head.startswith(whole)
    cut = await agent.exec(r"head -c 30000 /dev/zero | tr '\0' '\377'")
    assert (await agent.call("terminal_capture", since=cut["offset"]))["more"]


async def waits_report_progress_and_can_be_cancelled(agent: Agent) -> None:
    slow, quick = await agent.shell(), await agent.shell()
    progressed = asyncio.Event()

    async def on_progress(progress: float, total: float | None, message: str | None) -> None:
        progressed.set()

    arguments = {"session": slow, "command": "sleep 600", "timeout": "10m"}
    waiting = asyncio.create_task(
        agent.client.call_tool("terminal_exec", arguments, progress_callback=on_progress)
    )
    await asyncio.wait_for(progressed.wait(), PATIENCE)
    assert (await agent.exec("echo hi", session=quick))["output"] == "hi\n"
    assert "watching" in ok("queue", "list", "--json")
    waiting.cancel()
    await asyncio.to_thread(
        eventually, "it is dropped", lambda: "watching" not in ok("queue", "list", "--json")
    )
    assert (await agent.input(session=slow, keys=["Ctrl+C"], until="ready"))["exit_code"] == 130


async def a_launched_program_is_waited_for(agent: Agent) -> None:
    await agent.call("terminal_launch", command="read a && exit $A", env={"A": "3"})
    await agent.input(keys=["Enter"])
    ended = await agent.call("terminal_wait", timeout=LONG)
    assert (ended["state"], ended["exit_code"]) == ("exited", 3)


async def an_unknown_repl_is_taught(agent: Agent) -> None:
    Path("repl.py").write_text("while True:\n    print(input('up% ').upper())\n")
    await agent.shell()
    assert (await agent.exec("python3 repl.py"))["state"] == "needs_input"
    await agent.fails("terminal_exec", "learn_prompt", command="abc")
    assert (await agent.input(learn_prompt=True))["state"] == "ready"
    assert (await agent.exec("abc"))["output"] == "ABC\n"


async def a_model_is_handed_each_text_once(_: Agent) -> None:
    async with connect(options="") as plain:
        assert not any(tool.output_schema for tool in (await plain.client.list_tools()).tools)
        arguments = {"hermetic": True, "run": "echo o''nly"}
        result = await plain.client.call_tool("terminal_launch", arguments)
        assert not result.is_error and result.model_dump_json().count("only") == 1, result


async def an_input_waits_for_what_it_brings_about(agent: Agent) -> None:
    await agent.shell()
    for run in "12":
        command = f"sleep 0.2; touch {run}; echo DONE"
        await agent.input(text=command, keys=["Enter"], wait_text="DONE")
        assert Path(run).exists()
    await agent.fails(
        "terminal_input", "code 3", text="(exit 3) # DONE\n", wait_text="DONE", timeout=LONG
    )
    await agent.exec("seq 100 | less")
    assert (await agent.input(keys=["Down"], times=3))["screen"].startswith("4\n")


async def a_server_is_started_and_its_log_followed(agent: Agent) -> None:
    os.mkfifo("log")
    started = await agent.call(
        "terminal_launch", hermetic=True, run="echo up; cat log; false", until="up", timeout=LONG
    )
    assert (started["state"], started["output"]) == ("running", "up\n"), started
    assert f"since: {started['offset']}" in started["shown"]
    Path("log").write_text("a\nGET /x\nb\n")
    found = await agent.call("terminal_wait", text="GET", since=started["offset"], timeout=LONG)
    assert found["output"] == "a\nGET /x\n" and "screen" not in found, found
    await agent.fails("terminal_wait", "code 1", text="GET", since=found["offset"], timeout=LONG)
    direct = await agent.call(
        "terminal_launch", command="echo a; echo up; sleep 600", until="up", timeout=LONG
    )
    assert direct["output"] == "a\nup\n", direct


async def steps_follow_only_as_foreseen(agent: Agent) -> None:
    ask = "read -p 'Name: ' a; read -p 'Delete all? ' b; echo $a/$b > got"
    name, yes = {"when": "name", "reply": "Ada"}, {"when": "delete", "reply": "y"}
    done = await agent.call(
        "terminal_launch", hermetic=True, run=ask, then=[name, yes, {"command": "cat got"}]
    )
    assert done["output"].endswith("Ada/y\n") and done["exit_code"] == 0, done
    # The first question is still on the screen, and no longer the one that is asked.
    stopped = await agent.exec(ask, then=[name, name, yes])
    assert stopped["state"] == "needs_input" and "before step 2" in stopped["shown"], stopped
    stopped = await agent.input(reply="n", then=[yes])
    assert stopped["state"] == "ready" and Path("got").read_text() == "Ada/n\n", stopped
    stopped = await agent.exec("false", then=[{"command": "touch ran"}])
    assert stopped["exit_code"] == 1 and "before step 1" in stopped["shown"], stopped
    for slip in ({"reply": "y"}, {"when": "x", "keys": ["Entr"]}, {"command": "a", "then": []}):
        await agent.fails("terminal_exec", command="touch ran", then=[slip])
    assert not Path("ran").exists()
    keep = {"shows": "keep", "reply": "n", "each": True}
    drop = {"when": "remove", "reply": "y", "each": True}
    files = "mkdir d; touch d/1 d/2.keep d/3 d/4.keep; rm -i d/*"
    left = await agent.exec(files, then=[keep, drop, {"command": "echo d/*"}])
    assert left["output"].endswith("d/2.keep d/4.keep\n"), left
    endless = await agent.exec("while read -p 'remove? '; do :; done", then=[drop])
    assert endless["state"] == "needs_input" and "50 questions" in endless["shown"], endless
    await agent.input(keys=["Ctrl+C"], until="ready")
    edit = {"when": "a.txt", "text": "ihi\x1b:wq\n", "until": "ready", "timeout": LONG}
    edited = await agent.exec("vim -u NONE a.txt", then=[edit, {"command": "cat a.txt"}])
    assert edited["output"].endswith("hi\n"), edited
    menus = "; ".join(f"whiptail --menu {it} 12 30 2 a A b B" for it in ("First", "Second"))
    picks = [{"when": it, "choose": "b"} for it in ("First", "Second")]
    picked = await agent.exec(f"{menus}; vim -u NONE", then=picks)
    assert picked["output"].split() == ["b", "b"], picked


async def failures_say_what_to_do(agent: Agent) -> None:
    await agent.fails("terminal_exec", "terminal_launch", command="ls")
    await agent.fails("terminal_launch", "no-such-program", command="no-such-program -x")
    name = await agent.shell()
    await agent.fails("terminal_exec", name, "terminal_launch", session="nope", command="ls")
    await agent.fails("terminal_exec", "argument timeout", "30s", command="ls", timeout=5)
    await agent.fails("terminal_exec", "cmd", "command", cmd="ls")
    await agent.fails("terminal_input", "Enter", text="lost", keys=["Entr"])
    await agent.fails("terminal_input", "terminal_exec", reply="lost")
    await agent.fails("terminal_input", "text went through", text="a", wait_text="b", timeout="1ms")
    assert (await agent.input(text="c"))["screen"] == "$ ac"
    await agent.fails("terminal_wait", "$ ac", text="never", timeout="1ms")
    await agent.fails("terminal_close", name, await agent.shell())


async def only_named_sessions_outlive_their_client(agent: Agent) -> None:
    mine = await agent.shell()
    async with connect() as other:
        await other.fails("terminal_exec", "terminal_launch", command="ls")
        theirs = await other.shell()
        await other.shell(session="kept")
        assert sessions() == sorted([mine, theirs, "kept"])
    eventually("it closes with its client", lambda: sessions() == [mine, "kept"])
    async with connect() as killed:
        await killed.shell()
        os.kill(int(Path("server.pid").read_text()), signal.SIGKILL)
        eventually("it closes with its server", lambda: sessions() == [mine, "kept"])
    assert (await agent.call("terminal_close", session="kept"))["closed"] == ["kept"]
    assert [it["name"] for it in (await agent.call("terminal_list"))["sessions"]] == [mine]


async def a_pane_is_adopted_and_let_go(agent: Agent) -> None:
    decoy("new-session", "-d", "-s", "work", "cat", "-")
    try:
        (pane,) = (await agent.call("terminal_list", socket="decoy"))["panes"]
        await agent.fails("terminal_launch", "socket_name", target=pane["target"])
        await agent.call("terminal_launch", socket="decoy", target=pane["target"])
        await agent.input(text="hello\n", wait_text="hello")
        await agent.call("terminal_close")
        assert b"hello" in decoy("capture-pane", "-p")
    finally:
        decoy("kill-server")


async def tmux_commands_reach_our_own_server(agent: Agent) -> None:
    await agent.call("interactive_bash", tmux_command="tmux new-session -d -s job cat")
    await agent.call("interactive_bash", tmux_command="send-keys -t job 'a b' Enter")
    await agent.call("terminal_wait", session="job", text="a b\na b", timeout=LONG)
    assert "job" in (await agent.call("interactive_bash", tmux_command="ls"))["stdout"]
    await agent.fails("interactive_bash", "terminal_capture", tmux_command="capture-pane -p")
    await agent.fails("interactive_bash", "nope", tmux_command="kill-session -t nope")
    await agent.fails("interactive_bash", "quote", tmux_command="send-keys 'open")


async def main() -> None:
    async with connect() as agent:
        await globals()[sys.argv[1]](agent)


if __name__ == "__main__":
    asyncio.run(main())
