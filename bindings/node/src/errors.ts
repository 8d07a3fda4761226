import type { ErrorKind, Outcome } from './results.js';

type Step = string | { option?: string; help?: string; command?: string };

/** A failure as the RPC gives it. */
export interface Failure {
  kind: ErrorKind;
  message: string;
  hint: string;
  screen?: string | null;
  hint_parts?: { text: string; step?: Step }[];
}

// The steps that are no method of the same name.
const STEPS: Record<string, string> = {
  any_answer: 'reply(), press() or interrupt()',
  reply_with_secret: 'reply()',
  reply_with_enter: "reply('')",
  press_enter: "press('Enter')",
  learn_prompt: 'patternsLearn()',
  wait: 'waitReady()',
  follow_output: 'waitOutput()',
  raw_output: 'output({ raw: true })',
  close_all: 'close()',
  session_option: 'the option name',
};

const camel = (name: string) => name.replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());

function worded({ text, step }: { text: string; step?: Step }): string {
  if (typeof step === 'string') return STEPS[step] ?? `${camel(step)}()`;
  if (step?.option) return `the option ${camel(step.option)}`;
  if (step?.command) return `${camel(step.command.replace(/ [A-Z].*/, '').replaceAll(' ', '_'))}()`;
  return step?.help ? `the documentation of ${step.help}` : text;
}

/** A call has failed. The message has the cause, the next step and the screen. */
export class TtydriveError extends Error {
  override name = 'TtydriveError';
  /** What to branch on. */
  readonly kind: ErrorKind;
  /** The next step. */
  readonly hint: string;
  /** What the terminal showed. */
  readonly screen: string | undefined;

  constructor(failure: Failure) {
    const hint = failure.hint_parts?.map(worded).join('') ?? failure.hint;
    const screen = failure.screen ?? undefined;
    const rows = screen?.split('\n').map((row) => `  | ${row}`.trimEnd());
    const lines = [failure.message, hint && `hint: ${hint}`, rows && `screen:\n${rows.join('\n')}`];
    super(lines.filter(Boolean).join('\n'));
    this.kind = failure.kind;
    this.hint = hint;
    this.screen = screen;
  }
}

/** For a command that has not printed its `until`. */
export function notPrinted({ state, exitCode, excerpt }: Partial<Outcome>): TtydriveError {
  const how = typeof exitCode === 'number' ? `it exited with code ${exitCode}` : `its state is ${state}`;
  const end = excerpt ? `; its output ends:\n${excerpt}` : '';
  const message = `the command has not printed the text that was awaited, and ${how}${end}`;
  if (state === 'running') return new TtydriveError({ kind: 'timeout', message, hint: 'go on with waitOutput()' });
  return new TtydriveError({ kind: 'unmet', message, hint: '' });
}
