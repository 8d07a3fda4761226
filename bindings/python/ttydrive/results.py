# Generated from `ttydrive schema` by `cargo xtask bindings`. Do not edit.
"""What the calls return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

State: TypeAlias = Literal["ready", "needs_input", "running", "exited"]
"""What a session's program is doing."""
DecidedBy: TypeAlias = Literal["shell", "kernel", "pattern", "exit", "person", "unknown", "screen"]
"""The evidence that settled a `State`."""


@dataclass(frozen=True, slots=True)
class Size:
    """A terminal's size in cells, written `80x24`."""

    cols: int
    """The width."""
    rows: int
    """The height."""

    @staticmethod
    def _read(data: Any) -> Size:
        return Size(data["cols"], data["rows"])


CursorShape: TypeAlias = Literal["block", "underline", "bar"]
"""The shape of a `Cursor`."""


@dataclass(frozen=True, slots=True)
class Cursor:
    """The cursor of a `Screen`."""

    col: int
    """The column."""
    row: int
    """The row."""
    visible: bool
    """Whether it is shown. A blinking cursor counts as shown."""
    shape: CursorShape
    """Its shape."""

    @staticmethod
    def _read(data: Any) -> Cursor:
        return Cursor(data["col"], data["row"], data["visible"], data["shape"])


@dataclass(frozen=True, slots=True)
class Windowed:
    """The window that was opened, or the way to open one."""

    terminal: str | None
    """The terminal application, unless there is no display."""
    attached: bool
    """It has been seen to attach."""
    command: str
    """The shell line that attaches."""

    @staticmethod
    def _read(data: Any) -> Windowed:
        return Windowed(data.get("terminal"), data["attached"], data["command"])


@dataclass(frozen=True, slots=True)
class Survivor:
    """A process of a session that lives on after `close`."""

    pid: int
    """Its process id."""
    name: str
    """Its name."""
    socket: str | None
    """The Unix socket that it serves. Some agents keep that from being seen."""

    @staticmethod
    def _read(data: Any) -> Survivor:
        return Survivor(data["pid"], data["name"], data.get("socket"))


@dataclass(frozen=True, slots=True)
class Opened:
    """The new session."""

    name: str
    """The session's name."""
    backend: str
    """Its backend's name."""
    state: State
    """Whether it is at a prompt, asking, working or over."""
    decided_by: DecidedBy
    """The evidence for `state`."""
    exit_code: int | None
    """The program's exit code, once it has exited."""
    foreground: str | None
    """The name of the process in the foreground."""
    secret: bool
    """It is asking for a password."""
    cwd: str | None
    """The working folder."""
    pid: int | None
    """The process id of the program that was opened."""
    size: Size
    """The terminal's size."""
    cursor: Cursor
    """The cursor."""
    title: str
    """The window title."""
    offset: int
    """The output offset."""
    approximate: bool
    """Output is inferred from pictures of the screen."""
    attach: list[str] | None
    """A command with which a person can join the terminal without ttydrive."""
    lost: str | None
    """Why the terminal is gone, if it was lost."""
    warning: str | None
    """A setting of its caller's that it could not be given, or a fault in the patterns file."""
    window: Windowed | None
    """Its desktop terminal, if one was asked for."""
    spared: list[Survivor]
    """The shared services of the session that it replaced, which live on."""

    @staticmethod
    def _read(data: Any) -> Opened:
        return Opened(
            data["name"],
            data["backend"],
            data["state"],
            data["decided_by"],
            data.get("exit_code"),
            data.get("foreground"),
            data["secret"],
            data.get("cwd"),
            data.get("pid"),
            Size._read(data["size"]),
            Cursor._read(data["cursor"]),
            data["title"],
            data["offset"],
            data.get("approximate", False),
            data.get("attach"),
            data.get("lost"),
            data.get("warning"),
            None if data.get("window") is None else Windowed._read(data.get("window")),
            [Survivor._read(it) for it in data.get("spared", [])],
        )


Backend: TypeAlias = Literal["pty", "tmux", "xvfb"]
"""One of the backends that come with ttydrive."""
Widths: TypeAlias = Literal["codepoint", "grapheme"]
"""How a terminal measures text."""


