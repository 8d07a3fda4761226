//! Keeping a reply within what a model should have to read.

/// The most text in one reply.
pub const REPLY: usize = 16 << 10;
/// What of that is for the program's text. The rest is for the state and the next steps.
pub const BODY: usize = 14 << 10;
/// Room for the line that stands for what was cut.
const NOTICE: usize = 200;

/// `text` if it fits in `room`, and otherwise its two ends around a notice that ends in `advice`.
pub fn ends(text: String, room: usize, advice: &str) -> String {
    if text.len() <= room {
        return text;
    }
    let most = text.floor_char_boundary(room / 3);
    let head = text[..most].rfind('\n').map_or(most, |feed| feed + 1);
    after_head(&text, head, room, advice)
}

/// Like [`ends`], for a text that does not fit, when the first `head` bytes are to be kept.
pub fn after_head(text: &str, head: usize, room: usize, advice: &str) -> String {
    let earliest = text.ceil_char_boundary(text.len() - room.saturating_sub(head + NOTICE));
    let next_line = text[earliest..].find('\n').filter(|feed| *feed < room / 8);
    let tail = next_line.map_or(earliest, |feed| earliest + feed + 1);
    let (bytes, lines) = (tail - head, text[head..tail].matches('\n').count());
    let (head, tail) = (&text[..head], &text[tail..]);
    let break_line = if head.is_empty() || head.ends_with('\n') { "" } else { "\n" };
    format!("{head}{break_line}[... {lines} lines ({bytes} bytes) cut here; {advice} ...]\n{tail}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_stay_and_the_count_adds_up() {
        for line in ["日本語\n", "é", "x\n"] {
            let text = format!("first\n{}\nlast", line.repeat(9000));
            let clipped = ends(text.clone(), 1000, "page");
            let (head, rest) = clipped.split_once("[... ").unwrap();
            let (notice, tail) = rest.split_once("; page ...]\n").unwrap();
            assert!(clipped.len() <= 1000 && head.starts_with("first") && tail.ends_with("last"));
            assert!(notice.contains(&format!("({} bytes)", text.len() - head.len() - tail.len())));
        }
        assert_eq!(ends("short".into(), 5, ""), "short");
    }
}
