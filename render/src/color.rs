//! Arithmetic on colours.

/// A colour as `0x00RRGGBB`.
pub type Rgb = u32;

/// Full opacity. Edges get this few shades so that most screens fit a palette of 256 colours,
/// which makes their files smaller and quicker to write.
pub const OPAQUE: u8 = 8;

pub const fn pack([red, green, blue]: [u8; 3]) -> Rgb {
    u32::from_be_bytes([0, red, green, blue])
}

pub const fn channels(color: Rgb) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

/// `over` laid on `under`, with `opacity` from 0 to [`OPAQUE`].
pub fn blend(under: Rgb, over: Rgb, opacity: u8) -> Rgb {
    let (weight, rest) = (u32::from(opacity), u32::from(OPAQUE - opacity));
    // Red and blue lie far enough apart to share one multiplication.
    let mix =
        |mask: u32| (((over & mask) * weight + (under & mask) * rest) / u32::from(OPAQUE)) & mask;
    mix(0xff00ff) | mix(0x00ff00)
}