@dataclass(frozen=True, slots=True)
class ShownMenu:
    """The menu or checklist at which a program waits."""

    items: list[str]
    """The items that show, from the top. A long list has more."""
    selected: int
    """The index of the selected item."""
    ticked: list[int] | None
    """In a checklist, the indices of the items that are ticked."""
    text: str
    """On a full screen or in a box, the other text that shows: a title, a question, buttons."""

    @staticmethod
    def _read(data: Any) -> ShownMenu:
        return ShownMenu(data["items"], data["selected"], data.get("ticked"), data.get("text", ""))


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a command went, as far as that is known."""

    state: State
    """What the program is doing now."""
    exit_code: int | None
    """The command's exit code. `None` when it is not known; never an earlier command's."""
    output: str
    """What the command printed: no echo, prompt or escape sequence, and no wrapping. Lines that
    were redrawn are in their last form.
    """
    found: bool | None
    """For a call that was to return at a text: whether that was printed."""
    excerpt: str | None
    """If it was not: the screen or the end of the output, with secrets blotted out, for a report."""
    foreground: str | None
    """The name of the process in the foreground."""
    secret: bool
    """The program is asking for a password."""
    decided_by: DecidedBy
    """The evidence for `state`."""
    truncated: bool
    """Part of the output is missing: see `dropped` and `capped`."""
    offset: int
    """The output offset at which `output` starts."""
    next_offset: int
    """The output offset at which `output` ends."""
    already_given: int
    """How many bytes of the command's output come before `offset`, and were in an earlier result."""
    dropped: int
    """How many bytes from the start of the output were too old to have been kept."""
    capped: bool
    """Text is missing because of escape sequences: one that was left open, or too many repeats."""
    code_unknown: bool
    """A command ended, but nothing told its exit code, so it may have failed."""
    unsent_lines: int
    """How many lines of the command were not typed, because the REPL did not come back for them."""
    unsent_chars: int
    """How many characters of a reply were not sent, or were taken back because nothing read them."""
    enter_withheld: bool
    """The screen did not show a reply as the answer, so its Enter was not sent."""
    sent_key: str | None
    """The key of the item that a reply named, which was sent in the reply's place, or the first
    letter of a `yes` or `no` that was all that the question took.
    """
    approximate: bool
    """The output is inferred from a painted screen, or comes through a pipe of the shell's."""
    sent_secret: bool
    """The text that was sent went to a password prompt, so it must not be stored or shown."""
    menu: ShownMenu | None
    """The menu or checklist at which the program waits."""
    screen: str | None
    """The screen's text, for a full-screen program unless `menu` says all that it does. For any
    other drawing, or an unknown state, only if `output` does not show it.
    """
    warning: str | None
    """A fault in the patterns file."""

    @staticmethod
    def _read(data: Any) -> Outcome:
        return Outcome(
            data["state"],
            data.get("exit_code"),
            data["output"],
            data.get("found"),
            data.get("excerpt"),
            data.get("foreground"),
            data["secret"],
            data["decided_by"],
            data["truncated"],
            data["offset"],
            data["next_offset"],
            data.get("already_given", 0),
            data.get("dropped", 0),
            data.get("capped", False),
            data.get("code_unknown", False),
            data.get("unsent_lines", 0),
            data.get("unsent_chars", 0),
            data.get("enter_withheld", False),
            data.get("sent_key"),
            data.get("approximate", False),
            data.get("sent_secret", False),
            None if data.get("menu") is None else ShownMenu._read(data.get("menu")),
            data.get("screen"),
            data.get("warning"),
        )


@dataclass(frozen=True, slots=True)
class Reacted:
    """The receipt for an input, and the reaction if that was waited for."""

    offset: int
    """The output offset at which it was sent: the program's reaction lies after this."""
    secret: bool
    """It went to a password prompt, so it must not be stored or shown anywhere."""
    found: str | None
    """The text that matched."""
    screen: str | None
    """The screen's text afterwards."""

    @staticmethod
    def _read(data: Any) -> Reacted:
        return Reacted(data["offset"], data["secret"], data.get("found"), data.get("screen"))


