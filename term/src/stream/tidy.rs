//! Output with less noise, for a reader who pays by the word.

/// `text` without prompt icons, spaces at the edges of lines, blank lines and repeated lines.
pub fn tidy(text: &str) -> String {
    let is_icon = |ch: &char| matches!(ch, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. | '❯' | '➜');
    let lines = text.lines().map(|line| line.chars().filter(|ch| !is_icon(ch)).collect::<String>());
    let mut lines: Vec<_> = lines.map(|line| format!("{}\n", line.trim())).collect();
    lines.retain(|line| line != "\n");
    lines.dedup();
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidy_drops_the_noise() {
        assert_eq!(tidy("\u{e0b0} ❯ ls \n\na\na\n b"), "ls\na\nb\n");
    }
}
