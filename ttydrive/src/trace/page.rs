//! A journal as one HTML page: its data, and the viewer that shows it.

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ttydrive_core::markup;
use ttydrive_core::os::files;

use super::film::{Film, Projector, since};
use super::journal::{Journal, Step};
use crate::snapshot::{Detail, Pictures};
use crate::{Error, MouseAction, MouseEvent, Region, Result, Screen, Secrets};

const BODY: &str = include_str!("viewer/body.html");
const STYLE: &str = include_str!("viewer/style.css");
/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("viewer/data.js"),
    include_str!("viewer/terminal.js"),
    include_str!("viewer/snapshot.js"),
    include_str!("viewer/scrollback.js"),
    include_str!("viewer/steps.js"),
    include_str!("viewer/main.js"),
];

/// A trace that was written.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Traced {
    /// The file.
    pub path: PathBuf,
    /// How many steps it shows.
    pub steps: usize,
}

/// The frames of a step's cuts.
#[derive(Clone, Copy, Default)]
struct Frames {
    began: Option<usize>,
    acted: Option<usize>,
    ended: Option<usize>,
}

/// Writes `journal` to `path`, under the heading `title`.
pub fn write(mut journal: Journal, path: &Path, title: &str) -> Result<Traced> {
    let (end, mut secrets) = (Instant::now(), Secrets::default());
    journal.terminals.iter().for_each(|it| it.confided.lock().add_to(&mut secrets));
    let mut frames = vec![Frames::default(); journal.steps.len()];
    let mut films = Vec::from_iter(
        (0..journal.terminals.len()).map(|it| shoot(&mut journal, it, &secrets, end, &mut frames)),
    );
    let folder = std::path::absolute(path).ok().and_then(|it| Some(it.parent()?.to_owned()));
    let folder = folder.filter(|it| it.parent().is_some());
    let wording =
        Wording { secrets: &secrets, folder: folder.map(|it| format!("{}/", it.display())) };
    let steps = Vec::from_iter(
        (0..journal.steps.len()).map(|it| step(&journal, it, &frames, &mut films, &wording, end)),
    );
    let verdict = journal.verdict.as_ref().map(|(step, error)| {
        json!({ "step": step.saturating_sub(journal.dropped), "error": wording.error(error) })
    });
    let title = wording.text(title);
    let data = Data {
        title: &title,
        date: journal.date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs(),
        duration: since(journal.began, end),
        dropped: journal.dropped,
        verdict,
        steps,
        terminals: films,
    };
    // With no `<` in it, no text can end the element that holds it.
    let data = serde_json::to_string(&data).unwrap_or_default().replace('<', "\\u003c");
    let body = format!(
        "{BODY}<script type=\"application/json\" id=\"trace\">{data}</script>\n<script type=\"module\">\n{}</script>",
        script()
    );
    files::write_atomically(path, page(&title, &body).as_bytes())?;
    Ok(Traced { path: path.to_owned(), steps: journal.steps.len() })
}

/// The modules as one, since a page that is one file has nowhere to import from.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}

/// What the file holds until then.
pub fn placeholder() -> String {
    let body = "<p class=\"empty\">This trace is under way, or its process was killed. \
                <code>ttydrive trace stop</code> completes it.";
    page("unfinished", body)
}

fn page(title: &str, body: &str) -> String {
    markup::page(&format!("{title} · ttydrive trace"), STYLE, body, true)
}

/// `viewer/data.js` has the same as types.
#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    date: u64,
    duration: f64,
    dropped: usize,
    verdict: Option<Value>,
    steps: Vec<Value>,
    terminals: Vec<Film>,
}

/// Makes the film of a terminal, and fills in the `frames` of its steps.
fn shoot(
    journal: &mut Journal,
    terminal: usize,
    secrets: &Secrets,
    end: Instant,
    frames: &mut [Frames],
) -> Film {
    let mut projector =
        Projector::new(&mut journal.terminals[terminal], secrets, journal.began, end);
    let own = journal.steps.iter().zip(frames).filter(|(step, _)| step.terminal == Some(terminal));
    let mut cuts = Vec::new();
    for (step, Frames { began, acted, ended }) in own {
        let all = [
            (Some(&step.began), began),
            (step.acted.as_ref(), acted),
            (step.ended.as_ref(), ended),
        ];
        cuts.extend(all.into_iter().filter_map(|(cut, frame)| Some((cut?, frame))));
    }
    // Calls may overlap.
    cuts.sort_by_key(|(cut, _)| cut.time);
    cuts.into_iter().for_each(|(cut, frame)| *frame = projector.advance(cut));
    projector.finish(end)
}

