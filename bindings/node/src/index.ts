// Drive real terminal programs: shells, REPLs, debuggers and TUIs.

import type { OpenOptions } from './calls.js';
import { Driver } from './driver.js';
import type { Session } from './session.js';

export type { Cell, Duration, Needle } from './arguments.js';
export type * from './calls.js';
export { TtydriveError } from './errors.js';
export type * from './results.js';
export { Locator, Session } from './session.js';
export { Driver };

/** The sessions of this process, which end with it. */
export const driver = new Driver();
/** The daemon's named sessions, which the command line has too. */
export const shared = new Driver({ shared: true });

/** Opens a shell, or with `command` a program. */
export function open(options?: OpenOptions): Promise<Session> {
  return driver.open(options);
}