@dataclass(frozen=True, slots=True)
class Position:
    """A cell's place, counted from 0 at the top left."""

    col: int
    """The column."""
    row: int
    """The row."""

    @staticmethod
    def _read(data: Any) -> Position:
        return Position(data["col"], data["row"])


Region: TypeAlias = str
"""A rectangle of cells, written `COLUMN,ROW+COLUMNSxROWS`, or `COLUMN,ROW+COLUMNS` for one row."""
Color: TypeAlias = str
"""A colour as the program chose it, written `red`, `bright-red`, `208`, `#ff8700` or `default`."""
Underline: TypeAlias = Literal["none", "single", "double", "curly", "dotted", "dashed"]
"""The line under a cell."""


@dataclass(frozen=True, slots=True)
class Style:
    """A cell's colours and attributes, written like `fg=red bg=blue bold`."""

    fg: Color
    bg: Color
    bold: bool
    dim: bool
    italic: bool
    blink: bool
    inverse: bool
    hidden: bool
    strike: bool
    underline: Underline | None
    underline_color: Color
    """`Color::Default` means the text's colour."""

    @staticmethod
    def _read(data: Any) -> Style:
        return Style(
            data.get("fg", ""),
            data.get("bg", ""),
            data.get("bold", False),
            data.get("dim", False),
            data.get("italic", False),
            data.get("blink", False),
            data.get("inverse", False),
            data.get("hidden", False),
            data.get("strike", False),
            data.get("underline"),
            data.get("underline_color", ""),
        )


@dataclass(frozen=True, slots=True)
class Match:
    """A place on a screen, with what shows there."""

    text: str
    """The text that matched."""
    start: Position
    """Its first cell."""
    end: Position
    """Its last cell."""
    cells: list[Region]
    """Its cells in each of its rows, top first."""
    style: Style
    """The style of its first character."""
    later_styles: list[Style]
    """If the style changes within it, those that follow. Spaces between words are passed over."""
    link: str | None
    """The target of the link that all of it is part of."""

    @staticmethod
    def _read(data: Any) -> Match:
        return Match(
            data["text"],
            Position._read(data["start"]),
            Position._read(data["end"]),
            data["cells"],
            Style._read(data["style"]),
            [Style._read(it) for it in data.get("later_styles", [])],
            data.get("link"),
        )


@dataclass(frozen=True, slots=True)
class Pointed:
    """The receipt for a gesture, with where it was made."""

    offset: int
    """The output offset at which it was sent: the program's reaction lies after this."""
    secret: bool
    """It went to a password prompt, so it must not be stored or shown anywhere."""
    found: str | None
    """The text that matched."""
    screen: str | None
    """The screen's text afterwards."""
    cell: Position
    """The cell at which it began."""
    matches: list[Match]
    """The match that it was aimed at, if it was aimed at one."""

    @staticmethod
    def _read(data: Any) -> Pointed:
        return Pointed(
            data["offset"],
            data["secret"],
            data.get("found"),
            data.get("screen"),
            Position._read(data["cell"]),
            [Match._read(it) for it in data.get("matches", [])],
        )


Button: TypeAlias = Literal["left", "middle", "right"]
"""A mouse button."""


@dataclass(frozen=True, slots=True)
class Sent:
    """The receipt for an input."""

    offset: int
    """The output offset at which it was sent: the program's reaction lies after this."""
    secret: bool
    """It went to a password prompt, so it must not be stored or shown anywhere."""

    @staticmethod
    def _read(data: Any) -> Sent:
        return Sent(data["offset"], data["secret"])


@dataclass(frozen=True, slots=True)
class Found:
    """The first match of a locator, and all of them."""

    text: str
    """The text that matched."""
    start: Position
    """Its first cell."""
    end: Position
    """Its last cell."""
    cells: list[Region]
    """Its cells in each of its rows, top first."""
    style: Style
    """The style of its first character."""
    later_styles: list[Style]
    """If the style changes within it, those that follow. Spaces between words are passed over."""
    link: str | None
    """The target of the link that all of it is part of."""
    matches: list[Match]
    """The first thousand matches, in reading order."""

    @staticmethod
    def _read(data: Any) -> Found:
        return Found(
            data["text"],
            Position._read(data["start"]),
            Position._read(data["end"]),
            data["cells"],
            Style._read(data["style"]),
            [Style._read(it) for it in data.get("later_styles", [])],
            data.get("link"),
            [Match._read(it) for it in data["matches"]],
        )


