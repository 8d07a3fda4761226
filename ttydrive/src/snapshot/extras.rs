//! What a baseline lists because its cells or pixels do not show it: links, images, blink, and the
//! characters behind placeholders. Those stored by 0.1.0 say nothing of any, so a newer one ends in a
//! line that tells them apart.

use std::fmt::Write;
use std::sync::Arc;

use super::{Mask, Options, Region, explain, mask};
use crate::images::{CellArea, Image, Part};
use crate::{Link, Position, Screen};

const FORMAT: &str = "format 2";
const LINK: &str = "link=";
const BLINK: &str = "blink";
const UNDRAWN: &str = "undrawn=";

/// Where such a thing is, and the words for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extra {
    cells: Region,
    what: String,
}

impl Extra {
    /// Reads a line such as `3,0+4 link=https://example.org "docs"` or
    /// `0,1+5x3 sixel image 50x60 #0badcafe`.
    fn read(line: &str) -> Option<Self> {
        let (cells, rest) = line.trim().split_once(' ')?;
        let what = match rest.split(' ').collect::<Vec<_>>()[..] {
            [word, ..] if word.starts_with(LINK) || word.starts_with(UNDRAWN) => word,
            [BLINK] => BLINK,
            [_, "image", _, checksum] if checksum.starts_with('#') && !rest.contains('"') => rest,
            _ => return None,
        };
        Some(Self { cells: cells.parse().ok()?, what: what.to_owned() })
    }

    pub fn is_image(&self) -> bool {
        self.what.contains(' ')
    }

    /// The words for its absence.
    fn none(&self) -> &'static str {
        match &self.what {
            what if what.starts_with(LINK) => "no link",
            what if what.starts_with(UNDRAWN) => "no placeholder",
            what if what == BLINK => "no blink",
            _ => "no image",
        }
    }
}

/// Whether `line`, from below a text baseline's rule, is one that [`read`] deals with.
pub fn is_line(line: &str) -> bool {
    line.eq_ignore_ascii_case(FORMAT) || Extra::read(line).is_some()
}

/// Those that `stored` lists below its rule, if it has one. `None` if it says nothing of them.
pub fn read(stored: &str) -> Option<Vec<Extra>> {
    let lines = super::text::lines_below_rule(stored);
    let lines: Vec<_> = lines.map(str::trim).filter(|line| is_line(line)).collect();
    (!lines.is_empty()).then(|| lines.into_iter().rev().filter_map(Extra::read).collect())
}

/// The lines that store `extras`.
pub fn write(extras: &[Extra]) -> String {
    let lines: String = extras.iter().map(|it| format!("{} {}\n", it.cells, it.what)).collect();
    format!("{lines}{FORMAT}\n")
}

/// Those of `screen`.
pub fn listed(screen: &Screen) -> Vec<Extra> {
    let link = |Link { row, col, width, url, .. }| {
        let mut what = LINK.to_owned();
        for ch in url.chars() {
            match ch.is_whitespace() || ch.is_control() {
                true => ch.to_string().bytes().for_each(|byte| _ = write!(what, "%{byte:02X}")),
                false => what.push(ch),
            }
        }
        Extra { cells: Region { col, row, cols: width, rows: 1 }, what }
    };
    let images = screen.images.shown.iter().filter_map(|it| Extra::read(&it.to_string()));
    let mut all = Vec::from_iter(screen.links().into_iter().map(link).chain(images));
    for (row, line) in screen.rows.iter().enumerate() {
        let mut end = 0;
        for run in line.cells.chunk_by(|one, next| one.style.blink == next.style.blink) {
            end += run.len();
            let cells = Region::in_row(row, end - run.len()..end);
            all.extend(run[0].style.blink.then(|| Extra { cells, what: BLINK.to_owned() }));
        }
    }
    all
}

/// The cells of `screen` that hold one of the `missing` characters, whose placeholders all look alike.
pub fn undrawn(screen: &Screen, missing: &[char]) -> Vec<Extra> {
    let (mut all, mut text) = (Vec::new(), String::new());
    for (row, line) in screen.rows.iter().enumerate().filter(|_| !missing.is_empty()) {
        for (col, cell) in line.cells.iter().enumerate() {
            text.clear();
            cell.push_text(&mut text);
            if text.chars().any(|ch| missing.binary_search(&ch).is_ok()) {
                let cells = Region::in_row(row, col..col + usize::from(cell.width));
                let codes =
                    Vec::from_iter(text.chars().map(|ch| format!("U+{:04X}", u32::from(ch))));
                all.push(Extra { cells, what: format!("{UNDRAWN}{}", codes.join(",")) });
            }
        }
    }
    all
}

