// Shows a small interface with the library named, and saves what it was told in the file `got`.

import { writeFileSync } from 'node:fs';
import process from 'node:process';

async function blessedList() {
  const { default: blessed } = await import('blessed');
  const screen = blessed.screen();
  const items = ['apple', 'banana', 'cherry'];
  const list = blessed.list({ parent: screen, items, mouse: true, keys: true });
  list.on('select', (item) => {
    writeFileSync('got', item.getText());
    screen.destroy();
  });
  list.focus();
  screen.render();
}

async function inkForm() {
  const { createElement, useState } = await import('react');
  const { Box, Text, render, useApp } = await import('ink');
  const { default: TextInput } = await import('ink-text-input');
  const labels = ['Name: ', 'City: '];

  function Form() {
    const [answers, setAnswers] = useState(/** @type {string[]} */ ([]));
    const [value, onChange] = useState('');
    const { exit } = useApp();
    /** @param {string} answer */
    const onSubmit = (answer) => {
      if (answers.length + 1 === labels.length) {
        writeFileSync('got', [...answers, answer].join());
        exit();
      }
      setAnswers([...answers, answer]);
      onChange('');
    };
    const label = createElement(Text, null, labels[answers.length]);
    const field = createElement(TextInput, { key: answers.length, value, onChange, onSubmit });
    return createElement(Box, null, label, field);
  }

  render(createElement(Form));
}

await (process.argv[2] === 'ink' ? inkForm() : blessedList());
