use ttydrive_render::{PixelRect, compare};

use super::*;

const YELLOW: u32 = 0xffe600;
const PINK: u32 = 0xff1f8f;
/// Column 1 of row 1.
const CELL: PixelRect = PixelRect { x: 21, y: 32, width: 9, height: 20 };

fn pair(style: &str) -> (Pixels, Pixels) {
    let mut screen = styled("abc\nd f\nghi", "bg=#101010");
    let expected = draw(&screen);
    screen.rows[1].cells[1].style = style.parse().unwrap();
    (expected, draw(&screen))
}

#[test]
fn a_changed_cell_is_counted_located_and_framed() {
    let (expected, actual) = pair("bg=red");
    assert_eq!(compare(&expected, &expected, 0, &[]), None);
    let difference = compare(&expected, &actual, 0, &[]).unwrap();
    assert_eq!((difference.bounds, difference.size_mismatch), (CELL, None));
    assert_eq!(difference.to_string(), "180 pixels differ, within 9x20 at 21,32");
    assert_eq!(cell(&difference.image, 1, 1).concat(), [YELLOW; 180]);
    assert_eq!(count(&difference.image, YELLOW), 180);
    assert_eq!(count(&difference.image, PINK), 17 * 28 - 11 * 22);
}

#[test]
fn tolerance_is_for_each_channel() {
    let (expected, actual) = pair("bg=#130d13");
    assert_eq!(compare(&expected, &actual, 3, &[]), None);
    assert_eq!(compare(&expected, &actual, 2, &[]).unwrap().pixels, 180);
}

#[test]
fn ignored_rectangles_may_overlap_and_leave_the_picture() {
    let (expected, actual) = pair("bg=red");
    let outside = PixelRect { x: u32::MAX, y: 0, width: u32::MAX, height: u32::MAX };
    let most = PixelRect { x: 22, ..outside };
    assert_eq!(compare(&expected, &actual, 0, &[CELL, most, outside]), None);
    let difference = compare(&expected, &actual, 0, &[most, outside]).unwrap();
    assert_eq!(difference.bounds, PixelRect { width: 1, ..CELL });
}

#[test]
fn one_pixel_in_a_corner_is_framed_with_or_without_a_grid() {
    let drawn = draw(&plain("a"));
    for expected in [Pixels { grid: None, ..drawn.clone() }, drawn] {
        for at in [0, expected.data.len() - 1] {
            let mut actual = expected.clone();
            actual.data[at] ^= 1;
            let difference = compare(&expected, &actual, 0, &[]).unwrap();
            assert_eq!((difference.pixels, difference.image.data[at]), (1, YELLOW));
            assert!(count(&difference.image, PINK) > 30);
        }
    }
}

#[test]
fn different_sizes_differ_whatever_is_allowed() {
    let (wide, tall) = (draw(&plain("abc")), draw(&plain("ab\nc")));
    let everything = PixelRect { x: 0, y: 0, width: 1000, height: 1000 };
    let difference = compare(&wide, &tall, 255, &[everything]).unwrap();
    assert_eq!(difference.to_string(), "the picture is 42x64 pixels instead of 51x44");
    assert_eq!(difference.pixels, 9 * 44 + 42 * 20);
    assert_eq!((difference.image.width, difference.image.height), (51, 64));
}
