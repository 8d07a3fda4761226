//! A step in words, much as the command line would have it.

use clap::{Arg, Command};
use serde::Deserialize;
use serde_json::Value;
use ttydrive_core::secrets;

use super::journal::clip;
use crate::operation::Operation;
use crate::{Locator, Size};

#[derive(Clone)]
pub enum Title {
    Plain(String),
    /// It is put into words only if a trace is written.
    Request {
        verb: &'static str,
        params: Value,
        arguments: fn(Command) -> Command,
    },
}

impl Title {
    pub fn of<O: Operation>(mut request: O) -> Self {
        request.conceal();
        let mut params = serde_json::to_value(request).unwrap_or_default();
        clip_texts(&mut params);
        Self::Request { verb: O::NAME, params, arguments: O::augment_args }
    }

    pub fn keep_only_verb(&mut self) {
        if let Self::Request { verb, .. } = self {
            *self = Self::Plain(format!("{verb} {}", secrets::STAND_IN));
        }
    }

    pub fn words(&self) -> String {
        let (verb, params, command) = match self {
            Self::Plain(text) => return text.clone(),
            Self::Request { verb, params, arguments } => {
                (*verb, params, arguments(Command::new(verb)))
            }
        };
        let (operands, options): (Vec<_>, Vec<_>) =
            command.get_arguments().partition(|it| it.is_positional());
        let words = |argument: &Arg| words_of(argument, &params[argument.get_id().as_str()]);
        // The library gives a whole locator, which the command line cannot.
        let locator = Locator::deserialize(&params["locator"]).map(|it| it.to_string());
        let operands = operands.into_iter().flat_map(words).chain(locator);
        let all = operands.chain(options.into_iter().flat_map(words));
        Vec::from_iter([verb.to_owned()].into_iter().chain(all)).join(" ")
    }
}

fn clip_texts(value: &mut Value) {
    match value {
        Value::String(text) => clip(text),
        Value::Array(items) => items.iter_mut().for_each(clip_texts),
        Value::Object(fields) => fields.values_mut().for_each(clip_texts),
        _ => {}
    }
}

fn words_of(argument: &Arg, value: &Value) -> Vec<String> {
    let option = argument.get_long().map(|name| format!("--{name}"));
    let word = match value {
        Value::Null | Value::Bool(false) => return Vec::new(),
        Value::Bool(true) => return Vec::from_iter(option),
        Value::Array(items) => return items.iter().flat_map(|it| words_of(argument, it)).collect(),
        // The library gives this where the command line gives nothing.
        Value::String(text) if text == "0s" && argument.get_id() == "pace" => return Vec::new(),
        Value::String(text) => quoted(text),
        other => Size::deserialize(other).map_or_else(|_| other.to_string(), |it| it.to_string()),
    };
    option.into_iter().chain([word]).collect()
}

/// It is for reading, so no quote within it is escaped.
fn quoted(text: &str) -> String {
    let text = secrets::hide(text, secrets::named_in(text));
    match text.is_empty()
        || text.contains(|ch: char| ch.is_whitespace() || "'\"$*?;&|<>()\\".contains(ch))
    {
        false => text,
        true if text.contains('\'') && !text.contains('"') => format!("\"{text}\""),
        true => format!("'{text}'"),
    }
}
