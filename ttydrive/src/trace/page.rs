//! A journal as one HTML page: its data, and the viewer that shows it.

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ttydrive_core::markup;
use ttydrive_core::os::files;

use super::film::{Film, since};
use super::journal::Journal;
use super::steps::{Redactor, StepFrames, describe, film_of};
use crate::{Result, Secrets};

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

/// Writes `journal` to `path`, under the heading `title`.
pub fn write(mut journal: Journal, path: &Path, title: &str) -> Result<Traced> {
    let (end, mut secrets) = (Instant::now(), Secrets::default());
    journal
        .terminals
        .iter()
        .for_each(|it| super::SessionSecrets::add_to(&it.secrets, &mut secrets));
    let mut frames = vec![StepFrames::default(); journal.steps.len()];
    let mut films = Vec::from_iter(
        (0..journal.terminals.len())
            .map(|it| film_of(&mut journal, it, &secrets, end, &mut frames)),
    );
    let folder = std::path::absolute(path).ok().and_then(|it| Some(it.parent()?.to_owned()));
    let folder = folder.filter(|it| it.parent().is_some());
    let redactor =
        Redactor { secrets: &secrets, folder: folder.map(|it| format!("{}/", it.display())) };
    let steps = Vec::from_iter(
        (0..journal.steps.len())
            .map(|it| describe(&journal, it, &frames, &mut films, &redactor, end)),
    );
    let verdict = journal.verdict.as_ref().map(|(step, error)| {
        json!({ "step": step.saturating_sub(journal.dropped), "error": redactor.error(error) })
    });
    let title = redactor.text(title);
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
