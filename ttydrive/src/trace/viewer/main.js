// What is selected, how the page shows it, and the keys and clicks that change it.
/* global addEventListener, cancelAnimationFrame, document, Element, history, location, matchMedia */
/* global performance, requestAnimationFrame, ResizeObserver */
/** @import { Cell, Step, Terminal } from './data.js' */
/** @import { Mark, Scene } from './terminal.js' */
import { byId, clamp, make, timeInWords, trace } from './data.js';
import { scrollbackView } from './scrollback.js';
import { pictureView, textScenes } from './snapshot.js';
import { drawTimeline, listSteps, placeOf, statusOf, stepDetails, stepItems, timeAt } from './steps.js';
import { cellFacts, markView, terminalView } from './terminal.js';

/** Each view's key. `frame` is no tab: it is any frame that the timeline was moved to. */
const TABS = { before: 'b', after: 'a', diff: 'd', expected: 'e', actual: 'c', scrollback: 's' };
/** @typedef {keyof typeof TABS | 'frame'} View */

/** While playing, a longer pause is cut to this. */
const LONGEST_PAUSE = 700;

const [stage, stepList, track] = ['stage', 'steps', 'track'].map(byId);
const [scrubber, filter] = /** @type {HTMLInputElement[]} */ (['scrubber', 'filter'].map(byId));
const failures = [...trace.steps.keys()].filter((index) => statusOf(index) === 'failed');

const state = {
  step: -1,
  /** @type {View} */
  view: 'after',
  frame: 0,
  /** The needle's time, which may lie between frames. */
  time: 0,
  /** @type {Scene | undefined} */
  scene: undefined,
  /** @type {Cell | undefined} The cell that the arrows move. */
  pinned: undefined,
  /** The request for the next animation frame, while playing. */
  playing: 0,
};

/** @returns {Step | undefined} */
const currentStep = () => trace.steps[state.step];
/** @returns {Terminal | undefined} */
const currentTerminal = () => trace.terminals[state.step < 0 ? 0 : (currentStep()?.terminal ?? -1)];

/** @returns {(keyof typeof TABS)[]} */
function offeredTabs() {
  const snapshot = currentStep()?.snapshot;
  if (!snapshot) return ['before', 'after', 'scrollback'];
  const isComparable = snapshot.form !== 'withheld' && snapshot.expected !== null;
  return ['before', 'after', ...(isComparable ? /** @type {const} */ (['diff', 'expected']) : []), 'actual', 'scrollback'];
}

/** @param {number} index */
function markStep(index) {
  const terminal = currentTerminal();
  if (index === state.step || !stepItems[index]) return;
  stepItems[state.step]?.setAttribute('aria-selected', 'false');
  state.step = index;
  if (stepItems[index].hidden) filterSteps('');
  stepItems[index].ariaSelected = 'true';
  stepItems[index].scrollIntoView({ block: 'nearest' });
  stepList.setAttribute('aria-activedescendant', stepItems[index].id);
  byId('details').replaceChildren(...stepDetails(index));
  const [start, end] = [trace.steps[index].start, trace.steps[index].end].map(placeOf);
  Object.assign(byId('span').style, { left: `${100 * start}%`, width: `${100 * (end - start)}%` });
  if (terminal !== currentTerminal()) drawTimeline(currentTerminal());
}

/** @param {number} index */
function selectStep(index) {
  if (!stepItems[index]) return;
  markStep(index);
  history.replaceState(null, '', `#step-${index + 1}`);
  const usual = trace.steps[index].pointer.length > 0 && statusOf(index) !== 'failed' ? 'before' : 'after';
  selectView(offeredTabs().includes('diff') ? 'diff' : usual);
}

/** @param {keyof typeof TABS} view */
function selectView(view) {
  if (!offeredTabs().includes(view)) return;
  const [step, last] = [currentStep(), (currentTerminal()?.frames.length ?? 0) - 1];
  play(false);
  state.view = view;
  state.frame = step ? ((view === 'before' ? step.before : step.after) ?? -1) : view === 'before' ? 0 : last;
  state.time = (view === 'before' ? step?.start : step?.end) ?? 0;
  show();
  if (view === 'scrollback') stage.scrollTop = stage.scrollHeight;
  if (view === 'diff') stage.querySelector('.added, .removed')?.scrollIntoView({ block: 'center' });
}

