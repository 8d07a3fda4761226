//! Telling which item of a list is selected.
//!
//! Anything that one item has and the others lack may mark the selection, or may only decorate
//! that item. A look can guess. An arrow key settles it, since only the selection's mark moves.

use std::ops::Range;

use super::list::{Entry, List, TickKind, Ticks, is_grey};
use super::menu::{SCROLL_SIGNS, is_pointer};
use super::words::has_question_sign;
use super::{Form, Menu, background, unframed};
use crate::{Color, Screen, Underline};

/// How many columns before a label are searched for a mark.
const GUTTER: usize = 6;
/// The weight of a cue that nothing but a selection is drawn with.
const SURE: u32 = 1000;

/// What may mark the selection.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Cue {
    /// The pointer or background by which a [`Form`] knows its menu.
    Drawn,
    /// A look, `offset` columns before the label. A `heading` above the items may have it too.
    Look { look: Look, offset: usize, heading: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    Sign(char),
    Cursor,
    Foreground(Color),
    Background((bool, Color)),
    Bold,
    Italic,
    Underlined,
    Undimmed,
}

/// Ways to read a screen as a menu, each with the cue that it goes by.
#[derive(Clone)]
pub struct Readings(Vec<(Cue, Menu)>);

/// How one menu marks its selection.
#[derive(Clone)]
pub struct Selection {
    cues: Vec<Cue>,
    area: (Range<usize>, Range<usize>),
    /// Its ticks stay where they are when the selection moves.
    has_ticks: bool,
}

impl Look {
    /// The looks of `entry`, each with its distance from the label.
    fn all(screen: &Screen, entry: &Entry) -> Vec<(Self, usize)> {
        let (cells, label) = (&screen.rows[entry.row].cells, entry.gutter.end);
        let mut looks = Vec::new();
        for (offset, col) in (entry.gutter.start..=label).rev().enumerate().take(GUTTER + 1) {
            let (ch, style) = (cells[col].ch, cells[col].style);
            let is_tick = entry.tick.is_some_and(|tick| tick.col == col);
            let is_text = ch != ' ' && (offset == 0 || !SCROLL_SIGNS.contains(ch) || ch == '▌');
            let own = [
                (
                    offset == 0 || background(style) != background(cells[label].style),
                    Self::Background(background(style)),
                ),
                (is_text, Self::Foreground(style.fg)),
                (is_text && style.bold, Self::Bold),
                (is_text && style.italic, Self::Italic),
                (is_text && style.underline != Underline::None, Self::Underlined),
                (is_text && !style.dim, Self::Undimmed),
            ];
            // A pointer keeps its column where the items are indented unevenly.
            looks.extend((is_text && offset > 0 && !is_tick).then_some((Self::Sign(ch), 1)));
            looks.extend(own.into_iter().filter(|(has, _)| *has).map(|(_, look)| (look, offset)));
        }
        let cursor = screen.cursor.position;
        let is_here =
            usize::from(cursor.row) == entry.row && entry.gutter.contains(&usize::from(cursor.col));
        looks.extend((screen.cursor.visible && is_here).then_some((Self::Cursor, 0)));
        looks
    }

    /// How much it makes an item stand out. Plain text has 1.
    fn weight(self) -> u32 {
        match self {
            Self::Background((false, Color::Default)) => 0,
            Self::Foreground(color) if is_grey(color) => 0,
            Self::Foreground(Color::Default | Color::Indexed(7)) | Self::Sign(_) => 1,
            Self::Foreground(_) | Self::Undimmed | Self::Italic => 2,
            Self::Bold | Self::Underlined | Self::Cursor => 3,
            Self::Background(_) => 6,
        }
    }
}

impl Cue {
    fn weight(&self) -> u32 {
        match self {
            Self::Drawn => SURE,
            Self::Look { look: Look::Sign(sign), .. } if is_pointer(*sign) => SURE,
            // What stands before a label often tells of its tick.
            Self::Look { look, offset: 0, .. } => 4 * look.weight(),
            Self::Look { look, .. } => look.weight(),
        }
    }

    fn has_heading(&self) -> bool {
        matches!(self, Self::Look { heading: Some(_), .. })
    }
}

