//! Prompts that carry no marks.

use regex::regex;

use crate::form::asks;
use crate::os::tty::LineModes;
use crate::patterns::{Recognised, Rules};
use crate::profile::{SHELL, is_painter};
use crate::ready::evidence::Evidence;
use crate::ready::timing::OVERDUE;
use crate::ready::{DecidedBy, Prompt, Readiness, State};

/// How far into a line the end of a prompt is looked for.
const PROMPT_WORDS: usize = 16;

/// What a prompt at the cursor shows, if there is one.
pub fn by_patterns(evidence: &Evidence, rules: &Rules) -> Option<Readiness> {
    let found = at_a_prompt(evidence, rules);
    if found.is_some() && may_precede_the_answer(evidence) {
        return Some(Readiness::too_early(DecidedBy::Pattern));
    }
    let (prompt, state) = found.or_else(|| Some((half_typed(evidence, rules)?, State::Ready)))?;
    let names = evidence.kernel.names().iter();
    let was_painted = evidence.last_unmarked_prompt().is_some_and(|last| last.is_painted);
    let is_painted = evidence.full_screen
        || evidence.alternate && was_painted
        || names.take(2).any(|name| is_painter(name));
    let (process, bracketed) = (evidence.kernel.process(), evidence.bracketed);
    let prompt =
        Prompt { process, bracketed, took_keys: evidence.takes_keys(), is_painted, ..prompt };
    Some(Readiness { prompt: Some(prompt), ..Readiness::new(state, DecidedBy::Pattern) })
}

/// Whether what looks like a new prompt may still be the old one, because the program has not yet
/// reacted to the line that was entered.
fn may_precede_the_answer(evidence: &Evidence) -> bool {
    // A menu can end with no new line. Then the shell that started it shows the prompt that it had.
    let is_back = evidence.kernel.wait().is_some_and(|wait| wait.is_idle())
        && evidence.last_unmarked_prompt().is_some_and(|last| {
            last.profile.is_shell() && evidence.line.before.ends_with(&last.text)
        });
    evidence.input.unanswered && evidence.rest < OVERDUE && !is_back
}

fn at_a_prompt(evidence: &Evidence, rules: &Rules) -> Option<(Prompt, State)> {
    let Evidence { kernel, line, input, .. } = evidence;
    // An editor may show the Ctrl+C that it ignores, and draw no new prompt.
    let row = format!("{}{}", line.before, line.after);
    let first_prompt = || {
        let text = row.trim_end().strip_suffix("^C")?.trim_end_matches("^C");
        Some(Prompt::new(text.to_owned(), rules.recognise(text).filter(|it| it.ready)?.profile))
    };
    if kernel.wait().is_some_and(|wait| wait.sole)
        && input.open_text.is_empty()
        && let Some(last) = evidence.last_unmarked_prompt().cloned().or_else(first_prompt)
        && !last.profile.is_shell()
        && !last.continuation
        && shows_only_interrupts(&row, &last.text)
    {
        return Some((last, State::Ready));
    } else if !line.is_at_end() {
        return None;
    }
    // Output from another thread pushes the cursor off the prompt, which is as ready as before.
    if let Some(prompt) = evidence.still_at.as_ref().filter(|it| it.process == kernel.process())
        && (kernel.wait().is_some() || evidence.bracketed || evidence.takes_keys())
        && line.before.is_empty()
    {
        return Some((prompt.clone(), State::Ready));
    }
    if let Some(text) = &evidence.overrun_prompt
        && let Some(found) = rules.recognise(text).filter(|it| it.ready && !it.continuation)
        && evidence.last_unmarked_prompt().is_some_and(|it| it.process == kernel.process())
        && evidence.takes_keys()
    {
        return Some((Prompt::new(text.clone(), found.profile), State::Ready));
    }
    // A REPL with no prompt is ready whenever it reads, even after output that ends in mid-line.
    if let Some(last) = evidence.last_unmarked_prompt().filter(|it| it.text.is_empty())
        && kernel.wait().is_some_and(|wait| wait.is_idle())
        && input.was_entered
        && !asks(&line.before)
        && rules.recognise("").is_some_and(|it| it.ready)
    {
        return Some((last.clone(), State::Ready));
    }
    let found = rules.recognise(&line.before).or_else(|| by_habit(evidence, rules))?;
    let is_believed = match kernel.wait() {
        // Only a shell that was given a command goes on with `> `, and other programs ask with it.
        _ if found.continuation && kernel.names().is_empty() && !evidence.is_in_a_repl() => false,
        // With no names, a shell's prompt cannot be told from another program's `Issue # `.
        Some(_) if kernel.names().is_empty() && found.profile.is_shell() => {
            found.is_distinctive || !is_a_sentence(&line.before) && kernel.program.is_some()
        }
        Some(wait) => !wait.has_busy_company || wait.sole || found.profile.is_shell(),
        None => is_believed_unseen(evidence, found),
    };
    if !is_believed || found.profile.is_shell() && !reads_a_command(evidence) {
        return None;
    }
    let is_typed = !input.open_text.is_empty() && line.before.ends_with(&input.open_text);
    let prompt = Prompt {
        continuation: found.continuation,
        half_typed: (input.partial_line || is_typed).then(|| input.open_text.clone()),
        ..Prompt::new(line.before.clone(), found.profile)
    };
    Some((prompt, if found.ready { State::Ready } else { State::NeedsInput }))
}

