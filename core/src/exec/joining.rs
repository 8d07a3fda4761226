//! Keeps together those lines of JavaScript and Ruby that a prompt would get wrong one at a time.

use regex::regex;

/// Stands for the quote of a string while a `/* */` comment is open.
const BLOCK_COMMENT: char = '*';

/// The lines to type so that Node's prompt reads `source` as it would read a file. It runs a line
/// that is complete, even if the next goes on with an operator, a method call or `else`.
pub fn javascript_lines(source: &str) -> Vec<String> {
    // With no indent or bracket, a dot starts one of Node's own commands, such as `.exit`.
    let goes_on = regex!(
        r"(?x-u) \A (?: [\ \t]+ \.[a-zA-Z_$\#] | \.[a-zA-Z_$][\w$]*\(
            | [\ \t]* (?: [?:,%^&|=>] | (?:[-+/<]|\*+|!==?|<[<=])\  | (?:else|instanceof)\b ) )"
    );
    let mut lines = Lines::default();
    let mut quote = None;
    for line in source.split('\n') {
        let is_text = quote.is_some();
        let code = without_comment(line, "//", &mut quote);
        quote = quote.filter(|quote| ['`', BLOCK_COMMENT].contains(quote) || line.ends_with('\\'));
        match lines.last_code().filter(|_| !is_text && goes_on.is_match(line)) {
            Some(last) if last.ends_with([';', '}']) || !line.trim_start().starts_with("else") => {
                lines.join(" ", line, code);
            }
            Some(_) => lines.join("; ", line, code),
            None => lines.push(line, code, is_text),
        }
    }
    lines.typed
}

/// The same for irb, at which only a method call goes on. It indents each line that it has to wait
/// for, even inside a string, so the lines of a string or here-document stay in one piece.
pub fn ruby_lines(source: &str) -> Vec<String> {
    let (mut lines, mut quote, mut heredoc_end) = (Lines::default(), None, None::<&str>);
    // The last line of a piece is indented after all if its statement is not over.
    let mut is_unfinished = false;
    for line in source.split('\n') {
        let is_text = quote.is_some() || heredoc_end.is_some();
        let code = match heredoc_end {
            Some(_) => line,
            None => without_comment(line, "#", &mut quote),
        };
        heredoc_end = match heredoc_end {
            Some(end) => (line.trim() != end).then_some(end),
            None => regex!(r#"(?-u)<<(?:[~-]['"]?(\w+)|['"]?([A-Z]\w*))"#)
                .captures(code)
                .and_then(|found| Some(found.get(1).or(found.get(2))?.as_str())),
        };
        if is_text || std::mem::take(&mut is_unfinished) {
            let is_in_a_block = lines.typed.last().is_some_and(|it| it.starts_with([' ', '\t']));
            is_unfinished = is_text && (is_in_a_block || code.trim_end().ends_with(','));
            lines.join_as_text(line, code);
        } else if lines.last_code().is_some() && regex!(r"\A[ \t]*&?\.[a-zA-Z_]").is_match(line) {
            lines.join("", line, code);
        } else {
            lines.push(line, code, false);
        }
    }
    lines.typed
}

#[derive(Default)]
struct Lines {
    typed: Vec<String>,
    /// The last of them that has code, and where that code ends.
    code_end: Option<(usize, usize)>,
}

impl Lines {
    fn last_code(&self) -> Option<&str> {
        self.code_end.map(|(line, end)| &self.typed[line][..end])
    }

    fn push(&mut self, line: &str, code: &str, is_text: bool) {
        if is_text || !code.trim().is_empty() {
            self.code_end = Some((self.typed.len(), code.trim_end().len()));
        }
        self.typed.push(line.to_owned());
    }

    /// Adds `line` to the last code, in place of the comments and blank lines after that.
    fn join(&mut self, between: &str, line: &str, code: &str) {
        let Some((at, end)) = self.code_end else { return };
        self.typed.truncate(at + 1);
        self.typed[at].replace_range(end.., &format!("{between}{}", line.trim_start()));
        self.code_end = Some((at, end + between.len() + code.trim().len()));
    }

    fn join_as_text(&mut self, line: &str, code: &str) {
        let (at, Some(last)) = (self.typed.len().saturating_sub(1), self.typed.last_mut()) else {
            return;
        };
        self.code_end = Some((at, last.len() + 1 + code.trim_end().len()));
        last.extend(["\n", line]);
    }
}

/// `line` up to a comment that starts with `sign`. `quote` is that of the string which is open,
/// before and after.
fn without_comment<'a>(line: &'a str, sign: &str, quote: &mut Option<char>) -> &'a str {
    let mut at = 0;
    while let Some(ch) = line[at..].chars().next() {
        let (before, rest) = line.split_at(at);
        let mut length = ch.len_utf8();
        match *quote {
            Some(BLOCK_COMMENT) if rest.starts_with("*/") => (*quote, length) = (None, 2),
            Some(BLOCK_COMMENT) => {}
            _ if ch == '\\' => length = rest.chars().take(2).map(char::len_utf8).sum(),
            Some(open) => *quote = (ch != open).then_some(open),
            None if "'\"`".contains(ch) => *quote = Some(ch),
            // Elsewhere the sign may be part of a name or a pattern.
            None if rest.starts_with(sign) && (at == 0 || before.ends_with([' ', '\t', ';'])) => {
                return before;
            }
            None if sign == "//" && rest.starts_with("/*") => {
                (*quote, length) = (Some(BLOCK_COMMENT), 2);
            }
            None if ch == '/' => length = pattern_length(before, rest).unwrap_or(length),
            None => {}
        }
        at += length;
    }
    line
}

