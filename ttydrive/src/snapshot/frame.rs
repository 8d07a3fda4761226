//! What a comparison takes of a screen: which part, and what the masks make of it.

use super::{Mask, Options, mask};
use crate::{Cell, Error, ErrorKind, Locator, Position, Region, Result, Screen};

/// The facts about one screen that its masked view no longer shows.
#[derive(Clone, Default)]
pub struct Frame {
    /// The part that is compared, unless that is all.
    pub region: Option<Region>,
    /// Where each masked text starts, counted from that part's corner like all that follows.
    pub fields: Vec<Position>,
    /// The regions that are masked whatever they hold.
    pub left_out: Vec<Region>,
    /// Why the screen can neither match nor be recorded.
    pub fault: Option<Error>,
}

/// The part of `screen` that `options` ask for.
pub fn part(screen: &Screen, options: &Options) -> Result<Region> {
    let Some(scope) = &options.within else { return Ok(screen.size.into()) };
    let locator = Locator::from(scope.clone());
    let resolved = locator.resolve(screen)?;
    let gone = || Error::new(ErrorKind::Unmet, resolved.explain(), "compare with the screen");
    resolved.only()?.map(|it| it.area()).ok_or_else(|| gone().with_screen(screen.text()))
}

impl Frame {
    /// `view` is what is left of `screen` for the comparison.
    pub fn of(screen: &Screen, view: &Screen, options: &Options) -> Self {
        let part = match part(screen, options) {
            Ok(part) => part,
            Err(fault) => return Self { fault: Some(fault), ..Self::default() },
        };
        let fields = mask::fields(screen, &options.masks).into_iter();
        let left_out = options.masks.iter().filter_map(|mask| match mask {
            Mask::Region(region) => region.relative_to(part),
            _ => None,
        });
        let fields = fields.filter_map(|run| run.relative_to(part));
        let is_hollow = is_empty(view) && is_covered(screen, part, &options.masks);
        Self {
            region: options.within.is_some().then_some(part),
            fields: fields.map(|run| Position::new(run.col, run.row)).collect(),
            left_out: left_out.collect(),
            fault: is_hollow.then(|| {
                let message = "the masks cover all of the text, so any screen would match";
                Error::new(ErrorKind::Unmet, message, "mask only what changes from run to run")
                    .with_screen(screen.text())
            }),
        }
    }
}

fn is_empty(screen: &Screen) -> bool {
    let mut cells = screen.rows.iter().flat_map(|row| &row.cells);
    cells.all(Cell::is_space) && screen.images.shown.is_empty()
}

/// Whether it is because of the masks that `part` looks empty. A blank screen can be a baseline.
fn is_covered(screen: &Screen, part: Region, masks: &[Mask]) -> bool {
    let has_text = screen.crop(part).is_some_and(|it| !it.text().is_empty());
    has_text || mask::coverage(screen, part, masks).iter().flatten().all(|it| *it)
}