@dataclass(frozen=True, slots=True)
class Printed:
    """Text that a wait found in the output."""

    text: str
    """The text that matched."""
    offset: int
    """The output offset at the end of the match's line, from which a log can be followed."""
    output: str
    """The new lines up to there if the wait was given an offset, and otherwise the match's line."""
    truncated: bool
    """Some of those lines are missing, as in a `Page`."""

    @staticmethod
    def _read(data: Any) -> Printed:
        return Printed(
            data["text"], data["offset"], data.get("output", ""), data.get("truncated", False)
        )


@dataclass(frozen=True, slots=True)
class WaitedState:
    """For `exit`: the program's code, if that is known."""

    state: State
    exit_code: int | None

    @staticmethod
    def _read(data: Any) -> WaitedState:
        return WaitedState(data["state"], data.get("exit_code"))


@dataclass(frozen=True, slots=True)
class Matches:
    """All that a locator found, which may be nothing."""

    count: int
    """How many there are."""
    matches: list[Match]
    """The first thousand, in reading order."""
    explanation: str | None
    """If there are none: why, and what came near."""

    def __bool__(self) -> bool:
        return self.count > 0

    @staticmethod
    def _read(data: Any) -> Matches:
        return Matches(
            data["count"], [Match._read(it) for it in data["matches"]], data.get("explanation")
        )


@dataclass(frozen=True, slots=True)
class Span:
    """A run of cells in one row that share a style other than plain."""

    row: int
    """The row."""
    col: int
    """The first column."""
    width: int
    """How many cells it covers."""
    text: str
    """The text in those cells."""
    fg: Color
    bg: Color
    bold: bool
    dim: bool
    italic: bool
    blink: bool
    inverse: bool
    hidden: bool
    strike: bool
    underline: Underline | None
    underline_color: Color
    """`Color::Default` means the text's colour."""

    @staticmethod
    def _read(data: Any) -> Span:
        return Span(
            data["row"],
            data["col"],
            data["width"],
            data["text"],
            data.get("fg", ""),
            data.get("bg", ""),
            data.get("bold", False),
            data.get("dim", False),
            data.get("italic", False),
            data.get("blink", False),
            data.get("inverse", False),
            data.get("hidden", False),
            data.get("strike", False),
            data.get("underline"),
            data.get("underline_color", ""),
        )


@dataclass(frozen=True, slots=True)
class Link:
    """A run of cells in one row that lead to the same target."""

    row: int
    """The row."""
    col: int
    """The first column."""
    width: int
    """How many cells it covers."""
    text: str
    """The text in those cells."""
    url: str
    """Their target."""

    @staticmethod
    def _read(data: Any) -> Link:
        return Link(data["row"], data["col"], data["width"], data["text"], data["url"])


Colors: TypeAlias = dict[str, Color]
"""The colours that the program has changed, as `#rrggbb`. A key is `foreground`, `background`,
`cursor`, or an indexed colour such as `red` or `208`.
"""
ImageProtocol: TypeAlias = Literal["sixel", "kitty", "iterm2"]
"""A way to send an image to a terminal."""


@dataclass(frozen=True, slots=True)
class ImagePart:
    """A rectangle of cells that shows a piece of an `Image`."""

    col: int
    """The first column."""
    row: int
    """The first row."""
    cols: int
    """The number of columns."""
    rows: int
    """The number of rows."""
    from_: Position
    """Which of the image's own cells is at its top left."""

    @staticmethod
    def _read(data: Any) -> ImagePart:
        return ImagePart(
            data["col"], data["row"], data["cols"], data["rows"], Position._read(data["from"])
        )


