//! A captured screen, a baseline, and how they differ.

use std::path::Path;

use ttydrive_core::Session;

use super::extras::{self, Extra};
use super::{Options, Region, explain, mask, text};
use crate::backend::{Area, CellGrid, Pixels};
use crate::render::{self, PixelRect, RenderOptions, Rendered};
use crate::{Error, Result, Screen, Theme};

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

    /// Refuses the options that this form has no use for.
    pub fn check(self, options: &Options) -> Result<()> {
        let (message, hint) = match self {
            Self::Text if options.tolerance > 0 => ("text has no tolerance", "use a mask"),
            Self::Pixels if options.text_only => ("pixels cannot be text only", "use a .txt file"),
            _ => return Ok(()),
        };
        Err(Error::usage(message, hint))
    }
}

pub enum Baseline {
    Text { screen: Screen, text_only: bool, extras: Option<Vec<Extra>> },
    Pixels(Pixels, Option<Vec<Extra>>),
}

impl Baseline {
    /// The error is what is wrong with `bytes`.
    pub fn decode(bytes: &[u8], form: Form) -> Result<Self, String> {
        match form {
            Form::Pixels => {
                let (pixels, note) = render::decode_noted_png(bytes).map_err(|it| it.message)?;
                Ok(Self::Pixels(pixels, extras::read(&note)))
            }
            Form::Text => {
                let stored = std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8")?;
                let (screen, text_only) = text::read(stored)?;
                Ok(Self::Text { screen, text_only, extras: extras::read(stored) })
            }
        }
    }

    /// Its links and images, unless it says nothing of them.
    pub fn extras(&self) -> Option<&[Extra]> {
        let (Self::Text { extras, .. } | Self::Pixels(_, extras)) = self;
        extras.as_deref()
    }
}

/// A screen at rest, with its masks applied.
pub struct Shot {
    pub screen: Screen,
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
        form: Form,
        options: &Options,
    ) -> Result<Self> {
        let mut shot = Self {
            screen,
            text_only: options.text_only,
            pixels: None,
            theme: session.theme().clone(),
            is_real: false,
            ignored: Vec::new(),
            missing: Vec::new(),
        };
        if form == Form::Text {
            return Ok(shot);
        }
        // What is masked goes on changing, so the picture may show it as it is before or after.
        let mut covered = mask::covered(&session.screen(), &options.masks);
        if let Some(mut pixels) = session.real_pixels(Area::Window).await? {
            covered.extend(mask::covered(&session.screen(), &options.masks));
            if let Some(grid) = pixels.grid {
                shot.ignored = covered.iter().map(|(run, _)| rectangle(*run, grid)).collect();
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
        match &self.pixels {
            Some(pixels) => render::encode_noted_png(pixels, &extras),
            None => {
                let cells = mask::view(self.screen.clone(), &[], self.text_only);
                (text::write(&cells, self.text_only) + &extras).into_bytes()
            }
        }
    }

    /// What its baseline lists. A picture has the images among its pixels.
    fn extras(&self) -> Vec<Extra> {
        let mut all = extras::listed(&self.screen);
        all.retain(|it| it.is_link() || self.pixels.is_none());
        all
    }

    /// How it differs from `baseline`, which has its form. Nothing if it matches.
    pub fn differences(&self, baseline: &Baseline, tolerance: u8) -> Vec<String> {
        let mut lines = self.visible_differences(baseline, tolerance);
        if let Some(expected) = baseline.extras().filter(|_| !self.text_only) {
            lines.extend(extras::differences(expected, &self.extras(), &self.screen));
        }
        lines
    }

    fn visible_differences(&self, baseline: &Baseline, tolerance: u8) -> Vec<String> {
        match (baseline, &self.pixels) {
            (Baseline::Text { text_only: true, .. }, _) if !self.text_only => {
                vec!["the baseline holds only text, and styles were asked for too".to_owned()]
            }
            (Baseline::Text { screen, .. }, _) => {
                explain::screens(&mask::view(screen.clone(), &[], self.text_only), &self.screen)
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
