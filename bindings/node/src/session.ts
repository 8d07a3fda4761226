import * as a from './arguments.js';
import { LocatorCalls, SessionCalls } from './calls.js';
import { TtydriveError } from './errors.js';

export type Call = <T>(operation: string, params: a.Params, signal?: AbortSignal) => Promise<T>;

/** What to look for on a screen. It looks anew at each use, and an action needs one match. */
export class Locator extends LocatorCalls {
  readonly #call: Call;
  readonly steps: a.Params;

  constructor(call: Call, steps: a.Params) {
    super();
    this.#call = call;
    this.steps = steps;
  }

  protected withSteps(steps: a.Params): this {
    return new Locator(this.#call, steps) as this;
  }

  protected call<T>(operation: string, params: a.Params, signal?: AbortSignal): Promise<T> {
    return this.#call(operation, { ...params, locator: this.steps }, signal);
  }
}

/** A terminal with a program in it. `await using` closes it. */
export class Session extends SessionCalls implements AsyncDisposable {
  readonly name: string;
  readonly #call: Call;

  constructor(name: string, call: Call) {
    super();
    this.name = name;
    this.#call = (operation, params, signal) => call(operation, { ...params, session: name }, signal);
  }

  protected call<T>(operation: string, params: a.Params, signal?: AbortSignal): Promise<T> {
    return this.#call(operation, params, signal);
  }

  /** A locator for a text or a regular expression. It looks only when it is used. */
  getByText(text: a.Needle): Locator {
    return new Locator(this.#call, a.locator(text));
  }

  /** A locator for the runs of cells with these style words, such as `inverse`. */
  getByStyle(...words: string[]): Locator {
    return new Locator(this.#call, { style: a.texts(words) });
  }

  /** A locator for the links to this target. */
  getByLink(url: string): Locator {
    return new Locator(this.#call, { link: a.text(url) });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    try {
      await this.close();
    } catch (error) {
      if (!(error instanceof TtydriveError && error.kind === 'daemon')) throw error;
    }
  }
}
