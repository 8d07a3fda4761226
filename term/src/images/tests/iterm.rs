use super::*;

fn inline(arguments: &str, file: &[u8]) -> String {
    format!("\x1b]1337;File=inline=1;{arguments}:{}\x07", base64(file))
}

#[test]
fn each_format_is_decoded() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Tiff] {
        let mut terminal = Terminal::after(inline("", &red_file(format, 30, 40)));
        assert_eq!((terminal.parts().as_str(), terminal.cursor()), ("0,0+3x2", (3, 1)));
        assert!(
            matches!(first_pixel(&terminal.image()), [250..=255, 0..5, 0..5, 255]),
            "{format:?}"
        );
    }
}

#[test]
fn arguments_set_the_size() {
    let file = red_file(ImageFormat::Png, 400, 200);
    for (arguments, parts) in [
        ("width=auto", "0,0+20x5"),
        ("width=8", "0,0+8x2"),
        ("height=1", "0,0+4x1"),
        ("width=50%", "0,0+10x3"),
        ("width=41px", "0,0+5x2"),
        ("width=4;height=4", "0,0+4x1"),
        ("width=4;height=4;preserveAspectRatio=0", "0,0+4x4"),
    ] {
        assert_eq!(Terminal::after(inline(arguments, &file)).parts(), parts, "{arguments}");
    }
    assert_eq!(Terminal::after(inline("doNotMoveCursor=1", &file)).cursor(), (0, 0));
    assert_eq!(Terminal::after(inline("width=4000000000", &file)).faults(), [Fault::TooLarge]);
}

#[test]
fn parts_may_be_cut_anywhere() {
    let file = red_file(ImageFormat::Png, 30, 40);
    let mut terminal = Terminal::after("\x1b]1337;MultipartFile=inline=1\x07");
    for part in base64(&file).as_bytes().chunks(7) {
        terminal.print([b"\x1b]1337;FilePart=", part, b"\x1b\\"].concat());
    }
    assert_eq!(terminal.parts(), "");
    terminal.print("\x1b]1337;FileEnd\x07");
    assert_eq!(terminal.screen(), Terminal::after(inline("", &file)).screen());
}

#[test]
fn a_download_is_no_image() {
    let download = inline("inline=0", &red_file(ImageFormat::Png, 1, 1));
    assert!(Terminal::after(download).screen().images.is_empty());
}

#[test]
fn a_header_is_checked_before_the_pixels_are_decoded() {
    // The size of a GIF's canvas, which nothing else in the file has to agree with.
    let mut file = red_file(ImageFormat::Gif, 1, 1);
    file[6..10].copy_from_slice([5000u16.to_le_bytes(); 2].as_flattened());
    assert_eq!(Terminal::after(inline("", &file)).faults(), [Fault::TooLarge]);
    assert_eq!(Terminal::after(inline("", b"no picture")).faults(), [Fault::Unreadable]);
}