/// How `found`, which are those of `screen`, differ from `expected`.
pub fn differences(expected: &[Extra], found: &[Extra], screen: &Screen) -> Vec<String> {
    if expected == found {
        return Vec::new();
    }
    let only_in = |these: &[Extra], those: &[Extra]| {
        let those: std::collections::HashSet<_> = those.iter().map(key).collect();
        Vec::from_iter(these.iter().filter(|it| !those.contains(&key(it))).cloned())
    };
    let (gone, mut new) = (only_in(expected, found), only_in(found, expected));
    let line = |it: &Extra, old: Option<&Extra>, new: Option<&Extra>| {
        let [old, new] = [old, new].map(|extra| extra.map_or(it.none(), |it| &it.what));
        let place = match screen.rows.get(usize::from(it.cells.row)).filter(|_| !it.is_image()) {
            Some(row) => explain::quoted(it.cells, row),
            None => format!("cells {}", it.cells),
        };
        format!("{place}: expected {old}, found {new}")
    };
    let mut lines = Vec::new();
    for old in &gone {
        let at = new.iter().position(|it| (it.cells, it.none()) == (old.cells, old.none()));
        lines.push(line(old, Some(old), at.map(|at| new.remove(at)).as_ref()));
    }
    lines.extend(new.iter().map(|it| line(it, None, Some(it))));
    explain::shortened(lines)
}

fn key(Extra { cells, what }: &Extra) -> ([u16; 4], String) {
    ([cells.col, cells.row, cells.cols, cells.rows], what.clone())
}

/// Like [`mask::view`], with the links, images and blink that no mask covers.
pub fn view(screen: Screen, options: &Options) -> Screen {
    let mut cells = screen.rows.iter().flat_map(|row| &row.cells);
    if !cells.any(|it| it.link.is_some() || it.style.blink) && screen.images.shown.is_empty() {
        return mask::view(screen, &options.masks, options.text_only);
    }
    let is_masked = mask::coverage(&screen, screen.size.into(), &options.masks);
    let mut view = mask::view(screen.clone(), &options.masks, options.text_only);
    for ((row, shown), is_masked) in screen.rows.iter().zip(&mut view.rows).zip(&is_masked) {
        for (cols, url) in row.links() {
            let url: Arc<str> = masked(url, &options.masks).into();
            cols.filter(|col| !is_masked[*col])
                .for_each(|col| shown.cells[col].link = Some(url.clone()));
        }
        for ((cell, shown), is_masked) in row.cells.iter().zip(&mut shown.cells).zip(is_masked) {
            shown.style.blink = cell.style.blink && !is_masked && !cell.is_space();
        }
    }
    view.images.shown =
        screen.images.shown.iter().filter_map(|it| uncovered(it, &is_masked)).collect();
    view
}

/// `url` with a star for each match of a mask, such as a host's name or a temporary folder.
fn masked(url: &str, masks: &[Mask]) -> String {
    masks.iter().fold(url.to_owned(), |mut url, mask| {
        if let Mask::Matches(needle) = mask {
            let places: Vec<_> = needle.find_in(&url).filter(|it| !it.is_empty()).collect();
            places.into_iter().rev().for_each(|place| url.replace_range(place, "*"));
        }
        url
    })
}

/// What shows of `image` beside the masks. A checksum is of all its pixels, so one that is partly
/// covered has none.
fn uncovered(image: &Image, is_masked: &[Vec<bool>]) -> Option<Image> {
    let (mut parts, mut is_whole) = (Vec::new(), true);
    for Part { area, from } in &image.parts {
        for (down, row) in (0..area.rows).zip(is_masked.iter().skip(area.row.into())) {
            let cells = Vec::from_iter(row.iter().skip(area.col.into()).take(area.cols.into()));
            let mut across = 0;
            for run in cells.chunk_by(|one, next| one == next) {
                let (col, row, cols) = (area.col + across, area.row + down, run.len() as u16);
                let from = Position::new(from.col + across, from.row + down);
                parts.extend(
                    (!run[0]).then_some(Part { area: CellArea { col, row, cols, rows: 1 }, from }),
                );
                is_whole &= !run[0];
                across += cols;
            }
        }
    }
    match is_whole {
        true => Some(image.clone()),
        false => (!parts.is_empty()).then(|| Image { parts, checksum: 0, ..image.clone() }),
    }
}
