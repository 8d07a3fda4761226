//! Results as JUnit XML, which CI systems show.

use ttydrive_core::markup::escape;

use super::case::Case;

/// The document for `cases`.
pub fn junit_document(cases: &[Case]) -> String {
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let seconds = cases.iter().fold(0.0, |sum, case| sum + case.seconds);
    let totals =
        format!(r#"tests="{}" failures="{failures}" errors="0" time="{seconds:.3}""#, cases.len());
    let cases: String = cases.iter().map(testcase).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite name="ttydrive" {totals}>
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn testcase(case: &Case) -> String {
    let Case { backend, seconds, .. } = case;
    let script = escape(&case.script);
    let start = format!(
        r#"    <testcase classname="{backend}" name="{script}" file="{script}" time="{seconds}""#
    );
    let Some(failure) = &case.failure else { return start + "/>\n" };
    let line = failure.line.map(|line| format!(r#" line="{line}""#)).unwrap_or_default();
    // The first line is the place, and the second the cause.
    let message = failure.error.message.lines().take(2).collect::<Vec<_>>().join(": ");
    format!(
        "{start}{line}>\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
        escape(&message),
        escape(&failure.report())
    )
}
