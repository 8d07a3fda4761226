"""The generated part of the Python package. `ruff format` lays it out afterwards."""

import keyword
import textwrap

from .api import Api, Method, Parameter, Schema, is_nullable, members, name_of, words_of

FOLDER = "python/ttydrive"
NOTICE = "# Generated from `ttydrive schema` by `cargo xtask bindings`. Do not edit.\n"
PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
EMPTY = {"string": '""', "integer": "0", "number": "0.0", "boolean": "False", "array": "[]"}
ARGUMENT_TYPES = {
    "text": "str",
    "one_text": "str",
    "integer": "int",
    "numeral": "int",
    "one_numeral": "int",
    "number": "float",
    "flag": "bool",
    "pair": "tuple[int, int]",
    "size": "tuple[int, int] | r.Size",
    "signal": "str | int",
    "path": "a.PathLike",
    "theme": "a.PathLike",
    "duration": "a.Duration",
    "needle": "a.Needle",
    "scope": "a.Needle | a.Chain",
    "cell": "a.Cell",
    "record": "Mapping[str, Any]",
    "variables": "Mapping[str, a.PathLike]",
    "words": "a.PathLike | Sequence[a.PathLike]",
    "texts": "str | Sequence[str]",
    "expressions": "a.Needle | Sequence[a.Needle]",
}
REPEATED_TYPES = {"texts": "str", "cells": "a.Cell", "patterns": "a.Needle"}


def files(api: Api) -> dict[str, str]:
    return {
        f"{FOLDER}/results.py": results(api),
        f"{FOLDER}/_sync_calls.py": calls(api, is_async=False),
        f"{FOLDER}/_async_calls.py": calls(api, is_async=True),
    }


def docstring(text: str, indent: int, arguments: list[Parameter] | None = None) -> str:
    width = 96 - indent
    paragraphs = [textwrap.fill(it, width) for it in text.split("\n\n")]
    documented = [f"    {it.name}: {it.doc}" for it in arguments or [] if it.doc]
    if documented:
        lines = [textwrap.fill(it, width, subsequent_indent=" " * 8) for it in documented]
        paragraphs.append("\n".join(["Args:", *lines]))
    body = "\n\n".join(paragraphs).replace("\\", "\\\\").replace('"', '\\"')
    end = "\n" if "\n" in body else ""
    return textwrap.indent(f'"""{body}{end}"""\n', " " * indent) if text else ""


