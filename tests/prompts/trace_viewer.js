// Uses traces in headless Chromium, as a person would: `node trace_viewer.js CASE FILE`.
/* global document, process */
/** @import { Locator, Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const MARKUP = '</script><img src=x onerror=alert(1)><!--';

/**
 * @param {Locator} locator
 * @param {string} text
 */
async function shows(locator, text) {
  const shown = (await locator.allTextContents()).join('\n');
  assert.ok(shown.includes(text), `${JSON.stringify(text)} is not in:\n${shown}`);
}

/**
 * @param {Page} page
 * @param {string} keys
 */
async function press(page, keys) {
  for (const key of keys.split(' ')) await page.keyboard.press(key);
}

/**
 * The column, row and width of each such mark.
 * @param {Page} page
 * @param {string} kind
 */
function marks(page, kind) {
  return page.locator(`.mark.${kind}`).evaluateAll((all) => {
    return all.map(({ style }) => ['--col', '--row', '--cols'].map((name) => style.getPropertyValue(name)).join(' '));
  });
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const cases = {
  async failed_test(page) {
    const [step, screen] = [page.getByRole('option', { selected: true }), page.locator('.text div')];
    const [details, inspector] = [page.locator('#details'), page.getByRole('status')];
    await page.getByRole('link', { name: 'Open the trace' }).click();
    await page.waitForURL(/#step-/);
    await shows(step, 'snapshot a.txt');
    await shows(details, 'the screen differs from a.txt');
    await shows(page.getByRole('tab', { selected: true }), 'Diff');
    assert.deepEqual((await screen.allTextContents()).slice(0, 3), ['total 12', 'total 17', MARKUP]);
    assert.deepEqual(await marks(page, 'changed'), ['7 0 1', '7 1 1']);
    await press(page, 'e');
    await shows(screen, 'total 12');
    await press(page, 'c i ArrowUp ArrowUp ArrowLeft ArrowLeft');
    await shows(screen, 'total 17');
    await shows(inspector, '0,0“t” U+0074fg=red bold');

    await press(page, 'Escape s');
    await shows(page.locator('.scrollback'), '\n2\n3\n4\n');
    await page.getByRole('option', { name: 'wait text Cancel' }).click();
    const [match] = await marks(page, 'match');
    const [col, row] = match.split(' ').map(Number);
    assert.equal((await screen.allTextContents())[row].slice(col, col + 6), 'Cancel');
    await press(page, 'ArrowDown');
    await shows(step, 'mouse click');
    await shows(screen, 'Cancel');
    assert.deepEqual(await marks(page, 'press'), [`${col + 2} ${row} 1`]);
    assert.deepEqual(await marks(page, 'match'), [match]);
    await press(page, 'a');
    await shows(screen, 'answer 1');

    await press(page, '/ s e q ArrowUp Escape');
    assert.equal(await page.getByRole('option').count(), 1);
    await shows(details, '38\n39\n40');
    await press(page, 'f');
    await shows(step, 'snapshot');
    await page.locator('#track').click({ position: { x: 1, y: 9 } });
    await shows(step, 'open');
    await press(page, 'ArrowRight');
    await shows(page.locator('#clock'), 'frame 2 of');
    await press(page, 'Space');
    await screen.getByText('total 17', { exact: true }).waitFor();
    assert.equal(await page.locator('img').count(), 0);
  },

  async pictures(page) {
    await page.locator('figure .area').nth(1).waitFor();
    assert.deepEqual(await page.locator('figcaption').allTextContents(), ['Expected', 'Actual']);
    await press(page, 'a');
    // The program's image is green, and lies on the first cell.
    await page.waitForFunction(() => {
      const pen = /** @type {HTMLCanvasElement} */ (document.querySelector('.cells canvas')).getContext('2d');
      return pen?.getImageData(2, 1, 1, 1).data.join() === '0,255,0,255';
    });
  },
};

function findBrowser() {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/Applications/Google Chrome.app/Contents/MacOS'];
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'Google Chrome'];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(found, 'Chromium is missing: run `cargo xtask setup`');
  return found;
}

const [name, file] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: findBrowser(), args: ['--disable-gpu', '--disable-quic'] });
try {
  const page = await browser.newPage({ offline: true });
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(40_000);
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || faults.push(`it asked for ${request.url()}`));
  await page.goto(pathToFileURL(file).href);
  await cases[name](page).finally(() => assert.deepEqual(faults, []));
} finally {
  await browser.close();
}
