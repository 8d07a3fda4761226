//! Finds the secrets that a command line gives away by their names, such as `API_TOKEN=…`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// What a report or a listing shows in a secret's place.
pub const STAND_IN: &str = "[secret]";

/// Where in `line` such values stand: after a telling name and `=` or `:`, after a telling option, in an
/// `Authorization` header, and as the password in a URL. Their quotes are left out.
pub fn named_in(line: &str) -> impl Iterator<Item = Range<usize>> {
    const TELLING: &str = "token|secret|passw(?:or)?d|passphrase|credentials?|api[_-]?key";
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        let name = format!(r"(?:{TELLING})\w*|(?:\b|_)(?:key|pass|auth|pat)|_pwd");
        let before_any = format!(r#"(?:{name})(?:=|['"]: *)|--[\w-]*(?:{TELLING}|pass|key) +"#);
        // In `read -p "Password: " a`, the quote that follows opens no value.
        let before_bare = format!(r#"(?:{name}): *|authorization['"]?: *['"]?(?:\w+ +)?"#);
        let (quoted, bare) = (r#"\$?'([^']+)|"([^"]+)"#, r#"((?:\\.|[^ \t\r\n'";&|])+)"#);
        let url = r"://[^ /:@]*:([^ /]+)@";
        let all = format!(
            "(?i-u)(?:{before_any})(?u:{quoted}|{bare})|(?:{before_bare})(?u:{bare})|(?u:{url})"
        );
        Regex::new(&all).expect("it is valid")
    });
    // Most commands are spared the time that compiling it takes.
    let found = may_name_one(line).then(|| SECRET.captures_iter(line)).into_iter().flatten();
    found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()))
}

/// False if [`named_in`] would find nothing in `line`. It needs no expression, so it is quick.
pub fn may_name_one(line: &str) -> bool {
    const PARTS: [&str; 9] =
        ["token", "secret", "pass", "credential", "key", "auth", "pat", "_pwd", "://"];
    (line.contains(['=', ':']) || line.contains("--")) && {
        let line = line.to_ascii_lowercase();
        PARTS.iter().any(|part| line.contains(part))
    }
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
            (r#"read -sp "Password: " p; echo "$p""#, ""),
            ("MODE=fast MONKEY=1 PATH=/bin PWD=/ grep token http://host:80/a@b", ""),
            (
                r#"f -H "X-Api-Key: k" '{"api_key": "k"}' --pass p"#,
                r#"f -H "X-Api-Key: [secret]" '{"api_key": "[secret]"}' --pass [secret]"#,
            ),
            (
                r"MYSQL_PWD=$'p' SECRET=a\ b f db://u:p@q@host/",
                "MYSQL_PWD=$'[secret]' SECRET=[secret] f db://u:[secret]@host/",
            ),
        ] {
            assert_eq!(hide(line, named_in(line)), if shown.is_empty() { line } else { shown });
        }
    }
}
