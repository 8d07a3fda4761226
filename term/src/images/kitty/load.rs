//! From the data of a kitty command to pixels.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::command::Command;
use crate::images::bitmap::checked;
use crate::images::transfer::Transfer;
use crate::images::{Bitmap, Fault};
use crate::limits::MAX_IMAGE_TRANSFER;

const RGB: u32 = 24;
const RGBA: u32 = 32;
const PNG: u32 = 100;

pub fn bitmap(command: &Command, transfer: Transfer) -> Result<Bitmap, Fault> {
    // The other media have the terminal read a file or shared memory, and two of them delete it.
    // Programs fall back on direct transmission when they are refused.
    if !matches!(command.medium, 0 | b'd') {
        return Err(Fault::NamesFile);
    }
    let channels = match command.format {
        PNG => return Bitmap::decode(&bytes(command, transfer, MAX_IMAGE_TRANSFER)?),
        RGB => 3,
        RGBA | 0 => 4,
        _ => return Err(Fault::Unreadable),
    };
    let extent = checked(command.extent.0.into(), command.extent.1.into())?;
    let length = channels * extent.0 as usize * extent.1 as usize;
    let mut pixels = bytes(command, transfer, length)?;
    pixels.truncate(length);
    if channels == 3 {
        let opaque = |&[red, green, blue]: &[u8; 3]| [red, green, blue, u8::MAX];
        pixels = pixels.as_chunks().0.iter().map(opaque).collect::<Vec<_>>().into_flattened();
    }
    pixels.shrink_to_fit();
    Bitmap::new(extent, pixels)
}

/// The data, which is refused if it inflates to more than `most` bytes.
fn bytes(command: &Command, transfer: Transfer, most: usize) -> Result<Vec<u8>, Fault> {
    let sent = transfer.finish()?;
    match command.compression {
        0 => Ok(sent),
        b'z' => {
            let mut inflated = Vec::new();
            let mut reader = ZlibDecoder::new(&sent[..]).take(most as u64 + 1);
            reader.read_to_end(&mut inflated).map_err(|_| Fault::Unreadable)?;
            if inflated.len() > most { Err(Fault::TooLarge) } else { Ok(inflated) }
        }
        _ => Err(Fault::Unreadable),
    }
}
