//! A screen as JSON: text and runs of styles for each row, which is far smaller than its cells.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::style::is_default;
use super::{Cell, Colors, Cursor, Row, Screen, Style};
use crate::Size;
use crate::images::Images;
use crate::limits::MAX_MARKS;

/// What a terminal shows at one moment.
#[derive(Serialize, Deserialize, JsonSchema)]
struct ScreenJson {
    size: Size,
    cursor: Cursor,
    /// The window title.
    title: String,
    /// Whether the alternate screen is on.
    alternate: bool,
    #[serde(default, skip_serializing_if = "Colors::is_empty")]
    colors: Colors,
    #[serde(default, skip_serializing_if = "Images::is_empty")]
    images: Images,
    /// How often the bell has rung.
    #[serde(default, skip_serializing_if = "is_default")]
    bells: u64,
    /// The targets that the rows' links refer to by index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<String>,
    /// The styles that the rows refer to by index.
    styles: Vec<Style>,
    /// One for each row, top first.
    rows: Vec<RowJson>,
}

/// One row of a screen. Each list is in the order of the columns.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Row")]
struct RowJson {
    /// The text, without trailing spaces. Each character takes one cell, except as `wide` and
    /// `marks` say.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    /// The runs of cells that are not plain: first column, number of cells, index into `styles`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runs: Vec<(usize, usize, usize)>,
    /// The links: first column, number of cells, index into `targets`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<(usize, usize, usize)>,
    /// The columns at which a character takes two cells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wide: Vec<usize>,
    /// The cells with combining marks: column, and how many characters after the first are marks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<(usize, usize)>,
    /// The last cell is unused, because the wide character that came next did not fit there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    padded: bool,
    /// The line goes on in the next row.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    wrapped: bool,
}

/// Why some JSON is not a screen.
type Fault = &'static str;

impl ScreenJson {
    fn new(screen: &Screen) -> Self {
        let (mut styles, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |style| {
            *indices.entry(style).or_insert_with(|| {
                styles.push(style);
                styles.len() - 1
            })
        };
        let mut rows: Vec<_> =
            screen.rows.iter().map(|row| RowJson::new(row, &mut index_of)).collect();
        let (mut targets, mut listed) = (Vec::new(), HashMap::new());
        for (row, json) in screen.rows.iter().zip(&mut rows) {
            for (cols, url) in row.links() {
                let index = *listed.entry(url).or_insert_with(|| {
                    targets.push(url.to_owned());
                    targets.len() - 1
                });
                json.links.push((cols.start, cols.len(), index));
            }
        }
        let &Screen { size, cursor, alternate, bells, .. } = screen;
        let (title, colors) = (screen.title.clone(), screen.colors.clone());
        let images = screen.images.clone();
        Self { size, cursor, title, alternate, colors, images, bells, targets, styles, rows }
    }

    fn into_screen(self) -> Result<Screen, Fault> {
        let Self { size, cursor, title, alternate, colors, images, bells, targets, styles, rows } =
            self;
        if size.checked().is_err() {
            return Err("no terminal has its size");
        } else if rows.len() != usize::from(size.rows) {
            return Err("the number of its rows differs from its size");
        } else if cursor.position.col >= size.cols || cursor.position.row >= size.rows {
            return Err("its cursor is outside it");
        } else if title.contains(char::is_control) {
            return Err("its title holds a control character");
        } else if targets.iter().any(|url| url.contains(char::is_control)) {
            return Err("a link holds a control character");
        }
        let targets: Vec<Arc<str>> = targets.into_iter().map(Arc::from).collect();
        let rows = rows.into_iter().map(|row| row.into_row(size.cols.into(), &styles, &targets));
        Ok(Screen {
            size,
            rows: rows.collect::<Result<_, _>>()?,
            cursor,
            title,
            alternate,
            colors,
            bells,
            clipboard: None,
            images,
        })
    }
}

impl RowJson {
    fn new(row: &Row, index_of: &mut impl FnMut(Style) -> usize) -> Self {
        let mut json = Self { wrapped: row.wrapped, ..Self::default() };
        json.padded =
            matches!(&row.cells[..], [.., before, last] if last.width == 0 && before.width != 2);
        let is_needed = |cell: &Cell| !cell.is_space() || cell.width == 2;
        let length = row.cells.iter().rposition(is_needed).map_or(0, |last| last + 1);
        for (col, cell) in row.cells[..length].iter().enumerate() {
            cell.push_text(&mut json.text);
            json.wide.extend((cell.width == 2).then_some(col));
            json.marks.extend(cell.marks.as_ref().map(|marks| (col, marks.chars().count())));
        }
        let mut col = 0;
        for run in row.cells.chunk_by(|left, right| left.style == right.style) {
            if run[0].style != Style::default() {
                json.runs.push((col, run.len(), index_of(run[0].style)));
            }
            col += run.len();
        }
        json
    }

    fn into_row(self, cols: usize, styles: &[Style], targets: &[Arc<str>]) -> Result<Row, Fault> {
        let mut cells = self.plain_cells(cols)?;
        paint(&mut cells, &self.runs, styles, |cell, style| cell.style = *style)?;
        paint(&mut cells, &self.links, targets, |cell, url| cell.link = Some(url.clone()))?;
        Ok(Row { cells, wrapped: self.wrapped })
    }

