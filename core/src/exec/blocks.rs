//! Cuts source with indented blocks into what a Python prompt must be given in turn.

use regex::regex;

/// The lines to type so that Python's plain prompt reads `source` as it would read a file. There,
/// a blank line ends a block, and nothing else does.
pub fn python_lines(source: &str) -> Vec<String> {
    let (mut lines, mut in_block) = (Vec::<String>::new(), false);
    for (line, is_enclosed) in source.split('\n').zip(enclosed_lines(source)) {
        if !is_enclosed {
            if line.trim().is_empty() {
                continue;
            }
            let word = line
                .split(|ch: char| !ch.is_alphanumeric() && ch != '_')
                .next()
                .unwrap_or_default();
            let goes_on = line.starts_with([' ', '\t', '#'])
                || ["else", "elif", "except", "finally"].contains(&word)
                || lines.last().is_some_and(|last| last.starts_with('@') || last.ends_with('\\'));
            if !goes_on && std::mem::take(&mut in_block) {
                lines.push(String::new());
            }
            in_block |= ["if", "for", "while", "with", "try", "def", "class", "async", "match"]
                .contains(&word);
        }
        lines.push(line.to_owned());
    }
    lines
}

/// For each line of `source`, whether it starts inside a string or brackets.
fn enclosed_lines(source: &str) -> Vec<bool> {
    let token = regex!(
        r#"(?s)"""(\\.|[^\\])*?"""|'''(\\.|[^\\])*?'''|"(\\.|[^\\"\n])*"|'(\\.|[^\\'\n])*'|#[^\n]*|[(\[{}\])\n]"#
    );
    let (mut enclosed, mut depth) = (vec![false], 0_usize);
    for token in token.find_iter(source) {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "\n" => enclosed.push(depth > 0),
            text => enclosed.extend(text.matches('\n').map(|_| true)),
        }
    }
    enclosed
}

/// Whether `line` ends in a colon that is not in a comment.
pub fn opens_a_block(line: &str) -> bool {
    regex!(r#"\A(?:"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|[^#"'])*:[ \t]*(?:#.*)?\z"#).is_match(line)
}

/// The lines of `source`, with those of each indented block as one that ends in a blank line.
pub fn statements(source: &str) -> Vec<String> {
    let (mut statements, mut is_in_block) = (Vec::<String>::new(), false);
    for line in python_lines(source) {
        match statements.last_mut().filter(|_| is_in_block) {
            Some(block) => *block += &format!("{line}\n"),
            None if opens_a_block(&line) => statements.push(format!("{line}\n")),
            None => statements.push(line.clone()),
        }
        is_in_block = !line.is_empty() && statements.last().is_some_and(|it| it.ends_with('\n'));
    }
    statements.retain(|statement| !statement.is_empty());
    statements
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_colon_in_code_opens_a_block() {
        let source = "# First:\na = 1\nif a == '#': # why\n    b\nc # Last:\nd";
        let parts = ["# First:", "a = 1", "if a == '#': # why\n    b\n\n", "c # Last:", "d"];
        assert_eq!(super::statements(source), parts);
    }

    #[test]
    fn blank_lines_go_where_blocks_end() {
        let source = "@d\ndef f():\n    a\n\n    '''x\n\ny'''\nif a: b\nelse: c\nf()";
        let typed = "@d\ndef f():\n    a\n    '''x\n\ny'''\n\nif a: b\nelse: c\n\nf()";
        assert_eq!(super::python_lines(source).join("\n"), typed);
        let source = "if a: # it's [\n    x = [\n'(\\'',\n1]\nf()";
        assert_eq!(super::python_lines(source).join("\n"), source.replace("f()", "\nf()"));
    }
}
