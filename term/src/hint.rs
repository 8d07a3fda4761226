//! Advice on what to do next, in a form that each interface can put in its own words.

use std::fmt;
use std::ops::{Deref, Range};

use serde::{Deserialize, Serialize};

/// Something that a hint tells its reader to use: an operation, or one of its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "`words` says what each stands for")]
pub enum Step {
    Open,
    Adopt,
    Exec,
    Reply,
    ReplyWithSecret,
    ReplyWithEnter,
    Choose,
    Type,
    Paste,
    Press,
    PressEnter,
    Interrupt,
    /// A reply, keys or an interrupt, whichever the question calls for.
    AnyAnswer,
    Signal,
    Resize,
    Integrate,
    LearnPrompt,
    Wait,
    WaitReady,
    Screen,
    Output,
    FollowOutput,
    RawOutput,
    Ls,
    Close,
    CloseAll,
    Tmux,
    /// The help of this operation.
    Help(String),
    /// These words on the command line. It is for what no other interface has a shorter way to.
    Command(String),
    /// The option that names a session.
    SessionOption,
    /// The option with this name, as a request's field has it.
    Option(String),
}

impl Step {
    /// The help of `operation`.
    pub fn help(operation: &str) -> Self {
        Self::Help(operation.to_owned())
    }

    /// These `words` on the command line.
    pub fn command(words: &str) -> Self {
        Self::Command(words.to_owned())
    }

    /// The option `name`, as a request's field has it.
    pub fn option(name: &str) -> Self {
        Self::Option(name.to_owned())
    }

    /// What follows `ttydrive` on the command line.
    pub fn words(&self) -> String {
        let words = match self {
            Self::Open => "open",
            Self::Adopt => "adopt",
            Self::Exec => "exec",
            Self::Reply => "reply",
            Self::ReplyWithSecret => "reply -",
            Self::ReplyWithEnter => "reply ''",
            Self::Choose => "choose",
            Self::Type => "type",
            Self::Paste => "paste",
            Self::Press => "press",
            Self::PressEnter => "press Enter",
            Self::Interrupt => "interrupt",
            Self::AnyAnswer => "reply",
            Self::Signal => "signal",
            Self::Resize => "resize",
            Self::Integrate => "integrate",
            Self::LearnPrompt => "patterns learn",
            Self::Wait => "wait",
            Self::WaitReady => "wait ready",
            Self::Screen => "screen",
            Self::Output => "output",
            Self::FollowOutput => "output --follow",
            Self::RawOutput => "output --raw",
            Self::Ls => "ls",
            Self::Close => "close",
            Self::CloseAll => "close --all",
            Self::Tmux => "tmux",
            Self::Help(operation) => return format!("{operation} --help"),
            Self::Command(words) => words,
            Self::SessionOption => "-s",
            Self::Option(name) => return format!("--{}", name.replace('_', "-")),
        };
        words.to_owned()
    }

    /// It with `ttydrive` in front, for a reader who may be thinking of another program's commands.
    pub fn in_full(self) -> Hint {
        Hint::naming(format!("`ttydrive {}`", self.words()), self)
    }
}

/// What to do next.
///
/// It reads as a `str` in the command line's words. [`worded`](Self::worded) gives it in those of
/// another interface. Build one with [`hint!`](crate::hint!), or from a text that names no step.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(into = "String", from = "String")]
#[schemars(inline, description = "What to do next, in the command line's words.")]
pub struct Hint {
    text: String,
    /// Where in `text` each step stands, in order.
    steps: Vec<(Range<usize>, Step)>,
}

/// A piece of a [`Hint`]. A list of these carries one to another process with its steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct HintPart {
    /// The piece in the command line's words.
    pub text: String,
    /// The step that it names, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<Step>,
}

/// Joins texts and [`Step`]s into a [`Hint`]: `hint!["stop it with ", Interrupt]`.
#[macro_export]
macro_rules! hint {
    [$($part:expr),+ $(,)?] => {{
        #[allow(unused_imports)]
        use $crate::Step::*;
        <$crate::Hint as FromIterator<$crate::Hint>>::from_iter([$($crate::Hint::from($part)),+])
    }};
}

impl Hint {
    fn naming(text: String, step: Step) -> Self {
        Self { steps: vec![(0..text.len(), step)], text }
    }

    /// Whether it names any step.
    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Its texts and steps, in order.
    pub fn parts(&self) -> Vec<HintPart> {
        let part = |range: Range<usize>, step| HintPart { text: self.text[range].into(), step };
        let (mut parts, mut end) = (Vec::new(), 0);
        for (range, step) in &self.steps {
            parts.extend([part(end..range.start, None), part(range.clone(), Some(step.clone()))]);
            end = range.end;
        }
        parts.push(part(end..self.text.len(), None));
        parts.retain(|part| !part.text.is_empty());
        parts
    }

    /// The hint with each step as `word` puts it.
    pub fn worded(&self, word: impl Fn(&Step) -> String) -> String {
        self.parts().into_iter().map(|part| part.step.as_ref().map_or(part.text, &word)).collect()
    }
}

impl From<Step> for Hint {
    fn from(step: Step) -> Self {
        match step {
            Step::SessionOption | Step::Option(_) => Self::naming(step.words(), step),
            Step::Help(_) => step.in_full(),
            Step::AnyAnswer => Self::naming("`reply`, `press` or `interrupt`".into(), step),
            _ => Self::naming(format!("`{}`", step.words()), step),
        }
    }
}

impl From<HintPart> for Hint {
    fn from(HintPart { text, step }: HintPart) -> Self {
        match step {
            Some(step) => Self::naming(text, step),
            None => text.into(),
        }
    }
}

impl From<String> for Hint {
    fn from(text: String) -> Self {
        Self { text, steps: Vec::new() }
    }
}

impl From<&str> for Hint {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Hint> for String {
    fn from(hint: Hint) -> Self {
        hint.text
    }
}

impl<T: Into<Hint>> FromIterator<T> for Hint {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        let mut whole = Self::default();
        for Self { text, steps } in parts.into_iter().map(Into::into) {
            let start = whole.text.len();
            let moved =
                steps.into_iter().map(|(at, step)| (start + at.start..start + at.end, step));
            whole.steps.extend(moved);
            whole.text += &text;
        }
        whole
    }
}

impl Deref for Hint {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<&str> for Hint {
    fn eq(&self, other: &&str) -> bool {
        self.text == *other
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl fmt::Debug for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_steps_are_reworded_also_after_a_trip_as_parts() {
        let hint = hint!["pick \"`exec`\" with ", Reply, ", or ", Step::option("max_pause")];
        assert_eq!(hint, "pick \"`exec`\" with `reply`, or --max-pause");
        let carried = Hint::from_iter(hint.parts());
        assert_eq!(carried, hint);
        let worded = carried.worded(|step| step.words().to_uppercase());
        assert_eq!(worded, "pick \"`exec`\" with REPLY, or --MAX-PAUSE");
    }
}