impl Readings {
    pub fn of(screen: &Screen) -> Self {
        let Form { field, menu, buttons, .. } = Form::read(screen);
        let caret = field.as_ref().filter(|_| screen.alternate && screen.cursor.visible);
        // The colours of an editor's text mark nothing.
        let is_plain_text = |list: &List| {
            let holds = |(row, col)| {
                list.entries.iter().any(|it| it.row == row && it.gutter.contains(&col))
            };
            caret.is_some_and(|it| !it.is_filter() && !it.is_drawn && !holds(it.caret))
        };
        // `○ Yes / ● No` starts as an item with an empty box does.
        let is_buttons = |list: &List| {
            buttons.as_ref().is_some_and(|it| list.entries.iter().all(|entry| entry.row == it.row))
        };
        let lists =
            List::all(screen).into_iter().filter(|it| !is_plain_text(it) && !is_buttons(it));
        let by_looks = lists.flat_map(|list| readings_of(&list, screen));
        let live = by_looks.filter(|(_, menu)| menu.is_live(screen, field.as_ref()));
        Self(menu.map(|menu| (Cue::Drawn, menu)).into_iter().chain(live).collect())
    }

    /// The menu that a look at `screen` is enough to find, and how it marks its selection.
    pub fn likely(screen: &Screen) -> Option<(Menu, Selection)> {
        let selection = Self::of(screen).guess().filter(|it| it.is_likely(screen))?;
        let menu = selection.read(screen).filter(|it| it.items.len() > 1 || it.ticks.is_some())?;
        Some((menu, selection))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any could be a menu, and not just a line of text.
    pub fn has_a_list(&self) -> bool {
        let is_list = |menu: &Menu| menu.items.len() > 1 || menu.ticks.is_some();
        self.0.iter().any(|(cue, menu)| *cue == Cue::Drawn || is_list(menu))
    }

    /// Whether any has several items, of which `label` names one.
    pub fn offer(&self, label: &str) -> bool {
        self.0.iter().any(|(_, menu)| menu.items.len() > 1 && !menu.find(label).is_empty())
    }

    /// The likeliest selection, by the look alone.
    pub fn guess(&self) -> Option<Selection> {
        // A filled circle on the item that stands out most is no tick, but the selection.
        let is_circled = |menu: &Menu| {
            let ticks = menu.ticks.as_ref();
            ticks.is_some_and(|it| it.kind == TickKind::Circle && it.on[menu.selected])
        };
        let is_a_list = |cue: &Cue, menu: &Menu| {
            let is_empty_box = menu.is_ticked(0) == Some(false);
            menu.items.len() > 1 || cue.weight() == SURE || is_empty_box || self.is_drawn_at(menu)
        };
        let mut ticked = self.only(|cue, menu| menu.ticks.is_some() && is_a_list(cue, menu));
        if ticked.winner().is_none() {
            ticked = ticked.only(|_, menu| self.agrees_with_drawn(menu));
        }
        let checklist = Some(ticked).filter(|it| it.winner().is_some_and(|it| !is_circled(it)));
        let drawn = |least| self.only(|cue, menu| *cue == Cue::Drawn && menu.items.len() >= least);
        let styled = self.only(|cue, menu| menu.items.len() > 1 && !cue.has_heading());
        (checklist.and_then(|it| it.best(true)))
            .or_else(|| drawn(2).best(false))
            .or_else(|| styled.best(false))
            .or_else(|| drawn(1).best(false))
    }

    /// Those of `now` whose selection is on another item than it is in these.
    pub fn moved(&self, now: &Self) -> Self {
        now.only(|cue, after| self.earlier(cue, after).is_some_and(|it| it.moves_to(after)))
    }

    /// Those of `moved` whose selection has gone the way of the key, and not wrapped round.
    pub fn went_along(&self, moved: &Self, is_forward: bool) -> Self {
        moved.only(|cue, after| {
            self.earlier(cue, after).is_some_and(|before| {
                after.selected == before.selected
                    || (after.selected > before.selected) == is_forward
            })
        })
    }

    /// Whether `moved` may hold the look of an item that the selection has just left, as when two
    /// items have swapped their colours.
    pub fn leave_doubt(&self, moved: &Self, is_forward: bool) -> bool {
        moved.0.iter().all(|(cue, _)| cue.weight() < SURE)
            && (moved.0.iter().any(|(_, menu)| menu.row != moved.0[0].1.row)
                || self.went_along(moved, is_forward).0.len() < moved.0.len())
    }

    fn earlier(&self, cue: &Cue, after: &Menu) -> Option<&Menu> {
        // A pointer may have crossed a heading, into what reads as another list.
        let is_same_list = |before: &Menu| {
            *cue == Cue::Drawn || after.items.len() > 1 && overlap(&before.area, &after.area)
        };
        self.0.iter().find(|(own, it)| own == cue && is_same_list(it)).map(|(_, menu)| menu)
    }

    /// The selection that these prove, which have [`moved`](Self::moved) from `earlier`.
    pub fn proven(&self, earlier: &Self) -> Option<Selection> {
        let is_alone = |menu: &Menu| {
            let ticks = menu.ticks.iter().flat_map(|it| it.on.iter().enumerate());
            ticks.filter(|(_, is_on)| **is_on).map(|(at, _)| at).eq([menu.selected])
        };
        let follows = |cue: &Cue, menu: &Menu| {
            is_alone(menu) && earlier.0.iter().any(|(own, menu)| own == cue && is_alone(menu))
        };
        let ticked = self.only(|_, menu| menu.ticks.is_some() && self.agrees_with_drawn(menu));
        let checklist = ticked.only(|cue, menu| !follows(cue, menu));
        let drawn = self.only(|cue, _| *cue == Cue::Drawn);
        match &drawn.0[..] {
            _ if !checklist.is_empty() => checklist.best(true),
            // Enter at a checklist whose ticks cannot be read would confirm who knows what.
            [(_, menu)] if menu.has_boxes() => ticked.best(false),
            [_] => drawn.best(false),
            _ => self.best(false),
        }
    }

    fn only(&self, is_kept: impl Fn(&Cue, &Menu) -> bool) -> Self {
        Self(self.0.iter().filter(|(cue, menu)| is_kept(cue, menu)).cloned().collect())
    }

    fn agrees_with_drawn(&self, menu: &Menu) -> bool {
        self.0.iter().all(|(cue, drawn)| *cue != Cue::Drawn || drawn.row == menu.row)
    }

    fn is_drawn_at(&self, menu: &Menu) -> bool {
        self.0.iter().any(|(cue, drawn)| *cue == Cue::Drawn && overlap(&drawn.area, &menu.area))
    }

    /// The menu whose selected item stands out at least twice as much as any other.
    fn winner(&self) -> Option<&Menu> {
        let weight = |menu: &Menu| -> u32 {
            let same = self.0.iter().filter(|(_, other)| other == menu);
            same.map(|(cue, _)| cue.weight()).sum()
        };
        let menus = || self.0.iter().map(|(_, menu)| menu);
        let best = menus().max_by_key(|menu| weight(menu))?;
        let is_rival = |other: &Menu| other.row != best.row && 2 * weight(other) > weight(best);
        (weight(best) > 0 && !menus().any(is_rival)).then_some(best)
    }

    fn best(&self, has_ticks: bool) -> Option<Selection> {
        let best = self.winner()?;
        let cues = self.0.iter().filter(|(_, menu)| menu == best).map(|(cue, _)| cue.clone());
        Some(Selection { cues: cues.collect(), area: best.area.clone(), has_ticks })
    }
}

impl Selection {
    /// Its menu as `screen` shows it, unless that leaves the selection in doubt.
    pub fn read(&self, screen: &Screen) -> Option<Menu> {
        if self.cues == [Cue::Drawn] {
            return Form::read(screen).menu;
        }
        let own = Readings::of(screen).only(|cue, menu| {
            self.cues.contains(cue)
                && overlap(&self.area, &menu.area)
                && (menu.ticks.is_some() || !self.has_ticks)
        });
        let menu = own.winner()?.clone();
        Some(Menu { ticks: menu.ticks.filter(|_| self.has_ticks), ..menu })
    }

