//! Reading a tool's arguments, and describing them in few bytes.

use std::borrow::Cow;
use std::str::FromStr;

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use ttydrive::{Error, Result};

use super::wording::for_tools;

/// A value written as on the command line, such as `30s` or `80x24`.
#[derive(Clone, Copy)]
pub struct Word<T>(pub T);

impl<'de, T: FromStr<Err = Error>> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(from)?;
        let parsed = value.as_str().map_or_else(|| value.to_string().parse(), str::parse);
        parsed
            .map(Self)
            .map_err(|it: Error| D::Error::custom(format!("{it}; {}", for_tools(&it.hint))))
    }
}

impl<T> JsonSchema for Word<T> {
    fn schema_name() -> Cow<'static, str> {
        "Word".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

/// A null counts as left out. An error names the argument at fault.
pub fn read<T: DeserializeOwned>(tool: &str, mut arguments: JsonObject) -> Result<T> {
    arguments.retain(|_, value| !value.is_null());
    T::deserialize(&arguments).map_err(|cause| {
        let cause = cause.to_string();
        let is_at_fault = |(name, value): &(&String, &Value)| {
            T::deserialize(json!({ *name: value })).is_err_and(|alone| alone.to_string() == cause)
        };
        let named = arguments.iter().find(is_at_fault).filter(|_| !cause.starts_with("missing"));
        let subject = named.map_or("arguments".to_owned(), |(name, _)| format!("argument {name}"));
        Error::usage(format!("bad {subject} for {tool}: {cause}"), "nothing was done; call again")
    })
}

/// `T`'s schema without what tells a model nothing, since every conversation pays for each byte.
pub fn schema<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None))
        .with_transform(RecursiveTransform(shorten));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    std::mem::take(schema.ensure_object())
}

fn shorten(schema: &mut Schema) {
    for keyword in ["title", "format", "default", "minimum", "maximum"] {
        schema.remove(keyword);
    }
    if schema.get("additionalProperties").is_some_and(Value::is_boolean) {
        schema.remove("additionalProperties");
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    // What is optional is left out, never null.
    if let Some(types) = schema.get_mut("type").filter(|types| types.is_array()) {
        *types = types[0].take();
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
