"""The generated part of the npm package."""

import json
import textwrap

from .api import (
    Api,
    Method,
    Parameter,
    Schema,
    capitalised,
    is_nullable,
    members,
    name_of,
    words_of,
)

NOTICE = "// Generated from `ttydrive schema` by `cargo xtask bindings`. Do not edit.\n"
PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean"}
ARGUMENT_TYPES = {
    "text": "string",
    "one_text": "string",
    "path": "string | URL",
    "signal": "string | number",
    "theme": "string",
    "integer": "number",
    "numeral": "number",
    "one_numeral": "number",
    "number": "number",
    "flag": "boolean",
    "pair": "readonly [number, number]",
    "size": "a.Size",
    "duration": "a.Duration",
    "needle": "a.Needle",
    "scope": "a.Needle | a.Chain",
    "cell": "a.Cell",
    "record": "a.Params",
    "cells": "a.Cell | readonly a.Cell[]",
    "variables": "Readonly<Record<string, string | undefined>>",
    "words": "string | readonly string[]",
    "texts": "string | readonly string[]",
    "expressions": "a.Needle | readonly a.Needle[]",
    "patterns": "a.Needle | readonly a.Needle[]",
}


def files(api: Api) -> dict[str, str]:
    return {"node/src/results.ts": results(api), "node/src/calls.ts": calls(api)}


def camel(name: str) -> str:
    return name[0] + capitalised(name)[1:]


def comment(text: str, indent: int) -> str:
    paragraphs = [textwrap.fill(it, 96 - indent) for it in text.replace("*/", "* /").split("\n\n")]
    lines = "\n\n".join(paragraphs).split("\n")
    block = "".join(f" * {line}".rstrip() + "\n" for line in lines)
    whole = f"/**\n{block} */\n" if len(lines) > 1 else f"/** {lines[0]} */\n"
    return textwrap.indent(whole, " " * indent) if text else ""


def type_of(schema: Schema) -> str:
    if words := words_of(schema):
        return " | ".join(map(repr, words))
    if len(members(schema)) > 1 or is_nullable(schema):
        return " | ".join([*map(type_of, members(schema)), *["null"] * is_nullable(schema)])
    if name := name_of(schema):
        return name
    if schema["type"] == "array":
        return f"Array<{type_of(schema['items'])}>"
    if schema["type"] == "object":
        return f"Record<string, {type_of(schema['additionalProperties'])}>"
    return PLAIN[schema["type"]]


def results(api: Api) -> str:
    text = NOTICE
    renamed: dict[str, str] = {}
    for name, schema in api.types.items():
        text += "\n" + comment(schema.get("description", ""), 0)
        if "properties" not in schema:
            text += f"export type {name} = {type_of(schema)};\n"
            continue
        text += f"export interface {name} {{\n"
        for field, own in schema["properties"].items():
            sign = "" if field in schema.get("required", []) else "?"
            text += (
                f"{comment(own.get('description', ''), 2)}  {camel(field)}{sign}: {type_of(own)};\n"
            )
            renamed |= {field: camel(field)} if "_" in field else {}
        text += "}\n"
    pairs = "".join(f"  [{old!r}, {new!r}],\n" for old, new in sorted(renamed.items()))
    return f"{text}\nexport const FIELD_NAMES = new Map([\n{pairs}]);\n"


def declared(it: Parameter, sign: str) -> str:
    return f"{camel(it.name)}{sign}: {f'r.{it.choice}' if it.choice else ARGUMENT_TYPES[it.kind]}"


def options_type(it: Method) -> str:
    return capitalised(f"{'locator_' * (it.owner == 'located')}{it.name}_options")


def options(it: Method) -> str:
    fields = [f"{comment(p.doc, 2)}  {declared(p, '?')};\n" for p in it.options]
    if it.operation == "open":
        fields += [f"{comment(p.doc, 2)}  {declared(p, '?')};\n" for p in it.positional]
    fields += ["  /** The session's name. */\n  name?: string;\n"] * (it.owner == "opener")
    fields += ["  /** Cancels the call. */\n  signal?: AbortSignal;\n"]
    return f"\nexport interface {options_type(it)} {{\n{''.join(fields)}}}\n"


def method(it: Method) -> str:
    positional = [] if it.operation == "open" else it.positional
    signature = [declared(p, "" if p.is_required else "?") for p in positional]
    signature.append(f"options: {options_type(it)} = {{}}")
    kinds = "".join(
        f"      {camel(p.name)}: [{p.field!r}, a.{camel(p.kind)}],\n"
        for p in it.positional + it.options
    )
    kinds += "      name: ['session', a.text],\n" * (it.owner == "opener")
    given = ", ".join(camel(p.name) for p in positional)
    params = f"a.encode({json.dumps(it.fixed)}, {{ {given} }}, options, {{\n{kinds}    }})"
    call = f"({it.operation!r}, params, options.signal)"
    if it.owner == "opener":
        returned, body = "S", f"return this.start{call};"
    elif it.result is None:
        returned, body = "void", f"await this.call{call};"
    elif it.part:
        returned = f"r.{it.result}[{camel(it.part)!r}]"
        body = f"return (await this.call<r.{it.result}>{call}).{camel(it.part)};"
    else:
        returned, body = f"r.{it.result}", f"return this.call{call};"
    return (
        f"\n{comment(it.doc, 2)}  async {camel(it.name)}({', '.join(signature)}): Promise<{returned}> {{\n"
        f"    const params = {params};\n    {body}\n  }}\n"
    )


def calls(api: Api) -> str:
    text = (
        f"{NOTICE}\nimport * as a from './arguments.js';\nimport type * as r from './results.js';\n"
    )
    text += "".join(map(options, api.methods))
    abstract = (
        "  protected abstract {}(operation: string, params: a.Params, signal?: AbortSignal): {};\n"
    )
    call = abstract.format("call<T>", "Promise<T>")
    for heading, owners in [
        (
            f"DriverCalls<S> {{\n{call}{abstract.format('start', 'Promise<S>')}",
            ["opener", "driver"],
        ),
        (f"SessionCalls {{\n{call}", ["session"]),
        (f"LocatorCalls extends a.Chain {{\n{call}", ["located"]),
    ]:
        text += (
            f"\nexport abstract class {heading}{''.join(map(method, api.owned_by(*owners)))}}}\n"
        )
    return text
