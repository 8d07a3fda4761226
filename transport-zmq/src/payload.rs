//! Bytes inside JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serializer, de, ser};

/// Base64.
pub mod picture {
    use super::*;

    pub fn serialize<S: Serializer>(png: &Option<Vec<u8>>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(png.as_deref().unwrap_or_default()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<u8>>, D::Error> {
        let text = Option::<String>::deserialize(from)?;
        text.map(|text| BASE64_STANDARD.decode(text)).transpose().map_err(de::Error::custom)
    }
}

/// Base64 of zlib.
pub mod compressed {
    use std::io::Read;

    use flate2::bufread::{ZlibDecoder, ZlibEncoder};
    use ttydrive_core::limits;

    use super::*;

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        let mut packed = Vec::new();
        let mut encoder = ZlibEncoder::new(bytes, flate2::Compression::default());
        encoder.read_to_end(&mut packed).map_err(ser::Error::custom)?;
        to.serialize_str(&BASE64_STANDARD.encode(packed))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        let packed = BASE64_STANDARD.decode(String::deserialize(from)?);
        let packed = packed.map_err(de::Error::custom)?;
        let mut bytes = Vec::new();
        let mut decoder = ZlibDecoder::new(&packed[..]).take(limits::MAX_INPUT as u64 + 1);
        decoder.read_to_end(&mut bytes).map_err(de::Error::custom)?;
        limits::check_input("the code", bytes.len()).map_err(de::Error::custom)?;
        Ok(bytes)
    }
}
