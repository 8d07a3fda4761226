//! The JSON Schema of every operation, from which clients in other languages are generated.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::operations::ALL;
use crate::{Error, HintPart};

/// A JSON Schema document. `operations` has each operation's `description`, `effects`, `params`
/// and `result`, and `error` describes a failure. They refer to the shared types in `$defs`.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft2020_12();
    let (dialect, mut generator) = (settings.meta_schema.clone(), settings.into_generator());
    let mut operations = Map::new();
    for entry in ALL.iter().filter(|entry| !entry.is_internal) {
        let (mut params, result) = (entry.schemas)(&mut generator);
        let operation = json!({
            "description": params.remove("description"),
            "effects": entry.effects,
            "params": params,
            "result": result,
        });
        operations.insert(entry.name.to_owned(), operation);
    }
    let mut error = <Error as schemars::JsonSchema>::json_schema(&mut generator).to_value();
    error["properties"]["hint_parts"] = json!({
        "description": "In the RPC, the hint in pieces, for a client that words its steps itself.",
        "type": "array",
        "items": generator.subschema_for::<HintPart>(),
    });
    json!({
        "$schema": dialect,
        "title": "ttydrive",
        "version": env!("CARGO_PKG_VERSION"),
        "operations": operations,
        "error": error,
        "$defs": generator.take_definitions(true),
    })
}
