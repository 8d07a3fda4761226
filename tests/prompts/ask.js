// Usage: node ask.js LIBRARY QUESTION...
// Asks each question with a real prompt library, and adds each answer to the file `got`.

import { appendFileSync } from 'node:fs';
import process from 'node:process';

/** @typedef {Record<string, () => Promise<unknown>>} Questions */

const FRUITS = ['Apple', 'Banana split', 'Banana', 'Cherry'];
const TOWNS = Array.from({ length: 40 }, (_, index) => `Town ${index + 1}`);
const TICKED = ['Banana split', 'Town 38'];
const LOW = 'Use a port above 1023';

/** @param {string | undefined} port */
const isHigh = (port) => Number(port) > 1023;

/** @type {Record<string, () => Promise<Questions>>} */
const LIBRARIES = {
  async clack() {
    const { text, password, confirm, select, multiselect, groupMultiselect } = await import('@clack/prompts');
    /** @type {(message: string, values: string[]) => Promise<unknown>} */
    const menu = (message, values) => select({ message, options: values.map((value) => ({ value })) });
    /** @type {(message: string, values: string[], initialValues: string[]) => Promise<unknown>} */
    const checklist = (message, values, initialValues) =>
      multiselect({ message, options: values.map((value) => ({ value })), initialValues });
    return {
      text: () => text({ message: 'Your name', placeholder: 'Nobody' }),
      filled: () => text({ message: 'Folder', initialValue: 'my-app' }),
      port: () => text({ message: 'Port', validate: (port) => (isHigh(port) ? undefined : LOW) }),
      password: () => password({ message: 'Password' }),
      confirm: () => confirm({ message: 'Delete existing files?' }),
      declined: () => confirm({ message: 'Go on?', initialValue: false }),
      menu: () => menu('Fruit', FRUITS),
      long: () => menu('Town', TOWNS),
      ticks: () => checklist('Fruits', FRUITS, ['Banana split']),
      many: () => checklist('Towns', TOWNS, ['Town 38']),
      parted: () =>
        groupMultiselect({
          message: 'Fruits',
          options: { Near: [{ value: 'Apple' }, { value: 'Pear' }], Far: FRUITS.slice(1).map((value) => ({ value })) },
          initialValues: ['Banana split'],
        }),
    };
  },

  async inquirer() {
    const { input, password, confirm, select, checkbox, Separator } = await import('@inquirer/prompts');
    /** @param {string[]} values */
    const boxes = (values) => values.map((value) => ({ value, checked: TICKED.includes(value) }));
    return {
      text: () => input({ message: 'Your name' }),
      filled: () => input({ message: 'Folder', default: 'my-app', prefill: 'editable' }),
      port: () => input({ message: 'Port', validate: (port) => isHigh(port) || LOW }),
      password: () => password({ message: 'Password' }),
      confirm: () => confirm({ message: 'Delete existing files?' }),
      menu: () => select({ message: 'Fruit', choices: FRUITS }),
      long: () => select({ message: 'Town', choices: TOWNS }),
      ticks: () => checkbox({ message: 'Fruits', choices: boxes(FRUITS) }),
      many: () => checkbox({ message: 'Towns', choices: boxes(TOWNS) }),
      parted: () =>
        checkbox({
          message: 'Fruits',
          choices: [
            { value: 'Apple' },
            { value: 'Lime', disabled: true },
            new Separator('== More =='),
            ...boxes(FRUITS.slice(1)),
          ],
        }),
    };
  },

  async prompts() {
    const { default: prompts } = await import('prompts');
    /** @param {Omit<import('prompts').PromptObject<'it'>, 'name'>} question */
    const ask = async (question) => (await prompts({ name: 'it', ...question })).it;
    /** @param {string[]} titles */
    const choices = (titles) => titles.map((title) => ({ title, value: title, selected: TICKED.includes(title) }));
    return {
      text: () => ask({ type: 'text', message: 'Your name' }),
      filled: () => ask({ type: 'text', message: 'Folder', initial: 'my-app' }),
      port: () => ask({ type: 'text', message: 'Port', validate: (port) => isHigh(port) || LOW }),
      number: () => ask({ type: 'number', message: 'Port', initial: 8080 }),
      count: () => ask({ type: 'number', message: 'Copies', max: 5 }),
      password: () => ask({ type: 'password', message: 'Password' }),
      confirm: () => ask({ type: 'confirm', message: 'Delete existing files?', initial: true }),
      menu: () => ask({ type: 'select', message: 'Fruit', choices: choices(FRUITS) }),
      long: () => ask({ type: 'select', message: 'Town', choices: choices(TOWNS) }),
      ticks: () => ask({ type: 'multiselect', message: 'Fruits', choices: choices(FRUITS) }),
      many: () => ask({ type: 'multiselect', message: 'Towns', choices: choices(TOWNS) }),
    };
  },

  async enquirer() {
    const { default: Enquirer } = await import('enquirer');
    /** @type {(type: string, message: string, more?: object) => Promise<unknown>} */
    const ask = async (type, message, more = {}) =>
      Object.values(await Enquirer.prompt({ name: 'it', type, message, ...more }))[0];
    return {
      text: () => ask('input', 'Your name'),
      filled: () => ask('input', 'Folder', { initial: 'my-app' }),
      port: () => ask('input', 'Port', { validate: (/** @type {string} */ port) => isHigh(port) || LOW }),
      password: () => ask('password', 'Password'),
      confirm: () => ask('confirm', 'Delete existing files?', { initial: true }),
      menu: () => ask('select', 'Fruit', { choices: [...FRUITS] }),
      search: () => ask('autocomplete', 'Fruit', { choices: [...FRUITS] }),
      long: () => ask('select', 'Town', { choices: [...TOWNS], limit: 7 }),
      ticks: () => ask('multiselect', 'Fruits', { choices: [...FRUITS], initial: ['Banana split'] }),
      many: () => ask('multiselect', 'Towns', { choices: [...TOWNS], initial: ['Town 38'], limit: 7 }),
    };
  },
};

const [library, ...asked] = process.argv.slice(2);
const questions = await LIBRARIES[library]();
for (const name of asked) {
  const answer = await questions[name]();
  appendFileSync('got', `${String(answer)}\n`);
}