def attribute(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def type_of(schema: Schema, prefix: str = "") -> str:
    if words := words_of(schema):
        return f"Literal{list(words)}"
    if len(members(schema)) > 1 or is_nullable(schema):
        alternatives = [type_of(it, prefix) for it in members(schema)]
        return " | ".join(alternatives + ["None"] * is_nullable(schema))
    if name := name_of(schema):
        return prefix + name
    if schema["type"] == "array":
        return f"list[{type_of(schema['items'], prefix)}]"
    if schema["type"] == "object":
        return f"dict[str, {type_of(schema['additionalProperties'], prefix)}]"
    return PLAIN[schema["type"]]


def is_class(api: Api, name: str) -> bool:
    return "properties" in api.types[name]


def reading(api: Api, schema: Schema, value: str, prefix: str = "") -> str:
    """An expression that makes the JSON `value` into the type of `schema`."""
    if is_nullable(schema):
        inner = reading(api, members(schema)[0], value, prefix)
        return value if inner == value else f"None if {value} is None else {inner}"
    if name := name_of(schema):
        if is_class(api, name):
            return f"{prefix}{name}._read({value})"
        return reading(api, api.types[name], value, prefix)
    if len(members(schema)) > 1 and not words_of(schema):
        required = [(api.types[name_of(it) or ""]["required"], it) for it in members(schema)]
        *others, (_, last) = sorted(required, key=lambda pair: -len(pair[0]))
        tests = [
            f"{reading(api, it, value, prefix)} if {value}.keys() >= {{{repr(keys)[1:-1]}}} else "
            for keys, it in others
        ]
        return "".join(tests) + reading(api, last, value, prefix)
    if "items" in schema and (item := reading(api, schema["items"], "it", prefix)) != "it":
        return f"[{item} for it in {value}]"
    entries = schema.get("additionalProperties")
    if isinstance(entries, dict) and (item := reading(api, entries, "it", prefix)) != "it":
        return f"{{key: {item} for key, it in {value}.items()}}"
    return value


def absent(api: Api, schema: Schema) -> str | None:
    """The JSON that a field means by being left out, if that is not null."""
    schema = api.types.get(name_of(schema) or "", schema)
    if is_nullable(schema) or words_of(schema) or schema.get("required"):
        return None
    return EMPTY.get(schema.get("type", ""), "{}")


def result_class(api: Api, name: str, schema: Schema) -> str:
    text = f"@dataclass(frozen=True, slots=True)\nclass {name}:\n"
    text += docstring(schema.get("description", ""), 4) + "\n"
    arguments = []
    for field, own in schema["properties"].items():
        value = f"data[{field!r}]"
        if field not in schema.get("required", []):
            default = absent(api, own)
            value = f"data.get({field!r}, {default})" if default else f"data.get({field!r})"
            if not default and not is_nullable(own):
                own = {**own, "anyOf": [own, {"type": "null"}]}
        text += f"    {attribute(field)}: {type_of(own)}\n"
        text += docstring(own.get("description", ""), 4)
        arguments.append(reading(api, own, value))
    # Or else `assert app.find(...)` could never fail.
    if "count" in schema["properties"]:
        text += "\n    def __bool__(self) -> bool:\n        return self.count > 0\n"
    return (
        f"{text}\n    @staticmethod\n    def _read(data: Any) -> {name}:\n"
        f"        return {name}({', '.join(arguments)})\n"
    )


def results(api: Api) -> str:
    text = f'{NOTICE}"""What the calls return."""\n\nfrom __future__ import annotations\n\n'
    text += "from dataclasses import dataclass\nfrom typing import Any, Literal, TypeAlias\n\n"
    for name, schema in api.types.items():
        if is_class(api, name):
            text += result_class(api, name, schema)
        else:
            text += f"{name}: TypeAlias = {type_of(schema)}\n"
            text += docstring(schema.get("description", ""), 0)
    return text


def declared(parameter: Parameter) -> str:
    if parameter.is_repeated:
        return f"*{parameter.name}: {REPEATED_TYPES[parameter.kind]}"
    own = f"r.{parameter.choice}" if parameter.choice else ARGUMENT_TYPES[parameter.kind]
    return f"{parameter.name}: {own}" + ("" if parameter.is_required else " | None = None")


def method(api: Api, it: Method, is_async: bool) -> str:
    options = [declared(option) for option in it.options]
    options += ["name: str | None = None"] * (it.owner == "opener")
    has_star = not options or any(parameter.is_repeated for parameter in it.positional)
    signature = ", ".join(
        ["self", *map(declared, it.positional), *["*"] * (not has_star), *options]
    )
    arguments = it.positional + it.options
    given = "".join(f"({p.name!r}, {p.field!r}, a.{p.kind}, {p.name}), " for p in arguments)
    call = f"{it.operation!r}, a.encode({it.fixed!r}, [{given}])"
    doc = docstring(it.doc, 8, arguments)
    if it.owner == "opener":
        return (
            f"    def {it.name}({signature}) -> S:\n{doc}        return self._open({call}, name)\n"
        )
    call = f"{'await ' * is_async}self._call({call})"
    if it.result is None:
        returned, body = "None", call
    else:
        schema: Schema = {"$ref": it.result}
        returned, read = type_of(schema, "r."), reading(api, schema, "data", "r.")
        if it.part:
            returned = type_of(api.types[it.result]["properties"][it.part], "r.")
            read += f".{it.part}"
        body = f"data = {call}\n        return {read}"
    return (
        f"    {'async ' * is_async}def {it.name}({signature}) -> {returned}:\n{doc}        {body}\n"
    )


def calls(api: Api, is_async: bool) -> str:
    text = f'{NOTICE}"""One method for each operation."""\n\nfrom __future__ import annotations\n\n'
    text += "from abc import ABC, abstractmethod\nfrom collections.abc import Mapping, Sequence\n"
    text += "from typing import Any, Generic, TypeVar\n\n"
    text += "from . import _arguments as a\nfrom . import results as r\n\nS = TypeVar('S')\n"
    text += (
        "# pytest would show each method's source, and its arguments, which may be a password.\n"
    )
    text += "__tracebackhide__ = True\n"
    abstract = (
        "    @abstractmethod\n    {}def {}(self, operation: str, params: dict[str, Any]{}: ...\n"
    )
    call = abstract.format("async " * is_async, "_call", ") -> Any")
    opening = abstract.format("", "_open", ", name: str | None) -> S")
    for heading, owners in [
        (f"DriverCalls(ABC, Generic[S]):\n{call}{opening}", ["opener", "driver"]),
        (f"SessionCalls(ABC):\n{call}", ["session"]),
        (f"LocatorCalls(ABC):\n{call}", ["located"]),
    ]:
        methods = [method(api, it, is_async) for it in api.owned_by(*owners)]
        text += "\n".join([f"class {heading}", *methods])
    return text
