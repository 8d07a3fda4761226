// Sessions for a test of `node:test` or Vitest, with baselines beside it and a trace if it fails.

import { hash } from 'node:crypto';
import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';

import type { Params } from './arguments.js';
import { Driver } from './driver.js';
import { TtydriveError } from './errors.js';
import type { Status } from './results.js';
import { type Call, Session } from './session.js';

interface NodeContext {
  fullName: string;
  filePath?: string;
  error?: Error | null;
  after(hook: () => Promise<void>): void;
  diagnostic(message: string): void;
}

interface VitestContext {
  task: { fullTestName: string; file: { filepath: string }; result?: { errors?: { message: string }[] } };
  expect: { getState(): object };
  onTestFinished(hook: () => Promise<void>): void;
}

/** What the two runners have in common. */
interface Test {
  name: string;
  file: string;
  updates: boolean;
  failure(): string | undefined;
  tell(message: string): void;
}

/** Only a baseline's first use writes it, so that a later one which differs fails. */
const written = new Set<string>();

class Terminal extends Driver {
  readonly #test: Test;
  readonly #traces: { session: Session; file: string; suffix: string }[] = [];
  #scratch: Promise<string> | undefined;
  #crash: Error | undefined;

  constructor(test: Test) {
    super();
    this.#test = test;
  }

  protected override async start(operation: string, params: Params, signal?: AbortSignal): Promise<Session> {
    const replaced = this.#traces.find((it) => it.session.name === params.session);
    if (replaced && operation !== 'status') await this.#lookForCrash(replaced.session);
    return super.start(operation, operation === 'open' ? { hermetic: true, ...params } : params, signal);
  }

  protected override async sessionOf(status: Status, call: Call): Promise<Session> {
    const { file: test, updates } = this.#test;
    const session: Session = new Session(status.name, async (operation, params, signal) => {
      // Either would cover up how the last program ended.
      if (operation === 'close' || operation === 'exec') await this.#lookForCrash(session);
      if (operation !== 'snapshot' || typeof params.file !== 'string') return call(operation, params, signal);
      const file = resolve(test, '..', params.file);
      const update = updates && !written.has(`${status.backend} ${file}`);
      written.add(`${status.backend} ${file}`);
      return call(operation, { update, ...params, file }, signal);
    });
    if (this.#traces.some((it) => it.session.name === status.name)) return session;
    const scratch = await (this.#scratch ??= mkdtemp(join(tmpdir(), 'ttydrive-traces-')));
    const suffix = `${this.#traces.length ? `.${this.#traces.length + 1}` : ''}.${status.backend}.actual.html`;
    const file = join(scratch, `trace${suffix}`);
    this.#traces.push({ session, file, suffix });
    await session.traceStart(file);
    return session;
  }

  async #lookForCrash(session: Session): Promise<void> {
    await session.checkCrash().catch((error) => {
      if (error instanceof TtydriveError && error.kind === 'unmet') this.#crash ??= error;
    });
  }

  async finish(): Promise<void> {
    for (const { session } of this.#traces) await this.#lookForCrash(session);
    const [failure, { dir, name }] = [this.#test.failure() ?? this.#crash?.message, parse(this.#test.file)];
    const test = this.#test.name.replace(/[^\w.-]+/g, '_').slice(0, 150);
    const stem = join(dir, `${name}.${test}${test === this.#test.name ? '' : `-${hash('sha256', this.#test.name).slice(0, 6)}`}`);
    for (const { session, file, suffix } of this.#traces) {
      // A session that the test has closed wrote its trace then.
      await session.traceStop(failure === undefined ? { discard: true } : { failure }).catch(() => {});
      if (failure === undefined) await rm(stem + suffix, { force: true });
      else await copyFile(file, stem + suffix).then(() => this.#test.tell(`Trace: ${stem}${suffix}`), () => {});
    }
    await this.close();
    if (this.#scratch) await rm(await this.#scratch, { recursive: true });
    if (this.#crash) throw this.#crash;
  }
}

/**
 * Opens a test's sessions, given its context. They are hermetic and end with the test. Baselines lie
 * beside the test's file, and the runner's option to update snapshots writes them.
 */
export function terminal(context: NodeContext | VitestContext): Driver {
  const isVitest = 'task' in context;
  const own = new Terminal(isVitest ? ofVitest(context) : ofNode(context));
  if (isVitest) context.onTestFinished(() => own.finish());
  else context.after(() => own.finish());
  return own;
}

function ofNode(context: NodeContext): Test {
  return {
    name: context.fullName,
    file: context.filePath ?? process.argv[1],
    updates: process.execArgv.includes('--test-update-snapshots'),
    failure: () => context.error?.message,
    tell: (message) => context.diagnostic(message),
  };
}

function ofVitest({ task, expect }: VitestContext): Test {
  const { snapshotState } = expect.getState() as { snapshotState?: { snapshotUpdateState?: string } };
  return {
    name: task.fullTestName,
    file: task.file.filepath,
    updates: snapshotState?.snapshotUpdateState === 'all',
    failure: () => task.result?.errors?.[0]?.message,
    tell: console.error,
  };
}
