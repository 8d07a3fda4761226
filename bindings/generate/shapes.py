"""Where a method differs from its verb. An operation that is not named here needs nothing."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Shape:
    """A method. Whatever is None is as on the command line."""

    name: str | None = None
    # `name` or `name=parameter`, with `?` if it is optional and `:kind` for a kind of its own.
    positional: str | None = None
    options: str | None = None
    # A type, `Type.field` for one of its fields, or nothing.
    result: str | None = None
    fixed: dict[str, object] = field(default_factory=dict)
    doc: str | None = None


NARROWED = "regex style link within after before beside nth last timeout"
CLICK = "hold screen until timeout"

# By `operation`, or by `operation value` where its first argument is one of several words.
SHAPES = {
    "exec": Shape(positional="command"),
    "ls": Shape(options="", result="ListingSessions", doc="List the sessions"),
    "check-crash": Shape(result=""),
    "close": Shape(options="force"),
    "output": Shape(options="since limit raw tidy"),
    "wait text": Shape(positional="text?", options=NARROWED, result="Found"),
    "wait gone": Shape(positional="text?", options=NARROWED, result=""),
    "wait output": Shape(positional="text", options="regex since timeout", result="Printed"),
    "wait idle": Shape(positional="", options="quiet timeout", result=""),
    "wait ready": Shape(positional="", options="all timeout", result="Outcome"),
    "wait input": Shape(positional="", options="all timeout", result="Outcome"),
    "wait exit": Shape(positional="", options="timeout", result="WaitedState.exit_code"),
    "expect output": Shape(positional="text", options="regex exact timeout", result=""),
    "expect code": Shape(positional="code=text:numeral", options="timeout", result=""),
    "expect style": Shape(positional="text words=value:texts", result="Found"),
    "expect link": Shape(positional="text url=value:one_text", options=NARROWED, result="Found"),
    "expect count": Shape(positional="text count=value:one_numeral", options=NARROWED, result=""),
    "expect title": Shape(positional="text", options="regex exact timeout", result=""),
    "expect clipboard": Shape(positional="text", options="regex exact timeout", result=""),
    "expect bell": Shape(positional="times=text:numeral", options="timeout", result=""),
    "expect cursor": Shape(positional="place=text:cell", options="timeout", result=""),
    "record start": Shape(positional="file"),
    **{f"record {it}": Shape(positional="file?", options="") for it in ["stop", "pause", "resume"]},
    "trace start": Shape(positional="file", options="", result=""),
    "trace stop": Shape(positional="", options="discard failure", result="TraceResult.written"),
    "patterns list": Shape(positional="", options="", result="PatternsResultPatterns"),
    **{
        f"patterns {action}": Shape(positional="words=arguments?", options=options, result=result)
        for action, options, result in [
            ("add", "", "PatternsResultProcess"),
            ("learn", "dry_run", "PatternsResultProcess"),
            ("remove", "", "PatternsResultRemoved.removed"),
            ("test", "", "PatternsResultProcessLine.matched"),
        ]
    },
    "queue list": Shape(positional=""),
    "queue answer": Shape(positional="id answer"),
    "queue cancel": Shape(positional="id"),
}

PANES = Shape(
    "panes", None, None, "ListingPanes.panes", doc="List the panes of the tmux server that is named"
)

# A locator's methods, each with its operation.
LOCATED = [
    (
        "mouse",
        Shape("click", "", f"button {CLICK}", fixed={"action": "click"}, doc="Click the one match"),
    ),
    (
        "mouse",
        Shape("double_click", "", CLICK, None, {"action": "click", "times": 2}, "Click it twice"),
    ),
    ("mouse", Shape("hover", "", CLICK, None, {"action": "move"}, "Move the pointer to it")),
    ("wait", Shape("wait", "", "timeout", "Found", {"until": "text"}, "Wait for a match")),
    ("wait", Shape("wait_gone", "", "timeout", "", {"until": "gone"}, "Wait until there is none")),
    ("find", Shape("all", "", "", "Matches.matches", doc="The matches now, up to 1,000")),
    ("find", Shape("count", "", "", "Matches.count", doc="How many matches there are now")),
    *(
        ("expect", Shape(f"expect_{what}", positional, options, "", {"what": what}, doc))
        for what, positional, options, doc in [
            ("count", "count=value:one_numeral", "timeout", "Wait for just so many matches"),
            ("style", "words=value:texts", "exact timeout", "Wait for a match in this style"),
            ("link", "url=value:one_text", "timeout", "Wait for a match that links to this"),
        ]
    ),
]

# The kinds that a parameter's schema does not give away, by its name or as `operation.name`.
KINDS = {
    "file": "path",
    "cwd": "path",
    "socket": "path",
    "theme": "theme",
    "env": "variables",
    "mask": "expressions",
    "at": "cells",
    "signal.name": "signal",
    "metadata": "record",
    "until": "needle",
    "open.command": "words",
    "open.display": "pair",
    "exec.command": "one_text",
    "read-until.patterns": "patterns",
    **{f"{name}.text": "needle" for name in ["wait", "find", "expect", "mouse"]},
}
