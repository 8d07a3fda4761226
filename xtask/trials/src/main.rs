//! The benchmarks and the soak run. `cargo xtask bench` and `cargo xtask soak` build and start this.

mod bench;
mod cli;
mod processes;
mod soak;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Trial {
    Bench(bench::Bench),
    Soak(soak::Soak),
}

fn main() -> anyhow::Result<()> {
    match Trial::parse() {
        Trial::Bench(bench) => bench.run(),
        Trial::Soak(soak) => soak.run(),
    }
}