/**
 * Goes to a frame, and to the step during which it came.
 * @param {number} frame
 * @param {number} [time]
 */
function selectFrame(frame, time) {
  const terminal = currentTerminal();
  if (!terminal?.frames.length) return;
  state.frame = clamp(frame, 0, terminal.frames.length - 1);
  [state.view, state.time] = ['frame', time ?? terminal.frames[state.frame].time];
  const own = trace.terminals.indexOf(terminal);
  const begun = trace.steps.findLastIndex((step) => step.terminal === own && step.start <= state.time);
  markStep(begun >= 0 ? begun : trace.steps.findIndex((step) => step.terminal === own));
  show();
}

/** @param {number} time */
function selectTime(time) {
  markStep(trace.steps.findLastIndex((step) => step.terminal !== null && step.start <= time));
  selectFrame(currentTerminal()?.frames.findLastIndex((frame) => frame.time <= time) ?? 0, time);
}

/** @param {boolean} isWanted */
function play(isWanted) {
  const frames = currentTerminal()?.frames ?? [];
  cancelAnimationFrame(state.playing);
  state.playing = 0;
  byId('play').ariaPressed = `${isWanted && frames.length > 1}`;
  if (!isWanted || frames.length < 2) return;
  selectFrame(state.frame + 1 < frames.length ? state.frame : 0);
  let shownAt = performance.now();
  const tick = () => {
    let frame = state.frame;
    for (; frame + 1 < frames.length; frame++) {
      const pause = Math.min(frames[frame + 1].time - frames[frame].time, LONGEST_PAUSE);
      if (shownAt + pause > performance.now()) break;
      shownAt += pause;
    }
    if (frame !== state.frame) selectFrame(frame);
    if (frame + 1 < frames.length) state.playing = requestAnimationFrame(tick);
    else play(false);
  };
  state.playing = requestAnimationFrame(tick);
}

/**
 * An input's matches are where it aimed, and a wait's are what it came to see.
 * @param {Step} step
 */
function marksOf({ matches, near, pointer, acted, error }) {
  /** @type {Mark[]} */
  const marks = [];
  if (state.view === (acted && !error ? 'before' : 'after')) {
    marks.push(...matches.flat().map((run) => ({ ...run, kind: 'match' })));
    marks.push(...near.flat().map((run) => ({ ...run, kind: 'near' })));
  }
  // A drag shows its two ends, and a click its one cell.
  const [first, last] = [pointer[0], pointer[pointer.length - 1]];
  const ends = first ? [first, ...(first.col !== last.col || first.row !== last.row ? [last] : [])] : [];
  return [...marks, ...ends.map(({ action, col, row }) => ({ kind: action, col, row }))];
}

/** @returns {Scene | HTMLElement[]} */
function content() {
  const [{ view }, step, terminal] = [state, currentStep(), currentTerminal()];
  /** @param {string} text */
  const note = (text) => [make('p', 'empty', text)];
  if (!terminal) return note('This step has no terminal.');
  if (view === 'scrollback') return [scrollbackView(terminal)];
  const { book } = terminal;
  if (step?.snapshot && (view === 'diff' || view === 'expected' || view === 'actual')) {
    const { snapshot } = step;
    if (snapshot.form === 'withheld') return note('A secret was printed, so the pictures are left out.');
    if (snapshot.form === 'pixels') {
      const sides = view === 'diff' ? /** @type {const} */ (['expected', 'actual']) : [view];
      return sides.map((side) => pictureView(snapshot, side, view === 'diff'));
    }
    const { expected, actual } = snapshot;
    return expected ? textScenes(book, expected, actual)[view] : { book, sketch: actual, marks: [] };
  }
  const sketch = terminal.frames[state.frame];
  if (sketch) return { book, sketch, marks: step && view !== 'frame' ? marksOf(step) : [] };
  return note(step?.before === null && step.after !== null ? 'There was no screen yet.' : 'This screen is no longer kept.');
}

