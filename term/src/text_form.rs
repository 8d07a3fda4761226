//! One written form for a value, in JSON and on a command line.

/// Gives a type with `Display` and `FromStr` what `#[serde(into = "String", try_from = "String")]`
/// needs, so that it reads the same in JSON as on a command line.
#[doc(hidden)]
#[macro_export]
macro_rules! text_form {
    ($type:ty) => {
        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }

        impl TryFrom<String> for $type {
            type Error = <$type as std::str::FromStr>::Err;

            fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
                text.parse()
            }
        }
    };
}
