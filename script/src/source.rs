//! Reads a script's lines, and those of the files that it includes.

use std::path::{Path, PathBuf};

use ttydrive::operation::CallSite;
use ttydrive::{Error, ErrorKind, Result};
use ttydrive_core::os::files;

use crate::directives::Include;
use crate::grammar::Grammar;
use crate::line::Line;
use crate::settings::Settings;

/// A few files that each include the next twice would otherwise come to millions.
const MAX_INCLUDES: usize = 1000;
const MAX_DEPTH: usize = 32;

/// Where a line is written.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The script, or a file that it includes.
    pub file: PathBuf,
    /// Counted from 1.
    pub number: usize,
    /// The line that includes that file.
    pub included_at: Option<std::sync::Arc<Place>>,
}

impl Place {
    /// Itself, and then each `include` that led to it.
    fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.included_at.as_deref())
    }

    fn locate(&self, error: Error) -> Error {
        error.prefixed(format!("{self}: "))
    }

    /// What the line's paths start from, as an absolute path.
    pub(crate) fn folder(&self) -> PathBuf {
        let file = std::path::absolute(&self.file).unwrap_or_default();
        file.parent().unwrap_or(&file).to_owned()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (depth, Self { file, number, .. }) in self.chain().enumerate() {
            let lead = if depth == 0 { "" } else { ", included at " };
            write!(f, "{lead}{}:{number}", file.display())?;
        }
        Ok(())
    }
}

pub struct Reader {
    grammar: Grammar,
    site: CallSite,
    settings: Settings,
    pub lines: Vec<Line>,
    /// The real paths of the files that were included.
    pub included: Vec<PathBuf>,
}

impl Reader {
    pub fn read(script: &Path, grammar: Grammar, site: CallSite) -> Result<Self> {
        let start = Place { file: script.to_owned(), ..Place::default() };
        let (text, settings) = (files::read_text(script)?, Settings::of(&start.folder())?);
        let mut reader = Self { grammar, site, settings, lines: Vec::new(), included: Vec::new() };
        reader.add(&text, start)?;
        Ok(reader)
    }

    /// Adds the lines in `text`, which is that of the file of `start`.
    fn add(&mut self, text: &str, start: Place) -> Result<()> {
        let site = CallSite {
            folder: start.file.parent().map(Path::to_owned),
            has_own_sessions: true,
            ..self.site.clone()
        };
        for (number, text) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let place = Place { number, ..start.clone() };
            // To the script, an included line has the number of its `include`.
            let number = place.chain().last().map_or(number, |outermost| outermost.number);
            let parsed = Line::parse(number, text, self.grammar, &site);
            let Some(mut line) = parsed.map_err(|error| place.locate(error))? else { continue };
            if let Some(Include { file }) = line.request.get() {
                let file = site.folder.clone().unwrap_or_default().join(file);
                let text = self.admit(&file, &place).map_err(|error| place.locate(error))?;
                self.add(&text, Place { file, number: 0, included_at: Some(place.into()) })?;
            } else {
                self.settings.apply(&mut line).map_err(|error| place.locate(error))?;
                self.lines.push(Line { place, ..line });
            }
        }
        Ok(())
    }

    /// The text of a `file` that the line at `place` includes.
    fn admit(&mut self, file: &Path, place: &Place) -> Result<String> {
        let real = files::real_path(file);
        if place.chain().any(|it| files::real_path(&it.file) == real) {
            let message = format!("{} would include itself", file.display());
            return Err(Error::usage(message, "move the shared lines to a file of their own"));
        } else if self.included.len() >= MAX_INCLUDES || place.chain().count() > MAX_DEPTH {
            let message = format!("a script may include {MAX_INCLUDES} files, {MAX_DEPTH} deep");
            return Err(Error::new(ErrorKind::Limit, message, "split it into several scripts"));
        } else if real.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Error::file("include", file, "it is not a regular file"));
        }
        self.included.push(real);
        files::read_text(file)
    }
}
