// A failed snapshot. What differs is outlined and never painted over, so all of it can be read.
/** @import { Book, PixelSnapshot, Row, Sketch } from './data.js' */
/** @import { Mark, Scene } from './terminal.js' */
import { make, textsOf, valueAt } from './data.js';

/** @typedef {[expected: number | null, actual: number | null]} RowPair */

/**
 * Pairs the rows of two screens, so that a row that has only moved is no change.
 * @param {number[]} expected
 * @param {number[]} actual
 */
function pairRows(expected, actual) {
  // The fewest rows that must be changed, added or removed to turn the one's rest into the other's.
  const costs = Array.from({ length: expected.length + 1 }, (_, old) =>
    Uint16Array.from({ length: actual.length + 1 }, (_, now) => expected.length - old + actual.length - now),
  );
  /** @type {(old: number, now: number) => number} */
  const paired = (old, now) => costs[old + 1][now + 1] + Number(expected[old] !== actual[now]);
  for (let old = expected.length - 1; old >= 0; old--) {
    for (let now = actual.length - 1; now >= 0; now--) {
      costs[old][now] = Math.min(paired(old, now), costs[old + 1][now] + 1, costs[old][now + 1] + 1);
    }
  }
  /** @type {RowPair[]} */
  const pairs = [];
  for (let old = 0, now = 0; old < expected.length || now < actual.length; ) {
    const [hasOld, hasNow] = [old < expected.length, now < actual.length];
    if (hasOld && hasNow && costs[old][now] === paired(old, now)) pairs.push([old++, now++]);
    else if (hasOld && costs[old][now] === costs[old + 1][now] + 1) pairs.push([old++, null]);
    else pairs.push([null, now++]);
  }
  return pairs;
}

/**
 * The runs of cells in which two rows differ.
 * @param {Row[]} rows
 * @param {number} width
 */
function changedRuns(rows, width) {
  const texts = rows.map(textsOf);
  /** @type {{ col: number, cols: number }[]} */
  const runs = [];
  for (let col = 0; col < width; col++) {
    const [one, other] = rows.map((row, side) => [texts[side][col] ?? ' ', valueAt(row.runs, col), valueAt(row.links, col)]);
    const last = runs.at(-1);
    if (one.every((value, index) => value === other[index])) continue;
    if (last && last.col + last.cols === col) last.cols++;
    else runs.push({ col, cols: 1 });
  }
  return runs;
}

/**
 * The two screens with their differences marked, and one screen that has the changed rows of both.
 * @param {Book} book
 * @param {Sketch} expected
 * @param {Sketch} actual
 * @returns {Record<string, Scene>}
 */
export function textScenes(book, expected, actual) {
  const width = Math.max(expected.size.cols, actual.size.cols);
  /** @type {(sketch: Sketch) => Scene} */
  const bare = (sketch) => ({ book, sketch, marks: [] });
  const cursor = { ...actual.cursor, visible: false };
  const diff = { ...bare({ ...actual, size: { ...actual.size, cols: width }, rows: [], cursor }), isDiff: true };
  const sides = [
    { scene: bare(expected), sign: '−', kind: 'removed' },
    { scene: bare(actual), sign: '+', kind: 'added' },
  ];
  /** @type {(number: number, marks: Omit<Mark, 'row'>[]) => void} */
  const addToDiff = (number, marks) => {
    const row = diff.sketch.rows.push(number) - 1;
    diff.marks.push(...marks.map((mark) => ({ ...mark, row })));
  };
  for (const pair of pairRows(expected.rows, actual.rows)) {
    const numbers = pair.map((row, side) => sides[side].scene.sketch.rows[row ?? -1] ?? -1);
    if (numbers[0] === numbers[1]) {
      addToDiff(numbers[1], [{ kind: 'gutter', col: 0, label: `${pair[1]}` }]);
      continue;
    }
    const runs = changedRuns(numbers.map((number) => book.rows[number] ?? { text: '' }), width);
    for (const [side, { scene, sign, kind }] of sides.entries()) {
      const row = pair[side];
      if (row === null) continue;
      const marks = runs.map((run) => ({ ...run, row, kind: `changed ${kind}` }));
      scene.marks.push(...marks);
      addToDiff(numbers[side], [...marks, { kind: `gutter ${kind}`, col: 0, label: `${sign}${`${row}`.padStart(3)}` }]);
    }
  }
  return { diff, expected: sides[0].scene, actual: sides[1].scene };
}

/**
 * @param {PixelSnapshot} snapshot
 * @param {'expected' | 'actual'} side
 * @param {boolean} isMarked
 */
export function pictureView(snapshot, side, isMarked) {
  const alt = side === 'expected' ? 'Expected' : 'Actual';
  const image = Object.assign(make('img', ''), { alt, src: `data:image/png;base64,${snapshot[side]}` });
  const frame = make('div', '', image);
  image.addEventListener('load', () => {
    const whole = [image.naturalWidth, image.naturalHeight];
    for (const area of isMarked ? snapshot.areas : []) {
      if (area[0] >= whole[0] || area[1] >= whole[1]) continue;
      const [left, top, width, height] = area.map((value, index) => `${(100 * value) / whole[index % 2]}%`);
      Object.assign(frame.appendChild(make('span', 'area')).style, { left, top, width, height });
    }
  });
  return make('figure', '', make('figcaption', 'quiet', alt), frame);
}