@dataclass(frozen=True, slots=True)
class Image:
    """An image on a screen. Its JSON says where it is, and leaves out the pixels."""

    protocol: ImageProtocol
    """How it was sent."""
    col: int
    """The first column."""
    row: int
    """The first row."""
    cols: int
    """The number of columns."""
    rows: int
    """The number of rows."""
    width: int
    """Its width in pixels, before any scaling."""
    height: int
    """Its height in pixels, before any scaling."""
    checksum: int
    """Changes when its pixels or their scaling do."""
    z: int
    """Higher images cover lower ones. Below 0, the text covers it too."""
    parts: list[ImagePart]
    """The cells in which it shows. There is one part, unless text has cut into it."""

    @staticmethod
    def _read(data: Any) -> Image:
        return Image(
            data["protocol"],
            data["col"],
            data["row"],
            data["cols"],
            data["rows"],
            data["width"],
            data["height"],
            data["checksum"],
            data["z"],
            [ImagePart._read(it) for it in data["parts"]],
        )


ImageFault: TypeAlias = Literal[
    "backend", "too_large", "too_many", "unreadable", "names_file", "unsupported"
]
"""Why an image does not show."""


@dataclass(frozen=True, slots=True)
class DroppedImage:
    """One or more images that were sent and do not show."""

    protocol: ImageProtocol
    """How they were sent."""
    reason: ImageFault
    """Why they do not show."""

    @staticmethod
    def _read(data: Any) -> DroppedImage:
        return DroppedImage(data["protocol"], data["reason"])


@dataclass(frozen=True, slots=True)
class Images:
    """The images on a screen."""

    shown: list[Image]
    """Those that show, lowest first."""
    dropped: list[DroppedImage]
    """Why others do not, of those that were sent since the screen was last cleared."""

    @staticmethod
    def _read(data: Any) -> Images:
        return Images(
            [Image._read(it) for it in data.get("shown", [])],
            [DroppedImage._read(it) for it in data.get("dropped", [])],
        )


@dataclass(frozen=True, slots=True)
class Shown:
    """A screen, as it was read."""

    text: str
    """In the format that was asked for."""
    size: Size
    """Its size."""
    cursor: Cursor
    """The cursor."""
    title: str
    """The window title."""
    alternate: bool
    """It is the alternate screen of a full-screen program."""
    spans: list[Span] | None
    """For `json`: the runs of cells that have a style."""
    links: list[Link]
    """For `json`: the links."""
    scrollback_links: list[Link]
    """For `json` with `scrollback`: the links in the lines before the screen, whose first is row
    0.
    """
    colors: Colors
    """The colours that the program has changed."""
    bells: int
    """How often the bell has rung."""
    clipboard: str | None
    """For `json`: what a program last copied to the session's clipboard."""
    images: Images
    """Where images are, and why any are not shown."""

    @staticmethod
    def _read(data: Any) -> Shown:
        return Shown(
            data["text"],
            Size._read(data["size"]),
            Cursor._read(data["cursor"]),
            data["title"],
            data["alternate"],
            None if data.get("spans") is None else [Span._read(it) for it in data.get("spans")],
            [Link._read(it) for it in data.get("links", [])],
            [Link._read(it) for it in data.get("scrollback_links", [])],
            data.get("colors", {}),
            data.get("bells", 0),
            data.get("clipboard"),
            Images._read(data.get("images", {})),
        )


ScreenFormat: TypeAlias = Literal["text", "styled", "ansi", "json"]
"""The form in which a screen is read."""


@dataclass(frozen=True, slots=True)
class Page:
    """A stretch of a session's output."""

    output: str
    """The text."""
    offset: int
    """The offset at which it starts."""
    next_offset: int
    """The offset at which the next page starts."""
    more: bool
    """More output follows already."""
    truncated: bool
    """Some of what was asked for is missing: see `dropped`, `gaps` and `capped`."""
    dropped: int
    """How many of the bytes asked for are too old to have been kept."""
    gaps: list[int]
    """Offsets in this page at which the program's output went unseen."""
    capped: bool
    """Text is missing because of escape sequences: one that was left open, or too many repeats."""
    approximate: bool
    """The text is inferred from pictures of the screen."""
    ended: bool
    """No more output will ever follow."""

    @staticmethod
    def _read(data: Any) -> Page:
        return Page(
            data["output"],
            data["offset"],
            data["next_offset"],
            data["more"],
            data["truncated"],
            data["dropped"],
            data.get("gaps", []),
            data.get("capped", False),
            data.get("approximate", False),
            data["ended"],
        )


