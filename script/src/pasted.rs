//! Names the characters that come along when a line is copied from a terminal, a web page or a word
//! processor, and that make it mean something else than it seems to.

use ttydrive::Error;

const IF_MEANT: &str = "; if it is meant, put it inside quotes";

/// The fault of a `line` that has, outside quotes and comments, a character which nobody can see.
pub fn fault(line: &str) -> Option<Error> {
    bare(line).find_map(|(at, ch)| {
        let (name, step) = match ch {
            '\x1b' | '\u{9b}' => {
                ("a colour code or another escape sequence", "copy the text without colours")
            }
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "write a plain space"),
            '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {
                ("an invisible character", "delete it")
            }
            _ if ch.is_control() && ch != '\t' => ("a control character", "delete it"),
            _ => return None,
        };
        Some(Error::usage(found(line, at, ch, name), format!("{step}{IF_MEANT}")))
    })
}

/// `error`, for a `line` that did not parse, with its likely cause: a character that only looks like
/// a space, a quote or a hyphen. Such a one is fine in a text.
pub fn explain(line: &str, error: Error) -> Error {
    let lookalike = bare(line).find_map(|(at, ch)| match ch {
        '‘' | '’' | '“' | '”' | '„' => Some((at, ch, "a curly quote", "write ' or \"")),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some((at, ch, "a dash", "write - or --")),
        _ if ch.is_whitespace() && !ch.is_ascii() => {
            Some((at, ch, "an unusual space", "write a plain space"))
        }
        _ => None,
    });
    let Some((at, ch, name, step)) = lookalike else { return error };
    Error::usage(format!("{}; {}", found(line, at, ch, name), error.message), step)
}

fn found(line: &str, at: usize, ch: char, name: &str) -> String {
    let column = line[..at].chars().count() + 1;
    format!("the line has {name} (U+{:04X}) in column {column}", u32::from(ch))
}

/// The characters of `line`, between its outer spaces, that are not quoted, escaped or in a comment.
fn bare(line: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut is_escaped, mut before) = (None, false, ' ');
    let chars = line.trim_end().char_indices().skip_while(|(_, ch)| ch.is_whitespace());
    chars
        .map_while(move |(at, ch)| {
            let is_bare = quote.is_none() && !is_escaped;
            match ch {
                _ if is_escaped => is_escaped = false,
                '#' if is_bare && matches!(before, ' ' | '\t') => return None,
                '\\' => is_escaped = quote != Some('\''),
                '\'' | '"' if is_bare => quote = Some(ch),
                _ if quote == Some(ch) => quote = None,
                _ => {}
            }
            before = if is_bare { ch } else { '\\' };
            Some(is_bare.then_some((at, ch)))
        })
        .flatten()
}
