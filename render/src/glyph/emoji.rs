//! Colour emoji, including flags, skin tones and joined sequences.

use skrifa::GlyphId;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::gsub::{LigatureSubst, SubstitutionSubtables};
use ttydrive_term::Cell;

use super::fonts::Font;
use super::{Layer, Shape};
use crate::color::pack;

pub const TEXT_SELECTOR: char = '\u{fe0e}';
pub const EMOJI_SELECTOR: char = '\u{fe0f}';
const JOINER: char = '\u{200d}';
/// The cells of the longest sequence: a couple with two skin tones, a heart and a kiss.
const LONGEST_SEQUENCE: usize = 12;

/// The text and the number of cells of an emoji that a terminal spread over several characters.
pub fn sequence(cells: &[Cell]) -> Option<(String, usize)> {
    let is_flag_half = |ch| matches!(ch, '\u{1f1e6}'..='\u{1f1ff}');
    let is_skin_tone = |ch| matches!(ch, '\u{1f3fb}'..='\u{1f3ff}');
    let (mut text, mut length, mut longest) = (String::new(), 0, None);
    while let Some(cell) = cells.get(length).filter(|_| length < LONGEST_SEQUENCE) {
        let first = length == 0;
        let ends_flag = length == 1 && is_flag_half(cells[0].ch) && is_flag_half(cell.ch);
        let joins = ends_flag || is_skin_tone(cell.ch) || text.ends_with(JOINER);
        if cell.style.hidden || !(first || joins) {
            break;
        }
        cell.push_text(&mut text);
        length += usize::from(cell.width.max(1));
        if !first && find(&text).is_some() {
            longest = Some((text.clone(), length));
        }
    }
    longest
}

/// Whether the emoji font draws `ch` in black alone, though that is no part of its meaning.
pub fn is_black_sign(ch: char) -> bool {
    !ch.is_ascii() && "✔✖➕➖➗➰〰©®™💱💲🔙🔚🔛🔜🔝🟰".contains(ch)
}

/// The one glyph that stands for all of `text`.
pub fn find(text: &str) -> Option<GlyphId> {
    let chars = text.trim_end_matches(JOINER).chars().filter(|ch| *ch != EMOJI_SELECTOR);
    let ids = chars.map(|ch| Font::Emoji.glyph(ch)).collect::<Option<Vec<_>>>()?;
    match ids.split_first()? {
        (only, []) => Some(*only),
        (first, rest) => ligature(*first, rest),
    }
}

fn ligature(first: GlyphId, rest: &[GlyphId]) -> Option<GlyphId> {
    // Programs and fonts both write the selector in some sequences and not in others.
    let selector = Font::Emoji.glyph(EMOJI_SELECTOR);
    let lookups = Font::Emoji.tables().gsub().ok()?.lookup_list().ok()?.lookups();
    lookups.iter().flatten().find_map(|lookup| {
        let SubstitutionSubtables::Ligature(tables) = lookup.subtables().ok()? else { return None };
        tables.iter().flatten().find_map(|table| {
            let LigatureSubst::Format1(table) = table else { return None };
            let index = table.coverage().ok()?.get(first)?;
            let ligatures = table.ligature_sets().get(index as usize).ok()?.ligatures();
            let found = ligatures.iter().flatten().find(|ligature| {
                let parts = ligature.component_glyph_ids().iter().map(|id| GlyphId::from(id.get()));
                parts.filter(|id| Some(*id) != selector).eq(rest.iter().copied())
            });
            Some(found?.ligature_glyph().into())
        })
    })
}

/// The coloured layers of a glyph, with its origin on the baseline.
pub fn outline(id: GlyphId, size: f32) -> Option<Shape> {
    let tables = Font::Emoji.tables();
    let (layers, colors) = (tables.colr().ok()?, tables.cpal().ok()?.color_records_array()?.ok()?);
    let layers = layers.v0_base_glyph(id)?.map(|index| {
        let (part, color) = layers.v0_layer(index)?;
        let color = colors.get(usize::from(color))?;
        let layer = Font::Emoji.outline(part.into(), size);
        Some(Layer {
            color: Some(pack([color.red, color.green, color.blue])),
            opacity: ((u16::from(color.alpha) * u16::from(layer.opacity) + 127) / 255) as u8,
            ..layer
        })
    });
    Some(Shape { layers: layers.collect::<Option<_>>()?, missing: Vec::new() })
}
