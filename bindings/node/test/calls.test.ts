import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { Driver, open } from 'ttydrive';

const patient = { timeout: 40_000 };
const forever = { timeout: 3_600_000 };

function about(pid: unknown, field: string): string {
  return spawnSync('ps', ['-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
}

test('commands, questions and the reading cursor', async () => {
  await using shell = await open({ hermetic: true, env: { WHO: 'Zoë' }, size: [60, 20] });
  const done = await shell.exec('echo $WHO; false');
  assert.deepEqual([done.output, done.exitCode, done.decidedBy], ['Zoë\n', 1, 'shell']);
  assert.equal((await shell.exec("read -p 'Port: ' it; echo got-$it")).state, 'needs_input');
  await shell.reply('80');
  assert.deepEqual((await shell.readUntil(['never', /GOT-(\d+)/i])).groups, ['80']);
  await shell.exec("echo '<a> &~'", { until: new RegExp(String.raw`\<a[\>] [a&&b][~~]`) });
  await assert.rejects(shell.exec('echo Failed', { until: 'Saved' }), { kind: 'unmet' });
  assert.equal((await shell.screen()).size.cols, 60);
});

test('a locator is strict', async () => {
  await using app = await open({ command: ['dialog', '--no-label', 'Delete', '--yesno', 'Delete a.txt?', '7', '30'] });
  await app.getByText('Delete').expectCount(2, patient);
  await assert.rejects(app.getByText('Delete').click(), { kind: 'refused', screen: /a\.txt/ });
  await app.getByText(/Del\w+/).last().within('Yes').click();
  assert.equal(await app.waitExit(patient), 1);
});

test('bad arguments get the usual errors', async () => {
  await using shell = await open({ hermetic: true });
  await assert.rejects(shell.exec(3 as never), TypeError);
  await assert.rejects(shell.exec('true', { timeut: 1 } as never), TypeError);
  await assert.rejects(shell.exec('true', { timeout: -1 }), RangeError);
  await assert.rejects(shell.type('\ud800'), RangeError);
  await assert.rejects(shell.press('Entr'), { kind: 'usage' });
});

test('a signal cancels a call, and a dead driver fails them all', async () => {
  await using driver = new Driver();
  const [app, stop] = [await driver.open({ command: 'cat', backend: 'pty' }), new AbortController()];
  const dropped = app.readUntil('never', { ...forever, signal: stop.signal });
  stop.abort();
  await assert.rejects(dropped, { name: 'AbortError' });
  await app.type('hi');
  assert.equal((await app.readUntil('hi', patient)).text, 'hi');
  const waits = [1, 2].map(() => assert.rejects(app.waitText('never', forever), { kind: 'daemon' }));
  process.kill(Number(about((await app.status()).pid, 'ppid')), 'SIGKILL');
  await Promise.all(waits);
  await using again = await driver.open({ hermetic: true });
  assert.equal((await again.exec('echo again')).output, 'again\n');
});

test('an open session neither holds Node nor outlives it', patient, async () => {
  const source = "import { open } from 'ttydrive'; console.log(`${(await (await open({ command: 'cat' })).status()).pid}`)";
  const pid = execFileSync(process.execPath, ['-e', source], { encoding: 'utf8' }).trim();
  assert.match(pid, /^\d+$/);
  while (!['', 'Z'].includes(about(pid, 'state'))) await setTimeout(10);
});

for (const [runner, run, update] of [
  ['node:test', [process.execPath, '--test'], '--test-update-snapshots'],
  ['vitest', ['npx', '--no', 'vitest', 'run'], '--update=all'],
] as const) {
  test(`baselines and traces under ${runner}`, () => {
    const folder = mkdtempSync('suite-');
    const file = join(folder, 'app.test.js');
    writeFileSync(file, `
      import { test } from '${runner}';
      import { terminal } from 'ttydrive/testing';
      test('greets', { timeout: 80_000 }, async (context) => {
        const { GREETING } = process.env;
        const app = await terminal(context).open({ command: ['sh', '-c', 'echo $A; cat'], env: { A: GREETING } });
        if (GREETING === 'crash') return (await terminal(context).open({ command: ['python3', '-c', '1 / 0'] })).readUntil();
        await app.waitText(GREETING, { timeout: 40_000 });
        await app.snapshot('greeting.txt', { timeout: GREETING === 'bye' ? 2000 : 40_000 });
      });`);
    const outcome = (GREETING: string, ...options: string[]) => {
      const env = { ...process.env, GREETING, NODE_TEST_CONTEXT: undefined };
      const { status, stdout, stderr } = spawnSync(run[0], [...run.slice(1), ...options, file], { env, encoding: 'utf8' });
      assert.equal(status === 0, GREETING === 'hello', stdout + stderr);
      return existsSync(join(folder, 'app.test.greets.pty.actual.html'));
    };
    assert.equal(outcome('hello', update), false);
    assert.match(readFileSync(join(folder, 'greeting.txt'), 'utf8'), /hello/);
    assert.deepEqual([outcome('bye'), outcome('hello')], [true, false]);
    outcome('crash');
  });
}
