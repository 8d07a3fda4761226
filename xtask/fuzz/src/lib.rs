//! Runs a property of a parser on many inputs.
//!
//! A test whose name starts with `fuzz_` calls [`check`]. In `cargo test` that is a quick run on
//! seeded inputs. `cargo xtask fuzz` runs the same test under libFuzzer, which starts from those.

#[cfg(feature = "guided")]
mod guided;
pub mod output;

const SEEDED_INPUTS: usize = 1500;
const MOST_WORDS: usize = 40;

/// Calls `property`, which panics if it does not hold, with inputs made mostly of `words`.
pub fn check(words: &[&str], property: impl Fn(&[u8]) + 'static) {
    #[cfg(feature = "guided")]
    if let Some(folder) = std::env::var_os("FUZZ_FOLDER") {
        return guided::run(folder.as_ref(), words, Box::new(property));
    }
    for input in seeded(words).take(SEEDED_INPUTS) {
        let _shown = ShownOnPanic(&input);
        property(&input);
    }
}

/// `input` in pieces of 1 to 8 bytes. The cuts follow from the input, so a finding repeats.
pub fn pieces(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut random = fastrand::Rng::with_seed(input.len() as u64);
    std::iter::from_fn(move || {
        input.split_off(..random.usize(1..=8).min(input.len())).filter(|piece| !piece.is_empty())
    })
}

fn seeded(words: &[&str]) -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(1);
    std::iter::repeat_with(move || {
        let (mut input, most) = (Vec::new(), random.usize(1..=MOST_WORDS));
        for _ in 0..random.usize(1..=most) {
            match random.choice(words).filter(|_| random.u8(..10) > 0) {
                Some(word) => input.extend(word.bytes()),
                None => input.push(random.u8(..)),
            }
        }
        input
    })
}

struct ShownOnPanic<'a>(&'a [u8]);

impl Drop for ShownOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the input was b\"{}\"", self.0.escape_ascii());
        }
    }
}
