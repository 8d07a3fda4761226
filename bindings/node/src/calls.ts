// Generated from `ttydrive schema` by `cargo xtask bindings`. Do not edit.

import * as a from './arguments.js';
import type * as r from './results.js';

export interface OpenOptions {
  /** pty, tmux or xvfb [default: $TTYDRIVE_BACKEND, the config file, or pty] */
  backend?: r.Backend;
  /** Columns by rows [default: 80x24] */
  size?: a.Size;
  /**
   * How text is measured: codepoint, or grapheme as if the program had set mode 2027 [default:
   * codepoint]
   */
  widths?: r.Widths;
  /** The working folder */
  cwd?: string | URL;
  /** Set an environment variable, written NAME=VALUE */
  env?: Readonly<Record<string, string | undefined>>;
  /** The shell, such as zsh [default: $SHELL, or bash when hermetic] */
  shell?: string;
  /** No rc files; a fixed prompt, locale and time zone; an empty home; only PATH inherited */
  hermetic?: boolean;
  /** Run `integrate` in each new shell that appears: after ssh, su, sudo -i or docker exec */
  integrate?: boolean;
  /** Close a session of the same name first */
  replace?: boolean;
  /** dark, light, classic, dracula, gruvbox, nord, xterm, or a .toml file [default: dark] */
  theme?: string;
  /** xvfb: the display's size in pixels, which the terminal fills */
  display?: readonly [number, number];
  /** xvfb: the font family */
  font?: string;
  /** xvfb: the font's size in points */
  fontSize?: number;
  /** Also open a desktop terminal that is attached to it, as `window` does */
  window?: boolean;
  /** With --window: the terminal application */
  terminalApp?: string;
  /** A program and its arguments, run with no shell between */
  command?: string | readonly string[];
  /** The session's name. */
  name?: string;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExecOptions {
  /** Return once the command has printed this text, and leave it running */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait; the command keeps running afterwards; 30s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ReplyOptions {
  /** Pause this long between the text and Enter */
  pace?: a.Duration;
  /** Return once the command has printed this text, and leave it running */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait; 30s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ChooseOptions {
  /** Return once the command has printed this text, and leave it running */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** Untick every item of a checklist, and confirm */
  none?: boolean;
  /** How long to wait; 30s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface TypeOptions {
  /** Press Enter afterwards */
  enter?: boolean;
  /**
   * Pause this long before each character and the Enter, for programs that take fast typing for a
   * paste
   */
  pace?: a.Duration;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PasteOptions {
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PressOptions {
  /** Pause this long before each key */
  pace?: a.Duration;
  /** Press all the keys this many times [default: 1] */
  times?: number;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface MouseClickOptions {
  /** Aim at the middle of this text, waiting for it if need be. It must be there only once */
  text?: a.Needle;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** How many clicks, or steps of the wheel [default: 1] */
  times?: number;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface MouseMoveOptions {
  /** Aim at the middle of this text, waiting for it if need be. It must be there only once */
  text?: a.Needle;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** How many clicks, or steps of the wheel [default: 1] */
  times?: number;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface MouseDragOptions {
  /** Aim at the middle of this text, waiting for it if need be. It must be there only once */
  text?: a.Needle;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** How many clicks, or steps of the wheel [default: 1] */
  times?: number;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface MouseScrollOptions {
  /** Aim at the middle of this text, waiting for it if need be. It must be there only once */
  text?: a.Needle;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** How many clicks, or steps of the wheel [default: 1] */
  times?: number;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface MouseDownOptions {
  /** Aim at the middle of this text, waiting for it if need be. It must be there only once */
  text?: a.Needle;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** How many clicks, or steps of the wheel [default: 1] */
  times?: number;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface MouseUpOptions {
  /** Aim at the middle of this text, waiting for it if need be. It must be there only once */
  text?: a.Needle;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** How many clicks, or steps of the wheel [default: 1] */
  times?: number;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** That text is a regular expression */
  regex?: boolean;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface FocusInOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface FocusOutOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitTextOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitGoneOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitOutputOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /**
   * For output: look from this offset on, and print the lines up to the match. The result has the
   * offset to go on from
   */
  since?: number;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitIdleOptions {
  /** For idle: how long nothing must change; 100ms by default */
  quiet?: a.Duration;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitReadyOptions {
  /** For ready and input: print all of the command's output, also what an earlier result had */
  all?: boolean;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitInputOptions {
  /** For ready and input: print all of the command's output, also what an earlier result had */
  all?: boolean;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WaitExitOptions {
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface FindOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /** How long to wait for a match [default: until the screen rests] */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ScreenOptions {
  /** [default: text] */
  format?: r.ScreenFormat;
  /** Put the lines that scrolled off the top before it */
  scrollback?: boolean;
  /** Blot out the session's passwords and named secrets, as a report does */
  hideSecrets?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface OutputOptions {
  /** Start at this offset */
  since?: number;
  /** Cover at most this many of the program's bytes, and say where the next page starts */
  limit?: number;
  /** Keep escape sequences and carriage returns */
  raw?: boolean;
  /** Also drop prompt icons, edge spaces, blank lines and repeated lines */
  tidy?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ReadUntilOptions {
  /** All patterns are regular expressions */
  regex?: boolean;
  /** The end of the program or command ends the read too, and is no failure */
  orEnd?: boolean;
  /** So does the timeout */
  orTimeout?: boolean;
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ScreenshotOptions {
  /** A theme as for `open` [default: the session's] */
  theme?: string;
  /** In pixels [default: 15] */
  fontSize?: number;
  /** xvfb: the whole display, not only the terminal's window */
  display?: boolean;
  /** Only a region such as 0,2+40x10, or the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** How long to wait for that box; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface SnapshotOptions {
  /** Write the baseline if it is missing or differs */
  update?: boolean;
  /** Leave out each match, such as a clock */
  mask?: a.Needle | readonly a.Needle[];
  /** Leave out a rectangle of cells, such as 70,0+10x2 */
  maskRegion?: string | readonly string[];
  /** Leave out the box that is drawn around this text */
  maskBox?: string | readonly string[];
  /** Compare only a region such as 0,2+40x10, or the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** For .txt: leave out styles and the cursor */
  textOnly?: boolean;
  /** For .png: how far red, green and blue may each differ, from 0 to 255 */
  tolerance?: number;
  /** How long the screen must stay unchanged; 100ms by default */
  quiet?: a.Duration;
  /** How long to wait for a match; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectOutputOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /**
   * The output, title or clipboard is the text and at most a line end; the style is these words
   * and no others
   */
  exact?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectCodeOptions {
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectStyleOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /**
   * The output, title or clipboard is the text and at most a line end; the style is these words
   * and no others
   */
  exact?: boolean;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectLinkOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectCountOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /** Only where it has this style, such as bold or fg=red. With no text: whatever has it */
  style?: string | readonly string[];
  /** Only where it links to this target. With no text: whatever does */
  link?: string;
  /** Only in a region such as 0,2+40x10, or in the box that is drawn around a text */
  within?: a.Needle | a.Chain;
  /** Only after this text, in reading order */
  after?: string;
  /** Only before this text, in reading order */
  before?: string;
  /** Only on a row with this text */
  beside?: string;
  /** Only this one of the matches, from 0 */
  nth?: number;
  /** Only the last match */
  last?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectTitleOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /**
   * The output, title or clipboard is the text and at most a line end; the style is these words
   * and no others
   */
  exact?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectClipboardOptions {
  /** The text is a regular expression */
  regex?: boolean;
  /**
   * The output, title or clipboard is the text and at most a line end; the style is these words
   * and no others
   */
  exact?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectBellOptions {
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ExpectCursorOptions {
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface CheckCrashOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface RecordStartOptions {
  /** Cut longer pauses to this */
  maxPause?: a.Duration;
  /** Play this many times as fast, from 0.1 to 100 [default: 1] */
  speed?: number;
  /** GIF and video: draw a window around the terminal */
  frame?: boolean;
  /** GIF and video: show the pointer and the keys that are pressed, but none at a password prompt */
  showInput?: boolean;
  /** GIF and video: a theme as for `open` [default: the session's] */
  theme?: string;
  /** GIF and video: in pixels [default: 15] */
  fontSize?: number;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface RecordPauseOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface RecordResumeOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface RecordStopOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface TraceStartOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface TraceStopOptions {
  /** With stop: keep no file, as after a test that passed */
  discard?: boolean;
  /** With stop: why the test failed. The trace opens on it */
  failure?: string;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface ResizeOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface InterruptOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface SignalOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface StatusOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LsOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface CloseOptions {
  /** End the shared services too */
  force?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface IntegrateOptions {
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PatternsListOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PatternsAddOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PatternsLearnOptions {
  /** With learn: only show what would be saved */
  dryRun?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PatternsRemoveOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PatternsTestOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface QueueListOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface QueueAnswerOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface QueueCancelOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface AdoptOptions {
  /** The path of a tmux server's socket, as for `tmux -S` */
  socket?: string | URL;
  /** The name of a tmux server's socket, as for `tmux -L`; the usual one is `default` */
  socketName?: string;
  /** Close a session of the same name first */
  replace?: boolean;
  /** The session's name. */
  name?: string;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface TmuxOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PublishOptions {
  /** ipc://PATH or tcp://ADDRESS:PORT [default: ipc, in ttydrive's private folder] */
  bind?: string;
  /** Listen on this port of 127.0.0.1, which this machine's other users can reach; 0 picks one */
  port?: number;
  /** Allow an address other than loopback */
  allowRemote?: boolean;
  /** The most frames a second for each session [default: 10] */
  maxFps?: number;
  /** Put a PNG in every frame, even if no subscriber asks */
  png?: boolean;
  /** Only print the endpoint; exit 1 if publishing is off */
  status?: boolean;
  /** Turn publishing off */
  stop?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface SendCodeOptions {
  /** What the subscriber is asked to do */
  action?: r.CodeAction;
  /** A JSON object to send along */
  metadata?: a.Params;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface WindowOptions {
  /** The program, with any options [default: $TERMINAL, Terminal.app, or a usual one] */
  terminalApp?: string;
  /** Only watch */
  readOnly?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface PanesOptions {
  /** The path of a tmux server's socket, as for `tmux -S` */
  socket?: string | URL;
  /** The name of a tmux server's socket, as for `tmux -L`; the usual one is `default` */
  socketName?: string;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorClickOptions {
  /** [default: left, or for `up` the one that is down] */
  button?: r.Button;
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorDoubleClickOptions {
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorHoverOptions {
  /** Keys to hold, such as ctrl or ctrl+shift */
  hold?: string;
  /** Wait for the program's reaction, and print the screen. --until does so too */
  screen?: boolean;
  /** Wait until the input has brought about this text. Its echo and older text do not count */
  until?: a.Needle;
  /** How long to wait for a text; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorWaitOptions {
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorWaitGoneOptions {
  /** How long to wait; 10s by default */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorAllOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorCountOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorExpectCountOptions {
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorExpectStyleOptions {
  /**
   * The output, title or clipboard is the text and at most a line end; the style is these words
   * and no others
   */
  exact?: boolean;
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export interface LocatorExpectLinkOptions {
  /**
   * How long to wait for it. Output and code wait only for a program that was given to open; 10s
   * by default
   */
  timeout?: a.Duration;
  /** Cancels the call. */
  signal?: AbortSignal;
}

export abstract class DriverCalls<S> {
  protected abstract call<T>(operation: string, params: a.Params, signal?: AbortSignal): Promise<T>;
  protected abstract start(operation: string, params: a.Params, signal?: AbortSignal): Promise<S>;

  /**
   * Start a shell, or a program, in a new session
   *
   * The session gets your folder and environment. For a shell, this returns when it is ready.
   */
  async open(options: OpenOptions = {}): Promise<S> {
    const params = a.encode({}, {  }, options, {
      command: ['command', a.words],
      backend: ['backend', a.text],
      size: ['size', a.size],
      widths: ['widths', a.text],
      cwd: ['cwd', a.path],
      env: ['env', a.variables],
      shell: ['shell', a.text],
      hermetic: ['hermetic', a.flag],
      integrate: ['integrate', a.flag],
      replace: ['replace', a.flag],
      theme: ['theme', a.theme],
      display: ['display', a.pair],
      font: ['font', a.text],
      fontSize: ['font_size', a.number],
      window: ['window', a.flag],
      terminalApp: ['terminal_app', a.text],
      name: ['session', a.text],
    });
    return this.start('open', params, options.signal);
  }

  /** List the sessions */
  async ls(filter?: string, options: LsOptions = {}): Promise<r.ListingSessions> {
    const params = a.encode({}, { filter }, options, {
      filter: ['filter', a.text],
    });
    return this.call('ls', params, options.signal);
  }

  /** queue list: Show the pending actions, and the last few that completed */
  async queueList(options: QueueListOptions = {}): Promise<r.Actions> {
    const params = a.encode({"action": "list"}, {  }, options, {
    });
    return this.call('queue', params, options.signal);
  }

  /** queue answer ID ready|busy: say what the program is doing */
  async queueAnswer(id: number, answer: string, options: QueueAnswerOptions = {}): Promise<r.Actions> {
    const params = a.encode({"action": "answer"}, { id, answer }, options, {
      id: ['id', a.integer],
      answer: ['answer', a.text],
    });
    return this.call('queue', params, options.signal);
  }

  /** queue cancel ID: drop a command that was not typed, or stop waiting for one that was */
  async queueCancel(id: number, options: QueueCancelOptions = {}): Promise<r.Actions> {
    const params = a.encode({"action": "cancel"}, { id }, options, {
      id: ['id', a.integer],
    });
    return this.call('queue', params, options.signal);
  }

  /**
   * Drive a tmux pane that is open already, as the session -s
   *
   * Nothing changes for the person who uses it, and `close` only lets go.
   */
  async adopt(target: string, options: AdoptOptions = {}): Promise<S> {
    const params = a.encode({}, { target }, options, {
      target: ['target', a.text],
      socket: ['socket', a.path],
      socketName: ['socket_name', a.text],
      replace: ['replace', a.flag],
      name: ['session', a.text],
    });
    return this.start('adopt', params, options.signal);
  }

  /**
   * Run a raw tmux command on ttydrive's private server
   *
   * Give its words separately, or as one string. Sessions made this way work with every verb.
   * Commands that read panes, or that could harm the server, are refused with the verb to use.
   */
  async tmux(args: string | readonly string[], options: TmuxOptions = {}): Promise<r.TmuxOutput> {
    const params = a.encode({}, { args }, options, {
      args: ['args', a.texts],
    });
    return this.call('tmux', params, options.signal);
  }

  /**
   * Publish every session's output, frames and events over ZeroMQ
   *
   * It turns publishing on in the daemon, which then stays up, and prints the endpoint. The stream
   * has no authentication: whoever can connect reads all that the terminals show.
   */
  async publish(options: PublishOptions = {}): Promise<r.Published> {
    const params = a.encode({}, {  }, options, {
      bind: ['bind', a.text],
      port: ['port', a.integer],
      allowRemote: ['allow_remote', a.flag],
      maxFps: ['max_fps', a.integer],
      png: ['png', a.flag],
      status: ['status', a.flag],
      stop: ['stop', a.flag],
    });
    return this.call('publish', params, options.signal);
  }

  /** List the panes of the tmux server that is named */
  async panes(filter?: string, options: PanesOptions = {}): Promise<r.ListingPanes['panes']> {
    const params = a.encode({}, { filter }, options, {
      filter: ['filter', a.text],
      socket: ['socket', a.path],
      socketName: ['socket_name', a.text],
    });
    return (await this.call<r.ListingPanes>('ls', params, options.signal)).panes;
  }
}

export abstract class SessionCalls {
  protected abstract call<T>(operation: string, params: a.Params, signal?: AbortSignal): Promise<T>;

  /**
   * Run one command at a shell's or REPL's prompt, and print its output
   *
   * It returns when the prompt is back, the command asks for input, or the time is up. Nothing is
   * typed unless the program is ready.
   *
   * The exit code is the command's own; 0 when a REPL is back at its prompt; 122 when a shell
   * command ended with an unknown code, or lines were left untyped; 123 when it needs input; 124
   * when it is still running; 125 for a refusal or an error of ttydrive's. With --until it is 0
   * once the text has been printed, which leaves the command running, and 121 if the command ends
   * first.
   */
  async exec(command: string, options: ExecOptions = {}): Promise<r.Outcome> {
    const params = a.encode({}, { command }, options, {
      command: ['command', a.oneText],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('exec', params, options.signal);
  }

  /**
   * Answer a program that needs input with one line, and wait like exec
   *
   * In a field, the text replaces what is there. At a menu or buttons, it is the whole label of
   * the item to confirm. Enter is sent only once the screen shows that answer; '' sends Enter
   * alone.
   */
  async reply(text: string, options: ReplyOptions = {}): Promise<r.Outcome> {
    const params = a.encode({}, { text }, options, {
      text: ['text', a.text],
      pace: ['pace', a.duration],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('reply', params, options.signal);
  }

  /**
   * Pick a menu's item by its label, or tick a checklist, and wait like exec
   *
   * The selection moves to the item, scrolling if need be, and is confirmed once the screen shows
   * it there. In a checklist, exactly the items named end up ticked. If the selection cannot be
   * seen, or a label fits no item or several, nothing is confirmed.
   */
  async choose(labels?: string | readonly string[], options: ChooseOptions = {}): Promise<r.Outcome> {
    const params = a.encode({}, { labels }, options, {
      labels: ['labels', a.texts],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      none: ['none', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('choose', params, options.signal);
  }

  /**
   * Type literal text
   *
   * A newline is Enter, and nothing else in it names a key. Put `--` before text that starts with
   * a hyphen.
   */
  async type(text: string, options: TypeOptions = {}): Promise<r.Reacted> {
    const params = a.encode({}, { text }, options, {
      text: ['text', a.text],
      enter: ['enter', a.flag],
      pace: ['pace', a.duration],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('type', params, options.signal);
  }

  /** Paste text, in brackets if the program asked for them */
  async paste(text: string, options: PasteOptions = {}): Promise<r.Reacted> {
    const params = a.encode({}, { text }, options, {
      text: ['text', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('paste', params, options.signal);
  }

  /**
   * Press named keys and chords
   *
   * Keys read Enter, Tab, BTab, Escape, Space, Backspace, Delete, Insert, Up, Down, Left, Right,
   * Home, End, PageUp, PageDown, F1 to F24, the keypad's KP0 to KP9, KP+ and KPEnter, or one
   * character. Chords read Ctrl+C, ctrl-c or C-c, with Alt (M), Shift (S) and Super alike. tmux's
   * names work too. Each key goes out when the program has taken the one before.
   */
  async press(keys: string | readonly string[], options: PressOptions = {}): Promise<r.Reacted> {
    const params = a.encode({}, { keys }, options, {
      keys: ['keys', a.texts],
      pace: ['pace', a.duration],
      times: ['times', a.integer],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('press', params, options.signal);
  }

  /**
   * Click, move, drag or scroll, at a cell or on a label
   *
   * A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
   * a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
   * leaves a button down, so that `move` drags, until `up`; without a cell, they act where the
   * mouse is. --regex holds for both --text and --until.
   */
  async mouseClick(at?: a.Cell | readonly a.Cell[], options: MouseClickOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "click"}, { at }, options, {
      at: ['at', a.cells],
      text: ['text', a.needle],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      button: ['button', a.text],
      times: ['times', a.integer],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /**
   * Click, move, drag or scroll, at a cell or on a label
   *
   * A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
   * a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
   * leaves a button down, so that `move` drags, until `up`; without a cell, they act where the
   * mouse is. --regex holds for both --text and --until.
   */
  async mouseMove(at?: a.Cell | readonly a.Cell[], options: MouseMoveOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "move"}, { at }, options, {
      at: ['at', a.cells],
      text: ['text', a.needle],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      button: ['button', a.text],
      times: ['times', a.integer],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /**
   * Click, move, drag or scroll, at a cell or on a label
   *
   * A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
   * a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
   * leaves a button down, so that `move` drags, until `up`; without a cell, they act where the
   * mouse is. --regex holds for both --text and --until.
   */
  async mouseDrag(at?: a.Cell | readonly a.Cell[], options: MouseDragOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "drag"}, { at }, options, {
      at: ['at', a.cells],
      text: ['text', a.needle],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      button: ['button', a.text],
      times: ['times', a.integer],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /**
   * Click, move, drag or scroll, at a cell or on a label
   *
   * A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
   * a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
   * leaves a button down, so that `move` drags, until `up`; without a cell, they act where the
   * mouse is. --regex holds for both --text and --until.
   */
  async mouseScroll(at?: a.Cell | readonly a.Cell[], options: MouseScrollOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "scroll"}, { at }, options, {
      at: ['at', a.cells],
      text: ['text', a.needle],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      button: ['button', a.text],
      times: ['times', a.integer],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /**
   * Click, move, drag or scroll, at a cell or on a label
   *
   * A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
   * a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
   * leaves a button down, so that `move` drags, until `up`; without a cell, they act where the
   * mouse is. --regex holds for both --text and --until.
   */
  async mouseDown(at?: a.Cell | readonly a.Cell[], options: MouseDownOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "down"}, { at }, options, {
      at: ['at', a.cells],
      text: ['text', a.needle],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      button: ['button', a.text],
      times: ['times', a.integer],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /**
   * Click, move, drag or scroll, at a cell or on a label
   *
   * A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
   * a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
   * leaves a button down, so that `move` drags, until `up`; without a cell, they act where the
   * mouse is. --regex holds for both --text and --until.
   */
  async mouseUp(at?: a.Cell | readonly a.Cell[], options: MouseUpOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "up"}, { at }, options, {
      at: ['at', a.cells],
      text: ['text', a.needle],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      button: ['button', a.text],
      times: ['times', a.integer],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      regex: ['regex', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /**
   * Tell the program that its window has gained or lost the focus
   *
   * Refused if the program has not asked to be told.
   */
  async focusIn(options: FocusInOptions = {}): Promise<r.Sent> {
    const params = a.encode({"change": "in"}, {  }, options, {
    });
    return this.call('focus', params, options.signal);
  }

  /**
   * Tell the program that its window has gained or lost the focus
   *
   * Refused if the program has not asked to be told.
   */
  async focusOut(options: FocusOutOptions = {}): Promise<r.Sent> {
    const params = a.encode({"change": "out"}, {  }, options, {
    });
    return this.call('focus', params, options.signal);
  }

  /** wait text: The text is on the screen, also across a wrapped line */
  async waitText(text?: a.Needle, options: WaitTextOptions = {}): Promise<r.Found> {
    const params = a.encode({"until": "text"}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('wait', params, options.signal);
  }

  /** wait gone: The text is not on the screen */
  async waitGone(text?: a.Needle, options: WaitGoneOptions = {}): Promise<void> {
    const params = a.encode({"until": "gone"}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      timeout: ['timeout', a.duration],
    });
    await this.call('wait', params, options.signal);
  }

  /** wait output: The text was printed since the last input, not counting that input's echo */
  async waitOutput(text: a.Needle, options: WaitOutputOptions = {}): Promise<r.Printed> {
    const params = a.encode({"until": "output"}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      since: ['since', a.integer],
      timeout: ['timeout', a.duration],
    });
    return this.call('wait', params, options.signal);
  }

  /** wait idle: The program has drawn something, and nothing visible has changed for a while */
  async waitIdle(options: WaitIdleOptions = {}): Promise<void> {
    const params = a.encode({"until": "idle"}, {  }, options, {
      quiet: ['quiet', a.duration],
      timeout: ['timeout', a.duration],
    });
    await this.call('wait', params, options.signal);
  }

  /**
   * wait ready: A prompt is back; prints the last command's output, from where the last result
   * ended
   */
  async waitReady(options: WaitReadyOptions = {}): Promise<r.Outcome> {
    const params = a.encode({"until": "ready"}, {  }, options, {
      all: ['all', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('wait', params, options.signal);
  }

  /**
   * wait input: The program asks for input, or a REPL is at its prompt; prints the command's
   * output
   */
  async waitInput(options: WaitInputOptions = {}): Promise<r.Outcome> {
    const params = a.encode({"until": "input"}, {  }, options, {
      all: ['all', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('wait', params, options.signal);
  }

  /** wait exit: The program has ended */
  async waitExit(options: WaitExitOptions = {}): Promise<r.WaitedState['exitCode']> {
    const params = a.encode({"until": "exit"}, {  }, options, {
      timeout: ['timeout', a.duration],
    });
    return (await this.call<r.WaitedState>('wait', params, options.signal)).exitCode;
  }

  /**
   * List the places where a text, a style or a link is on the screen
   *
   * Each line is COLUMN,ROW+WIDTH, the style, any link and the text. The program first gets the
   * time to draw. If there is no match, it shows what came near and exits with 1.
   */
  async find(text?: a.Needle, options: FindOptions = {}): Promise<r.Matches> {
    const params = a.encode({}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('find', params, options.signal);
  }

  /** Print the screen */
  async screen(options: ScreenOptions = {}): Promise<r.Shown> {
    const params = a.encode({}, {  }, options, {
      format: ['format', a.text],
      scrollback: ['scrollback', a.flag],
      hideSecrets: ['hide_secrets', a.flag],
    });
    return this.call('screen', params, options.signal);
  }

  /**
   * Print what the program has written, as on scrolling back but without wrapping
   *
   * The newest 32 MiB are kept. Offsets count the program's own bytes, and come from `--json`
   * results.
   */
  async output(options: OutputOptions = {}): Promise<r.Page> {
    const params = a.encode({}, {  }, options, {
      since: ['since', a.integer],
      limit: ['limit', a.integer],
      raw: ['raw', a.flag],
      tidy: ['tidy', a.flag],
    });
    return this.call('output', params, options.signal);
  }

  /**
   * Read the output on to the first of several patterns, and print the text before it
   *
   * Each session has one reading cursor, which starts at its first output and moves past each
   * match. The text is all that was printed, echo and prompts too, without escape sequences. With
   * no pattern, it reads to the end.
   */
  async readUntil(patterns?: a.Needle | readonly a.Needle[], options: ReadUntilOptions = {}): Promise<r.Passage> {
    const params = a.encode({}, { patterns }, options, {
      patterns: ['patterns', a.patterns],
      regex: ['regex', a.flag],
      orEnd: ['or_end', a.flag],
      orTimeout: ['or_timeout', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('read-until', params, options.signal);
  }

  /**
   * Save the screen as a PNG or SVG
   *
   * On the xvfb backend a PNG holds xterm's own pixels. Otherwise it is drawn with bundled fonts,
   * and is the same on every machine.
   */
  async screenshot(file?: string | URL, options: ScreenshotOptions = {}): Promise<r.Saved> {
    const params = a.encode({}, { file }, options, {
      file: ['file', a.path],
      theme: ['theme', a.theme],
      fontSize: ['font_size', a.number],
      display: ['display', a.flag],
      within: ['within', a.scope],
      timeout: ['timeout', a.duration],
    });
    return this.call('screenshot', params, options.signal);
  }

  /**
   * Compare the screen with a baseline file
   *
   * It waits for the screen to rest and to match. A missing or different baseline fails, and
   * leaves NAME.actual.txt, or NAME.actual.png and NAME.diff.png, beside it. On the xvfb backend a
   * PNG holds xterm's pixels, and its baseline is NAME.xvfb.png.
   */
  async snapshot(file: string | URL, options: SnapshotOptions = {}): Promise<r.Compared> {
    const params = a.encode({}, { file }, options, {
      file: ['file', a.path],
      update: ['update', a.flag],
      mask: ['mask', a.expressions],
      maskRegion: ['mask_region', a.texts],
      maskBox: ['mask_box', a.texts],
      within: ['within', a.scope],
      textOnly: ['text_only', a.flag],
      tolerance: ['tolerance', a.integer],
      quiet: ['quiet', a.duration],
      timeout: ['timeout', a.duration],
    });
    return this.call('snapshot', params, options.signal);
  }

  /** expect output: The output contains the text */
  async expectOutput(text: a.Needle, options: ExpectOutputOptions = {}): Promise<void> {
    const params = a.encode({"what": "output"}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      exact: ['exact', a.flag],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** expect code: The exit code is this number */
  async expectCode(code: number, options: ExpectCodeOptions = {}): Promise<void> {
    const params = a.encode({"what": "code"}, { code }, options, {
      code: ['text', a.numeral],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** expect style: The text is on the screen in this style */
  async expectStyle(text: a.Needle, words: string | readonly string[], options: ExpectStyleOptions = {}): Promise<r.Found> {
    const params = a.encode({"what": "style"}, { text, words }, options, {
      text: ['text', a.needle],
      words: ['value', a.texts],
      regex: ['regex', a.flag],
      exact: ['exact', a.flag],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('expect', params, options.signal);
  }

  /** expect link: The text is on the screen as a link to this target */
  async expectLink(text: a.Needle, url: string, options: ExpectLinkOptions = {}): Promise<r.Found> {
    const params = a.encode({"what": "link"}, { text, url }, options, {
      text: ['text', a.needle],
      url: ['value', a.oneText],
      regex: ['regex', a.flag],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      timeout: ['timeout', a.duration],
    });
    return this.call('expect', params, options.signal);
  }

  /** expect count: The text is on the screen exactly so many times */
  async expectCount(text: a.Needle, count: number, options: ExpectCountOptions = {}): Promise<void> {
    const params = a.encode({"what": "count"}, { text, count }, options, {
      text: ['text', a.needle],
      count: ['value', a.oneNumeral],
      regex: ['regex', a.flag],
      style: ['style', a.texts],
      link: ['link', a.text],
      within: ['within', a.scope],
      after: ['after', a.text],
      before: ['before', a.text],
      beside: ['beside', a.text],
      nth: ['nth', a.integer],
      last: ['last', a.flag],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** expect title: The window title contains the text */
  async expectTitle(text: a.Needle, options: ExpectTitleOptions = {}): Promise<void> {
    const params = a.encode({"what": "title"}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      exact: ['exact', a.flag],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** expect clipboard: The session's clipboard contains the text */
  async expectClipboard(text: a.Needle, options: ExpectClipboardOptions = {}): Promise<void> {
    const params = a.encode({"what": "clipboard"}, { text }, options, {
      text: ['text', a.needle],
      regex: ['regex', a.flag],
      exact: ['exact', a.flag],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** expect bell: The bell has rung exactly so many times in the session */
  async expectBell(times: number, options: ExpectBellOptions = {}): Promise<void> {
    const params = a.encode({"what": "bell"}, { times }, options, {
      times: ['text', a.numeral],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /**
   * expect cursor: The cursor is at this cell, such as 10,4; or it is visible, hidden, block, bar
   * or underline
   */
  async expectCursor(place: a.Cell, options: ExpectCursorOptions = {}): Promise<void> {
    const params = a.encode({"what": "cursor"}, { place }, options, {
      place: ['text', a.cell],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /**
   * Fail if the program has died or exited with an error, and nobody waited for that
   *
   * It first lets the program finish with its last input. At a shell, it is about the last command
   * that was typed, which fails it only by a signal or a traceback. Test runners call this at the
   * end.
   */
  async checkCrash(options: CheckCrashOptions = {}): Promise<void> {
    const params = a.encode({}, {  }, options, {
    });
    await this.call('check-crash', params, options.signal);
  }

  /** record start FILE: begin a recording; a session can have several */
  async recordStart(file: string | URL, options: RecordStartOptions = {}): Promise<r.Finished> {
    const params = a.encode({"action": "start"}, { file }, options, {
      file: ['file', a.path],
      maxPause: ['max_pause', a.duration],
      speed: ['speed', a.number],
      frame: ['frame', a.flag],
      showInput: ['show_input', a.flag],
      theme: ['theme', a.theme],
      fontSize: ['font_size', a.number],
    });
    return this.call('record', params, options.signal);
  }

  /** record pause [FILE]: leave out what happens from now on */
  async recordPause(file?: string | URL, options: RecordPauseOptions = {}): Promise<r.Finished> {
    const params = a.encode({"action": "pause"}, { file }, options, {
      file: ['file', a.path],
    });
    return this.call('record', params, options.signal);
  }

  /** record resume [FILE]: go on from the screen as it is then */
  async recordResume(file?: string | URL, options: RecordResumeOptions = {}): Promise<r.Finished> {
    const params = a.encode({"action": "resume"}, { file }, options, {
      file: ['file', a.path],
    });
    return this.call('record', params, options.signal);
  }

  /** record stop [FILE]: complete that recording, or all of the session's */
  async recordStop(file?: string | URL, options: RecordStopOptions = {}): Promise<r.Finished> {
    const params = a.encode({"action": "stop"}, { file }, options, {
      file: ['file', a.path],
    });
    return this.call('record', params, options.signal);
  }

  /** trace start FILE: begin with the screen as it is */
  async traceStart(file: string | URL, options: TraceStartOptions = {}): Promise<void> {
    const params = a.encode({"action": "start"}, { file }, options, {
      file: ['file', a.path],
    });
    await this.call('trace', params, options.signal);
  }

  /** trace stop: Write the file */
  async traceStop(options: TraceStopOptions = {}): Promise<r.TraceResult['written']> {
    const params = a.encode({"action": "stop"}, {  }, options, {
      discard: ['discard', a.flag],
      failure: ['failure', a.text],
    });
    return (await this.call<r.TraceResult>('trace', params, options.signal)).written;
  }

  /** Change the terminal's size */
  async resize(size: a.Size, options: ResizeOptions = {}): Promise<r.Sent> {
    const params = a.encode({}, { size }, options, {
      size: ['size', a.size],
    });
    return this.call('resize', params, options.signal);
  }

  /** Press Ctrl+C, ahead of any command that is waiting its turn */
  async interrupt(options: InterruptOptions = {}): Promise<r.Sent> {
    const params = a.encode({}, {  }, options, {
    });
    return this.call('interrupt', params, options.signal);
  }

  /** Send a signal to the processes in the foreground */
  async signal(name: string | number, options: SignalOptions = {}): Promise<r.Sent> {
    const params = a.encode({}, { name }, options, {
      name: ['name', a.signal],
    });
    return this.call('signal', params, options.signal);
  }

  /** Say whether a session is ready, needs input, is running or has exited */
  async status(options: StatusOptions = {}): Promise<r.Status> {
    const params = a.encode({}, {  }, options, {
    });
    return this.call('status', params, options.signal);
  }

  /**
   * End a session's program and all that it started
   *
   * A shared service that it started, such as a tmux server or an ssh-agent, lives on and is
   * named, unless the session is hermetic. An adopted pane is only let go.
   */
  async close(options: CloseOptions = {}): Promise<r.Closed> {
    const params = a.encode({}, {  }, options, {
      force: ['force', a.flag],
    });
    return this.call('close', params, options.signal);
  }

  /**
   * Make exit codes exact in the shell now at the prompt: nested, remote or adopted
   *
   * It types a script into bash, zsh, fish or dash, and installs nothing. On a far Linux host,
   * questions are then noticed too. From then on that shell keeps no history file and does no `!`
   * expansion.
   */
  async integrate(options: IntegrateOptions = {}): Promise<r.Integrated> {
    const params = a.encode({}, {  }, options, {
      timeout: ['timeout', a.duration],
    });
    return this.call('integrate', params, options.signal);
  }

  /** patterns list [PROCESS]: show the taught and the built-in patterns */
  async patternsList(options: PatternsListOptions = {}): Promise<r.PatternsResultPatterns> {
    const params = a.encode({"action": "list"}, {  }, options, {
    });
    return this.call('patterns', params, options.signal);
  }

  /** patterns add PROCESS ready|continuation|busy REGEX */
  async patternsAdd(words?: string | readonly string[], options: PatternsAddOptions = {}): Promise<r.PatternsResultProcess> {
    const params = a.encode({"action": "add"}, { words }, options, {
      words: ['arguments', a.texts],
    });
    return this.call('patterns', params, options.signal);
  }

  /**
   * patterns learn [continuation] [REGEX]: teach the prompt now on the session's screen, with its
   * numbers and paths free to change
   */
  async patternsLearn(words?: string | readonly string[], options: PatternsLearnOptions = {}): Promise<r.PatternsResultProcess> {
    const params = a.encode({"action": "learn"}, { words }, options, {
      words: ['arguments', a.texts],
      dryRun: ['dry_run', a.flag],
    });
    return this.call('patterns', params, options.signal);
  }

  /** patterns remove PROCESS [ready|continuation|busy [REGEX]] */
  async patternsRemove(words?: string | readonly string[], options: PatternsRemoveOptions = {}): Promise<r.PatternsResultRemoved['removed']> {
    const params = a.encode({"action": "remove"}, { words }, options, {
      words: ['arguments', a.texts],
    });
    return (await this.call<r.PatternsResultRemoved>('patterns', params, options.signal)).removed;
  }

  /**
   * patterns test [PROCESS LINE]: say whether the line, or the session's, is ready; exit 1 if it
   * is not
   */
  async patternsTest(words?: string | readonly string[], options: PatternsTestOptions = {}): Promise<r.PatternsResultProcessLine['matched']> {
    const params = a.encode({"action": "test"}, { words }, options, {
      words: ['arguments', a.texts],
    });
    return (await this.call<r.PatternsResultProcessLine>('patterns', params, options.signal)).matched;
  }

  /**
   * Publish a file as a code segment over ZeroMQ
   *
   * It fails if publishing is off or nobody subscribes.
   */
  async sendCode(file: string | URL, options: SendCodeOptions = {}): Promise<r.CodeSent> {
    const params = a.encode({}, { file }, options, {
      file: ['file', a.path],
      action: ['action', a.text],
      metadata: ['metadata', a.record],
    });
    return this.call('send-code', params, options.signal);
  }

  /**
   * Open a desktop terminal that is attached to a session
   *
   * Where there is no display, it prints the command that attaches instead.
   */
  async window(options: WindowOptions = {}): Promise<r.Windowed> {
    const params = a.encode({}, {  }, options, {
      terminalApp: ['terminal_app', a.text],
      readOnly: ['read_only', a.flag],
    });
    return this.call('window', params, options.signal);
  }
}

export abstract class LocatorCalls extends a.Chain {
  protected abstract call<T>(operation: string, params: a.Params, signal?: AbortSignal): Promise<T>;

  /** Click the one match */
  async click(options: LocatorClickOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "click"}, {  }, options, {
      button: ['button', a.text],
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /** Click it twice */
  async doubleClick(options: LocatorDoubleClickOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "click", "times": 2}, {  }, options, {
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /** Move the pointer to it */
  async hover(options: LocatorHoverOptions = {}): Promise<r.Pointed> {
    const params = a.encode({"action": "move"}, {  }, options, {
      hold: ['hold', a.text],
      screen: ['screen', a.flag],
      until: ['until', a.needle],
      timeout: ['timeout', a.duration],
    });
    return this.call('mouse', params, options.signal);
  }

  /** Wait for a match */
  async wait(options: LocatorWaitOptions = {}): Promise<r.Found> {
    const params = a.encode({"until": "text"}, {  }, options, {
      timeout: ['timeout', a.duration],
    });
    return this.call('wait', params, options.signal);
  }

  /** Wait until there is none */
  async waitGone(options: LocatorWaitGoneOptions = {}): Promise<void> {
    const params = a.encode({"until": "gone"}, {  }, options, {
      timeout: ['timeout', a.duration],
    });
    await this.call('wait', params, options.signal);
  }

  /** The matches now, up to 1,000 */
  async all(options: LocatorAllOptions = {}): Promise<r.Matches['matches']> {
    const params = a.encode({}, {  }, options, {
    });
    return (await this.call<r.Matches>('find', params, options.signal)).matches;
  }

  /** How many matches there are now */
  async count(options: LocatorCountOptions = {}): Promise<r.Matches['count']> {
    const params = a.encode({}, {  }, options, {
    });
    return (await this.call<r.Matches>('find', params, options.signal)).count;
  }

  /** Wait for just so many matches */
  async expectCount(count: number, options: LocatorExpectCountOptions = {}): Promise<void> {
    const params = a.encode({"what": "count"}, { count }, options, {
      count: ['value', a.oneNumeral],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** Wait for a match in this style */
  async expectStyle(words: string | readonly string[], options: LocatorExpectStyleOptions = {}): Promise<void> {
    const params = a.encode({"what": "style"}, { words }, options, {
      words: ['value', a.texts],
      exact: ['exact', a.flag],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }

  /** Wait for a match that links to this */
  async expectLink(url: string, options: LocatorExpectLinkOptions = {}): Promise<void> {
    const params = a.encode({"what": "link"}, { url }, options, {
      url: ['value', a.oneText],
      timeout: ['timeout', a.duration],
    });
    await this.call('expect', params, options.signal);
  }
}
