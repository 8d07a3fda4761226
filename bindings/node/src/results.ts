// Generated from `ttydrive schema` by `cargo xtask bindings`. Do not edit.

/** What a session's program is doing. */
export type State = 'ready' | 'needs_input' | 'running' | 'exited';

/** The evidence that settled a `State`. */
export type DecidedBy = 'shell' | 'kernel' | 'pattern' | 'exit' | 'person' | 'unknown' | 'screen';

/** A terminal's size in cells, written `80x24`. */
export interface Size {
  /** The width. */
  cols: number;
  /** The height. */
  rows: number;
}

/** The shape of a `Cursor`. */
export type CursorShape = 'block' | 'underline' | 'bar';

/** The cursor of a `Screen`. */
export interface Cursor {
  /** The column. */
  col: number;
  /** The row. */
  row: number;
  /** Whether it is shown. A blinking cursor counts as shown. */
  visible: boolean;
  /** Its shape. */
  shape: CursorShape;
}

/** The window that was opened, or the way to open one. */
export interface Windowed {
  /** The terminal application, unless there is no display. */
  terminal?: string | null;
  /** It has been seen to attach. */
  attached: boolean;
  /** The shell line that attaches. */
  command: string;
}

/** A process of a session that lives on after `close`. */
export interface Survivor {
  /** Its process id. */
  pid: number;
  /** Its name. */
  name: string;
  /** The Unix socket that it serves. Some agents keep that from being seen. */
  socket?: string | null;
}

/** The new session. */
export interface Opened {
  /** The session's name. */
  name: string;
  /** Its backend's name. */
  backend: string;
  /** Whether it is at a prompt, asking, working or over. */
  state: State;
  /** The evidence for `state`. */
  decidedBy: DecidedBy;
  /** The program's exit code, once it has exited. */
  exitCode?: number | null;
  /** The name of the process in the foreground. */
  foreground?: string | null;
  /** It is asking for a password. */
  secret: boolean;
  /** The working folder. */
  cwd?: string | null;
  /** The process id of the program that was opened. */
  pid?: number | null;
  /** The terminal's size. */
  size: Size;
  /** The cursor. */
  cursor: Cursor;
  /** The window title. */
  title: string;
  /** The output offset. */
  offset: number;
  /** Output is inferred from pictures of the screen. */
  approximate?: boolean;
  /** A command with which a person can join the terminal without ttydrive. */
  attach?: Array<string> | null;
  /** Why the terminal is gone, if it was lost. */
  lost?: string | null;
  /** A setting of its caller's that it could not be given, or a fault in the patterns file. */
  warning?: string | null;
  /** Its desktop terminal, if one was asked for. */
  window?: Windowed | null;
  /** The shared services of the session that it replaced, which live on. */
  spared?: Array<Survivor>;
}

/** One of the backends that come with ttydrive. */
export type Backend = 'pty' | 'tmux' | 'xvfb';

/** How a terminal measures text. */
export type Widths = 'codepoint' | 'grapheme';

/** The menu or checklist at which a program waits. */
export interface ShownMenu {
  /** The items that show, from the top. A long list has more. */
  items: Array<string>;
  /** The index of the selected item. */
  selected: number;
  /** In a checklist, the indices of the items that are ticked. */
  ticked?: Array<number> | null;
  /** On a full screen or in a box, the other text that shows: a title, a question, buttons. */
  text?: string;
}

