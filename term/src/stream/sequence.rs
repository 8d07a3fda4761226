//! Finds where an escape sequence ends, by the same rules as the emulator's parser.

pub const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
/// The private modes that turn on the alternate screen, newest first.
pub const ALTERNATE_SCREEN: [usize; 3] = [1049, 1047, 47];

/// How far the sequence at the start of some bytes reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// It has this length.
    Whole(usize),
    /// It was abandoned after this length, and does nothing.
    Broken(usize),
    /// Its end has not arrived.
    Partial,
}

/// Measures the sequence that starts with the ESC at `bytes[0]`. The first `known` bytes have been
/// measured before, and were `Partial`.
#[inline]
pub fn measure(bytes: &[u8], known: usize) -> Extent {
    let Some(&kind) = bytes.get(1) else { return Extent::Partial };
    let first = |from: usize, ends: fn(u8) -> bool| {
        let from = from.max(known.saturating_sub(1));
        let stops = |&byte: &u8| ends(byte) || matches!(byte, ESC | CAN | SUB);
        bytes[from..].iter().position(stops).map(|at| from + at)
    };
    let is_string = matches!(kind, b']' | b'k' | b'P' | b'X' | b'^' | b'_');
    let end = match kind {
        b'[' => first(2, |byte| matches!(byte, 0x40..=0x7e)),
        b']' | b'k' => first(2, |byte| byte == BEL),
        _ if is_string => first(2, |_| false),
        0x20..=0x7e => first(1, |byte| matches!(byte, 0x30..=0x7e)),
        _ => return Extent::Broken(1),
    };
    let Some(end) = end else { return Extent::Partial };
    match (bytes[end], bytes.get(end + 1)) {
        (ESC, None) if is_string => Extent::Partial,
        (ESC, Some(b'\\')) if is_string => Extent::Whole(end + 2),
        (ESC, _) => Extent::Broken(end),
        (CAN | SUB, _) => Extent::Broken(end + 1),
        _ => Extent::Whole(end + 1),
    }
}

/// Whether text has gone into `sequence` that the program meant to show, as happens when it leaves
/// one open. A terminal does not show such text either.
pub fn swallows_text(sequence: &[u8], extent: Extent) -> bool {
    let has_lines = || sequence.contains(&b'\n');
    let is_whole = matches!(extent, Extent::Whole(_));
    match sequence.get(1..).unwrap_or_default() {
        // tmux's wrapping of another sequence looks like one that is left open.
        b"Ptmux;" => false,
        [b']' | b'k' | b'P' | b'X' | b'^' | b'_', _, ..] if !is_whole => true,
        // Images and the clipboard's content may come in lines.
        [b'P' | b'_', ..] | [b']', b'5', b'2', ..] | [b']', b'1', b'3', b'3', b'7', ..] => false,
        _ => has_lines(),
    }
}

/// The length of `text` without a UTF-8 character that is cut off at its end.
pub fn whole_characters(text: &[u8]) -> usize {
    let tail = text.len().saturating_sub(3);
    let Some(lead) = text[tail..].iter().rposition(|byte| byte & 0xc0 != 0x80) else {
        return text.len();
    };
    match std::str::from_utf8(&text[tail + lead..]) {
        Err(error) if error.error_len().is_none() => tail + lead,
        _ => text.len(),
    }
}

/// The length of `bytes` without a sequence or character that is cut off at its end.
pub fn whole_prefix(bytes: &[u8]) -> usize {
    let mut at = 0;
    while let Some(start) = memchr::memchr(ESC, &bytes[at..]).map(|found| at + found) {
        match measure(&bytes[start..], 0) {
            Extent::Whole(length) | Extent::Broken(length) => at = start + length,
            Extent::Partial => return start,
        }
    }
    at + whole_characters(&bytes[at..])
}

/// The numbers of a control sequence such as `ESC [ ? 1 ; 2 h`. A missing one is 0.
pub fn parameters(sequence: &[u8]) -> impl Iterator<Item = usize> {
    sequence[2..sequence.len() - 1].split(|byte| *byte == b';').map(|digits| {
        let digits = digits.iter().filter(|byte| byte.is_ascii_digit());
        digits.fold(0, |number, digit| (number * 10 + usize::from(digit - b'0')).min(65_535))
    })
}

/// Whether `sequence` moves the cursor down or the text up, which is how some editors end a line.
pub fn is_cursor_down(sequence: &[u8]) -> bool {
    matches!(sequence, [ESC, b'[', .., b'B' | b'S']) && sequence[2] != b'?'
}

/// The index just past each line feed or downward move in `raw`.
pub fn line_ends(raw: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', ESC, raw).filter_map(|at| match raw[at] {
        ESC => match measure(&raw[at..], 0) {
            Extent::Whole(length) if is_cursor_down(&raw[at..at + length]) => Some(at + length),
            _ => None,
        },
        _ => Some(at + 1),
    })
}

