// The trace as `page.rs` writes it, and small helpers. Times are in milliseconds, colours are 0xRRGGBB.
//
// The modules of this folder are joined into one script, so no two may declare the same name, and
// each import stands on one line.
/* global document */

/** @typedef {{ col: number, row: number }} Cell */
/** @typedef {{ message: string, hint: string }} Failure */

/**
 * @typedef {object} Row
 * @property {string} text A character for each cell.
 * @property {[col: number, text: string, width: number][]} [clusters]
 * @property {[col: number, length: number, style: number][]} [runs]
 * @property {[col: number, length: number, target: string][]} [links]
 * @property {[col: number, length: number, color: number][]} [fills]
 * @property {[col: number, color: number, glyphs: number[]][]} [stamps]
 * @property {[depth: number, col: number, length: number, picture: number][]} [images]
 * @property {boolean} [wrapped]
 */

/**
 * @typedef {object} Book What a terminal's screens share.
 * @property {[width: number, height: number]} cell
 * @property {Row[]} rows
 * @property {{ words: string, ink: number, paper: number }[]} styles
 * @property {[path: string, color: number | null, opacity: number][][]} outlines
 * @property {string[]} pictures
 */

/**
 * @typedef {object} Sketch A screen.
 * @property {number[]} rows
 * @property {{ cols: number, rows: number }} size
 * @property {number} background
 * @property {number} foreground
 * @property {Cell & { visible: boolean, shape: string }} cursor
 * @property {string} [title]
 */

/**
 * @typedef {object} Terminal
 * @property {string} name
 * @property {string} backend
 * @property {Book} book
 * @property {(Sketch & { time: number })[]} frames
 * @property {number[]} scrollback
 * @property {[time: number, how: string] | null} ending
 */

/**
 * @typedef {{ form: 'text', expected: Sketch | null, actual: Sketch }} TextSnapshot
 * @typedef {{ form: 'pixels', expected: string | null, actual: string, areas: number[][] }} PixelSnapshot
 * @typedef {TextSnapshot | PixelSnapshot | { form: 'withheld' }} Snapshot
 */

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {number | null} line
 * @property {boolean} mustFail
 * @property {number | null} terminal
 * @property {number} start
 * @property {number} end
 * @property {boolean} finished
 * @property {boolean} acted It sent input.
 * @property {number | null} before A frame of its terminal, unless that is lost.
 * @property {number | null} after
 * @property {number} code
 * @property {string} output
 * @property {string[]} remarks
 * @property {Failure | null} error
 * @property {(Cell & { cols: number })[][]} matches Each has a run of cells for each of its rows.
 * @property {(Cell & { cols: number })[][]} near
 * @property {(Cell & { action: string })[]} pointer
 * @property {Snapshot | null} snapshot
 */

/**
 * @typedef {object} Trace
 * @property {string} title
 * @property {number} date In seconds since 1970.
 * @property {number} duration
 * @property {number} dropped
 * @property {{ step: number, error: Failure } | null} verdict
 * @property {Step[]} steps
 * @property {Terminal[]} terminals
 */

/** @type {Trace} */
export const trace = JSON.parse(byId('trace').textContent);

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * All that a trace holds enters the page through this or `textContent`, so it stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {number} color */
export function hex(color) {
  return `#${color.toString(16).padStart(6, '0')}`;
}

/** @param {number} time */
export function timeInWords(time) {
  if (time < 1) return `${time.toFixed(1)} ms`;
  if (time < 999.5) return `${time.toFixed(0)} ms`;
  if (time < 60_000) return `${(time / 1000).toFixed(2)} s`;
  return `${Math.floor(time / 60_000)} min ${Math.floor(time / 1000) % 60} s`;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * The text of each cell, up to the last that has any. The second half of a wide one has none.
 * @param {Row} row
 */
export function textsOf(row) {
  const texts = [...row.text];
  for (const [col, text, width] of row.clusters ?? []) {
    texts[col] = text;
    if (width === 2) texts[col + 1] = '';
  }
  return texts;
}

/**
 * What the run that covers a column holds.
 * @template Value
 * @param {[number, number, Value][] | undefined} runs
 * @param {number} col
 */
export function valueAt(runs, col) {
  return runs?.find(([start, length]) => start <= col && col < start + length)?.[2];
}
