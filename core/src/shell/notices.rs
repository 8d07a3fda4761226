//! A shell's notices of its jobs. They quote each job's command, which nothing has thereby printed.

use std::ops::Range;

use regex::regex;

use crate::Needle;

/// The first match of `needle` in `output` that is not in the command which a notice quotes.
pub fn find_printed(needle: &Needle, output: &str) -> Option<Range<usize>> {
    needle.find_in(output).find(|found| {
        let line_start = output[..found.start].rfind('\n').map_or(0, |feed| feed + 1);
        quote_start(&output[line_start..]).is_none_or(|quote| found.start < line_start + quote)
    })
}

/// Where the command starts in the first of `lines`, if that is a notice.
fn quote_start(lines: &str) -> Option<usize> {
    let notice = regex!(
        r"(?x-u) \A(?:[\ -~]{0,80}[$\#%>]\ )?
            \[\d+\](?:\ {0,2}[-+]\ +|\ {3,4}) (?:\d+\ +)?
                (?i:done|exit|stopped|suspended|continued|running|terminated|killed|hangup|interrupt
                    |abort|segmentation|quit|user) [\w()\ ]{0,30}? \ \ +"
    );
    let resumed = || regex!(r"\A(\[[0-9]+\][-+] ).* &(?m:$)").captures(lines)?.get(1);
    notice.find(lines).or_else(resumed).map(|it| it.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quoted_command_is_passed_over() {
        let is_found = |text: &str, line| find_printed(&text.into(), line).is_some();
        for notice in [
            "[1]+  Exit 1                  echo up",
            "[2]   Done                    echo up",
            "[1]  + exit 1     echo up",
            "[1]  + suspended (tty input)  echo up",
            "[1] + Done(1)                    echo up",
            "$ [1]+  Killed                  echo up",
            "[1]+ echo up &",
        ] {
            assert!(!is_found("up", notice) && is_found("]", notice), "{notice}");
        }
        for log in ["[1] Running  up", "[12] * up", "[1]+  Done    a\nup"] {
            assert!(is_found("up", log), "{log}");
        }
    }
}
