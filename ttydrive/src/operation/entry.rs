//! An operation's line in the list of all: how to make its request from words or from JSON.

use clap::{ArgMatches, Command};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::call_site::CallSite;
use super::definition::Operation;
use super::effects::Effects;
use super::request::Request;
use super::values::Period;
use crate::{Error, Result, Step, hint};

type Made = Result<Box<dyn Request>>;

/// One of [`ALL`](crate::operations::ALL).
pub struct Entry {
    /// The verb, which is also the RPC method.
    pub name: &'static str,
    /// One command line or more that use it.
    pub example: &'static str,
    /// What it does to its session.
    pub effects: Effects,
    /// It serves our own viewers.
    pub is_internal: bool,
    /// Gives a command its arguments and their help.
    pub arguments: fn(Command) -> Command,
    /// Makes a prepared request from the arguments that such a command has parsed.
    pub from_matches: fn(&ArgMatches, &CallSite) -> Made,
    /// Makes a request from the RPC's parameters, and prepares it if a call site is given.
    pub from_params: fn(Value, Option<&CallSite>) -> Made,
    /// The schemas of its parameters and of its result.
    pub(crate) schemas: fn(&mut SchemaGenerator) -> (Schema, Schema),
}

impl Entry {
    /// That of `O`.
    pub const fn of<O: Operation>() -> Self {
        Self {
            name: O::NAME,
            example: O::EXAMPLE,
            effects: O::EFFECTS,
            is_internal: O::IS_INTERNAL,
            arguments: arguments::<O>,
            from_matches: from_matches::<O>,
            from_params: from_params::<O>,
            schemas: schemas::<O>,
        }
    }
}

fn arguments<O: Operation>(command: Command) -> Command {
    let command = O::augment_args(command).hide(O::IS_INTERNAL);
    O::DEFAULT_TIMES.iter().fold(command, |command, (field, time)| {
        command.mut_arg(field, |argument| {
            let help = argument.get_help().cloned().unwrap_or_default();
            argument.help(format!("{help} [default: {}]", Period(*time)))
        })
    })
}

fn from_matches<O: Operation>(matches: &ArgMatches, site: &CallSite) -> Made {
    let mut request = O::from_arg_matches(matches)
        .map_err(|cause| Error::usage(cause.to_string(), hint!["see ", Step::help(O::NAME)]))?;
    request.prepare(site)?;
    Ok(Box::new(request))
}

fn from_params<O: Operation>(params: Value, site: Option<&CallSite>) -> Made {
    let mut request: O = serde_path_to_error::deserialize(params).map_err(|cause| {
        let hint = "`ttydrive schema` describes them";
        Error::usage(format!("bad parameters for {}: {cause}", O::NAME), hint)
    })?;
    site.map(|site| request.prepare(site)).transpose()?;
    Ok(Box::new(request))
}

fn schemas<O: Operation>(generator: &mut SchemaGenerator) -> (Schema, Schema) {
    let mut params = O::json_schema(generator);
    let fields = params.ensure_object().entry("properties").or_insert(json!({}));
    for (field, time) in O::DEFAULT_TIMES {
        fields[field]["default"] = json!(Period(*time));
    }
    fields["session"] = json!({
        "description": "The session's name.",
        "type": ["string", "null"],
        "default": super::call::DEFAULT_SESSION,
    });
    (params, generator.subschema_for::<O::Output>())
}
