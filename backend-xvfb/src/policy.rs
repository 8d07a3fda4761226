//! Which control sequences xterm may see. Its own settings bar the rest of what is unwanted.

/// The private modes that would resize the window (3, 30, 40), stop xterm from answering (2 is
/// VT52, 38 Tektronix, 1001 waits for the program), write a log (46) or slow scrolling down (4).
const BARRED_PRIVATE_MODES: &[u32] = &[2, 3, 4, 30, 38, 40, 46, 1001];
/// The modes that lock the keyboard (2) and echo keys that the program never printed (12).
const BARRED_MODES: &[u32] = &[2, 12];

/// A control sequence, taken apart.
pub struct Csi<'a> {
    /// One of `<=>?`, or nothing.
    private: &'a [u8],
    parameters: &'a [u8],
    /// The intermediate bytes and the final one.
    function: &'a [u8],
}

impl<'a> Csi<'a> {
    /// Parses what follows `ESC [`. `None` if its parts are out of order.
    pub fn parse(body: &'a [u8]) -> Option<Self> {
        let (private, rest) = body.split_at(usize::from(matches!(body.first()?, b'<'..=b'?')));
        let digits = rest.iter().take_while(|byte| matches!(byte, b'0'..=b';')).count();
        let (parameters, function) = rest.split_at(digits);
        let ordered = !function.iter().any(|byte| matches!(byte, b'0'..=b'?'));
        ordered.then_some(Self { private, parameters, function })
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.parameters.split(|byte| *byte == b';').map(|digits| {
            let digits = digits.iter().take_while(|byte| byte.is_ascii_digit());
            digits.fold(0, |number, digit| (number * 10 + u32::from(digit - b'0')).min(65_535))
        })
    }

    /// How often it repeats the character before it, if that is what it does.
    pub fn repeats(&self) -> Option<u32> {
        let is_repeat = matches!((self.private, self.function), (b"", b"b"));
        is_repeat.then(|| self.numbers().next().unwrap_or(0).max(1))
    }

    /// Whether it turns xterm's `modifyOtherKeys` on or off, if it does either.
    pub fn modifies_keys(&self) -> Option<bool> {
        let mut numbers = self.numbers();
        match (self.private, self.function) {
            (b">", b"m") if self.parameters.is_empty() => Some(false),
            (b">", b"m" | b"n") if numbers.next() == Some(4) => {
                Some(numbers.next().is_some_and(|level| level > 0))
            }
            _ => None,
        }
    }

    /// Appends to `output` as much of it as xterm may see.
    pub fn write_allowed(&self, output: &mut Vec<u8>) {
        let barred = match (self.private, self.function) {
            (b"?", b"h" | b"l" | b"r") => BARRED_PRIVATE_MODES,
            (b"", b"h" | b"l") => BARRED_MODES,
            // Printing and screen dumps; the number of columns; the status line.
            (_, b"i" | b"$|" | b"$~" | b"$}") => return,
            // No answer to the program may look like the answer to a fence.
            (b"?", b"$p") if self.numbers().next() == Some(7777) => return,
            _ => return self.write(self.parameters, output),
        };
        let kept = self.numbers().filter(|mode| !barred.contains(mode));
        let kept: Vec<_> = kept.map(|mode| mode.to_string()).collect();
        if !kept.is_empty() {
            self.write(kept.join(";").as_bytes(), output);
        }
    }

    fn write(&self, parameters: &[u8], output: &mut Vec<u8>) {
        for part in [b"\x1b[", self.private, parameters, self.function] {
            output.extend_from_slice(part);
        }
    }
}

/// Whether xterm may see the control string that starts with `ESC`. An OSC without a number can
/// name an icon file to read.
pub fn allows_string(string: &[u8]) -> bool {
    !matches!(string, [_, b']', first, ..] if !matches!(first, b'0'..=b'9' | 0x07 | 0x1b))
}