/** How a command went, as far as that is known. */
export interface Outcome {
  /** What the program is doing now. */
  state: State;
  /** The command's exit code. `None` when it is not known; never an earlier command's. */
  exitCode?: number | null;
  /**
   * What the command printed: no echo, prompt or escape sequence, and no wrapping. Lines that were
   * redrawn are in their last form.
   */
  output: string;
  /** For a call that was to return at a text: whether that was printed. */
  found?: boolean | null;
  /** If it was not: the screen or the end of the output, with secrets blotted out, for a report. */
  excerpt?: string | null;
  /** The name of the process in the foreground. */
  foreground?: string | null;
  /** The program is asking for a password. */
  secret: boolean;
  /** The evidence for `state`. */
  decidedBy: DecidedBy;
  /** Part of the output is missing: see `dropped` and `capped`. */
  truncated: boolean;
  /** The output offset at which `output` starts. */
  offset: number;
  /** The output offset at which `output` ends. */
  nextOffset: number;
  /** How many bytes of the command's output come before `offset`, and were in an earlier result. */
  alreadyGiven?: number;
  /** How many bytes from the start of the output were too old to have been kept. */
  dropped?: number;
  /** Text is missing because of escape sequences: one that was left open, or too many repeats. */
  capped?: boolean;
  /** A command ended, but nothing told its exit code, so it may have failed. */
  codeUnknown?: boolean;
  /** How many lines of the command were not typed, because the REPL did not come back for them. */
  unsentLines?: number;
  /** How many characters of a reply were not sent, or were taken back because nothing read them. */
  unsentChars?: number;
  /** The screen did not show a reply as the answer, so its Enter was not sent. */
  enterWithheld?: boolean;
  /**
   * The key of the item that a reply named, which was sent in the reply's place, or the first
   * letter of a `yes` or `no` that was all that the question took.
   */
  sentKey?: string | null;
  /** The output is inferred from a painted screen, or comes through a pipe of the shell's. */
  approximate?: boolean;
  /** The text that was sent went to a password prompt, so it must not be stored or shown. */
  sentSecret?: boolean;
  /** The menu or checklist at which the program waits. */
  menu?: ShownMenu | null;
  /**
   * The screen's text, for a full-screen program unless `menu` says all that it does. For any
   * other drawing, or an unknown state, only if `output` does not show it.
   */
  screen?: string | null;
  /** A fault in the patterns file. */
  warning?: string | null;
}

/** The receipt for an input, and the reaction if that was waited for. */
export interface Reacted {
  /** The output offset at which it was sent: the program's reaction lies after this. */
  offset: number;
  /** It went to a password prompt, so it must not be stored or shown anywhere. */
  secret: boolean;
  /** The text that matched. */
  found?: string | null;
  /** The screen's text afterwards. */
  screen?: string | null;
}

/** A cell's place, counted from 0 at the top left. */
export interface Position {
  /** The column. */
  col: number;
  /** The row. */
  row: number;
}

/** A rectangle of cells, written `COLUMN,ROW+COLUMNSxROWS`, or `COLUMN,ROW+COLUMNS` for one row. */
export type Region = string;

/** A colour as the program chose it, written `red`, `bright-red`, `208`, `#ff8700` or `default`. */
export type Color = string;

/** The line under a cell. */
export type Underline = 'none' | 'single' | 'double' | 'curly' | 'dotted' | 'dashed';

/** A cell's colours and attributes, written like `fg=red bg=blue bold`. */
export interface Style {
  fg?: Color;
  bg?: Color;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  blink?: boolean;
  inverse?: boolean;
  hidden?: boolean;
  strike?: boolean;
  underline?: Underline;
  /** `Color::Default` means the text's colour. */
  underlineColor?: Color;
}

/** A place on a screen, with what shows there. */
export interface Match {
  /** The text that matched. */
  text: string;
  /** Its first cell. */
  start: Position;
  /** Its last cell. */
  end: Position;
  /** Its cells in each of its rows, top first. */
  cells: Array<Region>;
  /** The style of its first character. */
  style: Style;
  /** If the style changes within it, those that follow. Spaces between words are passed over. */
  laterStyles?: Array<Style>;
  /** The target of the link that all of it is part of. */
  link?: string | null;
}

/** The receipt for a gesture, with where it was made. */
export interface Pointed {
  /** The output offset at which it was sent: the program's reaction lies after this. */
  offset: number;
  /** It went to a password prompt, so it must not be stored or shown anywhere. */
  secret: boolean;
  /** The text that matched. */
  found?: string | null;
  /** The screen's text afterwards. */
  screen?: string | null;
  /** The cell at which it began. */
  cell: Position;
  /** The match that it was aimed at, if it was aimed at one. */
  matches?: Array<Match>;
}

/** A mouse button. */
export type Button = 'left' | 'middle' | 'right';

/** The receipt for an input. */
export interface Sent {
  /** The output offset at which it was sent: the program's reaction lies after this. */
  offset: number;
  /** It went to a password prompt, so it must not be stored or shown anywhere. */
  secret: boolean;
}

/** The first match of a locator, and all of them. */
export interface Found {
  /** The text that matched. */
  text: string;
  /** Its first cell. */
  start: Position;
  /** Its last cell. */
  end: Position;
  /** Its cells in each of its rows, top first. */
  cells: Array<Region>;
  /** The style of its first character. */
  style: Style;
  /** If the style changes within it, those that follow. Spaces between words are passed over. */
  laterStyles?: Array<Style>;
  /** The target of the link that all of it is part of. */
  link?: string | null;
  /** The first thousand matches, in reading order. */
  matches: Array<Match>;
}

