use super::*;
use crate::Position;
use crate::limits::{MAX_IMAGE_LAYERS, MAX_IMAGE_SEQUENCE, MAX_SEQUENCE};

#[test]
fn an_image_lies_at_the_cursor_which_ends_in_its_last_row() {
    let mut terminal = Terminal::after(format!("\r\nab{}", red_sixel(25, 40)));
    let image = terminal.image();
    assert_eq!((image.width, image.height, first_pixel(&image)), (25, 40, RED));
    assert_eq!((terminal.parts().as_str(), terminal.cursor()), ("2,1+3x2", (2, 2)));
    assert!(terminal.screen().styled().contains("\n2,1+3x2 sixel image 25x40 #"));
}

#[test]
fn modes_say_where_the_image_and_the_cursor_go() {
    for (mode, parts, cursor) in [(80, "0,0+3x2", (2, 1)), (8452, "2,1+3x2", (5, 2))] {
        let mut terminal = Terminal::after(format!("\x1b[?{mode}h\r\nab{}", red_sixel(25, 40)));
        assert_eq!((terminal.parts().as_str(), terminal.cursor()), (parts, cursor));
    }
}

#[test]
fn it_scrolls_with_the_text() {
    let mut terminal = Terminal::after(format!("\x1b[5Htop\r\n{}", red_sixel(10, 60)));
    assert_eq!(terminal.screen().text(), "\n\ntop");
    assert_eq!(terminal.parts(), "0,3+1x3");
    assert_eq!(terminal.print("\n\n\n\n").parts(), "0,0+1x2");
    assert_eq!(terminal.image().parts[0].from, Position::new(0, 1));
    assert_eq!(terminal.print("\x1b[H\x1b[2L").parts(), "0,2+1x2");
    assert_eq!(terminal.print("\x1b[4S").parts(), "");
}

#[test]
fn it_replaces_text_and_text_replaces_it() {
    let mut terminal = Terminal::after(format!("covered\r{}", red_sixel(40, 60)));
    assert_eq!(terminal.screen().text(), "    red");
    assert_eq!(terminal.print("\x1b[2;2Hx").parts(), "0,0+4x1 0,1+1x1 2,1+2x1 0,2+4x1");
    assert_eq!(terminal.print("\x1b[J").parts(), "0,0+4x1 0,1+1x1");
    for clear in ["\x1b[2J", "\x1b[H\x1b[J", "\x1bc"] {
        assert_eq!(terminal.print(red_sixel(40, 60)).print(clear).parts(), "", "{clear:?}");
    }
}

#[test]
fn each_screen_has_its_own() {
    let mut terminal = Terminal::after(red_sixel(10, 20));
    assert_eq!(terminal.print("\x1b[?1049h").parts(), "");
    assert_eq!(terminal.print(red_sixel(20, 20)).parts(), "0,0+2x1");
    assert_eq!(terminal.print("\x1b[?1049l").parts(), "0,0+1x1");
}

#[test]
fn only_a_transparent_image_lets_older_ones_stay() {
    assert_eq!(Terminal::after(red_sixel(10, 20).repeat(3)).parts(), "0,0+1x1");
    let mut terminal = Terminal::after(format!("a\r{}", "\x1bP0;1q?~\x1b\\".repeat(20)));
    assert_eq!(terminal.screen().images.shown.len(), MAX_IMAGE_LAYERS);
    assert_eq!(terminal.screen().text(), "a");
}

#[test]
fn a_synchronized_frame_shows_whole_or_not_at_all() {
    let mut terminal = Terminal::after("old");
    let before = terminal.screen();
    terminal.print(format!("\x1b[?2026h\x1b[2J\x1b[3;4H{}\r\nnew", red_sixel(10, 20)));
    assert_eq!(terminal.screen(), before);
    assert_eq!(terminal.print("\x1b[?2026l").parts(), "3,2+1x1");
    assert_eq!(terminal.print("\x1b[?2026h").screen().text(), "\n\n\nnew");
}

#[test]
fn what_is_too_large_is_flagged_until_the_screen_is_cleared() {
    for data in [
        "\"1;1;5000;5000".into(),
        "\"1;1;99999999999999999999;1".into(),
        "!1\n7000~".into(),
        format!("!4000~{}?", "-".repeat(1000)),
        "!4000~$".repeat(6000),
        "~".repeat(MAX_IMAGE_SEQUENCE),
    ] {
        let mut terminal = Terminal::after(format!("\x1bPq{data}\x1b\\ok"));
        assert_eq!(terminal.faults(), [Fault::TooLarge], "{:?}", &data[..8]);
        assert_eq!(terminal.screen().text(), "ok");
        assert!(terminal.print("\x1b[2J").screen().images.is_empty());
    }
}

#[test]
fn an_image_may_be_longer_than_other_sequences() {
    let sequence = format!("\x1bPq{}\x1b\\", format!("{}$", "~".repeat(200)).repeat(6000));
    assert!(sequence.len() > MAX_SEQUENCE);
    let mut terminal = Terminal::after("");
    sequence.as_bytes().chunks(4096).for_each(|piece| _ = terminal.print(piece));
    assert_eq!(terminal.parts(), "0,0+20x1");
}

#[test]
fn an_abandoned_image_is_flagged() {
    assert_eq!(Terminal::after("\x1bPq~~\x1b[mok").faults(), [Fault::Unreadable]);
}

#[test]
fn programs_can_ask_what_fits() {
    let mut terminal = Terminal::after("\x1b[?1;1;0S\x1b[?2;1;0S\x1b[?2;4S\x1b[?1;3;9S\x1b[?3;1S");
    let expected = "\x1b[?1;0;256S\x1b[?2;0;200;120S\x1b[?2;0;4096;4096S\x1b[?1;3;0S\x1b[?3;1;0S";
    assert_eq!(terminal.answers(), expected);
    assert!(terminal.print("\x1b[c").answers().split([';', 'c']).any(|feature| feature == "4"));
}