ReadEnd: TypeAlias = Literal["match", "end", "timeout"]
"""What ended a read."""


@dataclass(frozen=True, slots=True)
class Passage:
    """The output from the reading cursor up to what ended a read."""

    ended_by: ReadEnd
    """What ended it."""
    index: int | None
    """Which pattern matched, from 0."""
    before: str
    """The text before the match, or with none all of it."""
    text: str
    """The text that matched."""
    groups: list[str | None]
    """A regular expression's groups, from the first. One that took no part is null."""
    truncated: bool
    """Some of `before` was too old to have been kept."""

    @staticmethod
    def _read(data: Any) -> Passage:
        return Passage(
            data["ended_by"],
            data.get("index"),
            data["before"],
            data["text"],
            data["groups"],
            data["truncated"],
        )


@dataclass(frozen=True, slots=True)
class Saved:
    """A picture that was taken."""

    path: str | None
    """Its file, if one was named."""
    bytes: int
    """Its length."""
    missing: list[str]
    """The characters that were drawn as placeholders."""
    dropped_images: list[DroppedImage]
    """Why images that the program sent are not in it."""
    png: str | None
    """The picture in base64, for a caller that named no file."""

    @staticmethod
    def _read(data: Any) -> Saved:
        return Saved(
            data.get("path"),
            data["bytes"],
            data["missing"],
            [DroppedImage._read(it) for it in data.get("dropped_images", [])],
            data.get("png"),
        )


BaselineChange: TypeAlias = Literal["matched", "created", "updated"]
"""Whether a baseline was left alone or written."""


@dataclass(frozen=True, slots=True)
class Compared:
    """A comparison that passed."""

    baseline: str
    """The baseline's file."""
    result: BaselineChange
    """What became of it."""
    missing: list[str]
    """The characters that were drawn as placeholders."""

    @staticmethod
    def _read(data: Any) -> Compared:
        return Compared(data["baseline"], data["result"], data["missing"])


@dataclass(frozen=True, slots=True)
class Recorded:
    """A finished recording."""

    path: str
    """The file."""
    seconds: float
    """How long it plays."""

    @staticmethod
    def _read(data: Any) -> Recorded:
        return Recorded(data["path"], data["seconds"])


@dataclass(frozen=True, slots=True)
class Finished:
    """What `Record` did."""

    finished: list[Recorded]
    """The recordings that it completed."""
    warning: str | None
    """A limit at which a new recording will end."""

    @staticmethod
    def _read(data: Any) -> Finished:
        return Finished([Recorded._read(it) for it in data["finished"]], data.get("warning"))


@dataclass(frozen=True, slots=True)
class Traced:
    """A trace that was written."""

    path: str
    """The file."""
    steps: int
    """How many steps it shows."""

    @staticmethod
    def _read(data: Any) -> Traced:
        return Traced(data["path"], data["steps"])


@dataclass(frozen=True, slots=True)
class TraceResult:
    """What `Trace` did."""

    written: Traced | None
    """The trace that it wrote."""

    @staticmethod
    def _read(data: Any) -> TraceResult:
        return TraceResult(
            None if data.get("written") is None else Traced._read(data.get("written"))
        )