/** Text that a wait found in the output. */
export interface Printed {
  /** The text that matched. */
  text: string;
  /** The output offset at the end of the match's line, from which a log can be followed. */
  offset: number;
  /** The new lines up to there if the wait was given an offset, and otherwise the match's line. */
  output?: string;
  /** Some of those lines are missing, as in a `Page`. */
  truncated?: boolean;
}

/** For `exit`: the program's code, if that is known. */
export interface WaitedState {
  state: State;
  exitCode?: number | null;
}

/** All that a locator found, which may be nothing. */
export interface Matches {
  /** How many there are. */
  count: number;
  /** The first thousand, in reading order. */
  matches: Array<Match>;
  /** If there are none: why, and what came near. */
  explanation?: string | null;
}

/** A run of cells in one row that share a style other than plain. */
export interface Span {
  /** The row. */
  row: number;
  /** The first column. */
  col: number;
  /** How many cells it covers. */
  width: number;
  /** The text in those cells. */
  text: string;
  fg?: Color;
  bg?: Color;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  blink?: boolean;
  inverse?: boolean;
  hidden?: boolean;
  strike?: boolean;
  underline?: Underline;
  /** `Color::Default` means the text's colour. */
  underlineColor?: Color;
}

/** A run of cells in one row that lead to the same target. */
export interface Link {
  /** The row. */
  row: number;
  /** The first column. */
  col: number;
  /** How many cells it covers. */
  width: number;
  /** The text in those cells. */
  text: string;
  /** Their target. */
  url: string;
}

/**
 * The colours that the program has changed, as `#rrggbb`. A key is `foreground`, `background`,
 * `cursor`, or an indexed colour such as `red` or `208`.
 */
export type Colors = Record<string, Color>;

/** A way to send an image to a terminal. */
export type ImageProtocol = 'sixel' | 'kitty' | 'iterm2';

/** A rectangle of cells that shows a piece of an `Image`. */
export interface ImagePart {
  /** The first column. */
  col: number;
  /** The first row. */
  row: number;
  /** The number of columns. */
  cols: number;
  /** The number of rows. */
  rows: number;
  /** Which of the image's own cells is at its top left. */
  from: Position;
}

/** An image on a screen. Its JSON says where it is, and leaves out the pixels. */
export interface Image {
  /** How it was sent. */
  protocol: ImageProtocol;
  /** The first column. */
  col: number;
  /** The first row. */
  row: number;
  /** The number of columns. */
  cols: number;
  /** The number of rows. */
  rows: number;
  /** Its width in pixels, before any scaling. */
  width: number;
  /** Its height in pixels, before any scaling. */
  height: number;
  /** Changes when its pixels or their scaling do. */
  checksum: number;
  /** Higher images cover lower ones. Below 0, the text covers it too. */
  z: number;
  /** The cells in which it shows. There is one part, unless text has cut into it. */
  parts: Array<ImagePart>;
}

/** Why an image does not show. */
export type ImageFault = 'backend' | 'too_large' | 'too_many' | 'unreadable' | 'names_file' | 'unsupported';

/** One or more images that were sent and do not show. */
export interface DroppedImage {
  /** How they were sent. */
  protocol: ImageProtocol;
  /** Why they do not show. */
  reason: ImageFault;
}

/** The images on a screen. */
export interface Images {
  /** Those that show, lowest first. */
  shown?: Array<Image>;
  /** Why others do not, of those that were sent since the screen was last cleared. */
  dropped?: Array<DroppedImage>;
}

/** A screen, as it was read. */
export interface Shown {
  /** In the format that was asked for. */
  text: string;
  /** Its size. */
  size: Size;
  /** The cursor. */
  cursor: Cursor;
  /** The window title. */
  title: string;
  /** It is the alternate screen of a full-screen program. */
  alternate: boolean;
  /** For `json`: the runs of cells that have a style. */
  spans?: Array<Span> | null;
  /** For `json`: the links. */
  links?: Array<Link>;
  /** For `json` with `scrollback`: the links in the lines before the screen, whose first is row 0. */
  scrollbackLinks?: Array<Link>;
  /** The colours that the program has changed. */
  colors?: Colors;
  /** How often the bell has rung. */
  bells?: number;
  /** For `json`: what a program last copied to the session's clipboard. */
  clipboard?: string | null;
  /** Where images are, and why any are not shown. */
  images?: Images;
}