/// Whether `line` is `prompt` with `^C` behind it or over its start.
fn shows_only_interrupts(line: &str, prompt: &str) -> bool {
    let rest = line.trim_end().strip_suffix("^C").map(|it| it.trim_end_matches("^C"));
    rest.is_some_and(|rest| rest == prompt || rest.strip_prefix("^C") == prompt.get(2..))
}

/// A prompt that no pattern knows, but that is where this program's prompt belongs.
fn by_habit(evidence: &Evidence, rules: &Rules) -> Option<Recognised> {
    let before = &evidence.line.before;
    let like =
        |profile| Recognised { profile, ready: true, continuation: false, is_distinctive: true };
    let last = evidence.last_unmarked_prompt();
    // Output that does not end its line pushes the prompt along.
    if let Some(last) = last.filter(|it| !it.continuation && it.text.trim().len() > 1)
        && before.ends_with(&last.text)
    {
        return Some(like(last.profile));
    }
    // When a shell's editor is reading, the line is a prompt however a theme draws it. Behind a
    // relay the editor may be any program's, so there the line must end in an ornament that no
    // question ends in, such as `➜`.
    let is_ornament = |ch: char| !ch.is_ascii() && !ch.is_alphanumeric() && !asks(&ch.to_string());
    let is_themed =
        before.strip_suffix(' ').is_some_and(|it| it.ends_with(is_ornament) && !it.ends_with('…'))
            && !asks(before)
            && evidence.form.real_menu().is_none();
    let is_shell = match evidence.kernel.relayed || evidence.kernel.names().is_empty() {
        true => is_themed && evidence.line.visible,
        false => rules.is_for_a_shell(),
    };
    let is_editing = is_shell && evidence.bracketed;
    let sign = |text: &str| text.trim_end().chars().next_back();
    let is_expected = last.is_none_or(|last| sign(&last.text) == sign(before));
    let is_untouched = evidence.input.was_entered || evidence.input.count == 0;
    let has_debris = evidence.input.after_query && !before.ends_with(' ');
    (is_editing && is_expected && is_untouched && !has_debris).then(|| like(&SHELL))
}

/// Whether to believe a prompt when the kernel cannot show who is reading, as behind ssh. Output
/// can look like a prompt, and the best second sign is that an editor has turned on bracketed
/// paste.
fn is_believed_unseen(evidence: &Evidence, found: Recognised) -> bool {
    let last = evidence.last_prompt.as_ref();
    let had_an_editor = |it: &Prompt| it.took_keys && it.profile == found.profile;
    if evidence.last_unmarked_prompt().is_some_and(had_an_editor) && !evidence.takes_keys() {
        return false;
    } else if last
        .is_some_and(|it| it.marked.is_none() && it.bracketed && it.profile == found.profile)
    {
        return evidence.bracketed;
    }
    // While a command that we cannot see has not marked its end, this can only be the prompt of a program
    // that the command started. `read -e -p 'Issue # '` has an editor too, but reads like a
    // sentence.
    let kernel = &evidence.kernel;
    let is_far = evidence.shell.as_ref().is_some_and(|shell| shell.traits.is_far);
    let is_anonymous = kernel.names().is_empty() && !kernel.relayed;
    // A reader of whole lines would show even there, so nothing is reading.
    if is_anonymous && kernel.modes.is_some_and(|modes| modes.canonical) {
        return false;
    }
    let line = &evidence.line.before;
    // `Amount in $ ` is no prompt of a shell that has shown none before.
    let is_a_question = is_a_sentence(line) && line.starts_with(char::is_uppercase);
    !((is_far || is_anonymous) && evidence.phase().is_under_way()
        || is_a_question && !evidence.bracketed)
        || found.is_distinctive
        || evidence.bracketed && !is_a_sentence(&evidence.line.before)
        || evidence.last_unmarked_prompt().is_some_and(|it| it.profile == found.profile)
}

