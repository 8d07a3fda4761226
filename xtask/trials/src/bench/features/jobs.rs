//! A job for each feature, at the usual size and at a multiple of it.

use std::fmt::Write;

use anyhow::Result;
use ttydrive::Size;

use super::step::Step;
use crate::bench::{Lab, samples};

pub struct Job {
    pub size: Size,
    /// A shell script that draws the scene, and a text that then shows.
    pub scene: (String, &'static str),
    pub steps: Vec<Step>,
}

type Maker = fn(&Lab, usize) -> Result<Job>;

pub const ALL: [(&str, Maker); 7] = [
    ("A locator in a box, among 1,920 cells", locator),
    ("`choose` the last of 10 items", choose),
    ("Settled output of 1,000 redraws", redraws),
    ("A sixel image of 30,000 pixels, and a screenshot", image),
    ("A screenshot of 1,920 coloured cells", screenshot),
    ("A trace of 10 commands", trace),
    ("An MP4 of 5 commands", video),
];

impl Job {
    fn at_a_shell(steps: Vec<Step>) -> Self {
        Self { size: Size::default(), scene: ("echo drawn".to_owned(), "drawn"), steps }
    }
}

/// A screen with `times` as many cells as the usual one.
fn grown(times: usize) -> Size {
    let side = |cells: f64| (cells * (times as f64).sqrt()).round() as u16;
    Size::new(side(80.0), side(24.0))
}

fn locator(lab: &Lab, times: usize) -> Result<Job> {
    let size = grown(times);
    let inner = usize::from(size.cols) - 2;
    let mut drawing = format!("┌{:─<inner$}┐\n", " Files ");
    for row in 5..size.rows {
        writeln!(drawing, "│{:<inner$}│", format!(" notes-{row}.txt  [Open] [Delete]"))?;
    }
    lab.write("shown", format!("{drawing}└{:─<inner$}┘\n{}", "", samples::END))?;
    Ok(Job { size, scene: ("cat shown".to_owned(), samples::END), steps: vec![Step::Find] })
}

fn choose(_: &Lab, times: usize) -> Result<Job> {
    let count = 10 * times;
    let menu = format!(
        "while dialog --no-items --menu Pick 20 40 12 $(seq -f item%g {count}); do :; done"
    );
    let steps = vec![Step::Choose(format!("item{count}"))];
    Ok(Job { size: Size::default(), scene: (menu, "Cancel"), steps })
}

fn redraws(lab: &Lab, times: usize) -> Result<Job> {
    let mut frames = "\n".repeat(3);
    for frame in 0..1000 * times {
        let bars =
            (0..3).map(|bar| format!("\x1b[2Kpart {bar} {:<40} {frame}\n", "#".repeat(frame % 40)));
        frames += &format!("\x1b[3A{}", String::from_iter(bars));
    }
    lab.write("frames", frames)?;
    Ok(Job::at_a_shell(vec![Step::Exec("cat frames".to_owned())]))
}

fn image(lab: &Lab, times: usize) -> Result<Job> {
    let (mut random, scale) = (fastrand::Rng::with_seed(3), (times as f64).sqrt());
    let mut sixel = "\x1b[H\x1b[2J\x1bPq#0;2;90;10;10#1;2;10;10;90".to_owned();
    for _ in 0..(120.0 * scale) as usize / 6 {
        for colour in ["#0", "$#1"] {
            sixel += colour;
            sixel.extend((0..(250.0 * scale) as usize).map(|_| random.char('?'..='~')));
        }
        sixel.push('-');
    }
    lab.write("image", sixel + "\x1b\\")?;
    let steps = vec![Step::Exec("cat image".to_owned()), Step::Screenshot];
    Ok(Job { size: Size::new(100, 24), ..Job::at_a_shell(steps) })
}

fn screenshot(lab: &Lab, times: usize) -> Result<Job> {
    let size = grown(times);
    lab.write("shown", samples::screen("colour", size.cols.into(), size.rows.into()))?;
    Ok(Job { size, scene: ("cat shown".to_owned(), samples::END), steps: vec![Step::Screenshot] })
}

fn around_commands(start: Step, count: usize, stop: Step) -> Job {
    let commands = (0..count).map(|number| Step::Exec(format!("echo step {number}")));
    Job::at_a_shell([start].into_iter().chain(commands).chain([stop]).collect())
}

fn trace(_: &Lab, times: usize) -> Result<Job> {
    Ok(around_commands(Step::TraceStart, 10 * times, Step::TraceStop))
}

fn video(_: &Lab, times: usize) -> Result<Job> {
    Ok(around_commands(Step::RecordStart, 5 * times, Step::RecordStop))
}
