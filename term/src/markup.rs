//! Text inside XML and HTML.

/// `text` as character data, or as the value of an attribute in double quotes.
///
/// What XML cannot hold or a terminal would obey becomes U+FFFD. Line feeds and tabs stay.
///
/// ```
/// assert_eq!(ttydrive_term::markup::escape("<a \"b\">&\x1b\n"), "&lt;a &quot;b&quot;&gt;&amp;\u{fffd}\n");
/// ```
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for ch in text.chars() {
        match ch {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\n' | '\t' => escaped.push(ch),
            _ if ch.is_control() || matches!(ch, '\u{fffe}' | '\u{ffff}') => {
                escaped.push(char::REPLACEMENT_CHARACTER);
            }
            _ => escaped.push(ch),
        }
    }
    escaped
}

/// A whole HTML page that may load nothing from elsewhere. `body` is markup already, and may hold
/// scripts only if the page `runs_scripts`.
pub fn page(title: &str, style: &str, body: &str, runs_scripts: bool) -> String {
    let title = escape(title);
    let scripts = if runs_scripts { "; script-src 'unsafe-inline'" } else { "" };
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'{scripts}">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
{style}</style>
{body}
</html>
"#
    )
}