/// The length of the `/pattern/` that `rest` starts with. After a value, a slash divides.
fn pattern_length(before: &str, rest: &str) -> Option<usize> {
    let is_after_value =
        before.trim_end().ends_with(|it: char| it.is_alphanumeric() || ")]_'\"".contains(it));
    let pattern = regex!(r"\A/(?:[^/\[\\]|\\.|\[(?:[^\]\\]|\\.)*\])+/");
    (!is_after_value).then(|| pattern.find(rest))?.map(|found| found.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn javascript_goes_on_as_in_a_file() {
        for (source, typed) in [
            (
                "v = f('//') // it's\n\n  .map(g)\n.join()\n.exit",
                "v = f('//') .map(g) .join()¶.exit",
            ),
            ("if (a) b()\n// why\nelse {\n  c()\n}\nelse d", "if (a) b(); else {¶  c()¶} else d"),
            ("q = a\n  + 2\n  ? 5\n  : 6\n-1\n++q", "q = a + 2 ? 5 : 6¶-1¶++q"),
            (
                "s.split(/[/']/) // why\n  .at(a / b) // c / d\n  .x",
                "s.split(/[/']/) .at(a / b) .x",
            ),
            ("a /* it's\n * b // c */ + 1\n  .d", "a /* it's¶ * b // c */ + 1 .d"),
            ("css = `\n  .a {}\n  > b`\n  .trim()", "css = `¶  .a {}¶  > b` .trim()"),
        ] {
            assert_eq!(javascript_lines(source).join("¶"), typed);
        }
    }

    #[test]
    fn rubys_chains_and_strings_stay_whole() {
        for (source, typed) in [
            ("v # it's\n  &.sum\n1", "v&.sum¶1"),
            ("v.gsub(/'/, '') # why\n  .size\n1", "v.gsub(/'/, '').size¶1"),
            (
                "a = <<~END\n  .it's\nEND\np(\"a\n# b\")\n  .size",
                "a = <<~END\n  .it's\nEND¶p(\"a\n# b\").size",
            ),
        ] {
            assert_eq!(ruby_lines(source).join("¶"), typed);
        }
    }

    #[test]
    fn fuzz_any_source_has_lines() {
        let words = [
            "\n", " .a", "else", "'", "`", "\\", " //", " #", "<<A", "A", "é", " + ", "(/", "/*",
            "*/",
        ];
        ttydrive_fuzz::check(&words, |source| {
            let source = String::from_utf8_lossy(source);
            let most = source.split('\n').count();
            for lines in [javascript_lines(&source), ruby_lines(&source)] {
                assert!((1..=most).contains(&lines.len()));
            }
        });
    }
}
