//! Where a baseline's masks had matches. A masked text may change, but it may not vanish.

use std::collections::BTreeMap;

use super::explain;
use crate::{Position, Region};

/// Reads a line such as `70,0 masked`.
pub fn read_line(line: &str) -> Option<Position> {
    let (col, row) = line.trim().strip_suffix(" masked")?.split_once(',')?;
    Some(Position::new(col.parse().ok()?, row.parse().ok()?))
}

/// Those that `stored` lists below its rule, if it has one. A baseline of 0.1.0 lists none.
pub fn read(stored: &str) -> Vec<Position> {
    super::text::lines_below_rule(stored).filter_map(read_line).collect()
}

pub fn write(fields: &[Position]) -> String {
    fields.iter().map(|start| format!("{start} masked\n")).collect()
}

/// A line for each row with fewer fields than expected. A field's column may change with its
/// length, and one in a region that is `left_out` need not be there.
pub fn vanished(expected: &[Position], found: &[Position], left_out: &[Region]) -> Vec<String> {
    let by_row = |fields: &[Position]| {
        let mut rows = BTreeMap::<u16, Vec<u16>>::new();
        let counted = fields.iter().filter(|it| !left_out.iter().any(|area| area.contains(**it)));
        counted.for_each(|it| rows.entry(it.row).or_default().push(it.col));
        rows
    };
    let found = by_row(found);
    let lines = by_row(expected).into_iter().filter_map(|(row, cols)| {
        let left = found.get(&row).map_or(&[][..], Vec::as_slice);
        let distance = |col: &u16| left.iter().map(|it| it.abs_diff(*col)).min();
        let col = cols.iter().copied().max_by_key(distance).filter(|_| left.len() < cols.len())?;
        Some(format!("cell {col},{row}: expected text that a mask matches, found none"))
    });
    explain::shortened(lines.collect())
}
