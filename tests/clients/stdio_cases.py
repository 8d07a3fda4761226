"""Drives `ttydrive serve --stdio` as a client in another language would."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

from common import PATIENCE, TTYDRIVE, eventually, ok

SCHEMA = json.loads(ok("schema"))
LONG = f"{PATIENCE}s"


def check(value: object, schema: dict[str, Any]) -> None:
    Draft202012Validator({**schema, "$defs": SCHEMA["$defs"]}).validate(value)


class Client:
    def __init__(self, *options: str) -> None:
        pipe, command = subprocess.PIPE, [TTYDRIVE, "serve", "--stdio", *options]
        self.server = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        assert self.server.stdin and self.server.stdout
        self.requests, self.responses = self.server.stdin, self.server.stdout
        self.methods: list[str] = []
        self.early: dict[int | None, Any] = {}

    def write(self, line: bytes) -> None:
        self.requests.write(line + b"\n")
        self.requests.flush()

    def start(self, method: str, **params: object) -> int:
        """Sends a request, and returns its id."""
        if method in SCHEMA["operations"]:
            check(params, SCHEMA["operations"][method]["params"])
        call = len(self.methods)
        self.methods.append(method)
        request = {"jsonrpc": "2.0", "id": call, "method": method, "params": params}
        self.write(json.dumps(request).encode())
        return call

    def response(self, call: int | None) -> Any:
        while call not in self.early:
            response = json.loads(self.responses.readline())
            self.early[response["id"]] = response
        response = self.early.pop(call)
        if "error" in response:
            check(response["error"]["data"], SCHEMA["error"])
        elif call is not None and self.methods[call] != "cancel":
            check(response["result"], SCHEMA["operations"][self.methods[call]]["result"])
        return response

    def call(self, method: str, **params: object) -> Any:
        response = self.response(self.start(method, **params))
        assert "result" in response, response
        return response["result"]

    def error(self, method: str, **params: object) -> Any:
        return self.response(self.start(method, **params))["error"]

    def finish(self) -> None:
        self.requests.close()
        assert self.responses.read() == b"" and self.server.wait() == 0


def is_running(pid: int) -> bool:
    state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


def results_fit_the_schema() -> None:
    Draft202012Validator.check_schema(SCHEMA)
    client = Client()
    call = client.call
    assert call("open", hermetic=True)["backend"] == os.environ["TTYDRIVE_BACKEND"]
    call("record", action="start", file="a.cast")
    assert call("exec", command=["read -p 'Name? ' n; echo $n"])["state"] == "needs_input"
    assert call("reply", text="Ada")["output"] == "Ada\n"
    assert call("expect", what="output", text="Ad") == {"text": "Ad"}
    assert call("expect", what="code", text="0") == {"exit_code": 0}
    call("type", text=r"printf '\e[1m%s\e[m\n' ")
    call("paste", text="bo''ld")
    call("press", keys=["Enter"])
    for until in ["output", "text"]:
        assert call("wait", until=until, text="bold", timeout=LONG)["text"] == "bold"
    assert call("wait", until="ready", timeout=LONG)["exit_code"] == 0
    assert call("expect", what="style", text="bold", style=["bold"])["text"] == "bold"
    chain = {"of": {"text": "bold", "last": True}, "style": ["bold"], "within": "0,0+80x24"}
    assert call("find", locator=chain)["matches"][0]["style"] == {"bold": True}
    assert call("expect", what="count", locator=chain, value=["1"])["count"] == 1
    assert call("expect", what="bell", text="0") == {"bells": 0}
    assert call("expect", what="cursor", text="visible")["cursor"]["shape"] == "block"
    call("wait", until="gone", text="never")
    call("resize", size={"cols": 60, "rows": 20})
    call("wait", until="idle")
    assert "bold" in call("screen", format="json")["text"] and "Ada" in call("output")["output"]
    assert Path(call("screenshot", file="a.png")["path"]) == Path("a.png").resolve()
    assert call("snapshot", file="a.txt", update=True)["result"] == "created"
    assert call("record", action="stop")["finished"][0]["seconds"] > 0
    for action in ["add", "test", "remove"]:
        rest = ["> "] if action == "test" else ["ready", "> "]
        call("patterns", action=action, arguments=["lua", *rest])
    assert call("patterns", action="list")["built_in"] and call("queue", action="list")["actions"]
    assert [it["name"] for it in call("ls")["sessions"]] == [call("status")["name"]]

    refusal = client.error("mouse", action="click", at=["1,1"])["data"]
    assert "".join(part["text"] for part in refusal["hint_parts"]) == refusal["hint"]
    assert [part["step"] for part in refusal["hint_parts"] if "step" in part] == ["press"]
    call("signal", name="KILL")
    assert call("wait", until="exit", timeout=LONG)["state"] == "exited"
    assert call("close") == {"closed": ["default"]}
    client.finish()
    assert ok("daemon", "status") == "the daemon is not running\n"


def calls_overlap_and_can_be_cancelled() -> None:
    client = Client()
    client.call("open", hermetic=True)
    waits = [
        client.start("wait", until="text", text=text, timeout="1h") for text in ["42", "never"]
    ]
    assert client.call("exec", command=["echo $((6 * 7))"])["output"] == "42\n"
    assert client.response(waits[0])["result"]["text"] == "42"
    assert client.call("cancel", id=waits[1]) == {"cancelled": True}
    assert client.response(waits[1])["error"]["data"]["kind"] == "cancelled"
    assert client.call("cancel", id=waits[1]) == {"cancelled": False}

    last = client.start("exec", command=["sleep 0.1; echo done"])
    client.requests.close()
    assert client.response(last)["result"]["output"] == "done\n"
    client.finish()


def cancel_as_commands_end(client: Client) -> None:
    pause = 0.005
    client.call("open", hermetic=True)
    for number in range(1, 120):
        call = client.start("exec", command=[f"echo {number}; (exit {number})"], timeout=LONG)
        time.sleep(pause)
        cancel = {"jsonrpc": "2.0", "method": "cancel", "params": {"id": call}}
        client.write(json.dumps(cancel).encode())
        waited = client.call("wait", until="ready", timeout=LONG)
        was_answered = "result" in client.response(call)
        has_run = was_answered or waited["exit_code"] == number
        assert waited["output"] == f"{number}\n" or not has_run, waited
        pause *= 0.9 if was_answered else 1.1
    client.call("close")
    client.finish()


def a_cancelled_result_is_given_again() -> None:
    cancel_as_commands_end(Client())
    cancel_as_commands_end(Client("--shared"))


def a_received_result_is_not_given_again() -> None:
    client = Client()
    client.call("open", hermetic=True)
    client.call("exec", command=["echo one; read -p 'Go? '"], timeout=LONG)
    for _ in range(300):
        client.call("ls")
    client.call("cancel", id=client.start("wait", until="text", text="never", timeout="1h"))
    assert client.call("wait", until="input", timeout=LONG)["output"] == "Go? "
    client.finish()


def a_late_cancel_spares_a_later_session_of_that_name() -> None:
    client = Client("--shared")
    opening = client.start("open", command=["cat"])
    client.response(opening)
    ok("open", "--replace", "--hermetic")
    client.call("cancel", id=opening)
    assert ok("exec", "echo alive") == "alive\n"
    client.finish()


def hold_a_session() -> None:
    """Prints the process ids of the server and of a job in its session, and waits to be killed."""
    client = Client()
    client.call("open", hermetic=True)
    job = client.call("exec", command=["(setsid sleep 999 & echo $!)"])["output"]
    waiting = client.start("wait", until="text", text="never", timeout="1h")
    print(client.server.pid, job.strip(), flush=True)
    client.response(waiting)


def sessions_end_with_their_client() -> None:
    command = [sys.executable, "-B", __file__, "hold_a_session"]
    client = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert client.stdout
    server, job = map(int, client.stdout.readline().split())
    assert is_running(server) and is_running(job)
    client.send_signal(signal.SIGKILL)
    eventually("all has ended", lambda: not is_running(server) and not is_running(job))


def input_keeps_its_order() -> None:
    client = Client()
    client.call("open", command=["sh", "-c", "head -n 1 > got"])
    numbers = [f"{number} " for number in range(300)]
    for call in [client.start("type", text=text) for text in [*numbers, "\n"]]:
        assert "result" in client.response(call)
    client.call("wait", until="exit", timeout=LONG)
    assert Path("got").read_text() == "".join(numbers) + "\n"
    client.finish()


def nonsense_is_answered_and_harms_nothing() -> None:
    client = Client()
    client.call("open", command=["cat"])
    waiting = client.start("wait", until="text", text="never", timeout="1h")
    again = json.dumps({"id": waiting, "method": "ls"}).encode()
    for line, code in [(b"\xff{", -32700), (b"[]", -32600), (again, -32600)]:
        client.write(line)
        assert client.response(None)["error"]["code"] == code
    client.write(b'{"id": -1, "method": "press", "params": {"keys": ["Up", 3]}}\r\n')
    assert "keys[1]" in client.response(-1)["error"]["message"]
    for params, answer in [
        (b"null", "result"),
        (b"[]", "error"),
        (rb'{"filter":"\ud800"}', "error"),
    ]:
        client.write(b'{"id": -1, "method": "ls", "params": ' + params + b"}")
        response = json.loads(client.responses.readline())
        assert response["id"] == -1 and answer in response, response
    assert "bad parameters" not in client.error("ls", socket="nothing.sock")["message"]
    client.write(b"x" * (100 << 20))
    assert client.response(None)["error"]["data"]["kind"] == "limit"
    assert client.error("nothing")["code"] == -32601
    assert client.error("status", session="other")["data"]["kind"] == "no_session"
    assert "outside the daemon" in client.error("window")["message"]
    client.call("close")
    assert "error" in client.response(waiting)
    client.finish()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
