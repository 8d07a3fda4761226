//! Links the binary so that it starts quickly on Linux, where loading it would otherwise take
//! longer than most commands do.

use std::env::var;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=CXX");
    if !var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        return;
    }
    if let (true, Ok(folder)) = (var("TARGET") == var("HOST"), var("OUT_DIR")) {
        // The linker takes a library from the first folder that has it in either form. Where the
        // compiler lacks an archive, the shared library is linked as usual.
        for (archive, stands_for) in [("libstdc++.a", "libstdc++.a"), ("libgcc_eh.a", "libgcc_s.a")]
        {
            _ = find(archive)
                .map(|archive| std::fs::copy(archive, PathBuf::from(&folder).join(stands_for)));
        }
        println!("cargo::rustc-link-search=native={folder}");
    }
}

fn find(archive: &str) -> Option<PathBuf> {
    let mut compiler = Command::new(var("CXX").unwrap_or("c++".into()));
    let found = compiler.arg(format!("-print-file-name={archive}")).output().ok()?.stdout;
    Some(String::from_utf8(found).ok()?.trim().into())
}
