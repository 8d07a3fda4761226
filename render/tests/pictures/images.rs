use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ttydrive_render::compare;
use ttydrive_term::Replay;

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The screen of 6 by 3 cells that `output` paints, with no cursor.
pub fn after(output: &str) -> Screen {
    let mut terminal = Replay::new(Size::new(6, 3)).unwrap();
    terminal.feed(format!("\x1b[?25l{output}").as_bytes());
    terminal.screen()
}

/// Shows `pixels` by kitty's protocol, in lines of `width`.
fn kitty(keys: &str, width: usize, pixels: &[[u8; 4]]) -> String {
    let (height, data) = (pixels.len() / width, BASE64_STANDARD.encode(pixels.as_flattened()));
    format!("\x1b_Ga=T,C=1,s={width},v={height},{keys};{data}\x1b\\")
}

/// The pixel at `x`, `y` from the top left of the first cell.
fn at(pixels: &Pixels, x: u32, y: u32) -> u32 {
    let grid = pixels.grid.unwrap();
    pixels.data[((grid.top + y) * pixels.width + grid.left + x) as usize]
}

fn count(pixels: &Pixels, color: u32) -> usize {
    pixels.data.iter().filter(|pixel| **pixel == color).count()
}

#[test]
fn in_the_default_font_an_image_keeps_each_pixel() {
    let color = |index: u32| [(index % 25) as u8, (index / 25) as u8, 7];
    let pixels: Vec<_> = (0..25 * 45).map(color).map(|[r, g, b]| [r, g, b, 255]).collect();
    let picture = draw(&after(&format!(" {}", kitty("", 25, &pixels))));
    assert!((0..25 * 45).all(|it| at(&picture, 9 + it % 25, it / 25) == rgb(color(it))));
    assert_eq!(count(&picture, PAPER), picture.data.len() - pixels.len());
}

#[test]
fn it_grows_with_the_font_and_shrinks_to_its_average() {
    let screen = after(&kitty("c=2,r=1", 2, &[RED, BLUE]));
    let options = RenderOptions { font_size: 30.0, ..RenderOptions::default() };
    let large = render(&screen, &options).unwrap().pixels;
    assert_eq!((count(&large, 0xff0000), count(&large, 0x0000ff)), (18 * 40, 18 * 40));
    let small = draw(&after(&kitty("c=1,r=1", 18, &[RED, BLUE].repeat(9))));
    assert_eq!(count(&small, 0x800080), 9 * 20);
}

#[test]
fn its_depth_says_what_covers_it() {
    // A full block on white, then a space on white.
    let cells = |z: i32| {
        let text = "\x1b[38;2;0;255;0;48;2;255;255;255m█ \r";
        let picture =
            draw(&after(&(text.to_owned() + &kitty(&format!("c=3,r=1,z={z}"), 1, &[RED]))));
        [4, 13, 22].map(|x| at(&picture, x, 10))
    };
    assert_eq!(cells(0), [0xff0000; 3]);
    assert_eq!(cells(-1), [0x00ff00, 0xff0000, 0xff0000]);
    assert_eq!(cells(i32::MIN), [0x00ff00, 0xffffff, 0xff0000]);
}

#[test]
fn what_is_below_shows_through() {
    let layers = kitty("c=1,r=1", 1, &[BLUE]) + &kitty("c=1,r=1", 1, &[[255, 0, 0, 51]]);
    assert_eq!(at(&draw(&after(&layers)), 0, 0), 0x3300cc);
}

#[test]
fn an_svg_shows_what_the_png_does() {
    let quarters = [RED, BLUE, [0, 255, 0, 128], [0; 4]];
    let under = kitty("c=3,r=2,z=-1", 2, &quarters);
    let screen = after(&format!("{}\n █\x1b[2;2H{under}", kitty("c=6,r=1", 2, &quarters)));
    assert!(compare(&draw(&screen), &super::svg::viewed(&screen), 2, &[]).is_none());
}

#[test]
fn a_screen_that_was_cut_down_is_still_drawn() {
    let screen = Screen { size: Size::new(2, 1), ..after(&kitty("c=6,r=3", 1, &[RED])) };
    assert_eq!(count(&draw(&screen), 0xff0000), 2 * 9 * 20);
}