    pub fn has_ticks(&self) -> bool {
        self.has_ticks
    }

    /// Whether it is marked by a pointer or a bar, and not just by a look that could be decoration.
    pub fn is_plain_to_see(&self) -> bool {
        self.cues.iter().any(|cue| cue.weight() == SURE)
    }

    /// Whether a look at `screen` is enough to call it a menu.
    fn is_likely(&self, screen: &Screen) -> bool {
        let above = self.area.0.start.checked_sub(1).map(|row| screen.rows[row].text());
        let is_asked = above.is_some_and(|text| has_question_sign(unframed(&text)));
        self.is_plain_to_see() || self.has_ticks || is_asked || !screen.cursor.visible
    }
}

/// `list` as a menu, once for each look that only one of its items has.
fn readings_of(list: &List, screen: &Screen) -> Vec<(Cue, Menu)> {
    let looks: Vec<_> = list.entries.iter().map(|entry| Look::all(screen, entry)).collect();
    let mut readings = Vec::new();
    for (at, own) in looks.iter().enumerate() {
        for mark @ (look, offset) in own {
            let has_it = |other: &Vec<_>| other.contains(mark);
            if looks[at + 1..].iter().any(has_it) {
                continue;
            }
            let heading = looks[..at].iter().rposition(has_it);
            let first = heading.map_or(0, |heading| heading + 1);
            let entries = &list.entries[first..];
            if heading.is_none() || list.kind.is_none() && entries.len() > 1 {
                let heading = heading.map(|heading| list.entries[heading].text.clone());
                let cue = Cue::Look { look: *look, offset: *offset, heading };
                readings.push((cue, menu_of(entries, at - first, list.kind)));
            }
        }
    }
    readings
}

fn menu_of(entries: &[Entry], selected: usize, kind: Option<TickKind>) -> Menu {
    let on = || entries.iter().map(|entry| entry.tick.is_some_and(|tick| tick.is_on)).collect();
    let (first, last) = (&entries[0], &entries[entries.len() - 1]);
    Menu {
        items: entries.iter().map(|entry| entry.text.clone()).collect(),
        selected,
        row: entries[selected].row,
        ticks: kind.map(|kind| Ticks { kind, on: on() }),
        area: (first.row..last.row + 1, first.gutter.start..first.end),
    }
}

fn overlap(one: &(Range<usize>, Range<usize>), other: &(Range<usize>, Range<usize>)) -> bool {
    let meet = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
    meet(&one.0, &other.0) && meet(&one.1, &other.1)
}

#[cfg(test)]
mod tests {
    use super::super::ShownMenu;
    use super::super::tests::screen;

