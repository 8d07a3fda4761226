//! An image's bytes on their way in: base64 that may come in parts.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD_INDIFFERENT};

use super::Fault;
use crate::limits::MAX_IMAGE_TRANSFER;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    PAD_INDIFFERENT.with_decode_allow_trailing_bits(true),
);

/// The base64 so far, or why the image is lost. The rest of a lost image must still be taken in.
pub struct Transfer(Result<Vec<u8>, Fault>);

impl Transfer {
    pub fn new() -> Self {
        Self(Ok(Vec::new()))
    }

    pub fn push(&mut self, part: &[u8]) {
        match &mut self.0 {
            Ok(text) if text.len() + part.len() > MAX_IMAGE_TRANSFER => self.fail(Fault::TooLarge),
            Ok(text) => text.extend_from_slice(part),
            Err(_) => {}
        }
    }

    pub fn fail(&mut self, fault: Fault) {
        self.0 = Err(fault);
    }

    /// The decoded bytes. Some programs cut one base64 text anywhere, some pad each part, and some
    /// break it into lines.
    pub fn finish(self) -> Result<Vec<u8>, Fault> {
        let (mut text, mut bytes) = (self.0?, Vec::new());
        if memchr::memchr3(b'\n', b'\r', b' ', &text).is_some() {
            text.retain(|byte| !byte.is_ascii_whitespace());
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'=', &text).chain([text.len()]) {
            BASE64.decode_vec(&text[start..end], &mut bytes).map_err(|_| Fault::Unreadable)?;
            start = end + 1;
        }
        Ok(bytes)
    }
}
