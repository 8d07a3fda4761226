//! Themes from files, in the format of Alacritty's, of which there are hundreds to choose from.

use std::path::Path;

use toml::{Table, Value};
use ttydrive_core::os::files;

use crate::{Error, Palette, Result, Theme};

const NAMES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// The theme in the file at `path`. A colour that it lacks is the default theme's.
pub fn read_theme(path: &Path) -> Result<Theme> {
    let palette = palette(&files::read_text(path)?).map_err(|fault| {
        Error::usage(
            format!("{} is no theme: {fault}", path.display()),
            "under [colors.primary] it should have lines like: background = \"#1d2021\"",
        )
    })?;
    Ok(Theme::custom(path.file_stem().unwrap_or_default().to_string_lossy(), palette))
}

fn palette(text: &str) -> Result<Palette, String> {
    let file: Table =
        text.to_lowercase().parse().map_err(|cause: toml::de::Error| cause.message().to_owned())?;
    if let Some(colors) = file.get("colors") {
        check_spelling(colors, &["primary", "cursor", "normal", "bright"])?;
        let keys = [&NAMES[..], &["foreground", "background", "cursor"]].concat();
        let groups = colors.as_table().into_iter().flat_map(Table::values);
        groups.into_iter().try_for_each(|group| check_spelling(group, &keys))?;
    }
    let mut found_any = false;
    let mut color = |group: &str, name: &str| {
        let value = file.get("colors").and_then(|colors| colors.get(group)?.get(name));
        // These two stand for the colours of the cell under the cursor.
        let value =
            value.filter(|it| !matches!(it.as_str(), Some("cellforeground" | "cellbackground")));
        found_any |= value.is_some();
        value.map(|it| rgb(it).ok_or(format!("colors.{group}.{name} is not a colour"))).transpose()
    };
    let mut palette = Palette::default();
    palette.foreground = color("primary", "foreground")?.unwrap_or(palette.foreground);
    palette.background = color("primary", "background")?.unwrap_or(palette.background);
    palette.cursor = color("cursor", "cursor")?.unwrap_or(palette.foreground);
    for (index, name) in NAMES.into_iter().enumerate() {
        let normal = color("normal", name)?;
        palette.ansi[index] = normal.unwrap_or(palette.ansi[index]);
        palette.ansi[index + 8] =
            color("bright", name)?.or(normal).unwrap_or(palette.ansi[index + 8]);
    }
    if found_any { Ok(palette) } else { Err("it sets no colour".to_owned()) }
}

/// Refuses a key of `table` that is one slip away from a `known` one. Themes have many others.
fn check_spelling(table: &Value, known: &[&str]) -> Result<(), String> {
    let mut keys = table.as_table().into_iter().flat_map(Table::keys);
    let meant = |key: &str| known.iter().find(|it| strsim::damerau_levenshtein(it, key) == 1);
    let slip = keys.find_map(|key| Some(format!("{key:?} should be {:?}", meant(key)?)));
    slip.map_or(Ok(()), Err)
}

fn rgb(value: &Value) -> Option<[u8; 3]> {
    let text = value.as_str()?.trim();
    let digits = text.strip_prefix('#').or(text.strip_prefix("0x"))?;
    let is_whole = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_whole)?.to_be_bytes();
    Some(rgb)
}
