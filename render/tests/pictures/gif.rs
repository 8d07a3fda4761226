use std::time::Duration;

use ttydrive_render::{GifWriter, compare};
use ttydrive_term::{ErrorKind, Position};

use super::*;

struct Shown {
    pixels: Pixels,
    milliseconds: u32,
    /// The width and height of what the file holds for this frame.
    stored: (u16, u16),
}

/// Writes screens that stay for so many milliseconds, and plays the file back.
fn play(frames: &[(Screen, u64)]) -> Vec<Shown> {
    let mut gif = GifWriter::new(Vec::new(), frames[0].0.size, &RenderOptions::default()).unwrap();
    for (screen, milliseconds) in frames {
        gif.frame(screen, Duration::from_millis(*milliseconds)).unwrap();
    }
    let file = gif.finish().unwrap();
    let decoder = ::gif::Decoder::new(file.as_slice()).unwrap();
    let (width, height) = (u32::from(decoder.width()), u32::from(decoder.height()));
    let mut data = vec![0; (width * height) as usize];
    let frames = decoder.into_iter().map(Result::unwrap).map(|frame| {
        let palette = frame.palette.as_ref().unwrap().as_chunks().0;
        for (y, line) in (u32::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            let pixels = &mut data[(y * width + u32::from(frame.left)) as usize..];
            pixels.iter_mut().zip(line).for_each(|(to, index)| *to = rgb(palette[*index as usize]));
        }
        let grid = draw(&plain(" ")).grid;
        Shown {
            pixels: Pixels { width, height, data: data.clone(), grid, drawn_by: String::new() },
            milliseconds: u32::from(frame.delay) * 10,
            stored: (frame.width, frame.height),
        }
    });
    frames.collect()
}

fn times(frames: &[(&str, u64)]) -> Vec<u32> {
    let frames: Vec<_> = frames.iter().map(|(text, time)| (plain(text), *time)).collect();
    play(&frames).iter().map(|shown| shown.milliseconds).collect()
}

#[test]
fn images_come_change_and_go() {
    let frames = [
        "",
        "\x1b_Ga=T,s=1,v=1,c=2,r=2,C=1;/wAA/w==\x1b\\",
        "\x1b_Ga=T,s=1,v=1,c=2,r=2,C=1;AP8A/w==\x1b\\",
        "",
    ]
    .map(|output| (super::images::after(output), 100));
    let played = play(&frames);
    assert_eq!(played.len(), frames.len());
    for (shown, (screen, _)) in played.iter().zip(&frames) {
        assert_eq!(shown.pixels, draw(screen));
    }
}

#[test]
fn frames_are_exact_and_hold_only_what_changed() {
    let mut screens = [plain("one\ntwo"), plain("one\nt█o"), plain("one\nt█o"), plain("one\nt█o")];
    for (screen, row) in screens[2..].iter_mut().zip(0..) {
        (screen.cursor.visible, screen.cursor.position) = (true, Position::new(0, row));
    }
    let played = play(&screens.clone().map(|screen| (screen, 100)));
    let stored: Vec<_> = played.iter().map(|shown| shown.stored).collect();
    assert_eq!(stored, [(51, 64), (9, 20), (9, 20), (9, 40)]);
    for (shown, screen) in played.iter().zip(&screens) {
        assert_eq!(shown.pixels, draw(screen));
    }
}

#[test]
fn time_adds_up_when_frames_are_merged_or_skipped() {
    assert_eq!(times(&[("a", 100), ("a", 150), ("b", 5), ("c", 5), ("d", 90)]), [250, 100]);
    assert_eq!(times(&[("a", 25), ("b", 25), ("c", 25), ("d", 25)]), [20, 30, 20, 30]);
    assert_eq!(times(&[("a", u64::MAX), ("b", 0)]), [655_350, 20]);
    assert_eq!(times(&[(" ", 50), ("\u{a0}", 70)]), [50, 70]);
}

#[test]
fn too_many_colours_cost_only_the_edges_of_glyphs() {
    let (shown, drawn) = (&play(&[(gradient(), 100)])[0].pixels, draw(&gradient()));
    assert_ne!(*shown, drawn);
    assert_eq!(compare(&drawn, shown, 16, &[]), None);
    assert!((0..100).all(|col| cell(shown, col, 0)[0] == cell(&drawn, col, 0)[0]));
}

#[test]
fn a_smaller_screen_leaves_nothing_behind_and_a_larger_one_is_shrunk() {
    let mut larger = Screen::blank(Size::new(8, 4));
    larger.rows[3].cells[7].ch = '█';
    let (first, huge) = (plain("abcd\nefgh"), Screen::blank(Size::new(300, 300)));
    let played = play(&[first.clone(), plain("ab"), larger, huge, first.clone()].map(|s| (s, 50)));
    assert_eq!(played[1].pixels, draw(&plain("ab  \n ")));
    assert_eq!(count(&played[2].pixels, INK), 5 * 12);
    assert_eq!(played[4].pixels, draw(&first));
}

#[test]
fn a_full_disk_is_an_error() {
    let mut disk = [0; 100];
    let mut gif = GifWriter::new(&mut disk[..], Size::new(80, 24), &sized(15.0)).unwrap();
    gif.frame(&plain("a"), Duration::from_secs(1)).unwrap();
    assert_eq!(gif.finish().unwrap_err().kind, ErrorKind::File);
}
