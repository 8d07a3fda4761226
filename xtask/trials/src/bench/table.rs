use std::fmt;

/// One job's figures.
pub struct Row {
    job: String,
    unit: &'static str,
    floor: Option<f64>,
    peer: Option<(&'static str, f64)>,
    ours: f64,
    target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    None,
    TimesFloor(f64),
    TimesPeer(f64),
    Faster(f64),
    AtMost(f64),
}

impl Row {
    pub const HEAD: &str =
        "| Job | Floor | Peer | ttydrive | Ratio | Target | Met |\n|---|--:|--:|--:|---|---|---|";

    /// A figure in milliseconds.
    pub fn new(job: impl Into<String>, ours: f64, target: Target) -> Self {
        Self { job: job.into(), unit: "ms", floor: None, peer: None, ours, target }
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn floor(self, floor: f64) -> Self {
        Self { floor: Some(floor), ..self }
    }

    pub fn peer(self, name: &'static str, figure: f64) -> Self {
        Self { peer: Some((name, figure)), ..self }
    }
}

/// `value` with about three digits that matter.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().position(|least| value >= *least).unwrap_or(3);
    format!("{value:.*}", if value == 0.0 { 0 } else { decimals })
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |value: f64| format!("{} {}", figure(value), self.unit);
        let (ours, floor) = (self.ours, self.floor.unwrap_or(f64::NAN));
        let peer = self.peer.map_or(f64::NAN, |(_, figure)| figure);
        let (ratio, target, met) = match self.target {
            Target::None => (String::new(), String::new(), None),
            Target::TimesFloor(most) => (
                format!("{:.1}x floor", ours / floor),
                format!("≤ {most}x"),
                Some(ours <= floor * most),
            ),
            Target::TimesPeer(most) => (
                format!("{:.1}x peer", ours / peer),
                format!("≤ {most}x"),
                Some(ours <= peer * most),
            ),
            Target::Faster(least) => (
                format!("{:.1}x faster", peer / ours),
                format!("≥ {least}x"),
                Some(ours * least <= peer),
            ),
            Target::AtMost(most) => {
                (String::new(), format!("≤ {most} {}", self.unit), Some(ours <= most))
            }
        };
        let floor = self.floor.map(shown).unwrap_or_default();
        let peer =
            self.peer.map(|(name, figure)| format!("{name} {}", shown(figure))).unwrap_or_default();
        let met = met.map_or("", |met| if met { "yes" } else { "**no**" });
        write!(
            f,
            "| {} | {floor} | {peer} | {} | {ratio} | {target} | {met} |",
            self.job,
            shown(ours)
        )
    }
}
