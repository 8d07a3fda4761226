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
