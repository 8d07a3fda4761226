//! The part of a screen to which a locator, a snapshot or a picture is confined.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Locator;
use crate::{Error, Region, Result};

/// A region such as `0,2+40x10`, or else a text or locator that stands for the box drawn around it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Scope {
    /// These cells.
    Region(Region),
    /// The innermost box that is drawn around each match, with its border.
    Around(Box<Locator>),
}

impl Scope {
    pub(super) fn locator(&self) -> Option<&Locator> {
        match self {
            Self::Region(_) => None,
            Self::Around(locator) => Some(locator),
        }
    }
}

impl From<Region> for Scope {
    fn from(region: Region) -> Self {
        Self::Region(region)
    }
}

impl From<Locator> for Scope {
    fn from(locator: Locator) -> Self {
        Self::Around(Box::new(locator))
    }
}

/// A region if it reads as one, and otherwise the box around this text.
impl From<&str> for Scope {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Locator::text(text).into(), Self::Region)
    }
}

/// What starts like a region must be one, so that a slip is not looked for on the screen.
impl FromStr for Scope {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let start = text.split_once('+').and_then(|(start, _)| start.split_once(','));
        match start.map(|(col, row)| (col.parse::<u64>(), row.parse::<u64>())) {
            Some((Ok(_), Ok(_))) => text.parse().map(Self::Region),
            _ => Ok(Locator::text(text).into()),
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Region(region) => write!(f, "the region {region}"),
            Self::Around(locator) => write!(f, "the box around {locator}"),
        }
    }
}

// An untagged enum's own error would not say what is wrong with the locator.
impl<'de> Deserialize<'de> for Scope {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Scope;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a region, a text or a locator")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Scope, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Scope, A::Error> {
                Locator::deserialize(MapAccessDeserializer::new(fields)).map(Scope::from)
            }
        }

        from.deserialize_any(Either)
    }
}
