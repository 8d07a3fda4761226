//! Parses what a client in control mode prints.
//!
//! tmux does not escape the text in a reply, so a captured pane can imitate any line, even the
//! `%end` of its own block. Each request is therefore followed by a command that prints a random
//! token. Lines are held until the token comes, and a block ends at the last line that fits.

use bytes::Bytes;

use super::{PaneId, TmuxError, TmuxResult};

/// Something that a server in control mode says unasked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notification {
    /// A pane's program wrote these bytes.
    Output(PaneId, Bytes),
    /// Any other notification, such as `%window-add @1`.
    Other(String),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Message {
    /// What a request's commands printed, or the first failure among them.
    Reply(TmuxResult<Vec<u8>>),
    Notification(Notification),
}

pub(crate) struct Parser {
    token: String,
    partial: Vec<u8>,
    /// The lines since the first block of the reply that is under way.
    held: Vec<Vec<u8>>,
    /// The stamp of an open block that belongs in no reply.
    skipping: Option<Vec<u8>>,
}

impl Parser {
    pub fn new(token: String) -> Self {
        Self { token, partial: Vec::new(), held: Vec::new(), skipping: None }
    }

    pub fn feed(&mut self, mut bytes: &[u8]) -> Vec<Message> {
        let mut messages = Vec::new();
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            let mut line = std::mem::take(&mut self.partial);
            line.extend(&bytes[..end]);
            self.take_line(line, &mut messages);
            bytes = &bytes[end + 1..];
        }
        self.partial.extend(bytes);
        messages
    }

    fn take_line(&mut self, line: Vec<u8>, messages: &mut Vec<Message>) {
        if let Some(stamp) = &self.skipping {
            if closes(&line, stamp) {
                self.skipping = None;
            }
        } else if self.held.is_empty() {
            match opens(&line) {
                Some(stamp) if is_ours(stamp) => self.held.push(line),
                Some(stamp) => self.skipping = Some(stamp.to_vec()),
                None => messages.extend(notification(&line)),
            }
        } else if line == self.token.as_bytes() {
            let mut lines = std::mem::take(&mut self.held);
            let own_block = lines.iter().rposition(|line| opens(line).is_some()).unwrap_or(0);
            self.skipping = opens(&lines[own_block]).map(<[u8]>::to_vec);
            lines.truncate(own_block);
            split_reply(&lines, messages);
        } else {
            self.held.push(line);
        }
    }
}

fn split_reply(mut lines: &[Vec<u8>], messages: &mut Vec<Message>) {
    let mut reply = Ok(Vec::new());
    while let [line, rest @ ..] = lines {
        lines = rest;
        let Some(stamp) = opens(line) else {
            messages.extend(notification(line));
            continue;
        };
        let Some(end) = rest.iter().rposition(|line| closes(line, stamp)) else { continue };
        lines = &rest[end + 1..];
        let (true, Ok(printed)) = (is_ours(stamp), &mut reply) else { continue };
        let text = rest[..end].iter().flat_map(|line| line.iter().chain(b"\n"));
        if rest[end].starts_with(b"%end") {
            printed.extend(text);
        } else {
            let text: Vec<u8> = text.copied().collect();
            reply = Err(TmuxError::from_message(&String::from_utf8_lossy(&text)));
        }
    }
    messages.push(Message::Reply(reply));
}

/// The time, number and flags of the block that `line` opens.
fn opens(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"%begin ")
}

fn closes(line: &[u8], stamp: &[u8]) -> bool {
    line.strip_prefix(b"%end ").or(line.strip_prefix(b"%error ")) == Some(stamp)
}

/// Blocks from hooks, and from the command that started the client, have the flag 0.
fn is_ours(stamp: &[u8]) -> bool {
    stamp.ends_with(b" 1")
}

fn notification(line: &[u8]) -> Option<Message> {
    let Some(output) = line.strip_prefix(b"%output ") else {
        let other = || Notification::Other(String::from_utf8_lossy(line).into_owned());
        return line.starts_with(b"%").then(|| Message::Notification(other()));
    };
    let space = memchr::memchr(b' ', output)?;
    let pane = std::str::from_utf8(&output[..space]).ok()?.parse().ok()?;
    Some(Message::Notification(Notification::Output(pane, unescape(&output[space + 1..]))))
}

fn unescape(mut text: &[u8]) -> Bytes {
    let mut bytes = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        text = rest;
        bytes.push(match (first, rest) {
            (b'\\', [a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..]) => {
                text = rest;
                (a - b'0') << 6 | (b - b'0') << 3 | (c - b'0')
            }
            _ => *first,
        });
    }
    bytes.into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TOKEN: &str = "0123456789abcdef";

    /// A request's blocks, with a hook's block and a pane's output among them.
    fn exchange(number: usize, text: &str, fails: bool, output: &[u8]) -> Vec<u8> {
        let end = if fails { "error" } else { "end" };
        let mut bytes =
            format!("%begin 7 {number} 1\n{text}%{end} 7 {number} 1\n%output %3 ").into_bytes();
        for &byte in output {
            let is_escaped = byte < b' ' || byte == b'\\';
            bytes.extend(if is_escaped {
                format!("\\{byte:03o}").into_bytes()
            } else {
                vec![byte]
            });
        }
        let rest =
            format!("\n%begin 7 98 0\n%exit\n%end 7 98 0\n%begin 7 99 1\n{TOKEN}\n%end 7 99 1\n");
        [bytes, rest.into_bytes()].concat()
    }

    #[test]
    fn fuzz_control_mode_gives_the_same_messages_however_it_is_cut() {
        let words = [
            "%begin 7 1 1\n",
            "%end 7 1 1\n",
            "%error 7 1 1\n",
            "%begin 7 2 0\n",
            "%end 7 2 0\n",
            "%output %3 ",
            "\\033",
            "\\",
            "%exit",
            "\n",
            "x",
            TOKEN,
        ];
        ttydrive_fuzz::check(&words, |stream| {
            let mut parser = Parser::new(TOKEN.into());
            let cut: Vec<_> =
                ttydrive_fuzz::pieces(stream).flat_map(|it| parser.feed(it)).collect();
            assert_eq!(cut, Parser::new(TOKEN.into()).feed(stream));
        });
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn text_that_imitates_the_protocol_stays_text_however_it_is_cut(
            requests in prop::collection::vec(
                (
                    "((%(begin|end|error) 7 (0|1|2|98|99) [01]|%output %3 x|%exit|[a-z]{0,3})\n){0,6}",
                    any::<bool>(),
                    any::<Vec<u8>>(),
                ),
                1..4,
            ),
            chunk in 1..80usize,
        ) {
            let (mut stream, mut expected) = (Vec::new(), Vec::new());
            for (number, (text, fails, output)) in requests.into_iter().enumerate() {
                stream.extend(exchange(number, &text, fails, &output));
                let reply = if fails { Err(TmuxError::from_message(&text)) } else { Ok(text.into()) };
                expected.push(Message::Notification(Notification::Output(PaneId(3), output.into())));
                expected.push(Message::Reply(reply));
            }
            let mut parser = Parser::new(TOKEN.into());
            let messages: Vec<_> = stream.chunks(chunk).flat_map(|bytes| parser.feed(bytes)).collect();
            prop_assert_eq!(messages, expected);
        }
    }
}