/// Whether plain words stand before the sign that `prompt` ends in.
fn is_a_sentence(prompt: &str) -> bool {
    let mut words = prompt.split_whitespace().rev().skip(1).peekable();
    words.peek().is_some() && words.all(|word| word.chars().all(char::is_alphabetic))
}

/// A shell's prompt with text after it, which anyone may have typed.
fn half_typed(evidence: &Evidence, rules: &Rules) -> Option<Prompt> {
    let is_seen = evidence.kernel.wait().is_some() || evidence.bracketed;
    if !is_seen || !evidence.kernel.modes?.is_raw() || !reads_a_command(evidence) {
        return None;
    }
    let before = &evidence.line.before;
    let ends = || before.match_indices(' ').map(|(at, _)| before.split_at(at + 1));
    let last =
        evidence.last_unmarked_prompt().filter(|it| it.profile.is_shell() && !it.text.is_empty());
    let is_prompt = |text: &str| {
        rules.recognise(text).is_some_and(|it| it.ready && it.profile.is_shell())
            || last.is_some_and(|last| text.ends_with(&last.text))
    };
    // The cursor may have been moved back, or the prompt drawn over what a menu has left.
    if !evidence.line.is_at_end() && evidence.kernel.wait().is_some() && is_prompt(before) {
        let half_typed = Some(evidence.line.after.clone());
        return Some(Prompt { half_typed, ..Prompt::new(before.clone(), &SHELL) });
    }
    let answers = ends().rev().take(PROMPT_WORDS).filter(|(_, typed)| is_terminals_answer(typed));
    let answers = answers.filter(|_| evidence.input.after_query);
    let own = &evidence.input.open_text;
    let may_be_typed = (evidence.is_between_commands || !own.is_empty() && before.ends_with(own))
        && evidence.kernel.wait().is_some();
    let mut splits = answers.chain(ends().take(PROMPT_WORDS).filter(|_| may_be_typed));
    let (text, typed) = splits.find(|(text, _)| is_prompt(text))?;
    Some(Prompt { half_typed: Some(typed.to_owned()), ..Prompt::new(text.to_owned(), &SHELL) })
}

/// Whether `text` is what a line editor or the kernel makes of a terminal's answer to a query.
///
/// An editor drops the start of the answer, or takes it for a key that recalls an earlier command.
pub fn is_terminals_answer(text: &str) -> bool {
    regex!(r"(?-u)^(\^\[|\[?[\d;?>=]*[\d;]\$?[Rcntuxy]([\[;]|\d*;|$)|[cnu]$|r\d[\d;:]*m$)|>\|\w|\d[$+]r|rgb:").is_match(text)
}

/// Whether a shell is reading a command line, as opposed to running `read`.
pub fn reads_a_command(evidence: &Evidence) -> bool {
    let kernel = &evidence.kernel;
    let has_editor = kernel.shells().any(|shell| shell.profile().marks_every_start);
    let is_running = evidence.is_the_marked_shell() && evidence.phase().is_under_way();
    match kernel.wait().and_then(|wait| wait.read_size) {
        _ if kernel.relayed => true,
        // `read -e` has an editor too.
        _ if has_editor && (is_running || runs_a_script(evidence)) => false,
        _ if kernel.modes.is_none_or(LineModes::is_raw) => !is_running,
        _ if has_editor => false,
        // Without an editor, `read` takes one byte at a time and the prompt takes many.
        Some(size) => size > 1,
        None => !is_running && !runs_a_script(evidence),
    }
}

fn runs_a_script(evidence: &Evidence) -> bool {
    let arguments = evidence.kernel.program.as_ref().map_or(&[][..], |program| &program.arguments);
    let takes_value = |option: &String| {
        ["--rcfile", "--init-file", "--init-command", "-C", "-o", "-O"].contains(&&**option)
    };
    let is_operand = |(index, word): (usize, &String)| {
        !word.starts_with(['-', '+']) && (index == 0 || !takes_value(&arguments[index - 1]))
    };
    arguments.iter().enumerate().any(is_operand)
}
