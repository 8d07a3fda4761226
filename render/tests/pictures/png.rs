use ::png::{BitDepth, ColorType, Encoder};
use ttydrive_render::{decode_png, encode_png};
use ttydrive_term::ErrorKind;

use super::*;

const COLOR_TYPE_OFFSET: usize = 25;

#[test]
fn pixels_come_back_with_or_without_a_palette() {
    let ramp = |colors: u32| Pixels {
        width: colors,
        height: 1,
        data: (0..colors).map(|index| index * 4099).collect(),
        grid: None,
        drawn_by: "XTerm(379), 等宽 Mono".to_owned(),
    };
    let cases = [
        (draw(&plain("few colours")), ColorType::Indexed),
        (draw(&gradient()), ColorType::Rgb),
        (ramp(1), ColorType::Indexed),
        (ramp(256), ColorType::Indexed),
        (ramp(257), ColorType::Rgb),
        // So many changes of colour are compressed in another way.
        (
            Pixels { width: 1100, height: 1000, data: (0..1_100_000).collect(), ..ramp(1) },
            ColorType::Rgb,
        ),
    ];
    for (pixels, color_type) in cases {
        let file = encode_png(&pixels);
        assert_eq!(file[COLOR_TYPE_OFFSET], color_type as u8);
        assert_eq!(decode_png(&file).unwrap(), Pixels { grid: None, ..pixels });
    }
}

#[test]
fn any_colour_type_and_depth_is_read() {
    use BitDepth::*;
    use ColorType::*;
    let white_then_black: [(_, _, &[u8]); 7] = [
        (Grayscale, One, &[0b1000_0000]),
        (Grayscale, Sixteen, &[255, 255, 0, 0]),
        (GrayscaleAlpha, Eight, &[255, 255, 0, 255]),
        (Indexed, Two, &[0b0100_0000]),
        (Rgb, Sixteen, &[255, 255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0]),
        (Rgba, Eight, &[255, 255, 255, 255, 0, 0, 0, 255]),
        (Rgba, Eight, &[255, 255, 255, 255, 9, 9, 9, 0]),
    ];
    for (color, depth, data) in white_then_black {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 2, 1);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == Indexed {
            encoder.set_palette(&[0, 0, 0, 255, 255, 255]);
            encoder.add_text_chunk("Source".into(), "xterm".into()).unwrap();
        } else {
            encoder.add_ztxt_chunk("Source".into(), "xterm".into()).unwrap();
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        let pixels = decode_png(&file).unwrap();
        assert_eq!(pixels.data, [0xffffff, 0], "{color:?} {depth:?}");
        assert_eq!(pixels.drawn_by, "xterm");
    }
}

#[test]
fn a_damaged_file_is_an_error_and_never_other_pixels() {
    let file = encode_png(&draw(&plain("a")));
    for at in 0..file.len() {
        let mut flipped = file.clone();
        flipped[at] ^= 0x10;
        for damaged in [&file[..at], &flipped] {
            let error = decode_png(damaged).unwrap_err();
            assert!(error.message.starts_with("not a valid PNG"), "byte {at}: {error:?}");
        }
    }
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    let mut file = Vec::new();
    drop(Encoder::new(&mut file, 100_000, 100_000).write_header().unwrap());
    assert_eq!(decode_png(&file).unwrap_err().kind, ErrorKind::Limit);
}
