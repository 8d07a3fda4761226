//! A captured screen, a baseline, and how they differ.

use std::path::Path;

use ttydrive_core::Session;

use super::extras::{self, Extra};
use super::frame::Frame;
use super::{Mask, Options, Region, explain, fields, mask, text};
use crate::backend::{Area, CellGrid, Pixels};
use crate::render::{self, PixelRect, RenderOptions, Rendered};
use crate::{Error, Locator, Position, Result, Screen, Theme, capture};

/// What a baseline holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Text, styles and the cursor, in a `.txt` file.
    Text,
    /// Pixels, in a `.png` file.
    Pixels,
}

impl Form {
    /// The form of the baseline at `path`.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("txt") => Ok(Self::Text),
            Some("png") => Ok(Self::Pixels),
            _ => Err(Error::usage(
                format!("cannot tell what the baseline {} holds", path.display()),
                "end the name in .txt for text and style, or in .png for pixels",
            )),
        }
    }

    /// Refuses the options that this form has no use for, and locators that can match nothing.
    pub fn check(self, options: &Options) -> Result<()> {
        options.within.iter().try_for_each(|scope| Locator::from(scope.clone()).check())?;
        for mask in &options.masks {
            if let Mask::Located(locator) = mask {
                locator.check()?;
            }
        }
        let (message, hint) = match self {
            Self::Text if options.tolerance > 0 => ("text has no tolerance", "use a mask"),
            Self::Pixels if options.text_only => ("pixels cannot be text only", "use a .txt file"),
            _ => return Ok(()),
        };
        Err(Error::usage(message, hint))
    }
}

pub enum Baseline {
    Text { screen: Screen, text_only: bool, notes: Notes },
    Pixels(Pixels, Notes),
}

/// What a baseline lists besides its cells or pixels.
pub struct Notes {
    extras: Option<Vec<Extra>>,
    fields: Vec<Position>,
}

impl Notes {
    fn read(stored: &str) -> Self {
        Self { extras: extras::read(stored), fields: fields::read(stored) }
    }
}

impl Baseline {
    /// The error is what is wrong with `bytes`.
    pub fn decode(bytes: &[u8], form: Form) -> Result<Self, String> {
        match form {
            Form::Pixels => {
                let (pixels, note) = render::decode_noted_png(bytes).map_err(|it| it.message)?;
                Ok(Self::Pixels(pixels, Notes::read(&note)))
            }
            Form::Text => {
                let stored = std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8")?;
                let (screen, text_only) = text::read(stored)?;
                Ok(Self::Text { screen, text_only, notes: Notes::read(stored) })
            }
        }
    }

    /// What it lists of links, images and the like, unless it says nothing of them.
    pub fn extras(&self) -> Option<&[Extra]> {
        self.notes().extras.as_deref()
    }

    fn notes(&self) -> &Notes {
        let (Self::Text { notes, .. } | Self::Pixels(_, notes)) = self;
        notes
    }
}

/// A screen at rest, with its masks applied.
#[derive(Clone)]
pub struct Shot {
    pub screen: Screen,
    pub frame: Frame,
    text_only: bool,
    pixels: Option<Pixels>,
    /// That of the session.
    theme: Theme,
    /// A real terminal drew the pixels.
    is_real: bool,
    /// The masks on a real terminal's pixels.
    ignored: Vec<PixelRect>,
    /// The characters that were drawn as placeholders.
    pub missing: Vec<char>,
}

/// How a screen fails to match its baseline.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// What differs, a line for each finding.
    pub lines: Vec<String>,
    /// The same as pictures, unless the screen is too large to draw.
    pub pictures: Option<Pictures>,
}

/// A [`Mismatch`] as PNG files. Text is drawn with the bundled fonts.
#[derive(Clone, Debug)]
pub struct Pictures {
    /// The baseline, if there is one.
    pub expected: Option<Vec<u8>>,
    /// The screen, with its masks applied.
    pub actual: Vec<u8>,
    /// The screen, faded, with what differs marked.
    pub diff: Option<Vec<u8>>,
    pub(crate) detail: Detail,
}

