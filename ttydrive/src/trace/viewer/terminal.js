// Draws a screen, with marks on its cells, and tells what a cell holds.
/* global devicePixelRatio, Image, Path2D */
/** @import { Book, Cell, Sketch } from './data.js' */
import { clamp, hex, make, textsOf, valueAt } from './data.js';

/** @typedef {Cell & { kind: string, cols?: number, label?: string }} Mark */
/** @typedef {{ book: Book, sketch: Sketch, marks: Mark[], isDiff?: boolean }} Scene */

/** The narrowest and widest that a cell is drawn, in CSS pixels. */
const CELL_WIDTHS = /** @type {const} */ ([6, 11]);
/** Where height is short, a cell is squeezed to so many of its widths before it shrinks. */
const SQUATTEST = 1.9;

/** @type {Map<string, Path2D>} */
const paths = new Map();
/** @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/**
 * @param {Scene} scene
 * @param {{ width: number, height: number }} room
 */
export function terminalView({ book, sketch, marks, isDiff }, room) {
  const [cols, rows] = [sketch.size.cols, sketch.rows.length];
  const tallest = (room.height - 16) / rows;
  const fitting = Math.min((room.width - (isDiff ? 56 : 16)) / cols, tallest / SQUATTEST);
  // A cell is a whole number of the device's pixels, so that neighbours meet.
  const width = Math.floor(clamp(fitting, ...CELL_WIDTHS) * devicePixelRatio);
  const height = Math.floor(clamp(tallest * devicePixelRatio, width * SQUATTEST, (width * book.cell[1]) / book.cell[0]));
  const canvas = Object.assign(make('canvas', ''), { width: cols * width, height: rows * height });
  paint(canvas, book, sketch, width, height);

  const text = make('div', 'text', ...sketch.rows.map((row) => textLine(textsOf(book.rows[row]))));
  const cells = make('div', 'cells', canvas, text, ...marks.map(markView));
  cells.style.setProperty('--width', `${width / devicePixelRatio}px`);
  cells.style.setProperty('--height', `${height / devicePixelRatio}px`);
  cells.style.width = `calc(${cols} * var(--width))`;
  cells.style.height = `calc(${rows} * var(--height))`;
  const view = make('div', isDiff ? 'terminal diff' : 'terminal', cells);
  view.style.background = hex(sketch.background);
  return view;
}

/** @param {Mark} mark */
export function markView({ kind, col, row, cols = 1, label = '' }) {
  const view = make('div', `mark ${kind}`, label);
  for (const [name, value] of Object.entries({ col, row, cols })) view.style.setProperty(`--${name}`, `${value}`);
  return view;
}

/** @param {string[]} texts */
function textLine(texts) {
  const line = make('div', '');
  for (const [col, text] of texts.entries()) {
    // A browser's fonts may give other characters any width.
    if (text.length === 1 && (text < '\u0300' || (text >= '─' && text <= '▟'))) line.append(text);
    else if (text) line.appendChild(make('span', '', text)).style.width = `calc(${texts[col + 1] === '' ? 2 : 1} * var(--width))`;
  }
  line.normalize();
  return line;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Book} book
 * @param {Sketch} sketch
 * @param {number} width Of a cell.
 * @param {number} height
 */
function paint(canvas, book, sketch, width, height) {
  const pen = canvas.getContext('2d');
  if (!pen) return;
  pen.fillStyle = hex(sketch.background);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  /** @type {Promise<void>[]} */
  const loading = [];
  for (const [index, number] of sketch.rows.entries()) {
    const [row, top] = [book.rows[number], index * height];
    /** @param {number} wanted */
    const paintImages = (wanted) => {
      for (const [, col, length, picture] of row.images?.filter(([depth]) => depth === wanted) ?? []) {
        const image = pictureOf(book.pictures[picture]);
        if (image.complete) pen.drawImage(image, col * width, top, length * width, height);
        else loading.push(image.decode());
      }
    };
    paintImages(0);
    for (const [col, length, color] of row.fills ?? []) {
      pen.fillStyle = hex(color);
      pen.fillRect(col * width, top, length * width, height);
    }
    paintImages(1);
    pen.save();
    for (const [col, color, glyphs] of row.stamps ?? []) {
      for (const [offset, glyph] of glyphs.entries()) {
        pen.setTransform(width / book.cell[0], 0, 0, height / book.cell[1], (col + offset) * width, top);
        for (const [outline, ownColor, opacity] of book.outlines[glyph]) {
          [pen.fillStyle, pen.globalAlpha] = [hex(ownColor ?? color), opacity];
          pen.fill(pathOf(outline));
        }
      }
    }
    pen.restore();
    paintImages(2);
  }
  if (sketch.cursor.visible) {
    const { col, row, shape } = sketch.cursor;
    const [across, down] = [shape === 'bar' ? 2 : width, shape === 'underline' ? 2 : height];
    pen.save();
    [pen.fillStyle, pen.globalCompositeOperation] = ['#fff', 'difference'];
    pen.fillRect(col * width, (row + 1) * height - down, across, down);
    pen.restore();
  }
  if (loading.length > 0) Promise.all(loading).then(() => paint(canvas, book, sketch, width, height));
}

/** @param {string} outline */
function pathOf(outline) {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  return path;
}

/** @param {string} png */
function pictureOf(png) {
  const image = pictures.get(png) ?? Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
  pictures.set(png, image);
  return image;
}

/**
 * A cell's place, text, style and link, in the words that `expect style` takes.
 * @param {Scene} scene
 * @param {Cell} cell
 */
export function cellFacts({ book, sketch, marks }, { col, row }) {
  const line = book.rows[sketch.rows[row]];
  const texts = textsOf(line);
  const text = (texts[col] ?? ' ') || texts[col - 1];
  const codes = [...text].map((char) => `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`);
  const plain = { words: 'plain', ink: sketch.foreground, paper: sketch.background };
  const { words, ink, paper } = book.styles[valueAt(line.runs, col) ?? -1] ?? plain;
  const link = valueAt(line.links, col);
  // The rows of a diff are not where they were on the screen.
  const label = marks.find((mark) => mark.label && mark.row === row)?.label;
  return [
    make('code', '', `${col},${label?.match(/\d+/) ?? row}`),
    make('code', '', `“${text}” `, make('span', 'quiet', codes.join(' '))),
    make('code', '', make('b', '', words)),
    swatch('text', ink),
    swatch('background', paper),
    ...(link === undefined ? [] : [make('code', '', `link ${link}`)]),
  ];
}

/**
 * @param {string} name
 * @param {number} color
 */
function swatch(name, color) {
  const patch = make('span', 'swatch');
  patch.style.background = hex(color);
  return make('span', 'quiet', patch, `${name} ${hex(color)}`);
}