    #[test]
    fn a_hint_gives_a_checklist_away() {
        for (hint, is_checklist) in [
            ("Space selects, Enter confirms", true),
            ("(<space> to toggle, <enter> to submit)", true),
            ("Enter or Space to select", false),
            ("Use arrow-keys. Return to submit.", false),
        ] {
            let found = super::super::has_keys_to_tick_and_confirm(&screen(hint));
            assert_eq!(found, is_checklist, "{hint}");
        }
    }

    #[test]
    fn columns_under_a_heading_are_no_menu() {
        let columns = "\x1b[?1049h\x1b[?25lme@host /home/me/dir\n\x1b[7m dir    \x1b[m  a.txt";
        assert_eq!(ShownMenu::read(&screen(columns)), None);
    }

    #[test]
    fn a_menu_is_listed_by_its_look() {
        for (drawing, listed) in [
            ("? Pick\none\n\x1b[36mtwo\x1b[m\nsix", "menu: one | >two | six"),
            ("◆ Pick\n│ ● one\n│ ○ two", "menu: >one | two"),
            ("? Pick\n❯◯ one\n == More ==\n\n   ◉ two", "checklist: >one | [x] two"),
            ("✔ Name\n? Pick\n  ◉ one\n❯ ◯ two", "checklist: [x] one | >two"),
            (" >two\n> one\n  2/2 (1)", "checklist: [x] two | >one"),
            ("run it\nPick\n\x1b[7m one\x1b[m\n two", "menu: >one | two"),
            ("Pick\n   (Use arrow keys)\n » one\n   (none)", "menu: >one | (none)"),
            ("Pick\n√one\n \x1b[7mtwo\x1b[m\n six", "checklist: [x] one | >two | six"),
            ("> [ ] one\n  [√] two", "checklist: >one | [x] two"),
            ("\x1b[?1049hone\x1b[11H\x1b[44mnotes 1,1\x1b[K\x1b[m\nsaved it", ""),
            (" ✓ a.js\n   ✓ one\n\nFiles 1\nTests 1\nWaiting...\n", ""),
            ("\x1b[?1049h\x1b[41mo\x1b[44mne\x1b[m\ntwo\nsix", ""),
            (
                "\x1b[?1049h\x1b[7m one            \x1b[m\n two\x1b[1;16H\x1b[?25h",
                "menu: >one | two",
            ),
            ("one\ntwo\nsix", ""),
            ("\x1b[?25hone\n\x1b[31mtwo\x1b[m\nsix\nName: ", ""),
        ] {
            let shown = ShownMenu::read(&screen(&format!("\x1b[?25l{drawing}")));
            assert_eq!(shown.map(|(it, _)| it.to_string()).unwrap_or_default(), listed);
        }
    }
}