function show() {
  const [shown, terminal] = [content(), currentTerminal()];
  state.scene = Array.isArray(shown) ? undefined : shown;
  const room = { width: stage.offsetWidth - 24, height: stage.offsetHeight - 24 };
  stage.replaceChildren(...(Array.isArray(shown) ? shown : [terminalView(shown, room)]));
  for (const [view, tab] of tabs) {
    Object.assign(tab, { hidden: !offeredTabs().includes(view), ariaSelected: `${view === state.view}` });
  }
  const [count, frame] = [terminal?.frames.length ?? 0, terminal?.frames[state.frame]];
  const hasEnded = terminal?.ending && terminal.ending[0] <= state.time;
  const size = frame && `${frame.size.cols}x${frame.size.rows}`;
  const caption = [frame?.title, trace.terminals.length > 1 && terminal?.name, size, hasEnded && terminal.ending?.[1]];
  const legend = { diff: state.scene && '− expected, + actual', scrollback: 'as it was when the trace ended' };
  const fixed = state.view === 'diff' || state.view === 'scrollback' ? legend[state.view] : '';
  byId('caption').textContent = fixed || caption.filter(Boolean).join(' · ');
  const clock = frame ? `frame ${state.frame + 1} of ${count} · ${timeInWords(frame.time)}` : '';
  byId('clock').textContent = clock;
  Object.assign(scrubber, { max: count - 1, value: state.frame, ariaValueText: clock });
  byId('needle').style.left = `${100 * placeOf(state.time)}%`;
  inspect(state.pinned);
}

/** @param {Cell | undefined} cell */
function inspect(cell) {
  const { scene } = state;
  stage.querySelector('.inspected')?.remove();
  if (!scene || !cell) {
    const hint = scene ? 'Point at a cell, or press i, to see its style.' : '';
    return byId('inspector').replaceChildren(make('span', 'quiet', hint));
  }
  const within = { col: clamp(cell.col, 0, scene.sketch.size.cols - 1), row: clamp(cell.row, 0, scene.sketch.rows.length - 1) };
  if (cell === state.pinned) state.pinned = within;
  stage.querySelector('.cells')?.append(markView({ kind: 'inspected', ...within }));
  byId('inspector').replaceChildren(...cellFacts(scene, within));
}

/** @param {Cell | undefined} cell */
function pin(cell) {
  state.pinned = cell;
  inspect(cell);
  stage.querySelector('.inspected')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** @param {MouseEvent} event */
function cellUnder({ target, clientX, clientY }) {
  const box = target instanceof Element && target.closest('.cells')?.getBoundingClientRect();
  if (!box || !state.scene) return undefined;
  const { sketch } = state.scene;
  const col = Math.floor(((clientX - box.left) / box.width) * sketch.size.cols);
  return { col, row: Math.floor(((clientY - box.top) / box.height) * sketch.rows.length) };
}

/** @param {string} wanted */
function filterSteps(wanted) {
  if (filter.value !== wanted) filter.value = wanted;
  for (const item of stepItems) item.hidden = !item.title.toLowerCase().includes(wanted.toLowerCase());
}

/** @param {number} distance In steps that the filter lets through. */
function moveBy(distance) {
  const listed = [...stepItems.keys()].filter((index) => !stepItems[index].hidden);
  const ahead = distance > 0 ? listed.filter((index) => index > state.step) : listed.filter((index) => index < state.step).reverse();
  selectStep(ahead[Math.min(Math.abs(distance), ahead.length) - 1]);
}

/**
 * @param {number} across
 * @param {number} down
 */
function arrow(across, down) {
  if (state.pinned && state.scene) return pin({ col: state.pinned.col + across, row: state.pinned.row + down });
  if (down !== 0) return moveBy(down);
  play(false);
  selectFrame(state.frame + across);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  ArrowUp: () => arrow(0, -1),
  ArrowDown: () => arrow(0, 1),
  ArrowLeft: () => arrow(-1, 0),
  ArrowRight: () => arrow(1, 0),
  k: () => moveBy(-1),
  j: () => moveBy(1),
  PageUp: () => moveBy(-10),
  PageDown: () => moveBy(10),
  Home: () => moveBy(-Infinity),
  End: () => moveBy(Infinity),
  f: () => selectStep(failures.find((index) => index > state.step) ?? failures[0]),
  i: () => pin(state.pinned ? undefined : state.scene?.sketch.cursor),
  ' ': () => play(state.playing === 0),
  '/': () => filter.focus(),
  '?': () => byId('help').togglePopover(),
};

const tabs = /** @type {(keyof typeof TABS)[]} */ (Object.keys(TABS)).map((view) => {
  const [name, key] = [view[0].toUpperCase() + view.slice(1), TABS[view]];
  const tab = make('button', '', `${name} `, make('kbd', '', key));
  Object.assign(tab, { role: 'tab', ariaLabel: name, ariaKeyShortcuts: key });
  KEYS[key] = () => selectView(view);
  tab.addEventListener('click', () => selectView(view));
  return /** @type {const} */ ([view, byId('tabs').appendChild(tab)]);
});

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === 'Escape') pin(undefined);
  if (target === filter && (key === 'Escape' || key === 'Enter')) return stepList.focus();
  if (target === filter && key !== 'ArrowUp' && key !== 'ArrowDown') return;
  if (key === ' ' && target instanceof Element && target.matches('button')) return;
  const isReading = target === byId('details') || (target === stage && state.view === 'scrollback');
  if (isReading && /^(ArrowUp|ArrowDown|Page|Home|End)/.test(key)) return;
  if (KEYS[key]) event.preventDefault();
  KEYS[key]?.();
  if (key === TABS.scrollback) stage.focus();
}

