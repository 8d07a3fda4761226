//! Box drawing.

use zeno::{PathBuilder, Transform};

use super::{Layer, part};
use crate::metrics::Metrics;

/// The left, right, upper and lower arm of each character from U+2500: light, heavy, double or none.
const ARMS: &[u8; 128 * 5] = b"\
    ll.. HH.. ..ll ..HH ll.. HH.. ..ll ..HH ll.. HH.. ..ll ..HH .l.l .H.l .l.H .H.H \
    l..l H..l l..H H..H .ll. .Hl. .lH. .HH. l.l. H.l. l.H. H.H. .lll .Hll .lHl .llH \
    .lHH .HHl .HlH .HHH l.ll H.ll l.Hl l.lH l.HH H.Hl H.lH H.HH ll.l Hl.l lH.l HH.l \
    ll.H Hl.H lH.H HH.H lll. Hll. lHl. HHl. llH. HlH. lHH. HHH. llll Hlll lHll HHll \
    llHl lllH llHH HlHl lHHl HllH lHlH HHHl HHlH HlHH lHHH HHHH ll.. HH.. ..ll ..HH \
    DD.. ..DD .D.l .l.D .D.D D..l l..D D..D .Dl. .lD. .DD. D.l. l.D. D.D. .Dll .lDD \
    .DDD D.ll l.DD D.DD DD.l ll.D DD.D DDl. llD. DDD. DDll llDD DDDD .l.l l..l l.l. \
    .ll. .... .... .... l... ..l. .l.. ...l H... ..H. .H.. ...H lH.. ..lH Hl.. ..Hl ";
const NONE: u8 = b'.';
const HEAVY: u8 = b'H';
const DOUBLE: u8 = b'D';

pub fn line(ch: char, metrics: &Metrics) -> Layer {
    let arms = &ARMS[(ch as usize - 0x2500) * 5..];
    let (across, upright) = ([arms[0], arms[1]], [arms[2], arms[3]]);
    let dashes = match ch {
        '╭'..='╰' => return rounded(across[0] != NONE, upright[0] != NONE, metrics),
        '╱' => return diagonals(&[Slope::Rising], metrics),
        '╲' => return diagonals(&[Slope::Falling], metrics),
        '╳' => return diagonals(&[Slope::Rising, Slope::Falling], metrics),
        '╌'..='╏' => Some(2),
        '┄'..='┇' => Some(3),
        '┈'..='┋' => Some(4),
        _ => None,
    };
    let (width, height, line) = (metrics.cell_width, metrics.cell_height, metrics.line);
    let mut layer = Layer::default();
    let horizontal = Axis { length: width, breadth: height, line, arms: across, crossing: upright };
    horizontal.draw(dashes, |along, aside| layer.rect(along, aside));
    let vertical = Axis { length: height, breadth: width, line, arms: upright, crossing: across };
    vertical.draw(dashes, |along, aside| layer.rect(aside, along));
    layer
}

/// The edges of a line of `thickness` through the middle of `extent`.
fn centred(extent: f32, thickness: f32) -> [f32; 2] {
    let start = ((extent - thickness) / 2.0).floor();
    [start, start + thickness]
}

/// The two arms of a character that lie in one line, and the two that cross them.
struct Axis {
    length: f32,
    breadth: f32,
    line: f32,
    arms: [u8; 2],
    crossing: [u8; 2],
}

impl Axis {
    fn thickness(&self, arm: u8) -> f32 {
        match arm {
            HEAVY => 2.0 * self.line,
            DOUBLE => 3.0 * self.line,
            _ => self.line,
        }
    }

    /// Calls `rect` with the edges of each stroke, along the axis and then across it.
    fn draw(&self, dashes: Option<usize>, mut rect: impl FnMut([f32; 2], [f32; 2])) {
        let widest = self.thickness(self.crossing[0]).max(self.thickness(self.crossing[1]));
        let [near, far] = centred(self.length, widest);
        for (end, arm) in self.arms.into_iter().enumerate().filter(|(_, arm)| *arm != NONE) {
            // A stroke runs through what it crosses, or stops at the first rail of a double line.
            let reach = |stops: bool| match (end, stops) {
                (0, false) => [0.0, far],
                (0, true) => [0.0, near + self.line],
                (_, false) => [near, self.length],
                (_, true) => [far - self.line, self.length],
            };
            let [first, last] = centred(self.breadth, self.thickness(arm));
            if let Some(count) = dashes {
                for [start, end] in (0..count).map(|dash| part(self.length, dash, count)) {
                    let gap = ((end - start) / 3.0).round();
                    rect([start + (gap / 2.0).floor(), end - (gap / 2.0).ceil()], [first, last]);
                }
                return;
            } else if arm == DOUBLE {
                rect(reach(self.crossing[0] == DOUBLE), [first, first + self.line]);
                rect(reach(self.crossing[1] == DOUBLE), [last - self.line, last]);
            } else {
                rect(
                    reach(self.crossing == [DOUBLE; 2] && self.arms.contains(&NONE)),
                    [first, last],
                );
            }
        }
    }
}

fn rounded(leftward: bool, upward: bool, metrics: &Metrics) -> Layer {
    // For each axis: the corner's outer edge, the direction of its arm, and the arm's length.
    let axis = |extent: f32, backward: bool| {
        let [start, end] = centred(extent, metrics.line);
        if backward { (end, -1.0, end) } else { (start, 1.0, extent - start) }
    };
    let (x, x_direction, across) = axis(metrics.cell_width, leftward);
    let (y, y_direction, down) = axis(metrics.cell_height, upward);
    let (line, radius) = (metrics.line, (metrics.cell_width / 2.0).floor().max(metrics.line));
    let mut layer = Layer::smooth();
    layer.path.move_to([0.0, down]).line_to([0.0, radius]);
    layer.round([0.0, 0.0], [radius, 0.0]);
    layer.path.line_to([across, 0.0]).line_to([across, line]).line_to([radius, line]);
    layer.round([line, line], [line, radius]);
    layer.path.line_to([line, down]).close();
    layer.transform(Transform::new(x_direction, 0.0, 0.0, y_direction, x, y));
    layer
}

pub enum Slope {
    Rising,
    Falling,
}

/// Lines from corner to corner. Their ends reach into the cells on either side, to meet the next.
pub fn diagonals(slopes: &[Slope], metrics: &Metrics) -> Layer {
    let (width, height, half) = (metrics.cell_width, metrics.cell_height, metrics.line * 0.6);
    let mut layer = Layer::smooth();
    for slope in slopes {
        let (top, foot) = match slope {
            Slope::Rising => (width, 0.0),
            Slope::Falling => (0.0, width),
        };
        let (top, foot) = ([top - half, top + half], [foot - half, foot + half]);
        layer.polygon(&[[top[0], 0.0], [top[1], 0.0], [foot[1], height], [foot[0], height]]);
    }
    layer
}

/// One of the VT100's four horizontal lines above and below the middle one, from the top.
pub fn scan_line(index: usize, metrics: &Metrics) -> Layer {
    let top = ((metrics.cell_height - metrics.line) * [0.0, 0.25, 0.75, 1.0][index]).round();
    let mut layer = Layer::default();
    layer.rect([0.0, metrics.cell_width], [top, top + metrics.line]);
    layer
}