/// The whole sequences in `raw`, each with its index.
pub fn sequences(raw: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    memchr::memchr_iter(ESC, raw).filter_map(|at| match measure(&raw[at..], 0) {
        Extent::Whole(length) => Some((at, &raw[at..at + length])),
        _ => None,
    })
}

/// Whether `raw` goes back to earlier lines.
pub fn moves_up(raw: &[u8]) -> bool {
    sequences(raw)
        .any(|(_, sequence)| matches!(sequence, [ESC, b'M'] | [ESC, b'[', .., b'A' | b'F' | b'H']))
}

/// The most rows above the cursor on which `raw` can have printed, on a screen of `cols` columns
/// that has `rows_below` the cursor. `None` if it names a row, or moves down by other means than a
/// line feed.
pub fn rows_reached(raw: &[u8], cols: u16, rows_below: usize) -> Option<usize> {
    let cols = usize::from(cols.max(1));
    // Where these are not exact, they are too large.
    let (mut above, mut col, mut text_start) = (0_usize, 0, 0);
    let (mut saved, mut lowest, mut has_restored) = (None, 0, false);
    for (at, sequence) in sequences(raw).chain([(raw.len(), &[][..])]) {
        // The end of a string is a sequence too, which lies within it.
        for byte in raw.get(text_start..at).unwrap_or_default() {
            match byte {
                b'\n' | 0x0b | 0x0c => above += 1,
                b'\r' => col = 0,
                b'\t' => col += 8,
                _ => col += 1,
            }
            (above, col) = (above + col / cols, col % cols);
        }
        (text_start, lowest) = (at + sequence.len(), lowest.max(above));
        let count = || parameters(sequence).next().map_or(1, |it| it.max(1));
        match sequence {
            [ESC, b'7'] | [ESC, b'[', b's'] => saved = Some((above, col)),
            [ESC, b'8'] | [ESC, b'[', b'u'] => ((above, col), has_restored) = (saved?, true),
            [ESC, b'[', .., b'H' | b'f' | b'd' | b'B' | b'E' | b'S' | b'u' | b'b']
            | [ESC, b'D' | b'E'] => return None,
            [ESC, b'[', .., b'A' | b'F'] => above = above.saturating_sub(count()),
            [ESC, b'[', .., b'G'] => col = count().min(cols) - 1,
            [ESC, b'[', .., b'C'] => col = (col + count()).min(cols - 1),
            _ => {}
        }
    }
    // A saved position does not scroll with the text.
    (!has_restored || lowest - above < rows_below).then_some(above)
}

/// Whether `raw`, since it last switched screens, has cleared the screen and then named a row on it.
pub fn paints_screen(raw: &[u8]) -> bool {
    let (mut is_home, mut has_cleared, mut paints) = (false, false, false);
    for (_, sequence) in sequences(raw) {
        let was_home = std::mem::take(&mut is_home);
        match sequence {
            [ESC, b'[', .., b'H' | b'f' | b'd'] => {
                is_home = parameters(sequence).next() <= Some(1);
                paints |= has_cleared && !is_home;
            }
            [ESC, b'[', .., b'J'] => has_cleared |= was_home || sequence == b"\x1b[2J",
            _ if switches_screen(sequence) => (has_cleared, paints) = (false, false),
            _ => {}
        }
    }
    paints
}

/// The indices in `raw` at which the cursor goes back in its line or erases it, so that what the
/// line holds there may be gone afterwards.
pub fn overwrites(raw: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr3_iter(b'\r', 0x08, ESC, raw).filter(|&at| match (raw[at], raw.get(at + 1)) {
        (b'\r', next) => !matches!(next, Some(b'\n' | b'\r')),
        (0x08, _) => at == 0 || raw[at - 1] != 0x08,
        _ => matches!(measure(&raw[at..], 0), Extent::Whole(length) if matches!(
            raw[at + 1..at + length],
            [b'8'] | [b'[', b'1' | b'2', b'K' | b'J'] | [b'[', .., b'D' | b'G' | b'`' | b'H' | b'f' | b'u']
        )),
    })
}

/// Whether some terminal may answer `sequence`. This goes by its shape, since tmux and xterm
/// answer more than our emulator does, and it errs towards yes.
pub fn may_be_query(sequence: &[u8]) -> bool {
    match sequence {
        [ESC, b'Z'] | [ESC, b'P', ..] | [ESC, b'_', b'G', ..] => true,
        [ESC, b']', payload @ ..] => payload.contains(&b'?'),
        [ESC, b'[', .., b'h' | b'l'] => false,
        [ESC, b'[', .., b'c' | b'n' | b't' | b'x'] => true,
        [ESC, b'[', body @ .., _] => body.iter().any(|byte| !matches!(byte, b'0'..=b';' | b' ')),
        _ => false,
    }
}

/// Whether `sequence` enters or leaves the alternate screen.
pub fn switches_screen(sequence: &[u8]) -> bool {
    matches!(sequence, [ESC, b'[', b'?', .., b'h' | b'l'])
        && parameters(sequence).any(|mode| ALTERNATE_SCREEN.contains(&mode))
}
