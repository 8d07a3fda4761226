//! Keeps a chain of method calls together at a prompt that would run its first line alone.

use regex::regex;

use crate::{Error, Result};

/// The lines of JavaScript or Ruby `source`, where one that starts with a call such as `.map(f)` has
/// joined the line before it.
pub fn chained_lines(source: &str) -> Result<Vec<String>> {
    let (mut lines, mut are_open, mut may_be_in_heredoc) =
        (Vec::<String>::new(), [false; 3], false);
    for line in source.split('\n') {
        // With no indent or bracket, it is one of Node's own commands, such as `.exit`.
        let is_call =
            regex!(r"(?-u)\A([ \t]+[&?]?\.[a-zA-Z_$]|[&?]?\.[a-zA-Z_$][\w$]*\()").is_match(line);
        let may_be_text = may_be_in_heredoc || are_open.contains(&true);
        match lines.last_mut().filter(|_| is_call && !may_be_text) {
            Some(last) if last.trim().is_empty() || ends_in_a_comment(last) => {
                return Err(Error::refused(
                    format!(
                        "the command was not typed: the REPL would run what comes before {:?} alone",
                        line.trim()
                    ),
                    "take the comment or the blank line out of the chain of calls",
                ));
            }
            Some(last) => *last += line.trim_start(),
            None => lines.push(line.to_owned()),
        }
        for (is_open, quote) in are_open.iter_mut().zip(['`', '"', '\'']) {
            *is_open ^= line.matches(quote).count() % 2 == 1;
        }
        may_be_in_heredoc |= regex!(r#"<<[~-]?['"A-Z]"#).is_match(line);
    }
    Ok(lines)
}

fn ends_in_a_comment(line: &str) -> bool {
    let tokens = regex!(r#""(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|`[^`]*`|\.#|(//|#)"#);
    tokens.captures_iter(line).any(|token| token.get(1).is_some())
}

#[cfg(test)]
mod tests {
    use super::chained_lines;

    #[test]
    fn a_call_joins_its_line_unless_it_is_text_or_a_command() {
        let lines = |source| chained_lines(source).map(|lines| lines.join("|"));
        assert_eq!(
            lines("v = f('//')\n  .map(g)\n.join()\n.exit").unwrap(),
            "v = f('//').map(g).join()|.exit"
        );
        assert_eq!(lines("css = `\n  .a {}\n`").unwrap(), "css = `|  .a {}|`");
        assert_eq!(lines("css = <<~END\n  .a {}\nEND").unwrap(), "css = <<~END|  .a {}|END");
        assert!(lines("v # why\n  .sum").is_err() && lines("v // why\n  .at(0)").is_err());
    }
}
