//! The picture of a recording: a screen, and on request a window around it and the input over it.

mod canvas;
mod sheet;
mod trimmings;

use ttydrive_term::{Error, ErrorKind, Pixels, Position, Result, Screen, Size};

pub(crate) use self::canvas::Area;
use self::canvas::Canvas;
use self::sheet::Sheet;
use self::trimmings::Layout;
use crate::RenderOptions;
use crate::color::Rgb;
use crate::inks::Inks;
use crate::metrics::Metrics;

/// What a [`Stage`] has beside the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trimmings {
    /// A window with a title bar, on a backdrop.
    pub frame: bool,
    /// The pointer, and a strip below the screen for the keys.
    pub input: bool,
}

/// What a recording shows at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    /// The terminal.
    pub screen: Screen,
    /// The cell that the mouse is on, once it has been used.
    pub pointer: Option<Position>,
    /// A button is down, or just was.
    pub is_clicking: bool,
    /// The names of the keys that were just pressed, oldest first.
    pub keys: Vec<String>,
}

impl From<Screen> for Scene {
    fn from(screen: Screen) -> Self {
        Self { screen, pointer: None, is_clicking: false, keys: Vec::new() }
    }
}

/// Draws one [`Scene`] after another, all at one size. A screen that is larger than the first is
/// drawn in a smaller font.
#[derive(Clone)]
pub struct Stage {
    cells: Size,
    canvas: Canvas,
    options: RenderOptions,
    trimmings: Trimmings,
    layout: Layout,
    /// With trimmings: the whole picture.
    sheet: Option<Sheet>,
    /// All of it but the screen and the input, and the colours and title that it was drawn for.
    backdrop: Option<(Inks, String, Sheet)>,
}

impl Stage {
    /// A stage with room for `size` cells.
    pub fn new(size: Size, options: &RenderOptions, trimmings: Trimmings) -> Result<Self> {
        let metrics = Metrics::for_pixels(options.font_size, size)?;
        let layout = Layout::new(metrics, size, trimmings);
        if layout.width.max(layout.height) > usize::from(u16::MAX) {
            let message = format!("with its trimmings, a side would be past {} pixels", u16::MAX);
            return Err(Error::new(ErrorKind::Limit, message, "choose a smaller font size"));
        }
        Ok(Self {
            cells: size,
            canvas: Canvas::new(metrics, size, options.theme.clone()),
            options: options.clone(),
            trimmings,
            layout,
            sheet: None,
            backdrop: None,
        })
    }

    /// The width and height of its pictures.
    pub fn size(&self) -> (u32, u32) {
        (self.layout.width as u32, self.layout.height as u32)
    }

    /// Draws `scene`.
    pub fn picture(&mut self, scene: &Scene) -> Pixels {
        self.show(scene);
        let ((width, height), data) = (self.size(), self.pixels().to_vec());
        Pixels { width, height, data, grid: None, drawn_by: String::new() }
    }

    pub(crate) fn blank(&self) -> Scene {
        Screen::blank(self.cells).into()
    }

    /// What it showed last.
    pub(crate) fn pixels(&self) -> &[Rgb] {
        self.sheet.as_ref().map_or(&self.canvas.pixels, |sheet| &sheet.pixels)
    }

    /// Whether it would draw the two alike.
    pub(crate) fn shows_alike(&self, one: &Scene, other: &Scene) -> bool {
        let (old, new) = (&one.screen, &other.screen);
        (&old.rows, old.cursor, &old.colors) == (&new.rows, new.cursor, &new.colors)
            && old.images == new.images
            && self.title(one) == self.title(other)
            && (one.pointer, one.is_clicking, &one.keys)
                == (other.pointer, other.is_clicking, &other.keys)
    }

    fn title<'a>(&self, scene: &'a Scene) -> &'a str {
        if self.trimmings.frame { &scene.screen.title } else { "" }
    }

    /// Draws `scene`, and returns the area of the pixels that changed.
    pub(crate) fn show(&mut self, scene: &Scene) -> Option<Area> {
        let changed = self.canvas.show(&scene.screen);
        if self.trimmings == Trimmings::default() {
            return changed;
        }
        let (inks, title) = (Inks::new(&self.options.theme, &scene.screen), self.title(scene));
        self.backdrop.take_if(|(old, old_title, _)| *old != inks || *old_title != title);
        let (.., backdrop) = self.backdrop.get_or_insert_with(|| {
            (inks.clone(), title.to_owned(), self.layout.backdrop(&inks, title, &self.options))
        });
        let mut sheet = backdrop.clone();
        sheet.paste(&self.canvas.pixels, self.canvas.width, self.layout.origin);
        if self.trimmings.input {
            self.layout.draw_keys(&mut sheet, &scene.keys, &inks, &self.options);
            if let Some(cell) = scene.pointer {
                let middle = self.canvas.middle_of(cell, scene.screen.size);
                self.layout.draw_pointer(&mut sheet, middle, scene.is_clicking);
            }
        }
        let changed = sheet.changes_from(self.sheet.as_ref());
        self.sheet = Some(sheet);
        changed
    }
}
