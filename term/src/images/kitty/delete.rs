//! Kitty's `a=d`. A small letter removes placements, and its capital also frees their images.

use std::collections::BTreeSet;

use alacritty_terminal::event::EventListener;
use alacritty_terminal::grid::Dimensions;

use super::command::Command;
use super::named;
use crate::images::store::{Key, Placement};
use crate::images::surface::Surface;
use crate::images::{CellArea, Protocol, marks, visible};

pub fn obey(command: &Command, surface: &mut Surface<'_, impl EventListener>) {
    let (target, cursor) = (command.target.to_ascii_lowercase(), surface.cursor());
    let (store, grid) = (&mut *surface.store, surface.term.grid());
    let mut images: BTreeSet<Key> = match target {
        b'i' | b'n' => named(command, store).into_iter().collect(),
        b'r' => {
            let ids = command.x.max(1)..=command.y;
            store.images.iter().filter(|(_, it)| ids.contains(&it.id)).map(|it| *it.0).collect()
        }
        _ => BTreeSet::new(),
    };
    // The command counts cells from 1.
    let (col, row) = (command.x.wrapping_sub(1), command.y.wrapping_sub(1));
    let is_hit = |area: CellArea, z: i32| match target {
        0 | b'a' => true,
        b'c' => area.has_col(cursor.col.into()) && area.has_row(cursor.row.into()),
        b'p' => area.has_col(col) && area.has_row(row),
        b'q' => area.has_col(col) && area.has_row(row) && z == command.z,
        b'x' => area.has_col(col),
        b'y' => area.has_row(row),
        b'z' => z == command.z,
        _ => false,
    };
    let (found, size) = (marks::find(grid), (grid.columns() as u16, grid.screen_lines() as u16));
    let goes = |key: &Key, it: &mut Placement| {
        let parts = found.get(key).map(|runs| visible::parts(it, runs, size)).unwrap_or_default();
        let is_named = command.placement == 0 || command.placement == it.id;
        images.contains(&it.image) && is_named
            || it.protocol == Protocol::Kitty && parts.iter().any(|part| is_hit(part.area, it.z))
    };
    let gone: Vec<_> = store.placements.extract_if(.., goes).map(|(_, it)| it.image).collect();
    if command.target.is_ascii_uppercase() {
        images.extend(gone);
        for image in images.difference(&store.placed()) {
            store.images.remove(image);
        }
    }
}
