# Generated from `ttydrive schema` by `cargo xtask bindings`. Do not edit.
"""One method for each operation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from . import _arguments as a
from . import results as r

S = TypeVar("S")
# pytest would show each method's source, and its arguments, which may be a password.
__tracebackhide__ = True


class DriverCalls(ABC, Generic[S]):
    @abstractmethod
    async def _call(self, operation: str, params: dict[str, Any]) -> Any: ...
    @abstractmethod
    def _open(self, operation: str, params: dict[str, Any], name: str | None) -> S: ...

    def open(
        self,
        command: a.PathLike | Sequence[a.PathLike] | None = None,
        *,
        backend: r.Backend | None = None,
        size: tuple[int, int] | r.Size | None = None,
        widths: r.Widths | None = None,
        cwd: a.PathLike | None = None,
        env: Mapping[str, a.PathLike] | None = None,
        shell: str | None = None,
        hermetic: bool | None = None,
        integrate: bool | None = None,
        replace: bool | None = None,
        theme: a.PathLike | None = None,
        display: tuple[int, int] | None = None,
        font: str | None = None,
        font_size: float | None = None,
        window: bool | None = None,
        terminal_app: str | None = None,
        name: str | None = None,
    ) -> S:
        """Start a shell, or a program, in a new session

        The session gets your folder and environment. For a shell, this returns when it is
        ready.

        Args:
            command: A program and its arguments, run with no shell between
            backend: pty, tmux or xvfb [default: $TTYDRIVE_BACKEND, the config file, or pty]
            size: Columns by rows [default: 80x24]
            widths: How text is measured: codepoint, or grapheme as if the program had set mode
                2027 [default: codepoint]
            cwd: The working folder
            env: Set an environment variable, written NAME=VALUE
            shell: The shell, such as zsh [default: $SHELL, or bash when hermetic]
            hermetic: No rc files; a fixed prompt, locale and time zone; an empty home; only
                PATH inherited
            integrate: Run `integrate` in each new shell that appears: after ssh, su, sudo -i or
                docker exec
            replace: Close a session of the same name first
            theme: dark, light, classic, dracula, gruvbox, nord, xterm, or a .toml file
                [default: dark]
            display: xvfb: the display's size in pixels, which the terminal fills
            font: xvfb: the font family
            font_size: xvfb: the font's size in points
            window: Also open a desktop terminal that is attached to it, as `window` does
            terminal_app: With --window: the terminal application
        """
        return self._open(
            "open",
            a.encode(
                {},
                [
                    ("command", "command", a.words, command),
                    ("backend", "backend", a.text, backend),
                    ("size", "size", a.size, size),
                    ("widths", "widths", a.text, widths),
                    ("cwd", "cwd", a.path, cwd),
                    ("env", "env", a.variables, env),
                    ("shell", "shell", a.text, shell),
                    ("hermetic", "hermetic", a.flag, hermetic),
                    ("integrate", "integrate", a.flag, integrate),
                    ("replace", "replace", a.flag, replace),
                    ("theme", "theme", a.theme, theme),
                    ("display", "display", a.pair, display),
                    ("font", "font", a.text, font),
                    ("font_size", "font_size", a.number, font_size),
                    ("window", "window", a.flag, window),
                    ("terminal_app", "terminal_app", a.text, terminal_app),
                ],
            ),
            name,
        )

    async def ls(self, filter: str | None = None) -> r.ListingSessions:
        """List the sessions

        Args:
            filter: Only those whose name or foreground program contains this, or with this
                backend or state
        """
        data = await self._call(
            "ls",
            a.encode(
                {},
                [
                    ("filter", "filter", a.text, filter),
                ],
            ),
        )
        return r.ListingSessions._read(data)

    async def queue_list(self) -> r.Actions:
        """queue list: Show the pending actions, and the last few that completed"""
        data = await self._call("queue", a.encode({"action": "list"}, []))
        return r.Actions._read(data)

    async def queue_answer(self, id: int, answer: str) -> r.Actions:
        """queue answer ID ready|busy: say what the program is doing

        Args:
            id: The action's number
            answer: ready, busy, or the name of a session for an action that asks for one
        """
        data = await self._call(
            "queue",
            a.encode(
                {"action": "answer"},
                [
                    ("id", "id", a.integer, id),
                    ("answer", "answer", a.text, answer),
                ],
            ),
        )
        return r.Actions._read(data)

    async def queue_cancel(self, id: int) -> r.Actions:
        """queue cancel ID: drop a command that was not typed, or stop waiting for one that was

        Args:
            id: The action's number
        """
        data = await self._call(
            "queue",
            a.encode(
                {"action": "cancel"},
                [
                    ("id", "id", a.integer, id),
                ],
            ),
        )
        return r.Actions._read(data)

    def adopt(
        self,
        target: str,
        *,
        socket: a.PathLike | None = None,
        socket_name: str | None = None,
        replace: bool | None = None,
        name: str | None = None,
    ) -> S:
        """Drive a tmux pane that is open already, as the session -s

        Nothing changes for the person who uses it, and `close` only lets go.

        Args:
            target: The pane, such as work:1.0 or %3; `ls` with the same socket lists them
            socket: The path of a tmux server's socket, as for `tmux -S`
            socket_name: The name of a tmux server's socket, as for `tmux -L`; the usual one is
                `default`
            replace: Close a session of the same name first
        """
        return self._open(
            "adopt",
            a.encode(
                {},
                [
                    ("target", "target", a.text, target),
                    ("socket", "socket", a.path, socket),
                    ("socket_name", "socket_name", a.text, socket_name),
                    ("replace", "replace", a.flag, replace),
                ],
            ),
            name,
        )

    async def tmux(self, *args: str) -> r.TmuxOutput:
        """Run a raw tmux command on ttydrive's private server

        Give its words separately, or as one string. Sessions made this way work with every
        verb. Commands that read panes, or that could harm the server, are refused with the verb
        to use.

        Args:
            args: The tmux command
        """
        data = await self._call(
            "tmux",
            a.encode(
                {},
                [
                    ("args", "args", a.texts, args),
                ],
            ),
        )
        return r.TmuxOutput._read(data)

    async def publish(
        self,
        *,
        bind: str | None = None,
        port: int | None = None,
        allow_remote: bool | None = None,
        max_fps: int | None = None,
        png: bool | None = None,
        status: bool | None = None,
        stop: bool | None = None,
    ) -> r.Published:
        """Publish every session's output, frames and events over ZeroMQ

        It turns publishing on in the daemon, which then stays up, and prints the endpoint. The
        stream has no authentication: whoever can connect reads all that the terminals show.

        Args:
            bind: ipc://PATH or tcp://ADDRESS:PORT [default: ipc, in ttydrive's private folder]
            port: Listen on this port of 127.0.0.1, which this machine's other users can reach;
                0 picks one
            allow_remote: Allow an address other than loopback
            max_fps: The most frames a second for each session [default: 10]
            png: Put a PNG in every frame, even if no subscriber asks
            status: Only print the endpoint; exit 1 if publishing is off
            stop: Turn publishing off
        """
        data = await self._call(
            "publish",
            a.encode(
                {},
                [
                    ("bind", "bind", a.text, bind),
                    ("port", "port", a.integer, port),
                    ("allow_remote", "allow_remote", a.flag, allow_remote),
                    ("max_fps", "max_fps", a.integer, max_fps),
                    ("png", "png", a.flag, png),
                    ("status", "status", a.flag, status),
                    ("stop", "stop", a.flag, stop),
                ],
            ),
        )
        return r.Published._read(data)

    async def panes(
        self,
        filter: str | None = None,
        *,
        socket: a.PathLike | None = None,
        socket_name: str | None = None,
    ) -> list[r.Pane]:
        """List the panes of the tmux server that is named

        Args:
            filter: Only those whose name or foreground program contains this, or with this
                backend or state
            socket: The path of a tmux server's socket, as for `tmux -S`
            socket_name: The name of a tmux server's socket, as for `tmux -L`; the usual one is
                `default`
        """
        data = await self._call(
            "ls",
            a.encode(
                {},
                [
                    ("filter", "filter", a.text, filter),
                    ("socket", "socket", a.path, socket),
                    ("socket_name", "socket_name", a.text, socket_name),
                ],
            ),
        )
        return r.ListingPanes._read(data).panes


class SessionCalls(ABC):
    @abstractmethod
    async def _call(self, operation: str, params: dict[str, Any]) -> Any: ...

    async def exec(
        self,
        command: str,
        *,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Outcome:
        """Run one command at a shell's or REPL's prompt, and print its output

        It returns when the prompt is back, the command asks for input, or the time is up.
        Nothing is typed unless the program is ready.

        The exit code is the command's own; 0 when a REPL is back at its prompt; 122 when a
        shell command ended with an unknown code, or lines were left untyped; 123 when it needs
        input; 124 when it is still running; 125 for a refusal or an error of ttydrive's. With
        --until it is 0 once the text has been printed, which leaves the command running, and
        121 if the command ends first.

        Args:
            command: The command. Several words are joined with spaces
            until: Return once the command has printed this text, and leave it running
            regex: That text is a regular expression
            timeout: How long to wait; the command keeps running afterwards; 30s by default
        """
        data = await self._call(
            "exec",
            a.encode(
                {},
                [
                    ("command", "command", a.one_text, command),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Outcome._read(data)

    async def reply(
        self,
        text: str,
        *,
        pace: a.Duration | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Outcome:
        """Answer a program that needs input with one line, and wait like exec

        In a field, the text replaces what is there. At a menu or buttons, it is the whole label
        of the item to confirm. Enter is sent only once the screen shows that answer; '' sends
        Enter alone.

        Args:
            text: The line
            pace: Pause this long between the text and Enter
            until: Return once the command has printed this text, and leave it running
            regex: That text is a regular expression
            timeout: How long to wait; 30s by default
        """
        data = await self._call(
            "reply",
            a.encode(
                {},
                [
                    ("text", "text", a.text, text),
                    ("pace", "pace", a.duration, pace),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Outcome._read(data)

    async def choose(
        self,
        *labels: str,
        until: a.Needle | None = None,
        regex: bool | None = None,
        none: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Outcome:
        """Pick a menu's item by its label, or tick a checklist, and wait like exec

        The selection moves to the item, scrolling if need be, and is confirmed once the screen
        shows it there. In a checklist, exactly the items named end up ticked. If the selection
        cannot be seen, or a label fits no item or several, nothing is confirmed.

        Args:
            labels: The whole label of each item
            until: Return once the command has printed this text, and leave it running
            regex: That text is a regular expression
            none: Untick every item of a checklist, and confirm
            timeout: How long to wait; 30s by default
        """
        data = await self._call(
            "choose",
            a.encode(
                {},
                [
                    ("labels", "labels", a.texts, labels),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("none", "none", a.flag, none),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Outcome._read(data)

    async def type(
        self,
        text: str,
        *,
        enter: bool | None = None,
        pace: a.Duration | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Reacted:
        """Type literal text

        A newline is Enter, and nothing else in it names a key. Put `--` before text that starts
        with a hyphen.

        Args:
            text: The text
            enter: Press Enter afterwards
            pace: Pause this long before each character and the Enter, for programs that take
                fast typing for a paste
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "type",
            a.encode(
                {},
                [
                    ("text", "text", a.text, text),
                    ("enter", "enter", a.flag, enter),
                    ("pace", "pace", a.duration, pace),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Reacted._read(data)

    async def paste(
        self,
        text: str,
        *,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Reacted:
        """Paste text, in brackets if the program asked for them

        Args:
            text: The text
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "paste",
            a.encode(
                {},
                [
                    ("text", "text", a.text, text),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Reacted._read(data)

    async def press(
        self,
        *keys: str,
        pace: a.Duration | None = None,
        times: int | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Reacted:
        """Press named keys and chords

        Keys read Enter, Tab, BTab, Escape, Space, Backspace, Delete, Insert, Up, Down, Left,
        Right, Home, End, PageUp, PageDown, F1 to F24, the keypad's KP0 to KP9, KP+ and KPEnter,
        or one character. Chords read Ctrl+C, ctrl-c or C-c, with Alt (M), Shift (S) and Super
        alike. tmux's names work too. Each key goes out when the program has taken the one
        before.

        Args:
            keys: The keys, in order
            pace: Pause this long before each key
            times: Press all the keys this many times [default: 1]
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "press",
            a.encode(
                {},
                [
                    ("keys", "keys", a.texts, keys),
                    ("pace", "pace", a.duration, pace),
                    ("times", "times", a.integer, times),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Reacted._read(data)

    async def mouse_click(
        self,
        *at: a.Cell,
        text: a.Needle | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        button: r.Button | None = None,
        times: int | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click, move, drag or scroll, at a cell or on a label

        A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a
        label and a cell. `scroll` takes up, down, left or right, then a cell or the screen's
        middle. `down` leaves a button down, so that `move` drags, until `up`; without a cell,
        they act where the mouse is. --regex holds for both --text and --until.

        Args:
            at: The direction and cells
            text: Aim at the middle of this text, waiting for it if need be. It must be there
                only once
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            button: [default: left, or for `up` the one that is down]
            times: How many clicks, or steps of the wheel [default: 1]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "click"},
                [
                    ("at", "at", a.cells, at),
                    ("text", "text", a.needle, text),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("button", "button", a.text, button),
                    ("times", "times", a.integer, times),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def mouse_move(
        self,
        *at: a.Cell,
        text: a.Needle | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        button: r.Button | None = None,
        times: int | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click, move, drag or scroll, at a cell or on a label

        A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a
        label and a cell. `scroll` takes up, down, left or right, then a cell or the screen's
        middle. `down` leaves a button down, so that `move` drags, until `up`; without a cell,
        they act where the mouse is. --regex holds for both --text and --until.

        Args:
            at: The direction and cells
            text: Aim at the middle of this text, waiting for it if need be. It must be there
                only once
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            button: [default: left, or for `up` the one that is down]
            times: How many clicks, or steps of the wheel [default: 1]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "move"},
                [
                    ("at", "at", a.cells, at),
                    ("text", "text", a.needle, text),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("button", "button", a.text, button),
                    ("times", "times", a.integer, times),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def mouse_drag(
        self,
        *at: a.Cell,
        text: a.Needle | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        button: r.Button | None = None,
        times: int | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click, move, drag or scroll, at a cell or on a label

        A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a
        label and a cell. `scroll` takes up, down, left or right, then a cell or the screen's
        middle. `down` leaves a button down, so that `move` drags, until `up`; without a cell,
        they act where the mouse is. --regex holds for both --text and --until.

        Args:
            at: The direction and cells
            text: Aim at the middle of this text, waiting for it if need be. It must be there
                only once
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            button: [default: left, or for `up` the one that is down]
            times: How many clicks, or steps of the wheel [default: 1]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "drag"},
                [
                    ("at", "at", a.cells, at),
                    ("text", "text", a.needle, text),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("button", "button", a.text, button),
                    ("times", "times", a.integer, times),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def mouse_scroll(
        self,
        *at: a.Cell,
        text: a.Needle | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        button: r.Button | None = None,
        times: int | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click, move, drag or scroll, at a cell or on a label

        A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a
        label and a cell. `scroll` takes up, down, left or right, then a cell or the screen's
        middle. `down` leaves a button down, so that `move` drags, until `up`; without a cell,
        they act where the mouse is. --regex holds for both --text and --until.

        Args:
            at: The direction and cells
            text: Aim at the middle of this text, waiting for it if need be. It must be there
                only once
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            button: [default: left, or for `up` the one that is down]
            times: How many clicks, or steps of the wheel [default: 1]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "scroll"},
                [
                    ("at", "at", a.cells, at),
                    ("text", "text", a.needle, text),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("button", "button", a.text, button),
                    ("times", "times", a.integer, times),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def mouse_down(
        self,
        *at: a.Cell,
        text: a.Needle | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        button: r.Button | None = None,
        times: int | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click, move, drag or scroll, at a cell or on a label

        A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a
        label and a cell. `scroll` takes up, down, left or right, then a cell or the screen's
        middle. `down` leaves a button down, so that `move` drags, until `up`; without a cell,
        they act where the mouse is. --regex holds for both --text and --until.

        Args:
            at: The direction and cells
            text: Aim at the middle of this text, waiting for it if need be. It must be there
                only once
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            button: [default: left, or for `up` the one that is down]
            times: How many clicks, or steps of the wheel [default: 1]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "down"},
                [
                    ("at", "at", a.cells, at),
                    ("text", "text", a.needle, text),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("button", "button", a.text, button),
                    ("times", "times", a.integer, times),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def mouse_up(
        self,
        *at: a.Cell,
        text: a.Needle | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        button: r.Button | None = None,
        times: int | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        regex: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click, move, drag or scroll, at a cell or on a label

        A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a
        label and a cell. `scroll` takes up, down, left or right, then a cell or the screen's
        middle. `down` leaves a button down, so that `move` drags, until `up`; without a cell,
        they act where the mouse is. --regex holds for both --text and --until.

        Args:
            at: The direction and cells
            text: Aim at the middle of this text, waiting for it if need be. It must be there
                only once
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            button: [default: left, or for `up` the one that is down]
            times: How many clicks, or steps of the wheel [default: 1]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            regex: That text is a regular expression
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "up"},
                [
                    ("at", "at", a.cells, at),
                    ("text", "text", a.needle, text),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("button", "button", a.text, button),
                    ("times", "times", a.integer, times),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("regex", "regex", a.flag, regex),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def focus_in(self) -> r.Sent:
        """Tell the program that its window has gained or lost the focus

        Refused if the program has not asked to be told.
        """
        data = await self._call("focus", a.encode({"change": "in"}, []))
        return r.Sent._read(data)

    async def focus_out(self) -> r.Sent:
        """Tell the program that its window has gained or lost the focus

        Refused if the program has not asked to be told.
        """
        data = await self._call("focus", a.encode({"change": "out"}, []))
        return r.Sent._read(data)

    async def wait_text(
        self,
        text: a.Needle | None = None,
        *,
        regex: bool | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Found:
        """wait text: The text is on the screen, also across a wrapped line

        Args:
            text: For text, gone and output: what to look for
            regex: The text is a regular expression
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "wait",
            a.encode(
                {"until": "text"},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Found._read(data)

    async def wait_gone(
        self,
        text: a.Needle | None = None,
        *,
        regex: bool | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> None:
        """wait gone: The text is not on the screen

        Args:
            text: For text, gone and output: what to look for
            regex: The text is a regular expression
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            timeout: How long to wait; 10s by default
        """
        await self._call(
            "wait",
            a.encode(
                {"until": "gone"},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def wait_output(
        self,
        text: a.Needle,
        *,
        regex: bool | None = None,
        since: int | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Printed:
        """wait output: The text was printed since the last input, not counting that input's echo

        Args:
            text: For text, gone and output: what to look for
            regex: The text is a regular expression
            since: For output: look from this offset on, and print the lines up to the match.
                The result has the offset to go on from
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "wait",
            a.encode(
                {"until": "output"},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("since", "since", a.integer, since),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Printed._read(data)

    async def wait_idle(
        self, *, quiet: a.Duration | None = None, timeout: a.Duration | None = None
    ) -> None:
        """wait idle: The program has drawn something, and nothing visible has changed for a while

        Args:
            quiet: For idle: how long nothing must change; 100ms by default
            timeout: How long to wait; 10s by default
        """
        await self._call(
            "wait",
            a.encode(
                {"until": "idle"},
                [
                    ("quiet", "quiet", a.duration, quiet),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def wait_ready(
        self, *, all: bool | None = None, timeout: a.Duration | None = None
    ) -> r.Outcome:
        """wait ready: A prompt is back; prints the last command's output, from where the last
        result ended

        Args:
            all: For ready and input: print all of the command's output, also what an earlier
                result had
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "wait",
            a.encode(
                {"until": "ready"},
                [
                    ("all", "all", a.flag, all),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Outcome._read(data)

    async def wait_input(
        self, *, all: bool | None = None, timeout: a.Duration | None = None
    ) -> r.Outcome:
        """wait input: The program asks for input, or a REPL is at its prompt; prints the command's
        output

        Args:
            all: For ready and input: print all of the command's output, also what an earlier
                result had
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "wait",
            a.encode(
                {"until": "input"},
                [
                    ("all", "all", a.flag, all),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Outcome._read(data)

    async def wait_exit(self, *, timeout: a.Duration | None = None) -> int | None:
        """wait exit: The program has ended

        Args:
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "wait",
            a.encode(
                {"until": "exit"},
                [
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.WaitedState._read(data).exit_code

    async def find(
        self,
        text: a.Needle | None = None,
        *,
        regex: bool | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Matches:
        """List the places where a text, a style or a link is on the screen

        Each line is COLUMN,ROW+WIDTH, the style, any link and the text. The program first gets
        the time to draw. If there is no match, it shows what came near and exits with 1.

        Args:
            text: What to look for
            regex: The text is a regular expression
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            timeout: How long to wait for a match [default: until the screen rests]
        """
        data = await self._call(
            "find",
            a.encode(
                {},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Matches._read(data)

    async def screen(
        self,
        *,
        format: r.ScreenFormat | None = None,
        scrollback: bool | None = None,
        hide_secrets: bool | None = None,
    ) -> r.Shown:
        """Print the screen

        Args:
            format: [default: text]
            scrollback: Put the lines that scrolled off the top before it
            hide_secrets: Blot out the session's passwords and named secrets, as a report does
        """
        data = await self._call(
            "screen",
            a.encode(
                {},
                [
                    ("format", "format", a.text, format),
                    ("scrollback", "scrollback", a.flag, scrollback),
                    ("hide_secrets", "hide_secrets", a.flag, hide_secrets),
                ],
            ),
        )
        return r.Shown._read(data)

    async def output(
        self,
        *,
        since: int | None = None,
        limit: int | None = None,
        raw: bool | None = None,
        tidy: bool | None = None,
    ) -> r.Page:
        """Print what the program has written, as on scrolling back but without wrapping

        The newest 32 MiB are kept. Offsets count the program's own bytes, and come from
        `--json` results.

        Args:
            since: Start at this offset
            limit: Cover at most this many of the program's bytes, and say where the next page
                starts
            raw: Keep escape sequences and carriage returns
            tidy: Also drop prompt icons, edge spaces, blank lines and repeated lines
        """
        data = await self._call(
            "output",
            a.encode(
                {},
                [
                    ("since", "since", a.integer, since),
                    ("limit", "limit", a.integer, limit),
                    ("raw", "raw", a.flag, raw),
                    ("tidy", "tidy", a.flag, tidy),
                ],
            ),
        )
        return r.Page._read(data)

    async def read_until(
        self,
        *patterns: a.Needle,
        regex: bool | None = None,
        or_end: bool | None = None,
        or_timeout: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Passage:
        """Read the output on to the first of several patterns, and print the text before it

        Each session has one reading cursor, which starts at its first output and moves past
        each match. The text is all that was printed, echo and prompts too, without escape
        sequences. With no pattern, it reads to the end.

        Args:
            patterns: The one that starts first wins, and of two that start together, the first
                given
            regex: All patterns are regular expressions
            or_end: The end of the program or command ends the read too, and is no failure
            or_timeout: So does the timeout
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "read-until",
            a.encode(
                {},
                [
                    ("patterns", "patterns", a.patterns, patterns),
                    ("regex", "regex", a.flag, regex),
                    ("or_end", "or_end", a.flag, or_end),
                    ("or_timeout", "or_timeout", a.flag, or_timeout),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Passage._read(data)

    async def screenshot(
        self,
        file: a.PathLike | None = None,
        *,
        theme: a.PathLike | None = None,
        font_size: float | None = None,
        display: bool | None = None,
        within: a.Needle | a.Chain | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Saved:
        """Save the screen as a PNG or SVG

        On the xvfb backend a PNG holds xterm's own pixels. Otherwise it is drawn with bundled
        fonts, and is the same on every machine.

        Args:
            file: A name that ends in .png or .svg
            theme: A theme as for `open` [default: the session's]
            font_size: In pixels [default: 15]
            display: xvfb: the whole display, not only the terminal's window
            within: Only a region such as 0,2+40x10, or the box that is drawn around a text
            timeout: How long to wait for that box; 10s by default
        """
        data = await self._call(
            "screenshot",
            a.encode(
                {},
                [
                    ("file", "file", a.path, file),
                    ("theme", "theme", a.theme, theme),
                    ("font_size", "font_size", a.number, font_size),
                    ("display", "display", a.flag, display),
                    ("within", "within", a.scope, within),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Saved._read(data)

    async def snapshot(
        self,
        file: a.PathLike,
        *,
        update: bool | None = None,
        mask: a.Needle | Sequence[a.Needle] | None = None,
        mask_region: str | Sequence[str] | None = None,
        mask_box: str | Sequence[str] | None = None,
        within: a.Needle | a.Chain | None = None,
        text_only: bool | None = None,
        tolerance: int | None = None,
        quiet: a.Duration | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Compared:
        """Compare the screen with a baseline file

        It waits for the screen to rest and to match. A missing or different baseline fails, and
        leaves NAME.actual.txt, or NAME.actual.png and NAME.diff.png, beside it. On the xvfb
        backend a PNG holds xterm's pixels, and its baseline is NAME.xvfb.png.

        Args:
            file: A name that ends in .txt, for text and style, or in .png, for pixels
            update: Write the baseline if it is missing or differs
            mask: Leave out each match, such as a clock
            mask_region: Leave out a rectangle of cells, such as 70,0+10x2
            mask_box: Leave out the box that is drawn around this text
            within: Compare only a region such as 0,2+40x10, or the box that is drawn around a
                text
            text_only: For .txt: leave out styles and the cursor
            tolerance: For .png: how far red, green and blue may each differ, from 0 to 255
            quiet: How long the screen must stay unchanged; 100ms by default
            timeout: How long to wait for a match; 10s by default
        """
        data = await self._call(
            "snapshot",
            a.encode(
                {},
                [
                    ("file", "file", a.path, file),
                    ("update", "update", a.flag, update),
                    ("mask", "mask", a.expressions, mask),
                    ("mask_region", "mask_region", a.texts, mask_region),
                    ("mask_box", "mask_box", a.texts, mask_box),
                    ("within", "within", a.scope, within),
                    ("text_only", "text_only", a.flag, text_only),
                    ("tolerance", "tolerance", a.integer, tolerance),
                    ("quiet", "quiet", a.duration, quiet),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Compared._read(data)

    async def expect_output(
        self,
        text: a.Needle,
        *,
        regex: bool | None = None,
        exact: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> None:
        """expect output: The output contains the text

        Args:
            text: The text, number or cell
            regex: The text is a regular expression
            exact: The output, title or clipboard is the text and at most a line end; the style
                is these words and no others
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "output"},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("exact", "exact", a.flag, exact),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_code(self, code: int, *, timeout: a.Duration | None = None) -> None:
        """expect code: The exit code is this number

        Args:
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "code"},
                [
                    ("code", "text", a.numeral, code),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_style(
        self,
        text: a.Needle,
        *words: str,
        regex: bool | None = None,
        exact: bool | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Found:
        """expect style: The text is on the screen in this style

        Args:
            text: The text, number or cell
            regex: The text is a regular expression
            exact: The output, title or clipboard is the text and at most a line end; the style
                is these words and no others
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        data = await self._call(
            "expect",
            a.encode(
                {"what": "style"},
                [
                    ("text", "text", a.needle, text),
                    ("words", "value", a.texts, words),
                    ("regex", "regex", a.flag, regex),
                    ("exact", "exact", a.flag, exact),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Found._read(data)

    async def expect_link(
        self,
        text: a.Needle,
        url: str,
        *,
        regex: bool | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Found:
        """expect link: The text is on the screen as a link to this target

        Args:
            text: The text, number or cell
            regex: The text is a regular expression
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        data = await self._call(
            "expect",
            a.encode(
                {"what": "link"},
                [
                    ("text", "text", a.needle, text),
                    ("url", "value", a.one_text, url),
                    ("regex", "regex", a.flag, regex),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Found._read(data)

    async def expect_count(
        self,
        text: a.Needle,
        count: int,
        *,
        regex: bool | None = None,
        style: str | Sequence[str] | None = None,
        link: str | None = None,
        within: a.Needle | a.Chain | None = None,
        after: str | None = None,
        before: str | None = None,
        beside: str | None = None,
        nth: int | None = None,
        last: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> None:
        """expect count: The text is on the screen exactly so many times

        Args:
            text: The text, number or cell
            regex: The text is a regular expression
            style: Only where it has this style, such as bold or fg=red. With no text: whatever
                has it
            link: Only where it links to this target. With no text: whatever does
            within: Only in a region such as 0,2+40x10, or in the box that is drawn around a
                text
            after: Only after this text, in reading order
            before: Only before this text, in reading order
            beside: Only on a row with this text
            nth: Only this one of the matches, from 0
            last: Only the last match
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "count"},
                [
                    ("text", "text", a.needle, text),
                    ("count", "value", a.one_numeral, count),
                    ("regex", "regex", a.flag, regex),
                    ("style", "style", a.texts, style),
                    ("link", "link", a.text, link),
                    ("within", "within", a.scope, within),
                    ("after", "after", a.text, after),
                    ("before", "before", a.text, before),
                    ("beside", "beside", a.text, beside),
                    ("nth", "nth", a.integer, nth),
                    ("last", "last", a.flag, last),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_title(
        self,
        text: a.Needle,
        *,
        regex: bool | None = None,
        exact: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> None:
        """expect title: The window title contains the text

        Args:
            text: The text, number or cell
            regex: The text is a regular expression
            exact: The output, title or clipboard is the text and at most a line end; the style
                is these words and no others
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "title"},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("exact", "exact", a.flag, exact),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_clipboard(
        self,
        text: a.Needle,
        *,
        regex: bool | None = None,
        exact: bool | None = None,
        timeout: a.Duration | None = None,
    ) -> None:
        """expect clipboard: The session's clipboard contains the text

        Args:
            text: The text, number or cell
            regex: The text is a regular expression
            exact: The output, title or clipboard is the text and at most a line end; the style
                is these words and no others
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "clipboard"},
                [
                    ("text", "text", a.needle, text),
                    ("regex", "regex", a.flag, regex),
                    ("exact", "exact", a.flag, exact),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_bell(self, times: int, *, timeout: a.Duration | None = None) -> None:
        """expect bell: The bell has rung exactly so many times in the session

        Args:
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "bell"},
                [
                    ("times", "text", a.numeral, times),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_cursor(self, place: a.Cell, *, timeout: a.Duration | None = None) -> None:
        """expect cursor: The cursor is at this cell, such as 10,4; or it is visible, hidden,
        block, bar or underline

        Args:
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "cursor"},
                [
                    ("place", "text", a.cell, place),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def check_crash(self) -> None:
        """Fail if the program has died or exited with an error, and nobody waited for that

        It first lets the program finish with its last input. At a shell, it is about the last
        command that was typed, which fails it only by a signal or a traceback. Test runners
        call this at the end.
        """
        await self._call("check-crash", a.encode({}, []))

    async def record_start(
        self,
        file: a.PathLike,
        *,
        max_pause: a.Duration | None = None,
        speed: float | None = None,
        frame: bool | None = None,
        show_input: bool | None = None,
        theme: a.PathLike | None = None,
        font_size: float | None = None,
    ) -> r.Finished:
        """record start FILE: begin a recording; a session can have several

        Args:
            file: With start: a name that ends in .cast, .gif, .mp4 or .webm. Otherwise: which
                recording [default: all]
            max_pause: Cut longer pauses to this
            speed: Play this many times as fast, from 0.1 to 100 [default: 1]
            frame: GIF and video: draw a window around the terminal
            show_input: GIF and video: show the pointer and the keys that are pressed, but none
                at a password prompt
            theme: GIF and video: a theme as for `open` [default: the session's]
            font_size: GIF and video: in pixels [default: 15]
        """
        data = await self._call(
            "record",
            a.encode(
                {"action": "start"},
                [
                    ("file", "file", a.path, file),
                    ("max_pause", "max_pause", a.duration, max_pause),
                    ("speed", "speed", a.number, speed),
                    ("frame", "frame", a.flag, frame),
                    ("show_input", "show_input", a.flag, show_input),
                    ("theme", "theme", a.theme, theme),
                    ("font_size", "font_size", a.number, font_size),
                ],
            ),
        )
        return r.Finished._read(data)

    async def record_pause(self, file: a.PathLike | None = None) -> r.Finished:
        """record pause [FILE]: leave out what happens from now on

        Args:
            file: With start: a name that ends in .cast, .gif, .mp4 or .webm. Otherwise: which
                recording [default: all]
        """
        data = await self._call(
            "record",
            a.encode(
                {"action": "pause"},
                [
                    ("file", "file", a.path, file),
                ],
            ),
        )
        return r.Finished._read(data)

    async def record_resume(self, file: a.PathLike | None = None) -> r.Finished:
        """record resume [FILE]: go on from the screen as it is then

        Args:
            file: With start: a name that ends in .cast, .gif, .mp4 or .webm. Otherwise: which
                recording [default: all]
        """
        data = await self._call(
            "record",
            a.encode(
                {"action": "resume"},
                [
                    ("file", "file", a.path, file),
                ],
            ),
        )
        return r.Finished._read(data)

    async def record_stop(self, file: a.PathLike | None = None) -> r.Finished:
        """record stop [FILE]: complete that recording, or all of the session's

        Args:
            file: With start: a name that ends in .cast, .gif, .mp4 or .webm. Otherwise: which
                recording [default: all]
        """
        data = await self._call(
            "record",
            a.encode(
                {"action": "stop"},
                [
                    ("file", "file", a.path, file),
                ],
            ),
        )
        return r.Finished._read(data)

    async def trace_start(self, file: a.PathLike) -> None:
        """trace start FILE: begin with the screen as it is

        Args:
            file: With start: a name that ends in .html
        """
        await self._call(
            "trace",
            a.encode(
                {"action": "start"},
                [
                    ("file", "file", a.path, file),
                ],
            ),
        )

    async def trace_stop(
        self, *, discard: bool | None = None, failure: str | None = None
    ) -> r.Traced | None:
        """trace stop: Write the file

        Args:
            discard: With stop: keep no file, as after a test that passed
            failure: With stop: why the test failed. The trace opens on it
        """
        data = await self._call(
            "trace",
            a.encode(
                {"action": "stop"},
                [
                    ("discard", "discard", a.flag, discard),
                    ("failure", "failure", a.text, failure),
                ],
            ),
        )
        return r.TraceResult._read(data).written

    async def resize(self, size: tuple[int, int] | r.Size) -> r.Sent:
        """Change the terminal's size

        Args:
            size: Columns by rows
        """
        data = await self._call(
            "resize",
            a.encode(
                {},
                [
                    ("size", "size", a.size, size),
                ],
            ),
        )
        return r.Sent._read(data)

    async def interrupt(self) -> r.Sent:
        """Press Ctrl+C, ahead of any command that is waiting its turn"""
        data = await self._call("interrupt", a.encode({}, []))
        return r.Sent._read(data)

    async def signal(self, name: str | int) -> r.Sent:
        """Send a signal to the processes in the foreground

        Args:
            name: A name or number, such as TERM, SIGKILL or 9
        """
        data = await self._call(
            "signal",
            a.encode(
                {},
                [
                    ("name", "name", a.signal, name),
                ],
            ),
        )
        return r.Sent._read(data)

    async def status(self) -> r.Status:
        """Say whether a session is ready, needs input, is running or has exited"""
        data = await self._call("status", a.encode({}, []))
        return r.Status._read(data)

    async def close(self, *, force: bool | None = None) -> r.Closed:
        """End a session's program and all that it started

        A shared service that it started, such as a tmux server or an ssh-agent, lives on and is
        named, unless the session is hermetic. An adopted pane is only let go.

        Args:
            force: End the shared services too
        """
        data = await self._call(
            "close",
            a.encode(
                {},
                [
                    ("force", "force", a.flag, force),
                ],
            ),
        )
        return r.Closed._read(data)

    async def integrate(self, *, timeout: a.Duration | None = None) -> r.Integrated:
        """Make exit codes exact in the shell now at the prompt: nested, remote or adopted

        It types a script into bash, zsh, fish or dash, and installs nothing. On a far Linux
        host, questions are then noticed too. From then on that shell keeps no history file and
        does no `!` expansion.

        Args:
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "integrate",
            a.encode(
                {},
                [
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Integrated._read(data)

    async def patterns_list(self) -> r.PatternsResultPatterns:
        """patterns list [PROCESS]: show the taught and the built-in patterns"""
        data = await self._call("patterns", a.encode({"action": "list"}, []))
        return r.PatternsResultPatterns._read(data)

    async def patterns_add(self, *words: str) -> r.PatternsResultProcess:
        """patterns add PROCESS ready|continuation|busy REGEX"""
        data = await self._call(
            "patterns",
            a.encode(
                {"action": "add"},
                [
                    ("words", "arguments", a.texts, words),
                ],
            ),
        )
        return r.PatternsResultProcess._read(data)

    async def patterns_learn(
        self, *words: str, dry_run: bool | None = None
    ) -> r.PatternsResultProcess:
        """patterns learn [continuation] [REGEX]: teach the prompt now on the session's screen,
        with its numbers and paths free to change

        Args:
            dry_run: With learn: only show what would be saved
        """
        data = await self._call(
            "patterns",
            a.encode(
                {"action": "learn"},
                [
                    ("words", "arguments", a.texts, words),
                    ("dry_run", "dry_run", a.flag, dry_run),
                ],
            ),
        )
        return r.PatternsResultProcess._read(data)

    async def patterns_remove(self, *words: str) -> int:
        """patterns remove PROCESS [ready|continuation|busy [REGEX]]"""
        data = await self._call(
            "patterns",
            a.encode(
                {"action": "remove"},
                [
                    ("words", "arguments", a.texts, words),
                ],
            ),
        )
        return r.PatternsResultRemoved._read(data).removed

    async def patterns_test(self, *words: str) -> r.Kind | None:
        """patterns test [PROCESS LINE]: say whether the line, or the session's, is ready; exit 1
        if it is not
        """
        data = await self._call(
            "patterns",
            a.encode(
                {"action": "test"},
                [
                    ("words", "arguments", a.texts, words),
                ],
            ),
        )
        return r.PatternsResultProcessLine._read(data).matched

    async def send_code(
        self, file: a.PathLike, *, action: r.CodeAction, metadata: Mapping[str, Any] | None = None
    ) -> r.CodeSent:
        """Publish a file as a code segment over ZeroMQ

        It fails if publishing is off or nobody subscribes.

        Args:
            file: The file, whose bytes are sent as they are
            action: What the subscriber is asked to do
            metadata: A JSON object to send along
        """
        data = await self._call(
            "send-code",
            a.encode(
                {},
                [
                    ("file", "file", a.path, file),
                    ("action", "action", a.text, action),
                    ("metadata", "metadata", a.record, metadata),
                ],
            ),
        )
        return r.CodeSent._read(data)

    async def window(
        self, *, terminal_app: str | None = None, read_only: bool | None = None
    ) -> r.Windowed:
        """Open a desktop terminal that is attached to a session

        Where there is no display, it prints the command that attaches instead.

        Args:
            terminal_app: The program, with any options [default: $TERMINAL, Terminal.app, or a
                usual one]
            read_only: Only watch
        """
        data = await self._call(
            "window",
            a.encode(
                {},
                [
                    ("terminal_app", "terminal_app", a.text, terminal_app),
                    ("read_only", "read_only", a.flag, read_only),
                ],
            ),
        )
        return r.Windowed._read(data)


class LocatorCalls(ABC):
    @abstractmethod
    async def _call(self, operation: str, params: dict[str, Any]) -> Any: ...

    async def click(
        self,
        *,
        button: r.Button | None = None,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click the one match

        Args:
            button: [default: left, or for `up` the one that is down]
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "click"},
                [
                    ("button", "button", a.text, button),
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def double_click(
        self,
        *,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Click it twice

        Args:
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "click", "times": 2},
                [
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def hover(
        self,
        *,
        hold: str | None = None,
        screen: bool | None = None,
        until: a.Needle | None = None,
        timeout: a.Duration | None = None,
    ) -> r.Pointed:
        """Move the pointer to it

        Args:
            hold: Keys to hold, such as ctrl or ctrl+shift
            screen: Wait for the program's reaction, and print the screen. --until does so too
            until: Wait until the input has brought about this text. Its echo and older text do
                not count
            timeout: How long to wait for a text; 10s by default
        """
        data = await self._call(
            "mouse",
            a.encode(
                {"action": "move"},
                [
                    ("hold", "hold", a.text, hold),
                    ("screen", "screen", a.flag, screen),
                    ("until", "until", a.needle, until),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Pointed._read(data)

    async def wait(self, *, timeout: a.Duration | None = None) -> r.Found:
        """Wait for a match

        Args:
            timeout: How long to wait; 10s by default
        """
        data = await self._call(
            "wait",
            a.encode(
                {"until": "text"},
                [
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
        return r.Found._read(data)

    async def wait_gone(self, *, timeout: a.Duration | None = None) -> None:
        """Wait until there is none

        Args:
            timeout: How long to wait; 10s by default
        """
        await self._call(
            "wait",
            a.encode(
                {"until": "gone"},
                [
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def all(self) -> list[r.Match]:
        """The matches now, up to 1,000"""
        data = await self._call("find", a.encode({}, []))
        return r.Matches._read(data).matches

    async def count(self) -> int:
        """How many matches there are now"""
        data = await self._call("find", a.encode({}, []))
        return r.Matches._read(data).count

    async def expect_count(self, count: int, *, timeout: a.Duration | None = None) -> None:
        """Wait for just so many matches

        Args:
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "count"},
                [
                    ("count", "value", a.one_numeral, count),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_style(
        self, *words: str, exact: bool | None = None, timeout: a.Duration | None = None
    ) -> None:
        """Wait for a match in this style

        Args:
            exact: The output, title or clipboard is the text and at most a line end; the style
                is these words and no others
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "style"},
                [
                    ("words", "value", a.texts, words),
                    ("exact", "exact", a.flag, exact),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )

    async def expect_link(self, url: str, *, timeout: a.Duration | None = None) -> None:
        """Wait for a match that links to this

        Args:
            timeout: How long to wait for it. Output and code wait only for a program that was
                given to open; 10s by default
        """
        await self._call(
            "expect",
            a.encode(
                {"what": "link"},
                [
                    ("url", "value", a.one_text, url),
                    ("timeout", "timeout", a.duration, timeout),
                ],
            ),
        )
