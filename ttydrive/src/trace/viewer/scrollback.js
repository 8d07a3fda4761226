// What scrolled off a terminal's screen, as text that the browser can search.
/** @import { Book, Row, Terminal } from './data.js' */
import { hex, make, textsOf } from './data.js';

/** The browser lays out only the blocks that are in sight. */
const LINES_IN_A_BLOCK = 200;

/** @param {Terminal} terminal */
export function scrollbackView({ book, scrollback, frames }) {
  const view = make('div', 'scrollback');
  const last = frames.at(-1);
  if (last) [view.style.color, view.style.background] = [hex(last.foreground), hex(last.background)];
  let [block, lines] = [view.appendChild(make('pre', '')), 0];
  for (const number of scrollback) {
    const row = book.rows[number];
    block.append(...styledText(book, row), row.wrapped ? '' : '\n');
    block.style.setProperty('--lines', `${++lines}`);
    if (lines >= LINES_IN_A_BLOCK && !row.wrapped) [block, lines] = [view.appendChild(make('pre', '')), 0];
  }
  return view;
}

/**
 * @param {Book} book
 * @param {Row} row
 */
function styledText(book, row) {
  const texts = textsOf(row);
  /** @type {(Node | string)[]} */
  const pieces = [];
  let done = 0;
  for (const [col, length, number] of row.runs ?? []) {
    const { words, ink, paper } = book.styles[number];
    const span = make('span', '', texts.slice(col, col + length).join(''));
    [span.style.color, span.style.background] = [hex(ink), hex(paper)];
    if (words.includes('bold')) span.style.fontWeight = 'bold';
    if (words.includes('italic')) span.style.fontStyle = 'italic';
    pieces.push(texts.slice(done, col).join(''), span);
    done = col + length;
  }
  return [...pieces, texts.slice(done).join('')];
}
