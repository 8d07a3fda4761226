//! Hands a property to libFuzzer from inside a test, where it can reach a crate's private parts.

use std::cell::OnceCell;
use std::ffi::{CString, c_char, c_int};
use std::path::Path;

type Property = Box<dyn Fn(&[u8])>;
type Callback = unsafe extern "C" fn(*const u8, usize) -> c_int;

const SEEDS: usize = 200;

thread_local!(static PROPERTY: OnceCell<Property> = const { OnceCell::new() });

libfuzzer_sys::fuzz_target!(|input| PROPERTY.with(|property| property.get().unwrap()(input)));

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(
        count: *mut c_int,
        words: *mut *mut *const c_char,
        test: Callback,
    ) -> c_int;
    fn LLVMFuzzerTestOneInput(data: *const u8, length: usize) -> c_int;
}

/// Keeps the corpus and the findings in `folder`. `FUZZ_FLAGS` holds libFuzzer's options.
pub fn run(folder: &Path, words: &[&str], property: Property) {
    let corpus = folder.join("corpus");
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, input) in crate::seeded(words).take(SEEDS).enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), input).unwrap();
    }
    let escaped =
        |word: &&str| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    // libFuzzer refuses a dictionary with no word.
    let entries = if words.is_empty() { &["\n"] } else { words };
    let dictionary: String =
        entries.iter().map(|word| format!("\"{}\"\n", escaped(word))).collect();
    std::fs::write(folder.join("words"), dictionary).unwrap();

    let folder = folder.display();
    let own = [
        "fuzz".into(),
        format!("-dict={folder}/words"),
        format!("-artifact_prefix={folder}/"),
        format!("{folder}/corpus"),
    ];
    let flags = std::env::var("FUZZ_FLAGS").unwrap_or_default();
    let arguments = own.into_iter().chain(flags.split_whitespace().map(String::from));
    let arguments: Vec<_> = arguments.map(|word| CString::new(word).unwrap()).collect();
    let mut pointers: Vec<_> = arguments.iter().map(|word| word.as_ptr()).collect();
    let mut count = pointers.len() as c_int;
    pointers.push(std::ptr::null());
    PROPERTY.with(|slot| _ = slot.set(property));
    // SAFETY: the arguments are C strings that outlive the call, in a list that ends with null.
    let code = unsafe {
        LLVMFuzzerRunDriver(&mut count, &mut pointers.as_mut_ptr(), LLVMFuzzerTestOneInput)
    };
    assert_eq!(code, 0);
}
