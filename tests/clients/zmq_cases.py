"""Subscribes to `ttydrive publish` with pyzmq. Run as: zmq_cases.py CASE"""

import base64
import itertools
import json
import os
import socket
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Any

import zmq

from common import PATIENCE, TTYDRIVE, eventually, ok, run

LONG = f"--timeout={PATIENCE}s"
CONTEXT = zmq.Context()
CONTEXT.setsockopt(zmq.LINGER, 0)
CONTEXT.setsockopt(zmq.RCVTIMEO, PATIENCE * 1000)
MARKS = (f"mark-{number}" for number in itertools.count())
Message = dict[str, Any]


class Subscriber:
    def __init__(self, endpoint: str, *topics: str, backlog: int = 100_000) -> None:
        self.socket = CONTEXT.socket(zmq.SUB)
        self.socket.setsockopt(zmq.RCVHWM, backlog)
        self.socket.connect(endpoint)
        for topic in topics:
            self.socket.subscribe(topic)
        # Once a code segment has come through, the publisher knows of this subscriber.
        mark = next(MARKS)
        self.socket.subscribe(f'{{"type":"code","session":"{mark}"')

        def is_heard() -> bool:
            run("send-code", os.devnull, "--action=edit", "-s", mark)
            return bool(self.socket.poll(20))

        eventually("it is subscribed", is_heard)

    def next(self) -> Message:
        while True:
            message = self.socket.recv_json()
            assert isinstance(message, dict) and next(iter(message)) == "type"
            if not str(message["session"]).startswith("mark-"):
                return message

    def until(self, **fields: Any) -> list[Message]:
        messages = [self.next()]
        while not fields.items() <= messages[-1].items():
            messages.append(self.next())
        return messages


def of_type(name: str, messages: list[Message]) -> list[Message]:
    return [message for message in messages if message["type"] == name]


def printed(messages: list[Message]) -> str:
    return "".join(message["data"] for message in of_type("tmux_output", messages))


def has_no_gap(messages: list[Message]) -> bool:
    return [message["seq"] for message in messages] == list(range(1, len(messages) + 1))


def publish(*options: str) -> str:
    return ok("publish", *options).strip()


def refused(mention: str, *words: str) -> None:
    ran = run(*words)
    assert ran.returncode == 2 and mention in ran.stderr, ran


def a_whole_life_is_published(*options: str) -> None:
    subscriber = Subscriber(publish("--max-fps=1", *options), "")
    script = r"seq 5000; printf 'x\nx\n\033[31mSure? '; read a; echo bye; exit 3"
    ok("open", "-s", "job", "--", "sh", "-c", script)
    messages = [subscriber.next()]
    while not printed(messages).endswith("Sure? "):
        messages.append(subscriber.next())
    ok("resize", "-s", "job", "60x10")
    assert run("reply", "-s", "job", "y", LONG).returncode == 3
    messages += subscriber.until(event="exited", exit_code=3)
    assert of_type("frame", messages)[-1]["text"].endswith("Sure? y\nbye")
    ok("close", "-s", "job")
    messages += subscriber.until(event="closed")

    assert printed(messages) == "".join(f"{n}\n" for n in range(1, 5001)) + "x\nx\nSure? y\nbye\n"
    assert all(has_no_gap(of_type(name, messages)) for name in ("tmux_output", "frame", "event"))
    events = [it["event"] for it in of_type("event", messages)]
    assert "state_changed" in events
    events = [event for event in events if event != "state_changed"]
    assert events == ["opened", "resized", "exited", "closed"], events
    frames = of_type("frame", messages)
    assert frames[-1]["size"] == {"cols": 60, "rows": 10} and "png" not in frames[-1]
    assert len(frames) <= frames[-1]["timestamp"] - frames[0]["timestamp"] + 2


def loopback_carries_the_same() -> None:
    a_whole_life_is_published("--port=0")


def a_password_is_never_published() -> None:
    subscriber = Subscriber(publish(), "")
    ok("open", "--hermetic")
    assert run("exec", "read -s -p 'Password: ' p; echo got ${#p}").returncode == 123
    ok("reply", "hunter2")
    ok("close")
    everything = json.dumps(subscriber.until(event="closed"))
    assert "got 7" in everything and "hunter2" not in everything
    assert "hunter2" not in Path(os.environ["TTYDRIVE_DIR"], "run/daemon.log").read_text()


def a_late_joiner_gets_the_current_frame() -> None:
    endpoint = publish()
    ok("open", "--hermetic")
    ok("exec", "echo early")
    first = Subscriber(endpoint, '{"type":"frame"')
    frame = first.next()
    assert frame["seq"] == 1, "none was made while nobody subscribed"
    assert frame["text"] == "$ echo early\nearly\n$"
    second = Subscriber(endpoint, "png", '{"type":"frame"')
    while "png" not in frame:
        frame = second.next()
    assert base64.b64decode(frame["png"]).startswith(b"\x89PNG")