@dataclass(frozen=True, slots=True)
class Status:
    """What a session is doing."""

    name: str
    """The session's name."""
    backend: str
    """Its backend's name."""
    state: State
    """Whether it is at a prompt, asking, working or over."""
    decided_by: DecidedBy
    """The evidence for `state`."""
    exit_code: int | None
    """The program's exit code, once it has exited."""
    foreground: str | None
    """The name of the process in the foreground."""
    secret: bool
    """It is asking for a password."""
    cwd: str | None
    """The working folder."""
    pid: int | None
    """The process id of the program that was opened."""
    size: Size
    """The terminal's size."""
    cursor: Cursor
    """The cursor."""
    title: str
    """The window title."""
    offset: int
    """The output offset."""
    approximate: bool
    """Output is inferred from pictures of the screen."""
    attach: list[str] | None
    """A command with which a person can join the terminal without ttydrive."""
    lost: str | None
    """Why the terminal is gone, if it was lost."""
    warning: str | None
    """A setting of its caller's that it could not be given, or a fault in the patterns file."""

    @staticmethod
    def _read(data: Any) -> Status:
        return Status(
            data["name"],
            data["backend"],
            data["state"],
            data["decided_by"],
            data.get("exit_code"),
            data.get("foreground"),
            data["secret"],
            data.get("cwd"),
            data.get("pid"),
            Size._read(data["size"]),
            Cursor._read(data["cursor"]),
            data["title"],
            data["offset"],
            data.get("approximate", False),
            data.get("attach"),
            data.get("lost"),
            data.get("warning"),
        )


@dataclass(frozen=True, slots=True)
class ListingSessions:
    """The sessions, in the order of their names."""

    sessions: list[Status]

    @staticmethod
    def _read(data: Any) -> ListingSessions:
        return ListingSessions([Status._read(it) for it in data["sessions"]])


@dataclass(frozen=True, slots=True)
class Closed:
    """What was closed."""

    closed: list[str]
    """The names of the sessions."""
    spared: list[Survivor]
    """The shared services that they had started, which live on."""

    @staticmethod
    def _read(data: Any) -> Closed:
        return Closed(data["closed"], [Survivor._read(it) for it in data.get("spared", [])])


@dataclass(frozen=True, slots=True)
class Integrated:
    """The shell that now has marks."""

    shell: str
    """Its name, such as `bash`."""

    @staticmethod
    def _read(data: Any) -> Integrated:
        return Integrated(data["shell"])


@dataclass(frozen=True, slots=True)
class ProcessPatterns:
    """The patterns taught for one process name."""

    ready: list[str]
    """Patterns of its prompts."""
    busy: list[str]
    """Patterns that show it to be working."""
    continuation: list[str]
    """Patterns of the prompts at which it asks for the rest of a statement."""

    @staticmethod
    def _read(data: Any) -> ProcessPatterns:
        return ProcessPatterns(
            data.get("ready", []), data.get("busy", []), data.get("continuation", [])
        )


@dataclass(frozen=True, slots=True)
class BuiltInPattern:
    """A prompt that needs no teaching."""

    processes: list[str]
    """The names of the programs that have it."""
    ready: str
    """Its regular expression."""

    @staticmethod
    def _read(data: Any) -> BuiltInPattern:
        return BuiltInPattern(data["processes"], data["ready"])


@dataclass(frozen=True, slots=True)
class PatternsResultPatterns:
    """The taught patterns by process, with their file, and the built-in ones."""

    path: str | None
    patterns: dict[str, ProcessPatterns]
    built_in: list[BuiltInPattern]

    @staticmethod
    def _read(data: Any) -> PatternsResultPatterns:
        return PatternsResultPatterns(
            data.get("path"),
            {key: ProcessPatterns._read(it) for key, it in data["patterns"].items()},
            [BuiltInPattern._read(it) for it in data["built_in"]],
        )


Kind: TypeAlias = Literal["ready", "busy", "continuation"]
"""What a pattern says of a program."""


@dataclass(frozen=True, slots=True)
class PatternsResultProcess:
    """A pattern, the line that it was learnt from if any, and whether it was new and is now saved."""

    process: str
    kind: Kind
    pattern: str
    line: str | None
    added: bool

    @staticmethod
    def _read(data: Any) -> PatternsResultProcess:
        return PatternsResultProcess(
            data["process"], data["kind"], data["pattern"], data.get("line"), data["added"]
        )


@dataclass(frozen=True, slots=True)
class PatternsResultRemoved:
    """How many patterns were removed."""

    removed: int

    @staticmethod
    def _read(data: Any) -> PatternsResultRemoved:
        return PatternsResultRemoved(data["removed"])


