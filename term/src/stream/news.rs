//! What to tell a reader who has had an earlier state of a text.

use std::collections::HashMap;

/// What `now` adds to `told`. If it does not just go on from there, its lines that `told` lacks.
pub fn news(told: &str, now: &str) -> String {
    match now.strip_prefix(told) {
        Some(added) => added.to_owned(),
        None => {
            let common = common_lines(told, now);
            lines_lacking(&told[common..], &now[common..])
        }
    }
}

/// The length of the whole lines with which both texts start.
pub fn common_lines(one: &str, other: &str) -> usize {
    let pairs = one.split_inclusive('\n').zip(other.split_inclusive('\n'));
    pairs.take_while(|(a, b)| a == b && a.ends_with('\n')).map(|(line, _)| line.len()).sum()
}

/// The lines of `text` that are not in `known`, where each line stands for one.
pub fn lines_lacking(known: &str, text: &str) -> String {
    let mut counts = HashMap::<_, usize>::new();
    known.lines().for_each(|line| *counts.entry(line.trim_end()).or_default() += 1);
    let is_new = |line: &&str| {
        let count = counts.get_mut(line.trim_end()).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_none()
    };
    text.split_inclusive('\n').filter(is_new).collect()
}

#[cfg(test)]
mod tests {
    use super::news;

    #[test]
    fn only_what_is_new_is_told() {
        assert_eq!(news("a\nb", "a\nbc\nd"), "c\nd");
        assert_eq!(news("ok\n10%", "ok\nok\n100%\n"), "ok\n100%\n");
        assert_eq!(news("one 1%\ntwo done\n", "log\none done\ntwo done\n"), "log\none done\n");
        assert_eq!(news("a\n>>> ", "a\n"), "");
    }
}
