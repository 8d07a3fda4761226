//! Text inside XML and HTML.

/// `text` as character data, or as the value of an attribute in double quotes.
pub fn escape(text: &str) -> String {
    // XML has no way to write control characters, or these two.
    let allowed = crate::report::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
