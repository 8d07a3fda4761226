//! Links the C++ library that libzmq needs statically, because loading it takes longer than most
//! commands do.

use std::env::var;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=CXX");
    let is_wanted = var("CARGO_FEATURE_ZMQ").is_ok()
        && var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"))
        && var("TARGET") == var("HOST");
    // Without the archive, the shared library is linked as usual.
    if is_wanted && let Some(folder) = folder_with_archive() {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
}

/// The linker takes a library from the first folder that has it in either form.
fn folder_with_archive() -> Option<PathBuf> {
    const ARCHIVE: &str = "libstdc++.a";
    let mut compiler = Command::new(var("CXX").unwrap_or("c++".into()));
    let found = compiler.arg(format!("-print-file-name={ARCHIVE}")).output().ok()?.stdout;
    let folder = PathBuf::from(var("OUT_DIR").ok()?);
    std::fs::copy(String::from_utf8(found).ok()?.trim(), folder.join(ARCHIVE)).ok()?;
    Some(folder)
}