    fn plain_cells(&self, cols: usize) -> Result<Vec<Cell>, Fault> {
        if self.text.contains(char::is_control) {
            return Err("a row holds a control character");
        }
        let unused = Cell { width: 0, ..Cell::default() };
        let room = cols - usize::from(self.padded);
        let (mut wide, mut marked) = (self.wide.iter().peekable(), self.marks.iter().peekable());
        let (mut cells, mut chars) = (Vec::with_capacity(cols), self.text.chars());
        while let Some(ch) = chars.next() {
            let (col, mut cell) = (cells.len(), Cell { ch, ..Cell::default() });
            if let Some(&(_, count)) = marked.next_if(|(at, _)| *at == col) {
                let marks: String = chars.by_ref().take(count.min(MAX_MARKS)).collect();
                if count == 0 || marks.chars().count() != count {
                    return Err("a cell has a wrong number of marks");
                }
                cell.marks = Some(marks.into());
            }
            match wide.next_if_eq(&&col) {
                Some(_) => cells.extend([Cell { width: 2, ..cell }, unused.clone()]),
                None => cells.push(cell),
            }
            if cells.len() > room {
                return Err("a row is wider than the screen");
            }
        }
        if wide.next().is_some() || marked.next().is_some() {
            return Err("a row lists a column at which no character starts");
        }
        cells.resize(room, Cell::default());
        cells.resize(cols, unused);
        Ok(cells)
    }
}

/// Gives each of `runs` its entry of `listed`.
fn paint<T>(
    cells: &mut [Cell],
    runs: &[(usize, usize, usize)],
    listed: &[T],
    give: impl Fn(&mut Cell, &T),
) -> Result<(), Fault> {
    let mut end = 0;
    for &(col, length, index) in runs {
        let entry = listed.get(index).ok_or("a run has a style or link that is not listed")?;
        let run = cells.get_mut(col..col.saturating_add(length)).filter(|_| col >= end);
        let run = run.ok_or("a run overlaps another, or leaves its row")?;
        run.iter_mut().for_each(|cell| give(cell, entry));
        end = col + length;
    }
    Ok(())
}

impl Serialize for Screen {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ScreenJson::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Screen {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let screen = ScreenJson::deserialize(deserializer)?.into_screen();
        screen.map_err(|fault| serde::de::Error::custom(format_args!("malformed screen: {fault}")))
    }
}

impl JsonSchema for Screen {
    fn schema_name() -> Cow<'static, str> {
        "Screen".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        ScreenJson::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Replay;
    use ttydrive_fuzz::output::WORDS;

    fn sample() -> Value {
        let mut terminal = Replay::new(Size::new(6, 3)).unwrap();
        terminal.feed("e\u{301}\x1b[1m日\x1b[mab本".as_bytes());
        serde_json::to_value(terminal.screen()).unwrap()
    }

    #[test]
    fn a_row_is_its_text_and_what_is_unusual_in_it() {
        let first = json!({
            "text": "e\u{301}日ab", "runs": [[1, 2, 0]], "wide": [1], "marks": [[0, 1]],
            "padded": true, "wrapped": true,
        });
        assert_eq!(sample()["rows"], json!([first, { "text": "本", "wide": [0] }, {}]));
        assert_eq!(sample()["styles"], json!([{ "bold": true }]));
    }

    #[test]
    fn fuzz_any_screen_reads_back_from_json() {
        ttydrive_fuzz::check(WORDS, |output| {
            let mut terminal = Replay::new(Size::new(7, 3)).unwrap();
            for piece in output.split(|byte| *byte == b'$') {
                terminal.feed(piece);
                let screen = terminal.screen();
                let json = serde_json::to_string(&screen).unwrap();
                assert_eq!(serde_json::from_str::<Screen>(&json).unwrap(), screen, "{json}");
                terminal.resize(Size::new(2 + piece.len() as u16 % 9, 3)).unwrap();
            }
        });
    }

    #[test]
    fn a_malformed_screen_is_refused() {
        for (place, value) in [
            ("/size/cols", json!(0)),
            ("/size/cols", json!(5)),
            ("/size/cols", json!(60_000)),
            ("/size/rows", json!(4)),
            ("/cursor/col", json!(6)),
            ("/cursor/row", json!(3)),
            ("/title", json!("\x1b[2J")),
            ("/styles", json!([])),
            ("/rows/1/text", json!("\x1b")),
            ("/rows/1/wide", json!([0, 1])),
            ("/rows/0/runs", json!([[5, 2, 0]])),
            ("/rows/0/runs", json!([[1, u64::MAX, 0]])),
            ("/rows/0/runs", json!([[0, 3, 0], [2, 1, 0]])),
            ("/rows/0/marks", json!([[0, 0]])),
            ("/rows/0/marks", json!([[0, 9]])),
        ] {
            let mut screen = sample();
            *screen.pointer_mut(place).unwrap() = value.clone();
            let error = serde_json::from_value::<Screen>(screen).unwrap_err();
            assert!(error.to_string().starts_with("malformed screen"), "{place}: {value}");
        }
    }

    #[test]
    fn schemas_describe_the_written_forms() {
        let schema = schemars::schema_for!(Screen).to_value();
        assert_eq!(schema["$defs"]["Row"]["properties"]["text"]["type"], "string");
        assert_eq!(schema["$defs"]["Color"]["type"], "string");
        assert_eq!(schemars::schema_for!(crate::Key).to_value()["type"], "string");
    }
}
