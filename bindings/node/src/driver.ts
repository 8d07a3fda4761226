import { randomUUID } from 'node:crypto';

import * as a from './arguments.js';
import { DriverCalls } from './calls.js';
import { Connection } from './connection.js';
import type { Status } from './results.js';
import { type Call, Session } from './session.js';

/** A set of sessions: its own, or if it is `shared` the daemon's. `await using` closes its own. */
export class Driver extends DriverCalls<Session> implements AsyncDisposable {
  readonly #isShared: boolean;
  #connection: Connection | undefined;

  constructor({ shared = false }: { shared?: boolean } = {}) {
    super();
    this.#isShared = shared;
  }

  #connect(): Connection {
    if (!this.#connection || this.#connection.end) this.#connection = new Connection(this.#isShared);
    return this.#connection;
  }

  protected async call<T>(operation: string, params: a.Params, signal?: AbortSignal): Promise<T> {
    return this.#connect().call(operation, params, signal);
  }

  protected async start(operation: string, params: a.Params, signal?: AbortSignal): Promise<Session> {
    const here = operation === 'open' && { cwd: '.', inherited: Object.entries(process.env) };
    const own = this.#connect();
    const session = `node-${randomUUID().slice(0, 8)}`;
    const status = await own.call<Status>(operation, { session, ...here, ...params }, signal);
    // A session of our own dies with its server, while the daemon's is there for the next.
    return this.sessionOf(status, (...call) => (this.#isShared ? this.call(...call) : own.call(...call)));
  }

  protected async sessionOf(status: Status, call: Call): Promise<Session> {
    return new Session(status.name, call);
  }

  /** The open session that has this name. */
  async session(name: string): Promise<Session> {
    return this.start('status', { session: a.text(name) });
  }

  /** Ends its process, and so its own sessions. The next call starts another. */
  async close(): Promise<void> {
    await this.#connection?.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
