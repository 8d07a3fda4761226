use std::io::Write;
use std::process::{Command, Stdio};

use roxmltree::Document;
use ttydrive_render::{compare, decode_png, svg};

use super::*;

fn file(screen: &Screen) -> String {
    svg(screen, &RenderOptions::default()).unwrap()
}

fn values(screen: &Screen, value: impl Fn(roxmltree::Node) -> Option<String>) -> Vec<String> {
    Document::parse(&file(screen)).unwrap().descendants().filter_map(value).collect()
}

fn lines(screen: &Screen) -> Vec<String> {
    values(screen, |node| node.has_tag_name("text").then(|| node.text().unwrap().to_owned()))
}

/// What a real viewer makes of the SVG of `screen`.
pub fn viewed(screen: &Screen) -> Pixels {
    let mut viewer = Command::new("rsvg-convert")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("rsvg-convert, from Debian's librsvg2-bin");
    viewer.stdin.take().unwrap().write_all(file(screen).as_bytes()).unwrap();
    decode_png(&viewer.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn screen_text_stays_text() {
    let text = "</text><script>alert(\"&amp;\")</script> ]]>\n  日本  e\u{301}";
    assert_eq!(lines(&plain(text)), text.lines().collect::<Vec<_>>());
    assert_eq!(lines(&plain("a\u{1}\u{ffff}")), ["a\u{fffd}\u{fffd}"]);
}

#[test]
fn hidden_text_is_left_out() {
    let hide = |text| {
        let mut screen = plain(text);
        screen.rows[0].cells[1..4].iter_mut().for_each(|cell| cell.style.hidden = true);
        screen
    };
    assert_eq!(lines(&hide("[abc]")), ["[   ]"]);
    assert_eq!(file(&hide("[abc]")), file(&hide("[xyz]")));
}

#[test]
fn pictures_in_one_page_do_not_share_ids() {
    let ids = |text| values(&plain(text), |node| node.attribute("id").map(str::to_owned));
    assert_eq!(ids("aab").len(), 2);
    assert!(ids("ab").iter().all(|id| !ids("ba").contains(id)));
}

#[test]
fn a_viewer_shows_what_the_png_does() {
    let screen = styled(
        "Ag 日本 😀 \u{f07b} \u{20000}\n╭─╬░█⣿\u{e0b0}",
        "fg=green bg=17 bold underline=curly",
    );
    // The two smooth their edges differently.
    assert_eq!(compare(&draw(&screen), &viewed(&screen), 64, &[]), None);
}
