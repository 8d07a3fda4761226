//! The one function from a locator and a screen to matches.

use super::boxes::Boxes;
use super::runs::runs;
use super::style_words::StyleWords;
use super::{Locator, Relation, Scope};
use crate::{Error, Match, Position, Region, Result, Screen, Step, hint};

/// What a [`Locator`] finds on one screen.
pub struct Resolution<'a> {
    /// The matches, in reading order.
    pub matches: Vec<Match>,
    pub(super) locator: &'a Locator,
    pub(super) screen: &'a Screen,
    /// The candidates that failed a condition.
    pub(super) rejected: Vec<(Match, Rejection<'a>)>,
    /// The places that it goes by and which are not there.
    pub(super) lack: Option<Lack<'a>>,
    /// A place that it goes by and which is there more than once.
    unclear: Option<Box<Self>>,
    /// It picks by number among matches that depend on which of those places was meant.
    is_guess: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Rejection<'a> {
    Style,
    Link,
    Outside(&'a Scope),
    Misplaced(Relation, &'a Locator),
    /// Its index among so many, of which another was asked for.
    NotPicked(usize, usize),
}

pub(super) enum Lack<'a> {
    /// This has no match.
    Place(Box<Resolution<'a>>),
    /// This has matches, with no box around them.
    Box(Box<Resolution<'a>>),
    /// This is off the screen.
    Cells(Region),
}

impl Locator {
    /// Its matches on `screen`. It fails only where [`check`](Self::check) does.
    pub fn resolve<'a>(&'a self, screen: &'a Screen) -> Result<Resolution<'a>> {
        self.check()?;
        self.resolve_checked(screen)
    }

    fn resolve_checked<'a>(&'a self, screen: &'a Screen) -> Result<Resolution<'a>> {
        let mut found = match &self.of {
            Some(earlier) => Resolution { locator: self, ..earlier.resolve_checked(screen)? },
            None => Resolution {
                matches: Vec::new(),
                locator: self,
                screen,
                rejected: Vec::new(),
                lack: None,
                unclear: None,
                is_guess: false,
            },
        };
        let style = StyleWords::read(&self.style)?;
        let regions = found.regions()?;
        match (&self.of, &self.within) {
            (Some(_), Some(scope)) => found.keep(Rejection::Outside(scope), |it| {
                regions.iter().any(|region| region.encloses(it.area()))
            }),
            (Some(_), None) => {}
            (None, _) => found.matches = self.candidates(screen, &regions, &style)?,
        }
        for (relation, other) in self.relations() {
            found.relate(relation, other, &regions)?;
        }
        found.keep(Rejection::Style, |it| it.styles().all(|own| style.fit(own)));
        found.keep(Rejection::Link, |it| self.link.is_none() || it.link == self.link);
        found.pick();
        Ok(found)
    }

    fn candidates(
        &self,
        screen: &Screen,
        regions: &[Region],
        style: &StyleWords,
    ) -> Result<Vec<Match>> {
        let needle = self.needle()?;
        let search = |part: &Screen| match needle {
            Some(needle) => {
                part.find_all(needle).into_iter().filter(|it| !it.text.is_empty()).collect()
            }
            None if self.style.is_empty() && self.link.is_none() => {
                let rows =
                    (0..part.rows.len()).map(|row| Region::in_row(row, 0..part.size.cols.into()));
                vec![Match::new(part, part.text(), rows.collect())]
            }
            None => runs(part, style, self.link.as_deref()),
        };
        if self.within.is_none() {
            return Ok(search(screen));
        }
        let in_region = |region: &Region| {
            let found = screen.crop(*region).iter().flat_map(search).collect::<Vec<_>>();
            found.into_iter().map(|it| it.uncropped(*region)).collect::<Vec<_>>()
        };
        let mut all: Vec<_> = regions.iter().flat_map(in_region).collect();
        // One box may lie in another.
        all.sort_by_key(|it| (order(it.start), order(it.end)));
        all.dedup_by_key(|it| (it.start, it.end));
        Ok(all)
    }
}

/// What sorts cells into reading order.
fn order(position: Position) -> (u16, u16) {
    (position.row, position.col)
}

impl<'a> Resolution<'a> {
    /// Whether the box, region and other places that the locator goes by are all there.
    pub fn has_bearings(&self) -> bool {
        self.lack.is_none()
    }

    /// The one match that an action needs, if there is any. Several are refused.
    pub fn only(&self) -> Result<Option<&Match>> {
        let (unclear, hint) = match (&self.matches[..], &self.unclear) {
            ([], _) => return Ok(None),
            ([_], Some(unclear)) if self.is_guess => {
                (&**unclear, "go by a text that is there only once".into())
            }
            ([only], _) => return Ok(Some(only)),
            _ if self.locator.text.is_none() && self.locator.within.is_some() => {
                (self, "go by a text that is in only one box, or give a region".into())
            }
            _ => {
                let [beside, within, nth] = ["beside", "within", "nth"].map(Step::option);
                (self, hint!["say which one with ", beside, ", ", within, " or ", nth])
            }
        };
        let message = format!("only one match is allowed, and {}", unclear.explain());
        Err(Error::refused(message, hint).with_screen(self.screen.text()))
    }

    /// The cell at which the mouse aims for `found`, which is one of the matches.
    pub fn middle_of(&self, found: &Match) -> Position {
        let mut run = found.cells[(found.cells.len() - 1) / 2];
        // A text of several lines takes in the blanks after each.
        if found.cells.len() > 1 && found.area().cols == self.screen.size.cols {
            run = self.screen.trimmed(run);
        }
        Position::new(run.col + (run.cols - 1) / 2, run.row)
    }

    /// The parts of the screen in which to look.
    fn regions(&mut self) -> Result<Vec<Region>> {
        let whole = Region::from(self.screen.size);
        let (regions, lack) = match &self.locator.within {
            None => return Ok(vec![whole]),
            Some(Scope::Region(region)) => {
                (Vec::from_iter(region.shared_with(whole)), Lack::Cells(*region))
            }
            Some(Scope::Around(inside)) => {
                let inside = Box::new(inside.resolve_checked(self.screen)?);
                if inside.matches.is_empty() {
                    (Vec::new(), Lack::Place(inside))
                } else {
                    let boxes = Boxes::on(self.screen);
                    let around = inside.matches.iter().filter_map(|it| boxes.around(it.area()));
                    let mut regions: Vec<_> = around.collect();
                    regions.sort();
                    regions.dedup();
                    (regions, Lack::Box(inside))
                }
            }
        };
        if regions.is_empty() {
            self.lack.get_or_insert(lack);
        }
        Ok(regions)
    }

    fn relate(&mut self, relation: Relation, other: &'a Locator, regions: &[Region]) -> Result<()> {
        let mut places = other.resolve_checked(self.screen)?;
        let is_inside = |it: &Match| regions.iter().any(|region| region.encloses(it.area()));
        if places.matches.iter().any(is_inside) {
            places.matches.retain(is_inside);
        }
        let (first, last) = (places.matches.first(), places.matches.last());
        let mut rows = vec![false; self.screen.rows.len()];
        places.matches.iter().for_each(|it| rows[it.area().lines()].fill(true));
        self.keep(Rejection::Misplaced(relation, other), |it| match relation {
            Relation::After => first.is_some_and(|first| order(first.end) < order(it.start)),
            Relation::Before => last.is_some_and(|last| order(it.end) < order(last.start)),
            Relation::Beside => rows[it.area().lines()].contains(&true),
        });
        match first.zip(last).map(|(first, last)| (first.start, last.start)) {
            None => _ = self.lack.get_or_insert(Lack::Place(Box::new(places))),
            Some((first, last)) if first == last => {}
            Some((first, last)) if relation == Relation::Beside && first.row == last.row => {}
            Some(_) => self.unclear = Some(Box::new(places)),
        }
        Ok(())
    }

    fn keep(&mut self, rejection: Rejection<'a>, is_kept: impl Fn(&Match) -> bool) {
        let rejected = self.matches.extract_if(.., |it| !is_kept(it));
        self.rejected.extend(rejected.map(|it| (it, rejection)));
    }

    fn pick(&mut self) {
        let count = self.matches.len();
        if !self.locator.picks() || count == 0 {
            return;
        }
        let wanted = self.locator.nth.unwrap_or(count - 1);
        self.is_guess |= self.unclear.is_some() && count > 1;
        self.rejected.clear();
        if wanted < count {
            self.matches = vec![self.matches.swap_remove(wanted)];
        } else {
            let numbered = self.matches.drain(..).enumerate();
            self.rejected.extend(numbered.map(|(at, it)| (it, Rejection::NotPicked(at, count))));
        }
    }
}
