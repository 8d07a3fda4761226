//! Glyphs that are drawn in code, because a font's would leave seams between cells.

mod blocks;
mod boxes;
mod powerline;
mod rules;

pub use rules::{bar_cursor, placeholder, strike, underline, underline_cursor};

use super::Layer;
use crate::metrics::Metrics;

/// The outline of `ch`, if it is one of those drawn here.
pub fn character(ch: char, metrics: &Metrics) -> Option<Layer> {
    let after = |first: char| ch as usize - first as usize;
    Some(match ch {
        '⎺'..='⎽' => boxes::scan_line(after('⎺'), metrics),
        '─'..='╿' => boxes::line(ch, metrics),
        '▀'..='▟' => blocks::block(ch, metrics),
        '\u{2800}'..='\u{28ff}' => blocks::braille(after('\u{2800}'), metrics),
        '\u{1fb00}'..='\u{1fb3b}' => blocks::sextant(after('\u{1fb00}'), metrics),
        '\u{e0b0}'..='\u{e0bf}' => powerline::separator(after('\u{e0b0}'), metrics),
        _ => return None,
    })
}

/// Whether `ch` is a block or a separator, whose colour is meant to join a background's.
pub fn fills_area(ch: char) -> bool {
    matches!(ch, '▀'..='▟' | '\u{1fb00}'..='\u{1fb3b}' | '\u{e0b0}'..='\u{e0bf}')
}

/// The edges of part `index` of `count` nearly equal parts of `length`, on whole pixels.
fn part(length: f32, index: usize, count: usize) -> [f32; 2] {
    [index, index + 1].map(|edge| (length * edge as f32 / count as f32).round())
}
