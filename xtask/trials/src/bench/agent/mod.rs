//! What an agent pays for ten jobs over MCP: calls, bytes and time, here and with two other servers.

mod client;
mod jobs;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use self::client::{Agent, Cost, Side};
use crate::cli::output_of;

/// The commit of release 0.1.0.
const RELEASE: &str = "1bb5bcb";
const SIDES: [Side; 3] = [Side::Ours, Side::Released, Side::Peer];

/// Prints the table for the jobs that are `chosen`. With `verbose`, each call goes to standard error.
pub fn print(chosen: &[String], released: Option<PathBuf>, verbose: bool) -> Result<()> {
    let released = released.map_or_else(build_release, |path| Ok(path.canonicalize()?))?;
    println!("| Calls / bytes / seconds | ttydrive | 0.1.0 | libtmux-mcp |\n|---|--:|--:|--:|");
    let mut rows = Vec::new();
    let is_chosen = |name| chosen.is_empty() || chosen.iter().any(|it| it == name);
    for (name, title, job) in jobs::ALL.iter().filter(|(name, ..)| is_chosen(name)) {
        let row = SIDES.map(|side| {
            let cost = Agent::start(side, &released, verbose)
                .and_then(|mut agent| job(&mut agent).map(|()| agent.cost()));
            cost.inspect_err(|error| eprintln!("{name}, {side:?}: {error:#}")).ok()
        });
        let cells = row.map(|cost| cost.map_or("not finished".to_owned(), |it| it.to_string()));
        println!("| {title} | {} |", cells.join(" | "));
        rows.push(row);
    }
    println!("\n| Against | Jobs | Calls | Bytes | Bytes sent to the client | Target |");
    println!("|---|--:|--:|--:|--:|---|");
    for (other, name) in [(1, "0.1.0"), (2, "libtmux-mcp")] {
        let both: Vec<_> = rows.iter().filter_map(|row| row[0].zip(row[other])).collect();
        let share = |figure: fn(&Cost) -> usize| {
            let ours: usize = both.iter().map(|(ours, _)| figure(ours)).sum();
            let theirs: usize = both.iter().map(|(_, theirs)| figure(theirs)).sum();
            let ratio = ours as f64 / theirs as f64;
            (
                format!("{ours} of {theirs}, {ratio:.2}"),
                if ratio <= 0.5 { "met" } else { "**missed**" },
            )
        };
        let ((calls, calls_met), (bytes, bytes_met)) = (share(|it| it.calls), share(|it| it.bytes));
        let (sent, _) = share(|it| it.sent);
        let target = format!("Calls {calls_met}, bytes {bytes_met}");
        println!("| {name} | {} | {calls} | {bytes} | {sent} | {target} |", both.len());
    }
    anyhow::ensure!(rows.iter().all(|row| row[0].is_some()), "this build did not finish every job");
    Ok(())
}

/// Builds the release from this repository's history, in a folder beside this program's.
pub fn build_release() -> Result<PathBuf> {
    let folder = std::env::current_exe()?.with_file_name("released");
    let (archive, binary) = (folder.join("source.tar"), folder.join("target/release/ttydrive"));
    if !binary.exists() {
        std::fs::create_dir_all(&folder)?;
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let mut git = Command::new("git");
        output_of(git.current_dir(repository).args(["archive", RELEASE, "-o"]).arg(&archive))?;
        output_of(Command::new("tar").current_dir(&folder).arg("-xf").arg(&archive))?;
        let build = ["build", "--release", "--locked", "--target-dir", "target"];
        output_of(Command::new("cargo").current_dir(&folder).args(build))?;
    }
    Ok(binary)
}
