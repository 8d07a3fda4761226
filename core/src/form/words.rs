//! What the wording of a line gives away.

use regex::regex;

/// What programs show in place of a password's characters.
pub const MASKS: [char; 5] = ['*', '•', '▪', '●', '·'];
/// What stands between a question and its answer.
pub const DELIMITERS: [char; 11] = [':', '?', '>', '›', '‣', '❯', '»', '…', '=', '：', '？'];

/// Whether `text` reads like a question.
pub fn asks(text: &str) -> bool {
    let lower = text.trim().to_lowercase();
    lower.ends_with(['?', ':', '>', ']', ')', '$', '#', '›', '‣', '❯', '»', '：', '？'])
        || has_question_sign(&lower)
        || lower.starts_with("--") && lower.contains("more")
        || ["? ", "› ", "press ", "y/n"].iter().any(|sign| lower.contains(sign))
}

/// Whether `text` starts as the questions of prompt libraries do.
pub fn has_question_sign(text: &str) -> bool {
    ["? ", "[?] ", "◆ "].iter().any(|sign| text.trim_start().starts_with(sign))
}

/// Whether `line` is what a pager shows below a page.
pub fn is_a_pagers_prompt(line: &str) -> bool {
    regex!(r"(?i-u)^:$|\(end\) ?$|^ ?-+ ?more\b|^--type <ret>|^lines \d+-\d+|\(press h for help")
        .is_match(line)
}

/// Whether `question` names single keys to press, as in `[y/N]`.
pub fn offers_keys(question: &str) -> bool {
    regex!(r"(?i-u)\by(es)? ?[/|,] ?no?\b|[(\[]\w[)\]/,]|\bpress ").is_match(question)
}

/// Whether `question` lists several keys of which one is the whole answer, as `[y/n/a]` does.
pub fn lists_single_keys(question: &str) -> bool {
    // As in `(y/n/a/^E)`, `Fix<y>?` and `[ynW...]`.
    listed_keys(question).is_some()
        || regex!(r"(?i-u)[(\[]\w/\w(/\^?[\w?])+[)\]]|<[yn]>|[(\[](yn|ny)[a-z?.]*[)\]]")
            .is_match(question)
}

/// Whether `question` has a few set answers, as `Continue?`, `What now [aq]?` and `Key:` have, and
/// `Who?` has not.
pub fn has_set_answers(question: &str) -> bool {
    let is_open = regex!(r"(?i-u)\b(what|which|who|where|when|how|name)\b").is_match(question);
    let words = question.trim_start_matches(|ch: char| !ch.is_alphanumeric());
    words.contains('?') && (!is_open || words.contains(['[', '(']))
        || regex!(r"(?i-u)\b(press|hit) |\b(key|letter|choice|option|action) ?[:>] *$")
            .is_match(question)
}

/// Whether `question` is put so that yes or no answers it, as `Shall I go on? [aq]` is.
pub fn is_closed(question: &str) -> bool {
    const VERBS: &str = "are can do does is may really shall should will would";
    let lower = question.to_lowercase();
    let sentence = lower.rsplit(". ").next().unwrap_or_default();
    words_of(sentence).next().is_some_and(|first| VERBS.split(' ').any(|verb| verb == first))
        && regex!(r"\? *([(\[].*[)\]] *[:>]? *)?$").is_match(sentence)
}

fn listed_keys(question: &str) -> Option<impl Iterator<Item = &str>> {
    // In brackets at its end, or alone before a `>`.
    let keys = regex!(
        r"(?i)[(\[](\w(?: ?[/,|] ?[\w?])+)[)\]](?:\W|\b\w\b|true|false|default)*$|^(\w(?:/\w)+)> *$"
    );
    let found = keys.captures(question)?;
    Some(found.get(1).or(found.get(2))?.as_str().split(['/', ',', '|']).map(str::trim))
}

/// Whether `question`, which stands under a list, wants one of that list's `keys` in place of the
/// answer `text`. It must say so: one that names what it wants, as `Port number:` does, may want the
/// thing itself, and one that offers other keys is not about the list at all.
pub fn asks_for_a_key(question: &str, keys: &[String], text: &str) -> bool {
    const CHOICES: &str =
        "answer choice choose index now number option pick select selection which";
    const FILLERS: &str = "a an by default enter make of one please the type what your";
    let is_key = |word: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(word));
    let lower = question.to_lowercase();
    if lower.contains("name") {
        return false;
    } else if let Some(listed) = listed_keys(question).map(Vec::from_iter) {
        return listed.iter().filter(|it| is_key(it)).count() > 1
            && !listed.iter().any(|it| it.eq_ignore_ascii_case(text));
    } else if words_of(&lower).filter_map(yes_or_no).count() > 1 {
        return false;
    }
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let is_bare = words_of(&lower).any(|word| is_in(CHOICES, word))
        && words_of(&lower).all(|word| is_in(CHOICES, word) || is_in(FILLERS, word));
    // A range is that of the list only if it ends at one of the keys.
    is_bare
        || regex!(r"^\? *$|#\?|\?#|\d(?:-|\.\.+)(\d+)")
            .captures_iter(question)
            .any(|sign| sign.get(1).is_none_or(|end| is_key(end.as_str())))
}

/// Whether `question` asks for any of some items, which it may want by key or by name.
pub fn asks_to_pick(question: &str) -> bool {
    regex!(r"(?i-u)\b(choose|pick|select)\b").is_match(question) && !offers_keys(question)
}

/// The key that `question` names for its help, as `Command (m for help):` does.
pub fn help_key(question: &str) -> Option<&str> {
    let before = &question[..regex!(" for (help|more options)").find(question)?.start()];
    before.rsplit([' ', '(', '[']).next().filter(|key| key.chars().count() == 1)
}

/// Whether `line` is a question with at most masks for an answer, and no shell's prompt.
pub fn is_unanswered(line: &str) -> bool {
    let words = line.trim_end_matches(|ch| ch == ' ' || MASKS.contains(&ch));
    let may_be_a_prompt = words.ends_with(['>', '❯', '»', '=']) && words.contains(['/', '~', '@']);
    has_question_sign(words) || words.ends_with(DELIMITERS) && !may_be_a_prompt
}

/// Whether `question`, which is known to be one, asks for a secret. A line that may be mere output
/// must pass the stricter test in `ready/decide/signs.rs`.
pub fn names_a_password(question: &str) -> bool {
    const NAMES: [&str; 8] =
        ["password", "passphrase", "passcode", "passwort", "secret", "token", "pin", "otp"];
    let lower = question.to_lowercase();
    let words: Vec<_> = words_of(&lower).collect();
    // `Token name` asks for something about a token.
    let is_about_one =
        words.last().is_some_and(|last| ["file", "length", "name", "path"].contains(last))
            && words.iter().rev().nth(1).is_some_and(|word| NAMES.contains(word));
    (words.iter().any(|word| NAMES.contains(word)) || lower.contains("api key"))
        && !is_about_one
        && !offers_keys(question)
}

/// Whether `question` asks for the same again.
pub fn asks_again(question: &str) -> bool {
    let lower = question.to_lowercase();
    ["again", "confirm", "repeat", "retype", "re-enter", "verify"]
        .iter()
        .any(|word| lower.contains(word))
        && lower.split_whitespace().count() <= 3
        && !offers_keys(question)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|ch: char| !ch.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The word that `text` stands for, if it is a plain yes or no.
pub fn yes_or_no(text: &str) -> Option<&'static str> {
    match &*text.to_lowercase() {
        "y" | "yes" => Some("yes"),
        "n" | "no" => Some("no"),
        _ => None,
    }
}
