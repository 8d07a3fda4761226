//! What must hold whatever a program prints.

use super::*;
use crate::images::{Bitmap, sixel};
use crate::stream::clean;

#[rustfmt::skip]
const AROUND: &[&str] = &[
    "\x1b\\", "\x07", "\r\n", "text", "日", "$", "\x1b[2J", "\x1b[H", "\x1b[5;19H", "\x1b[2;4r", "\x1bM",
    "\x1b[2@", "\x1b[2L", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?2026h", "\x1b[?2026l", "\x1bc",
];

/// Holds the same screen however the output is cut, with every image within it, and through JSON.
fn check_screens(words: &[&str]) {
    ttydrive_fuzz::check(&[words, AROUND].concat(), |output| {
        let (mut whole, mut cut) = (Terminal::after(output), Terminal::after(""));
        ttydrive_fuzz::pieces(output).for_each(|piece| _ = cut.print(piece));
        [&mut whole, &mut cut].into_iter().for_each(|terminal| terminal.emulator.show_frame());
        assert_eq!((whole.screen(), whole.answers()), (cut.screen(), cut.answers()));
        for size in [Size::new(20, 6), Size::new(3, 2), Size::new(30, 9)] {
            whole.emulator.resize(size);
            let screen = whole.screen();
            for CellArea { col, row, cols, rows } in screen.images.shown.iter().map(|it| it.area) {
                assert!(cols > 0 && rows > 0 && col + cols <= size.cols && row + rows <= size.rows);
            }
            let json = serde_json::to_string(&screen).unwrap();
            assert_eq!(serde_json::from_str::<Screen>(&json).unwrap(), screen);
        }
        assert!(!whole.emulator.take_failure());
    });
}

#[rustfmt::skip]
const SIXEL: &[&str] = &[
    "~", "@", "?", "-", "$", "!", "!30~", "\"", "\"1;1;25;45", ";", "7", "#1", "#2;2;0;99;0", "#3;1;", "\n",
];

#[test]
fn fuzz_sixel_output() {
    let whole = ["\x1bPq", "\x1bP0;1q", "\x1bPq!25~-~-~-~\x1b\\", "\x1b[?80h", "\x1b[?8452h"];
    check_screens(&[SIXEL, &whole].concat());
}

/// The limits are checked on our own measure, so the decoder must never make more than that.
#[test]
fn fuzz_sixel_is_measured_as_it_is_decoded() {
    ttydrive_fuzz::check(SIXEL, |data| {
        let Ok(extent) = sixel::measure(data) else { return };
        let settings = icy_sixel::DcsSettings::default();
        if let Ok(image) = icy_sixel::SixelDecoder::new().decode_from_dcs(data, settings) {
            assert!(extent.is_none_or(|(width, _)| image.width == width as usize));
            assert!(extent.is_none_or(|(_, height)| image.height >= height as usize));
            assert!(image.pixels.len() as u64 <= 5 * crate::limits::MAX_IMAGE_PIXELS);
        }
    });
}

#[test]
#[rustfmt::skip]
fn fuzz_kitty_output() {
    check_screens(&[
        "\x1b_G", "\x1b_Ga=T,i=1,s=1,v=1", "\x1b_Ga=p,i=1", "\x1b_Ga=d", ";/wAA/w==\x1b\\", ",c=4", ",r=9",
        ",m=1", ",o=z", ",C=1", ",U=1", ",p=1", ",z=-1", ",X=9", ",x=1", ",d=I", ",d=c", ",t=f", ",I=2", "9",
        "\x1b_Ga=T,i=1,s=1,v=1,c=5,r=3;/wAA/w==\x1b\\", "\x1b_Ga=p,i=1,U=1,c=2,r=2\x1b\\",
        "\x1b[38;5;1m\u{10eeee}", "\u{10eeee}", "\u{30d}", "\u{1d244}",
    ]);
}

#[test]
#[rustfmt::skip]
fn fuzz_iterm_output() {
    let file = base64(red_file(ImageFormat::Png, 12, 30));
    let (end, part) = (format!(":{file}\x07"), format!("\x1b]1337;FilePart={file}\x07"));
    check_screens(&[
        "\x1b]1337;File=inline=1", "\x1b]1337;MultipartFile=inline=1\x07", "\x1b]1337;FileEnd\x07", &end,
        &part, ";width=3", ";height=9", "0", "px", "%", ";preserveAspectRatio=0", ";doNotMoveCursor=1",
    ]);
}

#[test]
fn fuzz_a_damaged_file_is_refused_or_within_the_limits() {
    let files = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Tiff]
        .map(|format| red_file(format, 5, 3));
    // The input picks a file, and then places in it with new bytes for them.
    ttydrive_fuzz::check(&["\0", "\x01", "\x02", "\x03"], move |input| {
        let Some((choice, changes)) = input.split_first() else { return };
        let mut file = files[usize::from(*choice) % files.len()].clone();
        for [high, low, byte] in changes.as_chunks().0 {
            let place = usize::from(u16::from_be_bytes([*high, *low])) % file.len();
            file[place] = *byte;
        }
        if let Ok(bitmap) = Bitmap::decode(&file) {
            assert!(
                (1..=crate::limits::MAX_IMAGE_PIXELS).contains(&(bitmap.pixels().len() as u64))
            );
        }
    });
}

#[test]
fn output_cannot_forge_a_mark() {
    let mut terminal = Terminal::after(red_sixel(10, 20));
    terminal.print("\r\n\x1b]8;id=\x1b2.0 ;x\x1b\\a\r\n\x1b]8;id=2.0 ;x\x1b\\a");
    assert_eq!(terminal.parts(), "0,0+1x1");
}

#[test]
fn json_and_text_hold_no_pixels() {
    let output = format!("a{}b", red_sixel(200, 120));
    let json = serde_json::to_string(&Terminal::after(&output).screen()).unwrap();
    assert!(json.contains(r#""protocol":"sixel""#) && json.len() < 700, "{json}");
    assert_eq!(clean(output.as_bytes()), "ab");
}
