//! The JSON Schema of every operation, from which clients in other languages are generated.

use std::sync::LazyLock;

use regex::Regex;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::operations::ALL;
use crate::{Error, HintPart};

/// A JSON Schema document. `operations` has each operation's `description`, `effects`, `params`
/// and `result`, and `error` describes a failure. All their types stand in `$defs`, and the document
/// itself is any of those, so that a generator of types reaches them all.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft2020_12();
    let (dialect, mut generator) = (settings.meta_schema.clone(), settings.into_generator());
    let (mut operations, mut own_types, mut all) = (Map::new(), Map::new(), Vec::new());
    let mut define = |name: String, schema: Value| {
        let reference = json!({ "$ref": format!("#/$defs/{name}") });
        own_types.insert(name, schema);
        reference
    };
    for entry in ALL.iter().filter(|entry| !entry.is_internal) {
        let (params, result) = (entry.schemas)(&mut generator);
        let description = params.get("description").cloned();
        let words = entry.name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]);
        let params = define(words.collect::<String>() + "Params", params.to_value());
        let command = (entry.arguments)(clap::Command::new(entry.name));
        let names = |is_positional| {
            let arguments =
                command.get_arguments().filter(|it| it.is_positional() == is_positional);
            Vec::from_iter(arguments.map(|it| it.get_id().as_str()))
        };
        let operation = json!({
            "description": description,
            "effects": entry.effects,
            "positional": names(true),
            "options": names(false),
            "params": params,
            "result": result,
        });
        all.extend([params, result.to_value()]);
        operations.insert(entry.name.to_owned(), operation);
    }
    let mut error = <Error as schemars::JsonSchema>::json_schema(&mut generator).to_value();
    error["properties"]["hint_parts"] = json!({
        "description": "In the RPC, the hint in pieces, for a client that words its steps itself.",
        "type": "array",
        "items": generator.subschema_for::<HintPart>(),
    });
    let error = define("Failure".to_owned(), error);
    all.push(error.clone());
    own_types.extend(generator.take_definitions(true));
    let mut document = json!({
        "$schema": dialect,
        "title": "ttydrive",
        "version": env!("CARGO_PKG_VERSION"),
        "anyOf": all,
        "operations": operations,
        "error": error,
        "$defs": own_types,
    });
    reword(&mut document);
    document
}

/// Takes out of each description in `value` what holds only in Rust or on the command line.
fn reword(value: &mut Value) {
    static FOREIGN: LazyLock<Regex> = LazyLock::new(|| {
        let stdin = ", or - to read it from standard input(?:, which[^.]*)?";
        Regex::new(&format!(r"(?s)\s*```.*?```|{stdin}|\[(`[^`]*`)\](?:\([^)]*\))?"))
            .expect("it is valid")
    });
    match value {
        Value::Array(items) => items.iter_mut().for_each(reword),
        Value::Object(members) => {
            if let Some(Value::String(text)) = members.get_mut("description") {
                *text = FOREIGN.replace_all(text, "$1").into_owned();
            }
            members.values_mut().for_each(reword);
        }
        _ => {}
    }
}