/** @param {PointerEvent} event */
function onScrub(event) {
  if (event.type === 'pointerdown') track.setPointerCapture(event.pointerId);
  if (!track.hasPointerCapture(event.pointerId)) return;
  const box = track.getBoundingClientRect();
  play(false);
  selectTime(timeAt(clamp((event.clientX - box.left) / box.width, 0, 1)));
}

function listen() {
  document.addEventListener('keydown', onKey);
  track.addEventListener('pointerdown', onScrub);
  track.addEventListener('pointermove', onScrub);
  scrubber.addEventListener('input', () => selectFrame(scrubber.valueAsNumber));
  byId('play').addEventListener('click', () => play(state.playing === 0));
  stepItems.forEach((item, index) => item.addEventListener('click', () => selectStep(index)));
  stage.addEventListener('mousemove', (event) => inspect(cellUnder(event) ?? state.pinned));
  stage.addEventListener('mouseleave', () => inspect(state.pinned));
  stage.addEventListener('click', (event) => pin(cellUnder(event)));
  stepList.addEventListener('click', () => pin(undefined));
  filter.addEventListener('input', () => filterSteps(filter.value));
  addEventListener('hashchange', () => selectStep(linkedStep()));
  const redraw = () => {
    drawTimeline(currentTerminal());
    if (state.scene) show();
  };
  new ResizeObserver(redraw).observe(document.body);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
}

function linkedStep() {
  return Number(location.hash.replace('#step-', '')) - 1;
}

function start() {
  const backends = [...new Set(trace.terminals.map(({ backend }) => backend))];
  const date = new Date(trace.date * 1000).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const count = `${trace.steps.length} ${trace.steps.length === 1 ? 'step' : 'steps'}`;
  byId('title').textContent = trace.title;
  byId('facts').textContent = [...backends, count, timeInWords(trace.duration), date].join(' · ');
  const verdict = failures.length > 0 ? { className: 'badge failed', textContent: 'Failed' } : { textContent: 'Trace' };
  Object.assign(byId('verdict'), verdict);
  listSteps();
  listen();
  const nonzero = trace.steps.findLastIndex((_, index) => statusOf(index) === 'nonzero');
  const first = [linkedStep(), trace.verdict?.step, failures.at(-1), nonzero, 0].find((index) => stepItems[index ?? -1]);
  if (first === undefined) selectView('after');
  else selectStep(first);
  stepList.focus();
}

start();
