//! Finds the part of a flood that would scroll out of the scrollback before anyone could see it.

use memchr::memmem;

use crate::limits::SCROLLBACK_LINES;

/// Plain output, cut so that drawing `head`, `styles` and `tail` gives the same as drawing it all,
/// provided that the lines scroll.
pub struct Shortcut<'a> {
    /// Enough lines to reach the bottom of the screen and scroll.
    pub head: &'a [u8],
    /// The colour changes among the skipped lines that still hold after them.
    pub styles: Vec<u8>,
    /// How often the skipped lines ring the bell.
    pub bells: u64,
    /// Enough lines to fill the scrollback and the screen.
    pub tail: &'a [u8],
}

pub fn shortcut(plain: &[u8], rows: usize) -> Option<Shortcut<'_>> {
    let kept_lines = SCROLLBACK_LINES + 2 * rows;
    if plain.len() < 2 * kept_lines {
        return None;
    }
    let line_start = |feed: usize| plain[..feed].ends_with(b"\r").then_some(feed + 1);
    let head = memchr::memchr_iter(b'\n', plain).skip(2 * rows).find_map(line_start)?;
    let tail = memchr::memrchr_iter(b'\n', plain).skip(kept_lines).find_map(line_start)?;
    let skipped = plain.get(head..tail)?;
    let mut bells = 0;
    for at in memchr::memchr3_iter(0x07, 0x0e, 0x0f, skipped) {
        // The other two switch the character set, which would hold after them.
        bells += (skipped[at] == 0x07).then_some(1)?;
    }
    let reset = memchr::memrchr_iter(0x1b, skipped).find(|at| {
        ["\x1b[0m", "\x1b[m", "\x1b[00m"]
            .iter()
            .any(|reset| skipped[*at..].starts_with(reset.as_bytes()))
    });
    let live = &skipped[reset.unwrap_or(0)..];
    let styles = memmem::find_iter(live, b"\x1b[").filter_map(|start| {
        let end = start + memchr::memchr2(b'm', b'K', &live[start..])?;
        (live[end] == b'm').then(|| &live[start..=end])
    });
    Some(Shortcut {
        head: &plain[..head],
        styles: styles.flatten().copied().collect(),
        bells,
        tail: &plain[tail..],
    })
}