/// What a trace needs beside [`Pictures`] to show a difference.
#[derive(Clone, Debug)]
pub enum Detail {
    /// Of a text baseline: the screens as they were compared.
    Screens { expected: Option<Box<Screen>>, actual: Box<Screen> },
    /// Of pixels: the cells that differ.
    Areas(Vec<PixelRect>),
}

impl Shot {
    /// `screen` is the session's, already masked.
    pub async fn take(
        session: &Session,
        screen: Screen,
        frame: Frame,
        form: Form,
        options: &Options,
    ) -> Result<Self> {
        let mut shot = Self {
            screen,
            frame,
            text_only: options.text_only,
            pixels: None,
            theme: session.theme().clone(),
            is_real: false,
            ignored: Vec::new(),
            missing: Vec::new(),
        };
        if form == Form::Text || shot.frame.fault.is_some() {
            return Ok(shot);
        }
        // What is masked goes on changing, so the picture may show it as it is before or after.
        let mut covered = mask::covered(&session.screen(), &options.masks);
        if let Some(pixels) = session.real_pixels(Area::Window).await? {
            let mut pixels = capture::cropped(pixels, shot.frame.region)?;
            covered.extend(mask::covered(&session.screen(), &options.masks));
            if let Some(grid) = pixels.grid {
                let part = shot.frame.region.unwrap_or(shot.screen.size.into());
                let runs = covered.iter().filter_map(|(run, _)| run.relative_to(part));
                shot.ignored = runs.map(|run| rectangle(run, grid)).collect();
                shot.ignored.iter().for_each(|rect| erase(&mut pixels, *rect));
            }
            if shot.theme != Theme::default() {
                pixels.drawn_by += &format!(" with the theme {}", shot.theme);
            }
            (shot.pixels, shot.is_real) = (Some(pixels), true);
        } else {
            let colored = Screen { colors: session.screen().colors, ..shot.screen.clone() };
            let mut rendered = draw(&colored, &shot.theme)?;
            rendered.pixels.drawn_by = format!("ttydrive with the theme {}", shot.theme);
            (shot.pixels, shot.missing) = (Some(rendered.pixels), rendered.missing);
        }
        Ok(shot)
    }

    /// The content of a baseline that it matches.
    pub fn encode(&self) -> Vec<u8> {
        let extras = if self.text_only { String::new() } else { extras::write(&self.extras()) };
        let notes = fields::write(&self.frame.fields) + &extras;
        match &self.pixels {
            Some(pixels) => render::encode_noted_png(pixels, &notes),
            None => {
                let cells = mask::view(self.screen.clone(), &[], self.text_only);
                (text::write(&cells, self.text_only) + &notes).into_bytes()
            }
        }
    }

    /// Blots out of its screen the secrets that `session` was given. Returns whether it showed any.
    pub fn hide_secrets(&mut self, session: &crate::Session) -> bool {
        session.secrets().hide_on(&mut self.screen)
    }

    /// What its baseline lists. A picture has the images among its pixels.
    fn extras(&self) -> Vec<Extra> {
        let mut all = extras::listed(&self.screen);
        all.retain(|it| !it.is_image() || self.pixels.is_none());
        all.extend(extras::undrawn(&self.screen, &self.missing));
        all
    }

    /// How it differs from `baseline`, which has its form. Nothing if it matches.
    pub fn differences(&self, baseline: &Baseline, tolerance: u8) -> Vec<String> {
        let mut lines = self.visible_differences(baseline, tolerance);
        if let Some(expected) = baseline.extras().filter(|_| !self.text_only) {
            lines.extend(extras::differences(expected, &self.extras(), &self.screen));
        }
        // Where rows have moved, so have their fields, and that has been said.
        if lines.is_empty() {
            let Frame { fields: found, left_out, .. } = &self.frame;
            lines = fields::vanished(&baseline.notes().fields, found, left_out);
        }
        lines
    }

