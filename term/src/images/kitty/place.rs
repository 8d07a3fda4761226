//! Shows an image that kitty's protocol has sent.

use std::sync::Arc;

use alacritty_terminal::event::EventListener;

use super::command::Command;
use crate::images::bitmap::{Extent, checked, fitted, scaled};
use crate::images::store::{Key, Placement, Site};
use crate::images::surface::{Laying, Surface};
use crate::images::{Fault, Framed, Protocol, Rect};

pub fn obey(
    command: &Command,
    image: Key,
    surface: &mut Surface<'_, impl EventListener>,
) -> Result<(), Fault> {
    if command.has_parent {
        return Err(Fault::Unsupported);
    }
    let (bitmap, cell) = (surface.store.images[&image].bitmap.clone(), surface.cell);
    let source = source(command, bitmap.extent())?;
    let target = target(command, (source.width, source.height), cell)?;
    let framed = Arc::new(Framed { bitmap, source, target, cell });
    let (start, cells) = (surface.cursor(), framed.cells());
    let site = if command.is_virtual { Site::Placeholders } else { surface.site(start.col) };
    // Placing again under the same id moves the placement.
    let (id, z) = (command.placement, command.z);
    if id != 0 {
        surface.store.placements.retain(|_, old| (old.image, old.id) != (image, id));
    }
    let moves_cursor = !command.keeps_cursor && !command.is_virtual;
    let placement = Placement { image, protocol: Protocol::Kitty, framed, id, z, site };
    surface.lay(placement, start.row, Laying { cells, moves_cursor, replaces: false });
    if moves_cursor {
        surface.move_or_wrap_to(start.col + cells.0);
    }
    Ok(())
}

/// The part of an `image` that is asked for.
fn source(command: &Command, image: Extent) -> Result<Rect, Fault> {
    let length = |start: u32, asked: u32, whole: u32| match whole.saturating_sub(start) {
        0 => Err(Fault::Unreadable),
        rest if asked == 0 => Ok(rest),
        rest => Ok(rest.min(asked)),
    };
    let &Command { x, y, crop, .. } = command;
    Ok(Rect { x, y, width: length(x, crop.0, image.0)?, height: length(y, crop.1, image.1)? })
}

/// Where a `source` of this extent goes. It keeps its shape unless both columns and rows are given.
fn target(command: &Command, source: Extent, cell: Extent) -> Result<Rect, Fault> {
    let (x, y) = (command.offset.0.min(cell.0 - 1), command.offset.1.min(cell.1 - 1));
    let across = command.cells.0.saturating_mul(cell.0).saturating_sub(x);
    let down = command.cells.1.saturating_mul(cell.1).saturating_sub(y);
    let room = match (across, down) {
        (0, 0) => source,
        (_, 0) => checked(across.into(), scaled(source.1, across, source.0))?,
        (0, _) => checked(scaled(source.0, down, source.1), down.into())?,
        _ => checked(across.into(), down.into())?,
    };
    // Among placeholders it always keeps its shape, in the middle of its cells.
    let (width, height) = if command.is_virtual { fitted(source, room) } else { room };
    Ok(Rect { x: x + (room.0 - width) / 2, y: y + (room.1 - height) / 2, width, height })
}
