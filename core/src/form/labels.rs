//! Which item a label names.

use super::{has_words, yes_or_no};

/// What stands before the items of a checklist.
pub const BOXES: [&str; 19] = [
    "( )", "(*)", "[ ]", "[x]", "[X]", "[*]", "○", "◯", "●", "◉", "◻", "◼", "☐", "☑", "☒", "⬡",
    "⬢", "□", "■",
];

/// The indices of the `items` that `label` names. An exact match wins over an item that also has a
/// number, a tag or a description.
pub fn places_of(items: &[String], label: &str) -> Vec<usize> {
    best_fit(items, label).map(|(_, places)| places).unwrap_or_default()
}

/// How loosely `label` fits those `items` that it fits best, from 0 for exactly, and their places.
pub fn best_fit(items: &[String], label: &str) -> Option<(usize, Vec<usize>)> {
    let label = label.trim();
    let plain = |text: &str| Vec::from_iter(text.to_lowercase().split_whitespace()).join(" ");
    let plain_label = plain(label);
    let is = |text: &str| plain(text) == plain_label;
    let is_answer =
        |text: &str| yes_or_no(label).is_some_and(|word| text.eq_ignore_ascii_case(word));
    let tests: [&dyn Fn(&str) -> bool; 4] =
        [&|item| item == label, &is, &|item| parts(item).any(is), &|item| {
            parts(item).chain(item.split(',').next()).any(is_answer)
        }];
    let places = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..items.len()).filter(|at| test(&items[*at])).collect()
    };
    tests.into_iter().map(places).enumerate().find(|(_, found)| !found.is_empty())
}

/// The names that an item goes by: its columns, and itself without its ticks, number or hint.
fn parts(item: &str) -> impl Iterator<Item = &str> {
    let item = BOXES.iter().find_map(|sign| item.strip_prefix(sign)).unwrap_or(item).trim_start();
    // Such a sign says that more follows, in a submenu or a dialog.
    let item = item.trim_end_matches(['▷', '▶', '►', '▸', '›', '»', '…']).trim_end_matches("...");
    let is_tag = |word: &str| {
        let word = word.trim_matches(['(', ')', '[', ']', '.', ':']);
        word.chars().count() == 1 || word.parse::<u32>().is_ok() || !has_words(word)
    };
    let untagged = item.split_once(' ').filter(|(tag, _)| is_tag(tag));
    let names = [item].into_iter().chain(untagged.into_iter().flat_map(|(tag, rest)| {
        [
            tag.trim_matches(['(', ')', '[', ']', '.', ':']),
            rest.trim_start().trim_start_matches("- "),
        ]
    }));
    names.flat_map(|name| name.split("  ").chain([name])).flat_map(|column| {
        let hints =
            [" (", ": ", " - ", " – ", " — ", " ↗"].into_iter().filter_map(|it| column.find(it));
        [column, column[..hints.min().unwrap_or(column.len())].trim_end_matches(':')].map(str::trim)
    })
}
