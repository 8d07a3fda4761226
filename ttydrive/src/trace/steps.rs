//! A journal's steps as the viewer's data, each with its frames.

use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::film::{Film, Projector, since};
use super::journal::{Journal, Step};
use crate::snapshot::{Detail, Pictures};
use crate::{Error, MouseAction, MouseEvent, Region, Screen, Secrets};

/// The frames of a step's cuts.
#[derive(Clone, Copy, Default)]
pub struct StepFrames {
    began: Option<usize>,
    acted: Option<usize>,
    ended: Option<usize>,
}

/// Makes the film of a terminal, and fills in the `frames` of its steps.
pub fn film_of(
    journal: &mut Journal,
    terminal: usize,
    secrets: &Secrets,
    end: Instant,
    frames: &mut [StepFrames],
) -> Film {
    let mut projector =
        Projector::new(&mut journal.terminals[terminal], secrets, journal.began, end);
    let own = journal.steps.iter().zip(frames).filter(|(step, _)| step.terminal == Some(terminal));
    let mut cuts = Vec::new();
    for (step, StepFrames { began, acted, ended }) in own {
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

/// The step at `index`, as the viewer reads it.
pub fn describe(
    journal: &Journal,
    index: usize,
    frames: &[StepFrames],
    films: &mut [Film],
    redactor: &Redactor<'_>,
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
    let remarks = findings.printout.remarks.iter().map(|remark| redactor.text(remark));
    json!({
        "title": redactor.with_paths(&line.unwrap_or_else(|| step.title.words())),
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
        "output": redactor.text(&[&*findings.printout.stdout, &findings.printout.stderr].concat()),
        "remarks": Vec::from_iter(remarks),
        "error": step.error.as_ref().map(|error| redactor.error(error)),
        "matches": cells(&findings.matches),
        "near": cells(&findings.near),
        "pointer": Vec::from_iter(step.pointer.iter().map(pointer)),
        "snapshot": step.mismatch.as_ref().zip(film).map(|(it, film)| mismatch(it, film, redactor.secrets)),
    })
}

/// The frame with the program's reaction to a step that returned before it: as the next step that
/// saw a change left it, or as the next input found it. `None` if there is no such step.
fn reaction(journal: &Journal, index: usize, frames: &[StepFrames]) -> Option<Option<usize>> {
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

/// Takes secrets and the local folder out of free texts. Every one goes through this.
pub struct Redactor<'a> {
    pub secrets: &'a Secrets,
    /// Paths are shown from the trace's own folder.
    pub folder: Option<String>,
}

impl Redactor<'_> {
    pub fn text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.secrets.hide(&mut text);
        text
    }

    pub fn error(&self, error: &Error) -> Value {
        json!({ "message": self.with_paths(&error.message), "hint": self.text(&error.hint) })
    }

    fn with_paths(&self, text: &str) -> String {
        let text = self.text(text);
        self.folder.as_ref().map_or_else(|| text.clone(), |folder| text.replace(folder, ""))
    }
}
