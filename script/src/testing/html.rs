//! Results as one HTML page that runs no script, and needs other files only for its links to traces.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use ttydrive_core::markup::{self, escape};
use ttydrive_core::os::files::real_path;

use super::case::Case;

const STYLE: &str = include_str!("report.css");

/// The page at `path` for `cases`, which also lists the `unused` baselines.
pub fn html_page(path: &Path, cases: &[Case], summary: &str, unused: &[String]) -> String {
    let folder = real_path(Path::new(".").join(path).parent().unwrap_or(path));
    let failures: String = cases.iter().enumerate().filter_map(|it| failure(it, &folder)).collect();
    let class = if failures.is_empty() { "passed" } else { "failed" };
    let rows: String = cases.iter().enumerate().map(row).collect();
    let unused = match unused {
        [] => String::new(),
        paths => format!(
            "<section><h2>Baselines that no test uses</h2><pre>{}</pre></section>\n",
            escape(&paths.join("\n"))
        ),
    };
    let body = format!(
        r#"<h1 class="{class}">{summary}</h1>
{failures}{unused}<section><h2>All tests</h2><table>
{rows}</table></section>"#
    );
    markup::page(&format!("ttydrive: {summary}"), STYLE, &body, false)
}

fn failure((index, case): (usize, &Case), folder: &Path) -> Option<String> {
    let evidence = case.failure.as_ref()?;
    let pictures = evidence.pictures.iter().flat_map(|it| {
        [
            ("Expected", it.expected.as_ref()),
            ("Actual", Some(&it.actual)),
            ("Diff", it.diff.as_ref()),
        ]
    });
    let pictures: String = pictures.map(figure).collect();
    let notes: String = case.notes.iter().map(|note| format!("<p>{}</p>", escape(note))).collect();
    let link =
        |trace| format!(r#"<a class="trace" href="{}">Open the trace</a>"#, url(trace, folder));
    let trace = evidence.trace.as_deref().map(link).unwrap_or_default();
    Some(format!(
        r#"<section id="test-{index}"><h2 class="failed">{}</h2>{trace}{notes}
<div class="pictures">{pictures}</div>
<pre>{}</pre></section>
"#,
        escape(&case.name()),
        escape(&evidence.report())
    ))
}

/// The way from `folder` to `file`, which still holds when both are moved, as in an artifact of CI.
fn url(file: &Path, folder: &Path) -> String {
    let file = real_path(file);
    let shared = file.iter().zip(folder).take_while(|(one, other)| one == other).count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    let way = PathBuf::from_iter(up.chain(file.iter().skip(shared)));
    let encode = |byte: &u8| match byte.is_ascii_alphanumeric() || b"/.-_".contains(byte) {
        true => char::from(*byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    way.as_os_str().as_bytes().iter().map(encode).collect()
}

fn figure((caption, png): (&str, Option<&Vec<u8>>)) -> String {
    let content = png.map_or("None".to_owned(), |png| {
        format!(
            r#"<img alt="{caption}" src="data:image/png;base64,{}">"#,
            BASE64_STANDARD.encode(png)
        )
    });
    format!(r#"<figure tabindex="0"><figcaption>{caption}</figcaption>{content}</figure>"#)
}

fn row((index, case): (usize, &Case)) -> String {
    let verdict = match case.failure {
        Some(_) => format!(r##"<a class="failed" href="#test-{index}">failed</a>"##),
        None => r#"<span class="passed">ok</span>"#.to_owned(),
    };
    let (script, backend, seconds) = (escape(&case.script), case.backend, case.seconds);
    format!("<tr><td>{verdict}<td>{script}<td>{backend}<td>{seconds:.2} s\n")
}
