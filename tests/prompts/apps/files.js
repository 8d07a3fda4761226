#!/usr/bin/env node
// A viewer in blessed for the files in the working folder. `d` deletes the one that is selected.

import { readFileSync, readdirSync, rmSync } from 'node:fs';
import process from 'node:process';
import blessed from 'blessed';

const screen = blessed.screen({ terminal: 'xterm' });
const border = /** @type {const} */ ('line');
const style = { selected: { inverse: true } };
const list = blessed.list({ parent: screen, width: 20, border, style, keys: true, mouse: true });
const preview = blessed.box({ parent: screen, left: 20, border, content: 'Pick a file' });
let selected = '';

function refresh() {
  const names = readdirSync('.').sort();
  list.setItems(names);
  list.setLabel(`${names.length} files`);
  screen.render();
}

list.on('select', (item) => {
  selected = item.getText();
  preview.setContent(readFileSync(selected, 'utf8'));
  screen.render();
});
screen.key('d', () => {
  rmSync(selected);
  preview.setContent(`Deleted ${selected}`);
  refresh();
});
screen.key('q', () => process.exit());
list.focus();
refresh();
