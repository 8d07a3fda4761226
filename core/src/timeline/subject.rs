//! What an operation acts on, as a timeline keeps it and as its readers get it.

use crate::limits::TIMELINE_SUBJECT;
use crate::secrets;

/// The part of `subject` that is kept.
pub fn cut(subject: &str) -> String {
    let end = subject.char_indices().nth(TIMELINE_SUBJECT).map_or(subject.len(), |(at, _)| at);
    subject[..end].to_owned()
}

/// A `kept` subject without its named secrets. Searching is slow, so it waits for a reader.
pub fn shown(kept: &str) -> String {
    // A password in a URL is known by the `@` after it, which the cut may have taken.
    let may_be_cut = kept.chars().count() == TIMELINE_SUBJECT;
    let searched = [kept, if may_be_cut { "@" } else { "" }].concat();
    let places = secrets::named_in(&searched).filter(|place| place.start < kept.len());
    secrets::hide(kept, places.map(|place| place.start..place.end.min(kept.len())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_secret_shows_wherever_the_cut_falls() {
        for line in ["curl http://me:ßßßß@host/", "TOKEN=ßßßß make", "f --password 'ß ßß'"]
        {
            for padding in TIMELINE_SUBJECT - line.len()..=TIMELINE_SUBJECT {
                let kept = cut(&(" ".repeat(padding) + line));
                assert!(kept.chars().count() <= TIMELINE_SUBJECT);
                assert!(!shown(&kept).contains('ß'), "{kept}");
            }
        }
    }
}
