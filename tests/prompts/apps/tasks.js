#!/usr/bin/env node
// A list of tasks in Ink. Space ticks one, `a` adds one, and `s` saves them slowly.

import { writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { Box, Text, render, useAnimation, useApp, useInput } from 'ink';
import TextInput from 'ink-text-input';
import { createElement as h, useState } from 'react';

function Spinner() {
  const { frame } = useAnimation({ interval: 80 });
  return h(Text, null, `${'⠋⠙⠸⠴⠦⠇'[frame % 6]} Saving`);
}

/** @param {{ onSubmit: (title: string) => void }} props */
function NewTask({ onSubmit }) {
  const [value, onChange] = useState('');
  return h(Box, null, h(Text, null, 'Title: '), h(TextInput, { value, onChange, onSubmit }));
}

function Tasks() {
  const titles = ['Buy milk', 'Walk the dog', 'Write tests'];
  const [tasks, setTasks] = useState(titles.map((title) => ({ title, done: false })));
  const [at, setAt] = useState(0);
  const [mode, setMode] = useState('list');
  const { exit } = useApp();

  async function save() {
    setMode('saving');
    await Promise.all([writeFile('tasks.json', JSON.stringify(tasks)), setTimeout(400)]);
    setMode('saved');
  }

  useInput((input, key) => {
    if (mode === 'adding') return key.escape ? setMode('list') : undefined;
    if (key.downArrow) setAt(Math.min(at + 1, tasks.length - 1));
    if (key.upArrow) setAt(Math.max(at - 1, 0));
    if (input === ' ') setTasks(tasks.with(at, { ...tasks[at], done: !tasks[at].done }));
    if (input === 'a') setMode('adding');
    if (input === 's') void save();
    if (input === 'q') exit();
  });

  /** @param {string} title */
  function add(title) {
    setTasks([...tasks, { title, done: false }]);
    setMode('list');
  }

  const rows = tasks.map(({ title, done }, index) => {
    const style = { key: index, inverse: index === at, color: done ? 'green' : undefined };
    return h(Text, style, `[${done ? 'x' : ' '}] ${title}`);
  });
  const left = tasks.filter((task) => !task.done).length;
  return h(
    Box,
    { flexDirection: 'column', borderStyle: 'round' },
    ...rows,
    h(Text, { dimColor: true }, `${left} left`),
    mode === 'adding' && h(NewTask, { onSubmit: add }),
    mode === 'saving' && h(Spinner),
    mode === 'saved' && h(Text, null, 'Saved'),
  );
}

render(h(Tasks));