def a_stalled_subscriber_harms_only_itself() -> None:
    endpoint = publish()
    stalled, healthy = Subscriber(endpoint, "", backlog=1), Subscriber(endpoint, "")
    ok("open", "--hermetic")
    # Together the rounds overflow the publisher's backlog, but not the healthy socket's own.
    for _ in range(3):
        ok("exec", "yes $(printf %0999d 0) | head -n 4000", LONG)
    ok("type", "--enter", "exit")
    messages = healthy.until(event="exited")
    assert has_no_gap(of_type("tmux_output", messages))
    assert printed(messages).count("0" * 999 + "\n") == 12000

    late: list[Message] = []

    def has_caught_up() -> bool:
        while stalled.socket.poll(20):
            late.append(json.loads(stalled.socket.recv()))
        ok("open", "--replace", "--", "echo", "again")
        return any(message.get("event") == "closed" for message in late)

    eventually("it reads again", has_caught_up)
    late = late[: [it.get("event") for it in late].index("closed") + 1]
    assert len(printed(late)) < 9 << 20 and not has_no_gap(of_type("event", late))


def code_reaches_an_existing_subscriber() -> None:
    content = b"\xef\xbb\xbfprint('\xff')\r\n"
    Path("a.py").write_bytes(content)
    send = ["send-code", "a.py", "--action", "debug", "--metadata", '{"line": 3}']
    refused("publish", *send)
    endpoint = publish()
    refused("nobody subscribes", *send)
    subscriber = Subscriber(endpoint, '{"type":"code"')
    ok(*send)
    message = subscriber.next()
    assert zlib.decompress(base64.b64decode(message["code"])) == content
    assert Path(message["file_path"]).samefile("a.py")
    assert (message["action"], message["metadata"], message["seq"]) == ("debug", {"line": 3}, 1)
    refused("JSON object", *send[:-1], "[1]")
    os.truncate("a.py", (16 << 20) + 1)
    refused("16 MiB", *send)
    subscriber.socket.close()
    empty = ["send-code", os.devnull, "--action=edit"]
    eventually("its leaving is noticed", lambda: run(*empty).returncode == 2)


def endpoints_are_private_unless_allowed() -> None:
    assert run("publish", "--status").returncode == 1
    refused("--allow-remote", "publish", "--bind", "tcp://0.0.0.0:0")
    refused("--allow-remote", "publish", "--bind", "tcp://*:0")
    refused("not an endpoint", "publish", "--bind", "5555")
    Path("notes").write_text("kept")
    refused("not a socket", "publish", "--bind", "ipc://notes")
    assert Path("notes").read_text() == "kept"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused("in use", "publish", "--port", str(taken.getsockname()[1]))
    with socket.create_server("taken", family=socket.AF_UNIX):
        refused("in use", "publish", "--bind", "ipc://taken")
    path = Path(publish().removeprefix("ipc://"))
    assert path.is_relative_to(os.environ["TTYDRIVE_DIR"]) and path.stat().st_mode & 0o077 == 0
    assert publish() == publish("--status") == f"ipc://{path}"
    refused("--stop", "publish", "--port=0")
    ok("publish", "--stop")
    assert not path.exists() and publish("--port=0").startswith("tcp://127.0.0.1:")


def subscribe_prints_lines_and_saves_frames() -> None:
    publish("--port=0")
    ok("open", "-s", "other", "--", "echo", "other")
    ok("open", "-s", "job", "--hermetic")
    one = ["subscribe", "-s", "job", "--count=1"]
    assert json.loads(ok(*one, LONG, "--type=frame"))["text"] == "$"
    saved = Path(ok(*one, LONG, "--frames=shots").strip())
    ok("screenshot", "-s", "job", "direct.png")
    assert saved.read_bytes() == Path("direct.png").read_bytes()
    assert run(*one, "--type=code", "--timeout=1ms").returncode == 1


def subscribe_survives_malformed_messages() -> None:
    publisher = CONTEXT.socket(zmq.XPUB)
    publisher.bind("ipc://mock")
    words = [TTYDRIVE, "subscribe", "ipc://mock", "--type=code", "--count=2", LONG]
    subscriber = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    publisher.recv()

    def segment(content: bytes, **fields: Any) -> bytes:
        code = base64.b64encode(zlib.compress(content)).decode()
        message = {"type": "code", "session": "a", "seq": 1, "timestamp": 1.5, "file_path": "f"}
        message |= {"code": code, "action": "edit", "metadata": {}, **fields}
        return json.dumps(message, separators=(",", ":")).encode()

    malformed = [
        [b'{"type":"code"\xff'],
        [segment(b""), b"a second part"],
        [segment(b"", code="not base64")],
        [segment(b"", code=base64.b64encode(zlib.compress(b"cut short")[:-6]).decode())],
        [segment(bytes(17 << 20))],
    ]
    for parts in [*malformed, [segment(b"one")], [segment(b"two", seq=4)]]:
        publisher.send_multipart(parts)
    lines, remarks = subscriber.communicate()
    codes = [base64.b64decode(json.loads(line)["code"]) for line in lines.splitlines()]
    assert [zlib.decompress(code) for code in codes] == [b"one", b"two"], remarks
    assert remarks.count("malformed") == len(malformed) and "2 code messages" in remarks, remarks


if __name__ == "__main__":
    globals()[sys.argv[1]]()
