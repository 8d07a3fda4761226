// A `ttydrive serve --stdio` process, and the calls that wait for it.

import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';

import type { Params } from './arguments.js';
import { binary } from './binary.js';
import { type Failure, notPrinted, TtydriveError } from './errors.js';
import { FIELD_NAMES, type Outcome } from './results.js';

interface Response {
  id?: number;
  result?: unknown;
  error?: { data: Failure };
}

// The server cannot tell which call a longer line was.
const MAX_LINE = 96 << 20;
// The server does not follow this process from folder to folder.
const PATHS = ['file', 'cwd', 'socket'];

function renamed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(renamed);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [FIELD_NAMES.get(key) ?? key, renamed(it)]));
}

export class Connection {
  /** What every call gets once the server is gone. */
  end: Response | undefined;
  readonly #server: ChildProcessByStdio<Socket, Socket, null>;
  readonly #waiting = new Map<number, (response: Response) => void>();
  readonly #gone: Promise<void>;
  #lastId = 0;

  constructor(isShared: boolean) {
    const words = ['serve', '--stdio', ...(isShared ? ['--shared'] : [])];
    // Detached, it does not get the Ctrl+C that is meant for Node.
    const server = spawn(binary(), words, { stdio: ['pipe', 'pipe', 'inherit'], detached: true });
    this.#server = server as ChildProcessByStdio<Socket, Socket, null>;
    let open = '';
    server.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = open + lines[0];
      open = lines.pop() ?? '';
      for (const response of lines.map((line) => JSON.parse(line) as Response)) {
        this.#waiting.get(response.id ?? 0)?.(response);
      }
    });
    // If the server has gone, `close` tells each call so.
    server.stdin.on('error', () => {});
    server.on('error', (error) => this.#finish(`cannot start ttydrive: ${error.message}`));
    this.#gone = new Promise((done) => {
      server.on('close', (code, signal) => done(this.#finish(`the ttydrive process has ended, with ${signal ?? `code ${code}`}`)));
    });
    this.#holdNode(false);
  }

  async call<T>(method: string, given: Params, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const [id, params] = [++this.#lastId, { ...given }];
    for (const field of PATHS) {
      if (typeof params[field] === 'string') params[field] = resolve(params[field]);
    }
    const line = Buffer.from(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    if (line.length > MAX_LINE) throw new RangeError('the request is over 96 MiB');
    const { promise, resolve: done, reject } = Promise.withResolvers<Response>();
    const abort = () => {
      if (!this.#waiting.has(id)) return;
      this.#cancel(id);
      reject(signal?.reason);
    };
    signal?.addEventListener('abort', abort);
    this.#waiting.set(id, (response) => {
      this.#waiting.delete(id);
      done(response);
    });
    this.#holdNode(true);
    if (this.end) done(this.end);
    else this.#server.stdin.write(line);
    try {
      const { result, error } = await promise;
      if (method === 'close' && error?.data.kind === 'no_session') return { closed: [] } as T;
      if (error) throw new TtydriveError(error.data);
      const value = renamed(result) as T & Partial<Outcome>;
      if (value?.found === false) throw notPrinted(value);
      return value;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#waiting.delete(id);
      this.#holdNode(this.#waiting.size > 0 || this.#server.stdin.writableEnded);
    }
  }

  /** Ends the server, and returns when its sessions are gone. */
  close(): Promise<void> {
    this.#waiting.forEach((_, id) => this.#cancel(id));
    this.#finish('the driver was closed');
    this.#server.stdin.end();
    this.#holdNode(true);
    return this.#gone;
  }

  #cancel(id: number): void {
    this.#server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', method: 'cancel', params: { id } })}\n`);
  }

  #finish(message: string): void {
    const end = (this.end ??= { error: { data: { kind: 'daemon', message, hint: 'open a new session' } } });
    this.#waiting.forEach((done) => done(end));
  }

  /** Only a call under way keeps Node from exiting, which then ends the sessions. */
  #holdNode(holds: boolean): void {
    for (const handle of [this.#server, this.#server.stdin, this.#server.stdout]) {
      handle[holds ? 'ref' : 'unref']();
    }
  }
}
