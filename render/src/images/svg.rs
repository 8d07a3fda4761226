//! Images in an SVG file, each piece as an embedded PNG.

use std::fmt::{self, Write};

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use png::{ColorType, Compression, Encoder, EncodingError};
use ttydrive_term::CellGrid;

use super::sample::Sampler;
use super::{Depth, Pieces};

/// An SVG's size has no limit, so with a large font the embedded pixels stop growing at this many
/// for each of the terminal's own, along a side.
const MOST_ENLARGED: u32 = 2;

impl Pieces<'_> {
    /// Writes an `image` element for each of those at `depth`, with `origin` as the place of the
    /// screen's first cell.
    pub fn write_svg(
        &self,
        depth: Depth,
        file: &mut String,
        grid: CellGrid,
        origin: (i64, i64),
    ) -> fmt::Result {
        let CellGrid { cell_width, cell_height, .. } = grid;
        for piece in self.0.iter().filter(|piece| piece.depth == depth) {
            let (area, own) = (piece.part.area, piece.framed.cell);
            let cell =
                (cell_width.min(MOST_ENLARGED * own.0), cell_height.min(MOST_ENLARGED * own.1));
            let png = encode(&Sampler::new(piece, cell)).map_err(|_| fmt::Error)?;
            let pixels = |cells: u16, cell: u32| i64::from(cells) * i64::from(cell);
            let x = origin.0 + pixels(area.col, cell_width);
            let y = origin.1 + pixels(area.row, cell_height);
            let (width, height) = (pixels(area.cols, cell_width), pixels(area.rows, cell_height));
            let data = Base64Display::new(&png, &BASE64_STANDARD);
            write!(
                file,
                r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" href="data:image/png;base64,{data}"/>"#
            )?;
        }
        Ok(())
    }
}

fn encode(sampler: &Sampler<'_>) -> Result<Vec<u8>, EncodingError> {
    let ((width, height), mut file) = (sampler.extent(), Vec::new());
    let pixels: Vec<_> = (0..height).flat_map(|y| sampler.line(y)).collect();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