@dataclass(frozen=True, slots=True)
class PatternsResultProcessLine:
    """The kind of pattern that the line matches, if any."""

    process: str
    line: str
    matched: Kind | None

    @staticmethod
    def _read(data: Any) -> PatternsResultProcessLine:
        return PatternsResultProcessLine(data["process"], data["line"], data.get("matched"))


Stage: TypeAlias = Literal["selecting_pane", "ready_check", "watching", "completed"]
"""How far an action has come."""


@dataclass(frozen=True, slots=True)
class QuestionAsk:
    """Which session should it run in?"""

    ask: Literal["session"]

    @staticmethod
    def _read(data: Any) -> QuestionAsk:
        return QuestionAsk(data["ask"])


@dataclass(frozen=True, slots=True)
class QuestionAskLine:
    """Is this process ready for a command?"""

    ask: Literal["ready"]
    process: str | None
    """The foreground process."""
    line: str
    """The text left of the cursor."""

    @staticmethod
    def _read(data: Any) -> QuestionAskLine:
        return QuestionAskLine(data["ask"], data.get("process"), data["line"])


Question: TypeAlias = QuestionAsk | QuestionAskLine
"""What an action wants a person to tell it."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One `exec`, as it is listed."""

    id: int
    """The number by which it is answered."""
    session: str | None
    """Its session."""
    command: str
    """The start of its command, without the secrets that are known."""
    stage: Stage
    """How far it has come."""
    question: Question | None
    """What it is waiting to be told."""

    @staticmethod
    def _read(data: Any) -> Entry:
        return Entry(
            data["id"],
            data.get("session"),
            data["command"],
            data["stage"],
            None
            if data.get("question") is None
            else QuestionAskLine._read(data.get("question"))
            if data.get("question").keys() >= {"ask", "line"}
            else QuestionAsk._read(data.get("question")),
        )


@dataclass(frozen=True, slots=True)
class Actions:
    """The `exec` calls under way, and the last few that completed."""

    actions: list[Entry]
    """Oldest first."""

    @staticmethod
    def _read(data: Any) -> Actions:
        return Actions([Entry._read(it) for it in data["actions"]])


@dataclass(frozen=True, slots=True)
class TmuxOutput:
    """What tmux made of a command."""

    stdout: str
    """What it printed."""
    stderr: str
    """What it complained of."""
    exit_code: int
    """0 for success."""

    @staticmethod
    def _read(data: Any) -> TmuxOutput:
        return TmuxOutput(data["stdout"], data["stderr"], data["exit_code"])


@dataclass(frozen=True, slots=True)
class Published:
    """How publishing stands."""

    publishing: bool
    """It is on."""
    endpoint: str | None
    """Where subscribers connect."""

    @staticmethod
    def _read(data: Any) -> Published:
        return Published(data["publishing"], data.get("endpoint"))


@dataclass(frozen=True, slots=True)
class CodeSent:
    """The message that was published."""

    seq: int
    """Its number."""

    @staticmethod
    def _read(data: Any) -> CodeSent:
        return CodeSent(data["seq"])


CodeAction: TypeAlias = Literal["analyze", "edit", "debug"]
"""What a subscriber is asked to do with code."""


@dataclass(frozen=True, slots=True)
class Pane:
    """A pane that could be adopted."""

    id: str
    """Such as `%3`."""
    target: str
    """Such as `work:1.0`."""
    command: str
    """The program in its foreground."""
    size: Size
    """Its size."""
    dead: bool
    """Its program has ended."""

    @staticmethod
    def _read(data: Any) -> Pane:
        return Pane(
            data["id"], data["target"], data["command"], Size._read(data["size"]), data["dead"]
        )


@dataclass(frozen=True, slots=True)
class ListingPanes:
    """The panes of the server that was named."""

    panes: list[Pane]

    @staticmethod
    def _read(data: Any) -> ListingPanes:
        return ListingPanes([Pane._read(it) for it in data["panes"]])


ErrorKind: TypeAlias = Literal[
    "timeout",
    "unmet",
    "usage",
    "limit",
    "refused",
    "incomplete",
    "exited",
    "no_session",
    "file",
    "backend",
    "daemon",
    "cancelled",
]
"""What went wrong, in a form that a program can branch on."""
