//! Which topics have subscribers, so that no frame is drawn that nobody would get.

use std::collections::BTreeSet;

use crate::Kind;

/// No message starts with this. Subscribing to it asks for pictures in frames.
pub const PNG_TOPIC: &str = "png";

#[derive(Default)]
pub struct Audience {
    topics: BTreeSet<Vec<u8>>,
}

impl Audience {
    /// Takes in an XPUB socket's report. Returns whether someone now awaits the current frames.
    ///
    /// Every subscription is reported, but only the last unsubscription from a topic.
    pub fn note(&mut self, report: &[u8]) -> bool {
        match report {
            [1, topic @ ..] => {
                self.topics.insert(topic.to_vec());
                return topic == PNG_TOPIC.as_bytes() || overlaps(topic, &Kind::Frame.prefix(None));
            }
            [0, topic @ ..] => _ = self.topics.remove(topic),
            _ => {}
        }
        false
    }

    pub fn wants(&self, kind: Kind, session: &str) -> bool {
        let prefix = kind.prefix(Some(session));
        self.topics.iter().any(|topic| overlaps(topic, &prefix))
    }

    pub fn wants_png(&self) -> bool {
        self.topics.contains(PNG_TOPIC.as_bytes())
    }
}

fn overlaps(topic: &[u8], prefix: &str) -> bool {
    topic.iter().zip(prefix.as_bytes()).all(|(a, b)| a == b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_subscribed_to_is_wanted() {
        let mut audience = Audience::default();
        assert!(!audience.note(b"\x01{\"type\":\"code\""));
        assert!(audience.wants(Kind::Code, "a") && !audience.wants(Kind::Frame, "a"));
        assert!(audience.note(b"\x01{\"type\":\"frame\",\"session\":\"a\""));
        assert!(audience.wants(Kind::Frame, "a") && !audience.wants(Kind::Frame, "ab"));
        assert!(audience.note(b"\x01") && audience.wants(Kind::Event, "b"));
        assert!(!audience.note(b"\x00") && !audience.wants(Kind::Event, "b"));
    }
}
