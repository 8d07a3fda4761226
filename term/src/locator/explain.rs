//! Says what a locator found, or what came near, and points at each place in its row.

use std::fmt::Write;

use super::Locator;
use super::resolve::{Lack, Rejection, Resolution};
use super::similar::similar;
use crate::{Match, Needle, Region};

/// The most places that are shown.
const SHOWN: usize = 6;
/// How many cells of a row are shown on each side of a place's start.
const CONTEXT: u16 = 100;

impl Resolution<'_> {
    /// The matches, or else why there are none and what came near. The first line is a sentence,
    /// and the rest are indented.
    pub fn explain(&self) -> String {
        let locator = self.locator;
        if !self.matches.is_empty() {
            let count = match self.matches.len() {
                1 => "1 match".to_owned(),
                count => format!("{count} matches"),
            };
            let places = self.matches.iter().map(|it| (it, described(it)));
            return format!("{locator} has {count}:{}", self.pointed_at(places));
        }
        match &self.lack {
            Some(Lack::Place(place)) => return place.explain(),
            Some(Lack::Box(inside)) => {
                let places = inside.matches.iter().map(|it| (it, described(it)));
                return format!(
                    "no box is drawn around {}:{}",
                    inside.locator,
                    self.pointed_at(places)
                );
            }
            Some(Lack::Cells(region)) => {
                return format!("the region {region} is outside the {} screen", self.screen.size);
            }
            None => {}
        }
        let near = self.near();
        if near.is_empty() {
            return format!("{locator} is not on the screen");
        }
        let places = near.iter().map(|(it, fault)| (it, fault.clone()));
        format!("{locator} is not on the screen; these come near:{}", self.pointed_at(places))
    }

    /// The places that [`explain`](Self::explain) says come near.
    pub fn nearest(&self) -> Vec<Match> {
        let near = (self.matches.is_empty() && self.lack.is_none()).then(|| self.near());
        near.into_iter().flatten().take(SHOWN).map(|(place, _)| place).collect()
    }

    /// The places that almost match, the nearest first, each with what is wrong with it.
    fn near(&self) -> Vec<(Match, String)> {
        if !self.rejected.is_empty() {
            // Those that were rejected last have met the most conditions.
            let stages = self.rejected.chunk_by(|one, next| {
                std::mem::discriminant(&one.1) == std::mem::discriminant(&next.1)
            });
            return stages.rev().flatten().map(|(it, why)| (it.clone(), fault(it, *why))).collect();
        }
        let steps = std::iter::successors(Some(self.locator), |it| it.of.as_deref());
        let first = steps.last().unwrap_or(self.locator);
        if let Some(scope) = &first.within
            && let Ok(anywhere) = (Locator { within: None, ..first.clone() }).resolve(self.screen)
            && !anywhere.matches.is_empty()
        {
            let why = Rejection::Outside(scope);
            return anywhere.matches.iter().map(|it| (it.clone(), fault(it, why))).collect();
        }
        let places = match first.needle() {
            Ok(Some(Needle::Text(text))) => similar(self.screen, text),
            Ok(Some(Needle::Regex(regex))) => {
                let any_case = Needle::regex(&format!("(?i){regex}"));
                let mut found = any_case.map(|it| self.screen.find_all(it)).unwrap_or_default();
                found.retain(|it| !it.text.is_empty());
                found
            }
            _ => self.other_runs(first.link.is_some()),
        };
        let with_words = |it: Match| {
            let words = match first.text {
                Some(_) => format!("reads {:?}", it.text),
                None => described(&it),
            };
            (it, words)
        };
        places.into_iter().map(with_words).collect()
    }

    /// The links that are on the screen, or else the texts that have any style.
    fn other_runs(&self, are_links: bool) -> Vec<Match> {
        let runs: Vec<_> = match are_links {
            true => self.screen.links().iter().map(|it| (it.col, it.row, it.width)).collect(),
            false => self.screen.spans().iter().map(|it| (it.col, it.row, it.width)).collect(),
        };
        let runs = runs.into_iter().map(|(col, row, cols)| Region { col, row, cols, rows: 1 });
        let found = runs.map(|run| Match::new(self.screen, self.screen.text_in(run), vec![run]));
        found.filter(|it| it.text.contains(char::is_alphanumeric)).collect()
    }

    /// Three lines for each of the first few places: what is said of it, its row, and carets.
    fn pointed_at<'m>(&self, places: impl ExactSizeIterator<Item = (&'m Match, String)>) -> String {
        let (mut lines, rest) = (String::new(), places.len().saturating_sub(SHOWN));
        for (place, words) in places.take(SHOWN) {
            let run = place.cells[0];
            let from = run.col.saturating_sub(CONTEXT);
            let shown = Region {
                col: from,
                cols: self.screen.size.cols.min(run.col + CONTEXT) - from,
                ..run
            };
            let text = self.screen.text_in(shown);
            let (gap, carets) =
                (usize::from(run.col - from), "^".repeat(run.cols.min(CONTEXT).into()));
            _ = write!(lines, "\n  at {} it {words}", place.start);
            _ = write!(
                lines,
                "\n  {:>4} | {}\n       | {:gap$}{carets}",
                run.row,
                text.trim_end(),
                ""
            );
        }
        if rest > 0 {
            _ = write!(lines, "\n  and {rest} more");
        }
        lines
    }
}

fn described(found: &Match) -> String {
    match &found.link {
        Some(url) => format!("is {} and links to {url}", found.style_words()),
        None => format!("is {}", found.style_words()),
    }
}

fn fault(found: &Match, rejection: Rejection<'_>) -> String {
    match (rejection, &found.link) {
        (Rejection::Style, _) => format!("is {}", found.style_words()),
        (Rejection::Link, Some(url)) => format!("links to {url}"),
        (Rejection::Link, None) => "is not one link".to_owned(),
        (Rejection::Outside(scope), _) => format!("is outside {scope}"),
        (Rejection::Misplaced(relation, other), _) => format!("is not {relation} {other}"),
        (Rejection::NotPicked(index, count), _) => format!("is match {index}, of only {count}"),
    }
}