/** The form in which a screen is read. */
export type ScreenFormat = 'text' | 'styled' | 'ansi' | 'json';

/** A stretch of a session's output. */
export interface Page {
  /** The text. */
  output: string;
  /** The offset at which it starts. */
  offset: number;
  /** The offset at which the next page starts. */
  nextOffset: number;
  /** More output follows already. */
  more: boolean;
  /** Some of what was asked for is missing: see `dropped`, `gaps` and `capped`. */
  truncated: boolean;
  /** How many of the bytes asked for are too old to have been kept. */
  dropped: number;
  /** Offsets in this page at which the program's output went unseen. */
  gaps?: Array<number>;
  /** Text is missing because of escape sequences: one that was left open, or too many repeats. */
  capped?: boolean;
  /** The text is inferred from pictures of the screen. */
  approximate?: boolean;
  /** No more output will ever follow. */
  ended: boolean;
}

/** What ended a read. */
export type ReadEnd = 'match' | 'end' | 'timeout';

/** The output from the reading cursor up to what ended a read. */
export interface Passage {
  /** What ended it. */
  endedBy: ReadEnd;
  /** Which pattern matched, from 0. */
  index?: number | null;
  /** The text before the match, or with none all of it. */
  before: string;
  /** The text that matched. */
  text: string;
  /** A regular expression's groups, from the first. One that took no part is null. */
  groups: Array<string | null>;
  /** Some of `before` was too old to have been kept. */
  truncated: boolean;
}

/** A picture that was taken. */
export interface Saved {
  /** Its file, if one was named. */
  path?: string | null;
  /** Its length. */
  bytes: number;
  /** The characters that were drawn as placeholders. */
  missing: Array<string>;
  /** Why images that the program sent are not in it. */
  droppedImages?: Array<DroppedImage>;
  /** The picture in base64, for a caller that named no file. */
  png?: string | null;
}

/** Whether a baseline was left alone or written. */
export type BaselineChange = 'matched' | 'created' | 'updated';

/** A comparison that passed. */
export interface Compared {
  /** The baseline's file. */
  baseline: string;
  /** What became of it. */
  result: BaselineChange;
  /** The characters that were drawn as placeholders. */
  missing: Array<string>;
}

/** A finished recording. */
export interface Recorded {
  /** The file. */
  path: string;
  /** How long it plays. */
  seconds: number;
}

/** What `Record` did. */
export interface Finished {
  /** The recordings that it completed. */
  finished: Array<Recorded>;
  /** A limit at which a new recording will end. */
  warning?: string | null;
}

/** A trace that was written. */
export interface Traced {
  /** The file. */
  path: string;
  /** How many steps it shows. */
  steps: number;
}

/** What `Trace` did. */
export interface TraceResult {
  /** The trace that it wrote. */
  written?: Traced | null;
}

/** What a session is doing. */
export interface Status {
  /** The session's name. */
  name: string;
  /** Its backend's name. */
  backend: string;
  /** Whether it is at a prompt, asking, working or over. */
  state: State;
  /** The evidence for `state`. */
  decidedBy: DecidedBy;
  /** The program's exit code, once it has exited. */
  exitCode?: number | null;
  /** The name of the process in the foreground. */
  foreground?: string | null;
  /** It is asking for a password. */
  secret: boolean;
  /** The working folder. */
  cwd?: string | null;
  /** The process id of the program that was opened. */
  pid?: number | null;
  /** The terminal's size. */
  size: Size;
  /** The cursor. */
  cursor: Cursor;
  /** The window title. */
  title: string;
  /** The output offset. */
  offset: number;
  /** Output is inferred from pictures of the screen. */
  approximate?: boolean;
  /** A command with which a person can join the terminal without ttydrive. */
  attach?: Array<string> | null;
  /** Why the terminal is gone, if it was lost. */
  lost?: string | null;
  /** A setting of its caller's that it could not be given, or a fault in the patterns file. */
  warning?: string | null;
}

/** The sessions, in the order of their names. */
export interface ListingSessions {
  sessions: Array<Status>;
}

/** What was closed. */
export interface Closed {
  /** The names of the sessions. */
  closed: Array<string>;
  /** The shared services that they had started, which live on. */
  spared?: Array<Survivor>;
}

