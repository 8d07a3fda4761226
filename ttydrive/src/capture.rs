use std::path::Path;
use std::time::{Duration, Instant};

use ttydrive_core::os::files;

use crate::backend::{Area, Pixels};
use crate::images::DroppedImage;
use crate::render::{self, RenderOptions, Rendered};
use crate::session::Session;
use crate::{Error, Region, Result, Scope, Screen, hint};

/// How to picture a session.
#[derive(Clone, Debug, Default)]
pub struct CaptureOptions {
    /// The theme and font size, where ttydrive draws the picture. The default theme stands for the
    /// session's own.
    pub render: RenderOptions,
    /// The part of the display, where a real terminal draws it.
    pub area: Area,
    /// Only these cells, such as the [`area`](crate::Match::area) of a locator's match.
    pub region: Option<Region>,
}

/// An encoded picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The content of the file.
    pub bytes: Vec<u8>,
    /// The characters that no bundled font has, and that were drawn as placeholders.
    pub missing: Vec<char>,
    /// Why images that the program sent are not in it.
    pub dropped_images: Vec<DroppedImage>,
}

/// Pictures of a [`Session`].
pub trait Capture {
    /// xterm's own pixels on the xvfb backend, and otherwise the screen drawn with bundled fonts.
    fn pixels(&self, options: &CaptureOptions) -> impl Future<Output = Result<Rendered>> + Send;

    /// [`pixels`](Self::pixels) as a PNG.
    fn png(&self, options: &CaptureOptions) -> impl Future<Output = Result<Picture>> + Send;

    /// Writes a `.png` or `.svg` file. An SVG is always drawn by ttydrive.
    fn screenshot(
        &self,
        path: impl AsRef<Path> + Send,
        options: &CaptureOptions,
    ) -> impl Future<Output = Result<Picture>> + Send;
}

impl Capture for Session {
    async fn pixels(&self, options: &CaptureOptions) -> Result<Rendered> {
        pixels(self, &with_own_theme(self, options)).await
    }

    async fn png(&self, options: &CaptureOptions) -> Result<Picture> {
        png(self, &with_own_theme(self, options)).await
    }

    async fn screenshot(
        &self,
        path: impl AsRef<Path> + Send,
        options: &CaptureOptions,
    ) -> Result<Picture> {
        screenshot(self, path.as_ref(), &with_own_theme(self, options)).await
    }
}

fn with_own_theme(session: &Session, options: &CaptureOptions) -> CaptureOptions {
    let mut options = options.clone();
    if options.render.theme == <_>::default() {
        options.render.theme = session.theme().clone();
    }
    options
}

async fn pixels(session: &Session, options: &CaptureOptions) -> Result<Rendered> {
    match real_pixels(session, options).await? {
        Some(pixels) => Ok(Rendered { pixels, missing: Vec::new() }),
        None => render::render(&part(session.screen(), options.region)?, &options.render),
    }
}

/// What a real terminal shows, if the backend has one.
async fn real_pixels(session: &Session, options: &CaptureOptions) -> Result<Option<Pixels>> {
    session.refresh().await?;
    match session.real_pixels(options.area).await? {
        Some(_)
            if options.render
                != (RenderOptions { theme: session.theme().clone(), ..<_>::default() }) =>
        {
            Err(Error::usage(
                "xterm draws this PNG, so a theme or font size cannot be chosen now",
                hint!["give them to ", Open, ", or save an SVG"],
            ))
        }
        Some(pixels) => cropped(pixels, options.region).map(Some),
        None if options.area == Area::Display => Err(Error::usage(
            format!("the {} backend has no display", session.backend()),
            "use the xvfb backend, or capture only the terminal",
        )),
        None => Ok(None),
    }
}

/// The one region that `scope` stands for, once it is there and stays in its place.
pub async fn region_of(session: &Session, scope: &Scope, timeout: Duration) -> Result<Region> {
    let locator = scope.clone().into();
    let region = session.core.aim(&locator, Instant::now(), timeout).await?.found.area();
    if region.cols < 2 {
        let message = format!("the region {region} is too narrow to stand as a screen");
        return Err(Error::usage(message, "take at least two columns"));
    }
    Ok(region)
}

fn part(screen: Screen, region: Option<Region>) -> Result<Screen> {
    let Some(region) = region else { return Ok(screen) };
    screen.crop(region).ok_or_else(|| outside(region))
}

pub fn cropped(pixels: Pixels, region: Option<Region>) -> Result<Pixels> {
    let Some(region) = region else { return Ok(pixels) };
    pixels.crop(region).ok_or_else(|| outside(region))
}

fn outside(region: Region) -> Error {
    let message = format!("the region {region} is not in the picture");
    Error::usage(message, "give cells of the terminal's own window, from 0")
}

pub async fn png(session: &Session, options: &CaptureOptions) -> Result<Picture> {
    let real = real_pixels(session, options).await?;
    let whole = session.screen();
    let dropped_images = whole.images.dropped.iter().copied().collect();
    let (bytes, missing) = match real {
        Some(pixels) => (render::encode_png(&pixels), Vec::new()),
        None => render::render_png(&part(whole, options.region)?, &options.render)?,
    };
    Ok(Picture { bytes, missing, dropped_images })
}

pub async fn screenshot(
    session: &Session,
    path: &Path,
    options: &CaptureOptions,
) -> Result<Picture> {
    let picture = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => png(session, options).await?,
        Some("svg") => {
            session.refresh().await?;
            let screen = part(session.screen(), options.region)?;
            let bytes = render::svg(&screen, &options.render)?.into_bytes();
            let missing = render::render(&screen, &options.render)?.missing;
            Picture { bytes, missing, dropped_images: screen.images.dropped.into_iter().collect() }
        }
        _ => {
            let message = format!("cannot tell the format of {}", path.display());
            return Err(Error::usage(message, "end the name in .png or .svg"));
        }
    };
    files::write_atomically(path, &picture.bytes)?;
    Ok(picture)
}
