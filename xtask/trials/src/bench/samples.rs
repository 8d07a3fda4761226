//! Output to draw, the same in every run. Each sample ends with [`END`].

use std::fmt::Write;

use fastrand::Rng;

pub const END: &str = "the end";

fn word(random: &mut Rng) -> String {
    (0..random.usize(3..10)).map(|_| random.lowercase()).collect()
}

/// About `bytes` of coloured log lines.
pub fn log(bytes: usize) -> String {
    let (mut random, mut log) = (Rng::with_seed(1), String::with_capacity(bytes + 200));
    while log.len() < bytes {
        let (colour, level) =
            [(32, "INFO"), (33, "WARN"), (31, "FAIL"), (34, "NOTE")][random.usize(..4)];
        let words: Vec<_> = (0..random.usize(3..7)).map(|_| word(&mut random)).collect();
        _ = writeln!(
            log,
            "\x1b[2m{:010}\x1b[0m \x1b[1;{colour}m{level}\x1b[0m {}",
            log.len(),
            words.join(" ")
        );
    }
    log + END
}

pub const KINDS: [&str; 3] = ["ASCII", "colour", "CJK"];

/// A full screen of one of the [`KINDS`].
pub fn screen(kind: &str, cols: usize, rows: usize) -> String {
    let (mut random, mut screen) = (Rng::with_seed(2), String::new());
    for _ in 1..rows {
        for _ in 0..if kind == "CJK" { cols / 2 - 1 } else { cols - 1 } {
            _ = match kind {
                "CJK" => screen.write_char(random.char('\u{4e00}'..'\u{5600}')),
                "colour" => write!(
                    screen,
                    "\x1b[38;5;{};48;5;{}m{}",
                    random.u8(..),
                    random.u8(..),
                    random.alphanumeric()
                ),
                _ => screen.write_char(random.char(' '..='~')),
            };
        }
        screen += "\x1b[0m\n";
    }
    screen + END
}