fn step(
    journal: &Journal,
    index: usize,
    frames: &[Frames],
    films: &mut [Film],
    wording: &Wording<'_>,
    end: Instant,
) -> Value {
    let (step, own) = (&journal.steps[index], frames[index]);
    let Step { cue, terminal, findings, .. } = step;
    let line = cue.as_ref().map(|cue| cue.text.clone()).filter(|text| !text.is_empty());
    let film = terminal.map(|terminal| &mut films[terminal]);
    let last = film.as_ref().and_then(|film| film.last_frame());
    let after = match step.ended {
        Some(_) if step.returns_early => reaction(journal, index, frames).unwrap_or(last),
        Some(_) => own.ended,
        None => last,
    };
    let remarks = findings.printout.remarks.iter().map(|remark| wording.text(remark));
    json!({
        "title": wording.with_paths(&line.unwrap_or_else(|| step.title.words())),
        "line": cue.as_ref().map(|cue| cue.line),
        "mustFail": cue.as_ref().is_some_and(|cue| cue.must_fail),
        "terminal": terminal,
        "start": since(journal.began, step.began.time),
        "end": since(journal.began, step.ended.as_ref().map_or(end, |cut| cut.time)),
        "finished": step.ended.is_some(),
        "acted": step.acted.is_some(),
        "before": own.acted.or(own.began),
        "after": after,
        "code": findings.printout.code,
        "output": wording.text(&[&*findings.printout.stdout, &findings.printout.stderr].concat()),
        "remarks": Vec::from_iter(remarks),
        "error": step.error.as_ref().map(|error| wording.error(error)),
        "matches": cells(&findings.matches),
        "near": cells(&findings.near),
        "pointer": Vec::from_iter(step.pointer.iter().map(pointer)),
        "snapshot": step.mismatch.as_ref().zip(film).map(|(it, film)| mismatch(it, film, wording.secrets)),
    })
}

/// The frame with the program's reaction to a step that returned before it: as the next step that
/// saw a change left it, or as the next input found it. `None` if there is no such step.
fn reaction(journal: &Journal, index: usize, frames: &[Frames]) -> Option<Option<usize>> {
    let (step, own) = (&journal.steps[index], frames[index]);
    let later = journal.steps.iter().zip(frames).skip(index + 1);
    later.filter(|(it, _)| it.terminal == step.terminal).find_map(|(later, frames)| {
        match later.acted {
            Some(_) => Some(frames.acted.max(own.ended)),
            None => (frames.ended > own.acted.or(own.began)).then_some(frames.ended.max(own.ended)),
        }
    })
}

fn cells(matches: &[Vec<Region>]) -> Value {
    let run = |it: &Region| json!({ "col": it.col, "row": it.row, "cols": it.cols });
    matches.iter().map(|runs| Value::from_iter(runs.iter().map(run))).collect()
}

fn pointer(event: &MouseEvent) -> Value {
    let action = match event.action {
        MouseAction::Press(button) if button.is_wheel() => "wheel",
        MouseAction::Press(_) => "press",
        MouseAction::Release(_) => "release",
        MouseAction::Drag(_) | MouseAction::Move => "move",
    };
    json!({ "action": action, "col": event.position.col, "row": event.position.row })
}

fn mismatch(pictures: &Pictures, film: &mut Film, secrets: &Secrets) -> Value {
    match &pictures.detail {
        Detail::Screens { expected, actual } => {
            let mut sketch = |screen: &Screen| {
                let mut screen = screen.clone();
                secrets.hide_on(&mut screen);
                film.book.add(&screen)
            };
            json!({ "form": "text", "expected": expected.as_deref().map(&mut sketch), "actual": sketch(actual) })
        }
        Detail::Areas(_) if film.showed_secret => json!({ "form": "withheld" }),
        Detail::Areas(areas) => json!({
            "form": "pixels",
            "expected": pictures.expected.as_ref().map(|png| BASE64_STANDARD.encode(png)),
            "actual": BASE64_STANDARD.encode(&pictures.actual),
            "areas": Vec::from_iter(areas.iter().map(|it| [it.x, it.y, it.width, it.height])),
        }),
    }
}

/// Every free text goes through this.
struct Wording<'a> {
    secrets: &'a Secrets,
    /// Paths are shown from the trace's own folder.
    folder: Option<String>,
}

impl Wording<'_> {
    fn text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.secrets.hide(&mut text);
        text
    }

    fn error(&self, error: &Error) -> Value {
        json!({ "message": self.with_paths(&error.message), "hint": self.text(&error.hint) })
    }

    fn with_paths(&self, text: &str) -> String {
        let text = self.text(text);
        self.folder.as_ref().map_or_else(|| text.clone(), |folder| text.replace(folder, ""))
    }
}