    fn visible_differences(&self, baseline: &Baseline, tolerance: u8) -> Vec<String> {
        match (baseline, &self.pixels) {
            (Baseline::Text { text_only: true, .. }, _) if !self.text_only => {
                vec!["the baseline holds only text, and styles were asked for too".to_owned()]
            }
            (Baseline::Text { screen, .. }, _) => {
                let view = |screen: &Screen| mask::view(screen.clone(), &[], self.text_only);
                explain::screens(&view(screen), &view(&self.screen))
            }
            (Baseline::Pixels(expected, _), Some(actual)) => {
                let redrawn = self.drawn_for(expected);
                let actual = redrawn.as_ref().unwrap_or(actual);
                let explain = |found| {
                    explain::pictures((expected, actual), &found, &self.ignored, &self.screen)
                };
                let found = render::compare(expected, actual, tolerance, &self.ignored);
                found.map(explain).unwrap_or_default()
            }
            (Baseline::Pixels(..), None) => vec!["the baseline is a picture".to_owned()],
        }
    }

    /// Its picture as it would have been drawn for `baseline`, if that records no theme. Such a one
    /// is from 0.1.0, which drew every session as `classic` and ignored the program's own palette.
    fn drawn_for(&self, baseline: &Pixels) -> Option<Pixels> {
        if self.is_real || !baseline.drawn_by.is_empty() || self.theme != Theme::default() {
            return None;
        }
        Some(draw(&self.screen, &Theme::classic()).ok()?.pixels)
    }

    pub fn pictures(&self, baseline: Option<&Baseline>, tolerance: u8) -> Option<Pictures> {
        let picture = |screen: &Screen| {
            let screen = mask::view(screen.clone(), &[], self.text_only);
            Some(draw(&screen, &self.theme).ok()?.pixels)
        };
        let redrawn = match baseline {
            Some(Baseline::Pixels(expected, _)) => self.drawn_for(expected),
            _ => None,
        };
        let actual = redrawn.or_else(|| self.pixels.clone()).or_else(|| picture(&self.screen))?;
        let expected = baseline.and_then(|baseline| match baseline {
            Baseline::Text { screen, .. } => picture(screen),
            Baseline::Pixels(pixels, _) => Some(pixels.clone()),
        });
        let diff = (expected.as_ref())
            .and_then(|expected| render::compare(expected, &actual, tolerance, &self.ignored));
        let view = |screen: &Screen| Box::new(mask::view(screen.clone(), &[], self.text_only));
        let detail = match (baseline, &self.pixels) {
            (Some(Baseline::Text { screen, .. }), _) => {
                Detail::Screens { expected: Some(view(screen)), actual: view(&self.screen) }
            }
            (_, None) => Detail::Screens { expected: None, actual: view(&self.screen) },
            _ => Detail::Areas(diff.as_ref().map(|it| it.areas.clone()).unwrap_or_default()),
        };
        Some(Pictures {
            detail,
            expected: expected.as_ref().map(render::encode_png),
            actual: render::encode_png(&actual),
            diff: diff.map(|diff| render::encode_png(&diff.image)),
        })
    }
}

fn draw(screen: &Screen, theme: &Theme) -> Result<Rendered> {
    render::render(screen, &RenderOptions { theme: theme.clone(), ..RenderOptions::default() })
}

fn rectangle(cells: Region, grid: CellGrid) -> PixelRect {
    PixelRect {
        x: grid.left + u32::from(cells.col) * grid.cell_width,
        y: grid.top + u32::from(cells.row) * grid.cell_height,
        width: u32::from(cells.cols) * grid.cell_width,
        height: u32::from(cells.rows) * grid.cell_height,
    }
}

/// Fills `rect` with its corner's colour, so that a longer match leaves nothing in the baseline.
fn erase(pixels: &mut Pixels, rect: PixelRect) {
    let rows = pixels.data.chunks_mut(pixels.width as usize).skip(rect.y as usize);
    let mut background = None;
    for row in rows.take(rect.height as usize) {
        for pixel in row.iter_mut().skip(rect.x as usize).take(rect.width as usize) {
            *pixel = *background.get_or_insert(*pixel);
        }
    }
}
