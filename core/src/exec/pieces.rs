//! Keeps together those lines of JavaScript and Ruby that a prompt would get wrong one at a time.
//!
//! No line is changed, and only the REPL parses them. So a piece that is longer than it need be
//! costs no more than the values of its earlier statements, which the REPL does not print.

use regex::regex;

/// The command that makes Node's prompt take lines until Ctrl+D.
pub const NODE_EDITOR: &str = ".editor\n";

/// What to enter in turn at Node's prompt, which runs a line that is complete even if the next goes
/// on with an operator, a method call or `else`. A piece of several lines starts with [`NODE_EDITOR`].
pub fn javascript_pieces(source: &str) -> Vec<String> {
    let is_command =
        |line: &str| regex!(r"\A\.(break|clear|exit|help|load|save)( |\z)").is_match(line);
    // With no indent, a bracket or a sign more likely starts a statement of its own.
    let may_go_on = regex!(
        r"(?x-u) \A (?: [\ \t]+ [-+(\[`] | [\ \t]* (?: [.?:,%^&|=<>*] | /\* | [-+/]\  | !=
            | (?:else|finally|instanceof|in)\b ) )"
    );
    let lines = Vec::from_iter(source.split('\n'));
    let pieces = |lines: &[&str]| match lines[1..].iter().any(|line| may_go_on.is_match(line)) {
        true => vec![NODE_EDITOR.to_owned() + &lines.join("\n")],
        false => lines.iter().map(ToString::to_string).collect(),
    };
    lines.chunk_by(|one, next| !is_command(one) && !is_command(next)).flat_map(pieces).collect()
}

/// The keys that enter `lines` through Node's editor.
pub fn node_editor_keys(lines: &str) -> String {
    // It starts each line with the indent of the one before, which Ctrl+U takes away.
    let end = |line: &str| if line.starts_with(char::is_whitespace) { "\r\x15" } else { "\r" };
    lines.split('\n').flat_map(|line| [line, end(line)]).chain(["\x04"]).collect()
}

/// The same for irb, at which a method call can go on, and which indents each line that it has to
/// wait for, even inside a string. From the first line that either may befall, the rest is one piece.
pub fn ruby_pieces(source: &str) -> Vec<String> {
    let may_open_text = |line: &str| {
        let strings = regex!(r#""(?:[^"\\#]|\\.|#[^{"\\])*"|'(?:[^'\\]|\\.)*'"#);
        regex!(r#"["'`%/]|<<|\A=begin"#).is_match(&strings.replace_all(line, ""))
    };
    let lines = Vec::from_iter(source.split('\n'));
    let call = lines.iter().position(|line| regex!(r"\A[ \t]*(&?\.|&&|\|\|)").is_match(line));
    let has_code = |line: &&str| !regex!(r"\A\s*(#|\z)").is_match(line);
    let receiver = call.and_then(|call| lines[..call].iter().rposition(has_code));
    let text = lines.iter().position(|line| may_open_text(line));
    let (single, rest) =
        lines.split_at(receiver.into_iter().chain(text).min().unwrap_or(lines.len()));
    let rest = (!rest.is_empty()).then(|| rest.join("\n"));
    single.iter().map(ToString::to_string).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn javascript_that_goes_on_goes_through_the_editor() {
        for (source, pieces) in [
            ("a = 1\n-1\n[a]\n// why\n++a", "a = 1¶-1¶[a]¶// why¶++a"),
            ("a\n// why\n  .b()\n.exit", ".editor\na\n// why\n  .b()¶.exit"),
            (".help\nif (a) b()\nelse c()", ".help¶.editor\nif (a) b()\nelse c()"),
        ] {
            assert_eq!(javascript_pieces(source).join("¶"), pieces);
        }
    }

    #[test]
    fn ruby_is_one_piece_from_a_chain_or_text_on() {
        for (source, pieces) in [
            ("a = 'x/y'\np \"%\"\na", "a = 'x/y'¶p \"%\"¶a"),
            ("1\nv\n# why\n  &.sum\n2", "1¶v\n# why\n  &.sum\n2"),
            ("1\na = %w[\n  b\n]\na", "1¶a = %w[\n  b\n]\na"),
        ] {
            assert_eq!(ruby_pieces(source).join("¶"), pieces);
        }
    }

    #[test]
    fn fuzz_pieces_have_every_line_unchanged() {
        let words =
            ["\n", " .a", "else", "'", "`", "\\", " //", " #", "<<A", "\n.exit", "é", " + "];
        ttydrive_fuzz::check(&words, |source| {
            let source = String::from_utf8_lossy(source).replace(".editor", "");
            assert_eq!(javascript_pieces(&source).join("\n").replace(NODE_EDITOR, ""), source);
            assert_eq!(ruby_pieces(&source).join("\n"), source);
        });
    }
}
