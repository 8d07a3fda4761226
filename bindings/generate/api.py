"""The methods and types that a client has, in no particular language."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from .shapes import KINDS, LOCATED, PANES, SHAPES, Shape

Schema = dict[str, Any]

KINDS_OF_TYPES = {"Period": "duration", "Size": "size", "Scope": "scope"}
KINDS_OF_JSON = {"string": "text", "integer": "integer", "number": "number", "boolean": "flag"}
# A last positional argument of these kinds is given as several.
REPEATED = {"texts", "cells", "patterns"}


@dataclass(frozen=True)
class Parameter:
    name: str
    field: str
    # How a client checks and encodes it.
    kind: str
    # The type that lists its values, if it is one of several words.
    choice: str | None
    is_required: bool
    doc: str
    is_repeated: bool = False


@dataclass(frozen=True)
class Method:
    # `session`, `driver` or `located`; `opener` for one of the driver's that gives a session.
    owner: str
    name: str
    operation: str
    doc: str
    fixed: dict[str, object]
    positional: list[Parameter]
    options: list[Parameter]
    result: str | None
    # The one field of the result that it gives.
    part: str | None


def capitalised(name: str) -> str:
    return "".join(word.title() for word in name.replace("-", "_").split("_"))


def members(schema: Schema) -> list[Schema]:
    """The alternatives that `schema` allows, apart from null."""
    if isinstance(schema.get("type"), list):
        return [{**schema, "type": it} for it in schema["type"] if it != "null"]
    alternatives = schema.get("anyOf", schema.get("oneOf", [schema]))
    return [it for it in alternatives or [] if it.get("type") != "null"]


def is_nullable(schema: Schema) -> bool:
    return "null" in schema.get("type", []) or {"type": "null"} in schema.get("anyOf", [])


def name_of(schema: Schema) -> str | None:
    reference: str | None = schema.get("$ref")
    return reference and reference.rpartition("/")[2]


def words_of(schema: Schema) -> dict[str, str]:
    """The words that `schema` allows, with their descriptions, if it allows nothing else."""
    lists = [([it["const"]] if "const" in it else it.get("enum"), it) for it in members(schema)]
    if not all(words for words, _ in lists):
        return {}
    return {
        word: it.get("description", "") * ("const" in it) for own, it in lists for word in own or []
    }


class Api:
    def __init__(self, schema: Schema) -> None:
        self.operations: Schema = schema["operations"]
        self.definitions: dict[str, Schema] = schema["$defs"]
        self._name_alternatives()
        self.methods = [method for name in self.operations for method in self._methods(name)]
        self.methods.append(self._method("driver", "ls", PANES))
        self.methods += [self._method("located", name, shape) for name, shape in LOCATED]
        self.types: dict[str, Schema] = {}
        for method in self.methods:
            choices = [it.choice for it in method.positional + method.options]
            for name in filter(None, [method.result, *choices]):
                self._collect({"$ref": name})
        self._collect({"$ref": "ErrorKind"})

    def owned_by(self, *owners: str) -> list[Method]:
        return [method for method in self.methods if method.owner in owners]

    def _name_alternatives(self) -> None:
        for name, definition in list(self.definitions.items()):
            for member in definition.get("anyOf") or definition.get("oneOf") or []:
                if member.get("required"):
                    own = name + capitalised(member["required"][0])
                    own += capitalised(member["required"][-1]) * (own in self.definitions)
                    self.definitions[own] = dict(member)
                    member.clear()
                    member["$ref"] = own

    def _collect(self, value: object) -> None:
        """Adds the types that `value` refers to."""
        if isinstance(value, dict):
            name = name_of(value)
            if name and name not in self.types:
                self._collect(self.definitions[name])
                self.types[name] = self.definitions[name]
            value = list(value.values())
        if isinstance(value, list):
            for inner in value:
                self._collect(inner)

    def _methods(self, name: str) -> Iterator[Method]:
        operation = self.operations[name]
        owner = {"none": "driver", "opens": "opener"}.get(
            operation["effects"]["session"], "session"
        )
        first = [self._parameter(name, it) for it in operation["positional"][:1]]
        if not (first and first[0].choice):
            yield self._method(owner, name, SHAPES.get(name, Shape()))
            return
        for word, doc in words_of(self.definitions[first[0].choice]).items():
            shape = SHAPES.get(f"{name} {word}", Shape())
            doc = doc and f"{name} {word}: {doc}".replace(f": {word} ", " ")
            shape = replace(shape, name=f"{name}_{word}", fixed={first[0].field: word}, doc=doc)
            yield self._method(owner, name, shape)

    def _method(self, owner: str, name: str, shape: Shape) -> Method:
        operation = self.operations[name]
        if shape.positional is None:
            names = [it for it in operation["positional"] if it not in shape.fixed]
            positional = [self._parameter(name, it) for it in names]
        else:
            positional = [
                replace(self._parameter(name, it.rstrip("?")), is_required=not it.endswith("?"))
                for it in shape.positional.split()
            ]
        if positional and positional[-1].kind in REPEATED:
            positional[-1] = replace(positional[-1], is_repeated=True)
        options = operation["options"] if shape.options is None else shape.options.split()
        result = name_of(operation["result"]) if shape.result is None else shape.result
        result, _, part = (result or "").partition(".")
        return Method(
            owner,
            (shape.name or name).replace("-", "_"),
            name,
            shape.doc or operation["description"],
            shape.fixed,
            positional,
            [self._parameter(name, it) for it in options],
            result or None,
            part or None,
        )

    def _parameter(self, operation: str, written: str) -> Parameter:
        names, _, kind = written.partition(":")
        name, _, field = names.partition("=")
        field = field or name
        params = self.definitions[name_of(self.operations[operation]["params"]) or ""]
        whole = params["properties"][field]
        schema = members(whole)[0]
        named = name_of(schema) or ""
        schema = self.definitions.get(named, schema)
        choice = named if words_of(schema) else None
        kind = kind or KINDS.get(f"{operation}.{field}", "")
        kind = kind or ("text" if choice else KINDS.get(field) or KINDS_OF_TYPES.get(named, ""))
        kind = kind or ("texts" if schema["type"] == "array" else KINDS_OF_JSON[schema["type"]])
        doc = " ".join(whole.get("description", "").split()) if name == field else ""
        if doc and kind == "duration" and whole.get("default"):
            doc += f"; {whole['default']} by default"
        return Parameter(name, field, kind, choice, field in params.get("required", []), doc)
