//! Images in an SVG file, each piece as an embedded PNG.

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use png::{ColorType, Compression, Encoder, EncodingError};
use ttydrive_term::CellGrid;
use ttydrive_term::images::CellArea;

use super::sample::Sampler;
use super::{Depth, Pieces};

/// An SVG's size has no limit, so with a large font the embedded pixels stop growing at this many
/// for each of the terminal's own, along a side.
const MOST_ENLARGED: u32 = 2;

impl Pieces<'_> {
    /// Each of those at `depth`: its cells, and a PNG file in base64.
    pub fn encoded(
        &self,
        depth: Depth,
        grid: CellGrid,
    ) -> impl Iterator<Item = (CellArea, String)> {
        self.0.iter().filter(move |piece| piece.depth == depth).filter_map(move |piece| {
            let most = (MOST_ENLARGED * piece.framed.cell.0, MOST_ENLARGED * piece.framed.cell.1);
            let cell = (grid.cell_width.min(most.0), grid.cell_height.min(most.1));
            let png = encode(&Sampler::new(piece, cell)).ok()?;
            Some((piece.part.area, BASE64_STANDARD.encode(png)))
        })
    }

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
        for (area, data) in self.encoded(depth, grid) {
            let pixels = |cells: u16, cell: u32| i64::from(cells) * i64::from(cell);
            let x = origin.0 + pixels(area.col, cell_width);
            let y = origin.1 + pixels(area.row, cell_height);
            let (width, height) = (pixels(area.cols, cell_width), pixels(area.rows, cell_height));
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
