//! PNG files.

use std::io::{Cursor, Write};

use png::{
    ColorType, Decoder, DecodingError, DeflateCompression, Encoder, EncodingError, Filter, Info,
    Transformations,
};
use ttydrive_term::Pixels;
use ttydrive_term::{Error, ErrorKind, Result};

use crate::MAX_PIXELS;
use crate::color::{channels, pack};
use crate::palette::Indexed;
use crate::strips::Strips;

/// The PNG standard's keyword for the device that made a picture.
const DRAWN_BY: &str = "Source";
/// Its keyword for any other text.
const NOTE: &str = "Comment";
/// With more changes of colour than this, a search for repeats takes long and finds few.
const BUSY: usize = 1_000_000;
const CHUNK_BYTES: usize = 1 << 18;

/// A PNG file that holds exactly `pixels`, and their `drawn_by`.
///
/// # Panics
///
/// If `pixels` is empty, or its `data` is not `width` times `height` long.
pub fn encode_png(pixels: &Pixels) -> Vec<u8> {
    encode_noted_png(pixels, "")
}

/// Like [`encode_png`], and the file also holds `note`.
pub fn encode_noted_png(pixels: &Pixels, note: &str) -> Vec<u8> {
    let area = pixels.width as usize * pixels.height as usize;
    assert!(area > 0 && area == pixels.data.len(), "{pixels:?} holds {}", pixels.data.len());
    encode(&mut { pixels }, &pixels.drawn_by, note)
}

pub(crate) fn encode(picture: &mut impl Strips, drawn_by: &str, note: &str) -> Vec<u8> {
    write(picture, drawn_by, note).expect("writing a well-formed picture to memory cannot fail")
}

fn write(picture: &mut impl Strips, drawn_by: &str, note: &str) -> Result<Vec<u8>, EncodingError> {
    let (mut file, (width, height)) = (Vec::new(), picture.size());
    let mut encoder = Encoder::new(&mut file, width, height);
    for (keyword, text) in [(DRAWN_BY, drawn_by), (NOTE, note)] {
        if !text.is_empty() {
            encoder.add_itxt_chunk(keyword.to_owned(), text.to_owned())?;
        }
    }
    // On pictures of text, higher levels and row filters cost much time and save little.
    encoder.set_filter(Filter::NoFilter);
    encoder.set_deflate_compression(DeflateCompression::Level(2));
    if let Some(indexed) = Indexed::exact(picture) {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(indexed.palette());
        encoder.write_header()?.write_image_data(&indexed.indices)?;
    } else {
        encoder.set_color(ColorType::Rgb);
        if is_busy(picture) {
            encoder.set_filter(Filter::Paeth);
            encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
        }
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
        let mut line = vec![[0; 3]; width as usize];
        for index in 0..picture.count() {
            for row in picture.strip(index).chunks(line.len()) {
                line.iter_mut().zip(row).for_each(|(bytes, pixel)| *bytes = channels(*pixel));
                stream.write_all(line.as_flattened())?;
            }
        }
        stream.finish()?;
    }
    Ok(file)
}

/// Judged by a sample of the strips, at a prime step so that single lines meet every part of a cell.
fn is_busy(picture: &mut impl Strips) -> bool {
    const STEP: usize = 23;
    let ((width, height), mut changes, mut sampled) = (picture.size(), 0, 1);
    for index in (STEP / 2..picture.count()).step_by(STEP) {
        let strip = picture.strip(index);
        changes += strip.chunk_by(u32::eq).count();
        sampled += strip.len();
    }
    changes * width as usize * height as usize / sampled > BUSY
}

/// The pixels of a PNG file of any colour type and depth, with `drawn_by` if the file has it.
///
/// What is transparent is laid over black. A picture of more than [`MAX_PIXELS`] is refused.
pub fn decode_png(file: &[u8]) -> Result<Pixels> {
    decode_noted_png(file).map(|(pixels, _)| pixels)
}

/// Like [`decode_png`], with the file's note, which is empty if it has none.
pub fn decode_noted_png(file: &[u8]) -> Result<(Pixels, String)> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(corrupt)?.size();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::new(
            ErrorKind::Limit,
            format!(
                "the PNG is {width}x{height} pixels, past the limit of {} million",
                MAX_PIXELS / 1_000_000
            ),
            "take the picture again with a smaller font or terminal",
        ));
    }
    let mut reader = decoder.read_info().map_err(corrupt)?;
    let samples = reader.output_color_type().0.samples();
    let mut bytes = vec![0; width as usize * height as usize * samples];
    reader.next_frame(&mut bytes).map_err(corrupt)?;
    // Text may follow the pixels.
    reader.finish().map_err(corrupt)?;
    let over_black = |value: u8, alpha: u8| (u16::from(value) * u16::from(alpha) / 255) as u8;
    let data = match samples {
        1 => colors(&bytes, |[grey]| [grey; 3]),
        2 => colors(&bytes, |[grey, alpha]| [over_black(grey, alpha); 3]),
        3 => colors(&bytes, |rgb| rgb),
        _ => colors(&bytes, |[rgb @ .., alpha]: [u8; 4]| rgb.map(|value| over_black(value, alpha))),
    };
    let [drawn_by, note] = [DRAWN_BY, NOTE].map(|it| text(reader.info(), it).map_err(corrupt));
    Ok((Pixels { width, height, data, grid: None, drawn_by: drawn_by? }, note?))
}

fn colors<const N: usize>(bytes: &[u8], rgb: impl Fn([u8; N]) -> [u8; 3]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|pixel| pack(rgb(*pixel))).collect()
}

/// A program that recompresses a file may move the text to any of the three kinds of chunk.
/// `decompress_text` has a size limit, which `get_text` alone lacks.
fn text(info: &Info, keyword: &str) -> Result<String, DecodingError> {
    if let Some(mut chunk) = info.utf8_text.iter().find(|text| text.keyword == keyword).cloned() {
        chunk.decompress_text()?;
        return chunk.get_text();
    }
    let compressed = info.compressed_latin1_text.iter().find(|text| text.keyword == keyword);
    if let Some(mut chunk) = compressed.cloned() {
        chunk.decompress_text()?;
        return chunk.get_text();
    }
    let plain = info.uncompressed_latin1_text.iter().find(|text| text.keyword == keyword);
    Ok(plain.map(|chunk| chunk.text.clone()).unwrap_or_default())
}

fn corrupt(cause: DecodingError) -> Error {
    Error::new(
        ErrorKind::File,
        format!("not a valid PNG: {cause}"),
        "restore the file from version control, or delete it and take the picture again",
    )
}
