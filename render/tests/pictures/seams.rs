use super::*;

/// `screen` at every half size in common use, and at some large ones.
fn at_all_sizes(screen: &Screen) -> impl Iterator<Item = (f32, Pixels)> {
    let sizes = (16..=48).map(|halves| halves as f32 / 2.0).chain([31.0, 47.0, 96.0]);
    sizes.map(|size| (size, render(screen, &sized(size)).unwrap().pixels))
}

fn column(cell: &[Vec<u32>], x: usize) -> Vec<u32> {
    cell.iter().map(|line| line[x]).collect()
}

#[test]
fn blocks_tile_without_gaps() {
    for (size, pixels) in at_all_sizes(&plain("██\n██")) {
        let area = 4 * cell(&pixels, 0, 0).concat().len();
        assert_eq!((count(&pixels, INK), inked(&pixels)), (area, area), "size {size}");
    }
}

#[test]
fn a_block_and_its_complement_fill_a_cell_exactly() {
    for (size, pixels) in at_all_sizes(&plain("▀▌▚▘\u{1fb00}\n▄▐▞▟\u{1fb3b}")) {
        for col in 0..5 {
            let (upper, lower) = (cell(&pixels, col, 0).concat(), cell(&pixels, col, 1).concat());
            let mut pairs = upper.into_iter().zip(lower);
            let once = pairs.all(|pair| pair == (INK, PAPER) || pair == (PAPER, INK));
            assert!(once, "column {col} at size {size}");
        }
    }
}

#[test]
fn lines_meet_their_neighbours() {
    let frames = [
        "┌─┬┐\n│ ││\n├─┼┤\n└─┴┘",
        "┏━┳┓\n┃ ┃┃\n┣━╋┫\n┗━┻┛",
        "╔═╦╗\n║ ║║\n╠═╬╣\n╚═╩╝",
        "╒═╤╕\n│ ││\n╞═╪╡\n╘═╧╛",
        "╓─╥╖\n║ ║║\n╟─╫╢\n╙─╨╜",
    ];
    for frame in frames {
        for (size, pixels) in at_all_sizes(&plain(frame)) {
            for (step, lane) in (0..3).flat_map(|step| (0..4).map(move |lane| (step, lane))) {
                let (left, right) = (cell(&pixels, step, lane), cell(&pixels, step + 1, lane));
                let (upper, lower) = (cell(&pixels, lane, step), cell(&pixels, lane, step + 1));
                // The second row and column hold no line that runs their way.
                if lane != 1 {
                    let edge = column(&right, 0);
                    assert!(edge.contains(&INK) && lower[0].contains(&INK), "{frame} at {size}");
                    assert_eq!(column(&left, left[0].len() - 1), edge, "{frame} at {size}");
                    assert_eq!(upper.last(), lower.first(), "{frame} at {size}");
                }
            }
        }
    }
}

#[test]
fn rounded_corners_meet_straight_lines() {
    for (size, pixels) in at_all_sizes(&plain("╭─╮\n│ │\n╰─╯")) {
        let (across, upright) = (column(&cell(&pixels, 1, 0), 0), &cell(&pixels, 0, 1)[0]);
        let joins = |edge: &[u32], line: &[u32]| {
            edge.iter().zip(line).all(|(edge, line)| *line == PAPER || *edge != PAPER)
        };
        let (first, last) = (cell(&pixels, 0, 0), cell(&pixels, 2, 2));
        assert!(joins(&column(&first, upright.len() - 1), &across), "size {size}");
        assert!(joins(&column(&last, 0), &across), "size {size}");
        assert!(joins(first.last().unwrap(), upright) && joins(&last[0], upright), "size {size}");
    }
}

#[test]
fn double_lines_stay_open_inside() {
    let pixels = draw(&plain("╬╔"));
    let middle = |col| -> Vec<String> {
        let mark = |pixel: &u32| if *pixel == INK { '#' } else { '.' };
        cell(&pixels, col, 0)[7..12]
            .iter()
            .map(|line| line[2..7].iter().map(mark).collect())
            .collect()
    };
    assert_eq!(middle(0), [".#.#.", "##.##", ".....", "##.##", ".#.#."]);
    assert_eq!(middle(1), [".....", ".####", ".#...", ".#.##", ".#.#."]);
}

#[test]
fn powerline_separators_cover_the_edge_they_start_from() {
    for (size, pixels) in at_all_sizes(&plain("\u{e0b0}\u{e0b4}\u{e0b2}\u{e0b6}")) {
        for col in 0..4 {
            let cell = cell(&pixels, col, 0);
            let edge = column(&cell, if col < 2 { 0 } else { cell[0].len() - 1 });
            assert!(!edge.contains(&PAPER), "column {col} at size {size}");
            assert!(edge[2..edge.len() - 2].iter().all(|pixel| *pixel == INK), "size {size}");
        }
    }
}

#[test]
fn underlines_and_strikes_are_unbroken() {
    for (size, pixels) in at_all_sizes(&styled("   ", "underline=double strike")) {
        let cell = cell(&pixels, 1, 0);
        assert!(cell.iter().all(|line| line.iter().all(|pixel| *pixel == line[0])), "size {size}");
        let strokes = column(&cell, 0).chunk_by(u32::eq).filter(|run| run[0] == INK).count();
        assert_eq!(strokes, 3, "size {size}");
    }
}

#[test]
fn no_two_drawn_characters_look_alike() {
    let ranges =
        ['─'..='▟', '\u{2800}'..='\u{28ff}', '\u{1fb00}'..='\u{1fb3b}', '\u{e0b0}'..='\u{e0b8}'];
    let look =
        |ch: char| (ch.to_string(), render(&plain(&ch.to_string()), &sized(30.0)).unwrap().pixels);
    assert_all_differ(ranges.into_iter().flatten().map(look));
}
