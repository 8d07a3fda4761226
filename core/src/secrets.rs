//! Finds the secrets that a command line gives away by their names, such as `API_TOKEN=…`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// What a report or a listing shows in a secret's place.
pub const STAND_IN: &str = "[secret]";

/// Where in `line` such values stand: after a telling name and `=`, after a telling option, in an
/// `Authorization` header, and as the password in a URL. Their quotes are left out.
pub fn named_in(line: &str) -> impl Iterator<Item = Range<usize>> {
    const TELLING: &str = "token|secret|passw(?:or)?d|passphrase|credentials?|api[_-]?key";
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        let assigned = format!(r"(?:(?:{TELLING})\w*|(?:\b|_)(?:key|pass|auth|pat))=");
        let option = format!(r"--[\w-]*(?:{TELLING}) +");
        let header = r"authorization: *(?:\w+ +)?";
        let value = r#"'([^']+)|"([^"]+)|([^ \t\r\n'";&|]+)"#;
        let url = r"://[^ /:@]*:([^ /@]+)@";
        let all = format!("(?i-u)(?:{assigned}|{option}|{header})(?u:{value})|(?u:{url})");
        Regex::new(&all).expect("it is valid")
    });
    // Most commands have none of these, and are spared the time that compiling it takes.
    let may_have = line.contains(['=', ':']) || line.contains("--");
    let found = may_have.then(|| SECRET.captures_iter(line)).into_iter().flatten();
    found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()))
}

/// `text` with [`STAND_IN`] at each of `places`, which are in order.
pub fn hide(text: &str, places: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut hidden, mut end) = (String::new(), 0);
    for place in places {
        hidden.extend([&text[end..place.start], STAND_IN]);
        end = place.end;
    }
    hidden + &text[end..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_by_its_name() {
        for (line, shown) in [
            (
                "GH_TOKEN=abc make; PGPASSWORD='a é' psql",
                "GH_TOKEN=[secret] make; PGPASSWORD='[secret]' psql",
            ),
            (
                "cli --api-key k --password=p --keyboard us",
                "cli --api-key [secret] --password=[secret] --keyboard us",
            ),
            (
                "curl -H 'Authorization: Bearer t' http://me:pw@host/",
                "curl -H 'Authorization: Bearer [secret]' http://me:[secret]@host/",
            ),
            ("MODE=fast MONKEY=1 PATH=/bin grep token: http://host:80/a@b", ""),
        ] {
            assert_eq!(hide(line, named_in(line)), if shown.is_empty() { line } else { shown });
        }
    }
}
