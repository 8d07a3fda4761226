// Checks each kind of argument, and puts it in the form that the RPC takes.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export type Params = Record<string, unknown>;
/** Milliseconds. */
export type Duration = number;
export type Needle = string | RegExp;
export type Size = { cols: number; rows: number } | readonly [number, number];
/** A place from 0, or a word that the verb takes instead. */
export type Cell = { col: number; row: number } | string;

type Kinds = Record<string, [field: string, kind: (value: unknown) => unknown]>;

/** Adds the `positional` arguments and the `options` to the `fixed` parameters. */
export function encode(fixed: Params, positional: Params, options: object, kinds: Kinds): Params {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new TypeError(`expected an object of options, not ${described(options)}`);
  }
  const params = { ...fixed };
  const needles: unknown[] = [];
  for (const [name, value] of Object.entries({ ...options, ...positional })) {
    if (name === 'signal' || value === undefined) continue;
    if (!Object.hasOwn(kinds, name)) {
      throw new TypeError(`there is no option ${name}; there are ${Object.keys(kinds).join(', ')}`);
    }
    const [field, kind] = kinds[name];
    try {
      params[field] = kind(value);
    } catch (error) {
      (error as Error).message = `${name}: ${(error as Error).message}`;
      throw error;
    }
    if (kind === needle) needles.push(value);
  }
  if (needles.some((it) => it instanceof RegExp)) {
    if (!params.regex && !needles.every((it) => it instanceof RegExp)) {
      throw new TypeError('text and until must both be expressions, or neither');
    }
    params.regex = true;
  }
  return params;
}

const described = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'an array' : typeof value);
const several = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

function wrong(expected: string, value: unknown): never {
  throw new TypeError(`expected ${expected}, not ${described(value)}`);
}

export function text(value: unknown): string {
  if (typeof value !== 'string') wrong('a string', value);
  if (!value.isWellFormed()) throw new RangeError('it holds half of a surrogate pair');
  return value;
}

export function number(value: unknown): number {
  if (typeof value !== 'number') wrong('a number', value);
  if (!(value >= 0 && value < Infinity)) throw new RangeError(`expected a finite number of at least 0, not ${value}`);
  return value;
}

export function integer(value: unknown): number {
  if (!Number.isSafeInteger(number(value))) throw new RangeError(`expected a whole number, not ${value}`);
  return number(value);
}

export const flag = (value: unknown) => (typeof value === 'boolean' ? value : wrong('a boolean', value));
export const numeral = (value: unknown) => String(integer(value));
export const oneText = (value: unknown) => [text(value)];
export const oneNumeral = (value: unknown) => [numeral(value)];
export const texts = (value: unknown) => several(value).map(text);
export const words = (value: unknown) => (several(value).length > 0 ? texts(value) : wrong('a program', value));
export const duration = (value: unknown) => `${BigInt(Math.round(number(value) * 1000))}us`;
export const pair = (value: unknown) => (several(value).length === 2 ? several(value).map(integer) : wrong('two numbers', value));
export const path = (value: unknown) => (value instanceof URL ? fileURLToPath(value) : text(value));
export const signal = (value: unknown) => (typeof value === 'number' ? numeral(value) : text(value));
export const theme = (value: unknown) => (existsSync(text(value)) ? resolve(text(value)) : value);
export const cells = (value: unknown) => several(value).map(cell);
export const expressions = (value: unknown) => several(value).map(needle);
export const patterns = (value: unknown) => several(value).map((it) => (it instanceof RegExp ? { regex: needle(it) } : text(it)));
export const scope = (value: unknown) => (typeof value === 'string' ? text(value) : locator(value));

export function size(value: unknown): Params {
  const { cols, rows } = Object(value) as Params;
  const sides = pair(cols === undefined ? value : [cols, rows]);
  return { cols: sides[0], rows: sides[1] };
}

export function cell(value: unknown): string {
  const { col, row } = Object(value) as Params;
  if (typeof value === 'string') return value;
  return col === undefined ? wrong('{ col, row }', value) : `${integer(col)},${integer(row)}`;
}

export function record(value: unknown): Params {
  return described(value) === 'object' ? (value as Params) : wrong('an object', value);
}

export function variables(value: unknown): string[] {
  const given = Object.entries(record(value)).filter(([, own]) => own !== undefined);
  if (given.some(([name]) => name.includes('='))) throw new RangeError("a variable's name cannot hold =");
  return given.map(([name, own]) => `${name}=${text(own)}`);
}

export function needle(value: unknown): string {
  if (!(value instanceof RegExp)) return text(value);
  const letters = value.flags.replace(/[^is]/g, '');
  return (letters && `(?${letters})`) + value.source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, (part) => forRust(part, value));
}

/** An escape or a class, with each sign spelled out that means more in Rust than in JavaScript. */
function forRust(part: string, { flags }: RegExp): string {
  if (!part.startsWith('[')) return part.replace(/\\([<>])/, '$1');
  if (flags.includes('v')) return part;
  const spelled = (sign: string) => (/^\\[^<>]/.test(sign) ? sign : `\\x${sign.charCodeAt(sign.length - 1).toString(16)}`);
  return `[${part.slice(1).replace(/\\.|[&~[]|(?<=-)-/g, spelled)}`;
}

export function locator(value: unknown): Params {
  return value instanceof Chain ? value.steps : { text: needle(value), regex: value instanceof RegExp };
}

/** The steps of a locator. Each gives a new locator, for what the steps before it left. */
export abstract class Chain {
  /** The locator as the RPC takes it. */
  abstract readonly steps: Params;

  protected abstract withSteps(steps: Params): this;

  #then(field: string, value: unknown): this {
    const isClosed = [field, 'nth', 'last'].some((it) => it in this.steps);
    return this.withSteps({ ...(isClosed ? { of: this.steps } : this.steps), [field]: value });
  }

  /** The matches that have these style words, such as `bold` or `fg=red`. */
  style(...words: string[]): this {
    return this.#then('style', texts(words));
  }

  /** The matches that are part of a link to this target. */
  link(url: string): this {
    return this.#then('link', text(url));
  }

  /** The matches in a region such as `0,2+40x10`, or in the box that is drawn around a text. */
  within(area: Needle | Chain): this {
    return this.#then('within', scope(area));
  }

  /** The matches that follow a text in reading order. */
  after(other: Needle | Chain): this {
    return this.#then('after', locator(other));
  }

  /** The matches that precede a text in reading order. */
  before(other: Needle | Chain): this {
    return this.#then('before', locator(other));
  }

  /** The matches on a row with a text. */
  beside(other: Needle | Chain): this {
    return this.#then('beside', locator(other));
  }

  /** The match with this index, from 0. */
  nth(index: number): this {
    return this.#then('nth', integer(index));
  }

  /** The first match. */
  first(): this {
    return this.nth(0);
  }

  /** The last match. */
  last(): this {
    return this.#then('last', true);
  }
}
