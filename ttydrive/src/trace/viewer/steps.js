// The steps: their list, their places on the timeline, and the result of one.
/* global devicePixelRatio, getComputedStyle */
/** @import { Failure, Step, Terminal } from './data.js' */
import { byId, make, timeInWords, trace } from './data.js';

/** The code of a command that waits for an answer. */
const NEEDS_INPUT = 123;
const SIGNS = { passed: '✓', asks: '?', failed: '✕', nonzero: '!', expected: '✓', unfinished: '…' };

/**
 * @param {number} index
 * @returns {keyof typeof SIGNS}
 */
export function statusOf(index) {
  const { error, code, mustFail, finished, remarks } = trace.steps[index];
  if (trace.verdict?.step === index) return 'failed';
  if (mustFail && (error || code !== 0)) return 'expected';
  if (error) return 'failed';
  if (!finished) return 'unfinished';
  if (code === NEEDS_INPUT && remarks.length > 0) return 'asks';
  return code === 0 ? 'passed' : 'nonzero';
}

/** @param {number} index */
function statusInWords(index) {
  const nonzero = `code ${trace.steps[index].code}`;
  const words = { passed: 'passed', asks: 'asks for input', failed: 'failed', nonzero, expected: 'failed, as it must', unfinished: 'under way' };
  return words[statusOf(index)];
}

/** A script's steps go by their lines. */
const stepNumbers = trace.steps.map((step, index) => {
  return trace.steps[0].line === null ? `${trace.dropped + index + 1}` : `${step.line ?? ''}`;
});

export const stepItems = trace.steps.map((step, index) => {
  const status = statusOf(index);
  const sign = Object.assign(make('span', 'sign', SIGNS[status]), { role: 'img', ariaLabel: statusInWords(index) });
  const [verb] = step.title.match(/^!? *\S*/) ?? [''];
  const title = make('code', '', make('b', '', verb), step.title.slice(verb.length));
  const number = make('span', 'number quiet', stepNumbers[index]);
  const item = make('li', status, sign, number, title, make('span', 'quiet', timeInWords(step.end - step.start)));
  return Object.assign(item, { id: `item-${index}`, role: 'option', ariaSelected: 'false', title: step.title });
});

export function listSteps() {
  const list = byId('steps');
  list.style.setProperty('--digits', `${Math.max(...stepNumbers.map((number) => number.length))}`);
  list.append(...stepItems);
  Object.assign(byId('dropped'), { hidden: trace.dropped === 0, textContent: `${trace.dropped} older steps are not kept.` });
}

/** @param {number} index */
export function stepDetails(index) {
  const step = trace.steps[index];
  const line = step.line === null ? '' : `line ${step.line} · `;
  const times = make('span', 'quiet', `${line}at ${timeInWords(step.start)} · took ${timeInWords(step.end - step.start)}`);
  const badge = make('span', `badge ${statusOf(index)}`, statusInWords(index));
  const { verdict } = trace;
  // A script's verdict quotes its step's error.
  const errors = verdict?.step === index ? [verdict.error] : [];
  if (step.error && !errors[0]?.message.includes(step.error.message)) errors.unshift(step.error);
  const [matches, near] = [step.matches, step.near].map((all) => all.map(([run]) => `${run?.col},${run?.row}`).join(' and '));
  const pointer = step.pointer.filter(({ action }) => action !== 'move');
  return [
    make('h2', '', badge, make('code', '', step.title), times),
    ...errors.flatMap(failureView),
    ...(step.output.trim() ? [make('pre', '', step.output.trimEnd())] : []),
    ...[
      ...(matches ? [`matched at ${matches}`] : []),
      ...(near ? [`came near at ${near}`] : []),
      ...(pointer.length > 0 ? [pointer.map(({ action, col, row }) => `${action} at ${col},${row}`).join(', ')] : []),
      ...step.remarks,
    ].map((remark) => make('p', 'quiet', remark)),
  ];
}

/** @param {Failure} failure */
function failureView({ message, hint }) {
  return [make('pre', 'failed', message), ...(hint ? [make('p', 'quiet', `Hint: ${hint}`)] : [])];
}

/**
 * The times at which something happened, in order, and where each is on the timeline, from 0 to 1.
 * A pause gets the room of its square root, or one timeout would crowd all else into a corner.
 */
const [knots, knotPlaces] = (() => {
  const times = [0, trace.duration, ...trace.steps.flatMap(({ start, end }) => [start, end])];
  const sorted = Float64Array.from(new Set(times)).sort();
  let total = 0;
  const places = sorted.map((time, index) => (total += Math.sqrt(time - (sorted[index - 1] ?? 0))));
  return [sorted, places.map((place) => place / (total || 1))];
})();

/**
 * @param {number} value
 * @param {Float64Array} from
 * @param {Float64Array} to
 */
function interpolate(value, from, to) {
  let [low, high] = [0, from.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = from[middle] <= value ? [middle, high] : [low, middle];
  }
  return to[low] + ((to[high] - to[low]) * (value - from[low])) / (from[high] - from[low] || 1);
}

/** @param {number} time */
export const placeOf = (time) => interpolate(time, knots, knotPlaces);
/** @param {number} place */
export const timeAt = (place) => interpolate(place, knotPlaces, knots);

/**
 * Draws a bar for each step, and below them a tick for each frame of `terminal`.
 * @param {Terminal | undefined} terminal
 */
export function drawTimeline(terminal) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('ticks'));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
  const pen = Object.assign(canvas, { width, height }).getContext('2d');
  if (!pen) return;
  /** @param {string} name */
  const colorOf = (name) => {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  };
  const [good, bad, warn, quiet] = ['good', 'bad', 'warn', 'quiet'].map(colorOf);
  /** @type {(step: Step, color: string, least: number) => void} */
  const bar = ({ start, end }, color, least) => {
    const length = Math.max(least, (placeOf(end) - placeOf(start)) * width - 1);
    pen.fillStyle = color;
    pen.fillRect(Math.min(placeOf(start) * width, width - length), height * 0.2, length, height * 0.32);
  };
  trace.steps.forEach((step, index) => bar(step, ['passed', 'asks'].includes(statusOf(index)) ? good : warn, 1));
  trace.steps.forEach((step, index) => statusOf(index) === 'failed' && bar(step, bad, 4));
  pen.fillStyle = quiet;
  for (const { time } of terminal?.frames ?? []) {
    pen.fillRect(Math.round(placeOf(time) * (width - 1)), height * 0.64, devicePixelRatio, height * 0.2);
  }
}