/** The shell that now has marks. */
export interface Integrated {
  /** Its name, such as `bash`. */
  shell: string;
}

/** The patterns taught for one process name. */
export interface ProcessPatterns {
  /** Patterns of its prompts. */
  ready?: Array<string>;
  /** Patterns that show it to be working. */
  busy?: Array<string>;
  /** Patterns of the prompts at which it asks for the rest of a statement. */
  continuation?: Array<string>;
}

/** A prompt that needs no teaching. */
export interface BuiltInPattern {
  /** The names of the programs that have it. */
  processes: Array<string>;
  /** Its regular expression. */
  ready: string;
}

/** The taught patterns by process, with their file, and the built-in ones. */
export interface PatternsResultPatterns {
  path?: string | null;
  patterns: Record<string, ProcessPatterns>;
  builtIn: Array<BuiltInPattern>;
}

/** What a pattern says of a program. */
export type Kind = 'ready' | 'busy' | 'continuation';

/** A pattern, the line that it was learnt from if any, and whether it was new and is now saved. */
export interface PatternsResultProcess {
  process: string;
  kind: Kind;
  pattern: string;
  line?: string | null;
  added: boolean;
}

/** How many patterns were removed. */
export interface PatternsResultRemoved {
  removed: number;
}

/** The kind of pattern that the line matches, if any. */
export interface PatternsResultProcessLine {
  process: string;
  line: string;
  matched?: Kind | null;
}

/** How far an action has come. */
export type Stage = 'selecting_pane' | 'ready_check' | 'watching' | 'completed';

/** Which session should it run in? */
export interface QuestionAsk {
  ask: 'session';
}

/** Is this process ready for a command? */
export interface QuestionAskLine {
  ask: 'ready';
  /** The foreground process. */
  process?: string | null;
  /** The text left of the cursor. */
  line: string;
}

/** What an action wants a person to tell it. */
export type Question = QuestionAsk | QuestionAskLine;

/** One `exec`, as it is listed. */
export interface Entry {
  /** The number by which it is answered. */
  id: number;
  /** Its session. */
  session?: string | null;
  /** The start of its command, without the secrets that are known. */
  command: string;
  /** How far it has come. */
  stage: Stage;
  /** What it is waiting to be told. */
  question?: Question | null;
}

/** The `exec` calls under way, and the last few that completed. */
export interface Actions {
  /** Oldest first. */
  actions: Array<Entry>;
}

/** What tmux made of a command. */
export interface TmuxOutput {
  /** What it printed. */
  stdout: string;
  /** What it complained of. */
  stderr: string;
  /** 0 for success. */
  exitCode: number;
}

/** How publishing stands. */
export interface Published {
  /** It is on. */
  publishing: boolean;
  /** Where subscribers connect. */
  endpoint?: string | null;
}

/** The message that was published. */
export interface CodeSent {
  /** Its number. */
  seq: number;
}

/** What a subscriber is asked to do with code. */
export type CodeAction = 'analyze' | 'edit' | 'debug';

/** A pane that could be adopted. */
export interface Pane {
  /** Such as `%3`. */
  id: string;
  /** Such as `work:1.0`. */
  target: string;
  /** The program in its foreground. */
  command: string;
  /** Its size. */
  size: Size;
  /** Its program has ended. */
  dead: boolean;
}

/** The panes of the server that was named. */
export interface ListingPanes {
  panes: Array<Pane>;
}

/** What went wrong, in a form that a program can branch on. */
export type ErrorKind = 'timeout' | 'unmet' | 'usage' | 'limit' | 'refused' | 'incomplete' | 'exited' | 'no_session' | 'file' | 'backend' | 'daemon' | 'cancelled';

export const FIELD_NAMES = new Map([
  ['already_given', 'alreadyGiven'],
  ['built_in', 'builtIn'],
  ['code_unknown', 'codeUnknown'],
  ['decided_by', 'decidedBy'],
  ['dropped_images', 'droppedImages'],
  ['ended_by', 'endedBy'],
  ['enter_withheld', 'enterWithheld'],
  ['exit_code', 'exitCode'],
  ['later_styles', 'laterStyles'],
  ['next_offset', 'nextOffset'],
  ['scrollback_links', 'scrollbackLinks'],
  ['sent_key', 'sentKey'],
  ['sent_secret', 'sentSecret'],
  ['underline_color', 'underlineColor'],
  ['unsent_chars', 'unsentChars'],
  ['unsent_lines', 'unsentLines'],
]);
