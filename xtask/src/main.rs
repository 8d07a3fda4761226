//! The project's own chores. Run them with `cargo xtask`.

mod bindings;
mod clients;
mod dist;
mod examples;
mod fuzz;
mod lint;
mod package;
mod setup;
mod views;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

/// Every feature that this system can build.
const FEATURES: &str = if cfg!(target_os = "linux") { "tmux,xvfb,zmq" } else { "tmux,zmq" };
const BACKENDS: &[&str] =
    if cfg!(target_os = "linux") { &["pty", "tmux", "xvfb"] } else { &["pty", "tmux"] };
/// The crates that need Linux.
const LINUX_ONLY: &[&str] = if cfg!(target_os = "linux") {
    &[]
} else {
    &["--exclude=ttydrive-backend-xvfb", "--exclude=trials"]
};

/// Slow tests of how programs are read and answered, which no version of tmux bears on, and the
/// same cases in other shells than bash.
const NOT_ABOUT_TMUX: &str = "agents:: assertions:: far:: leftovers:: locators:: menus:: prompts:: \
    random:: readiness:: redraws:: replies:: repls:: snapshots:: teaching:: ::zsh:: ::fish:: ::dash::";
/// The same for a version of fish.
const NOT_ABOUT_FISH: &str = "xvfb random::fish::tmux";

const RELEASE_WITH_TRIALS: [&str; 5] =
    ["--release", "--package=ttydrive-cli", "--package=trials", "--features", "ttydrive-cli/xvfb"];

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install the system and Python packages that the tests need
    Setup,
    /// Run `setup`, then every test
    Test {
        /// Test with this tmux executable, and only what uses tmux
        #[arg(long)]
        tmux: Option<PathBuf>,
        /// Test with this fish executable, and only what uses fish
        #[arg(long, conflicts_with = "tmux")]
        fish: Option<PathBuf>,
        /// Test only readiness and the tour, with this much of the kernel in sight
        #[arg(long, conflicts_with_all = ["tmux", "fish", "filter"])]
        view: Vec<views::View>,
        /// Only the tests whose names contain this
        filter: Option<String>,
    },
    /// Check formatting, lints, documentation and each set of features
    Lint,
    /// Compare the screens in tests/screens with their baselines
    Snapshots {
        /// Write the baselines
        #[arg(long)]
        update: bool,
        /// [default: all]
        #[arg(long)]
        backend: Vec<String>,
    },
    /// Time ttydrive beside the floors and its peers; see `bench --help`
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Check a seeded mix of operations under faults; see `soak --help`
    #[command(disable_help_flag = true)]
    Soak {
        /// With the tests' build, which saves the time of a release build. It comes first
        #[arg(long)]
        unoptimised: bool,
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run each `fuzz_` test under libFuzzer, keeping corpora and findings in target/corpora
    Fuzz {
        /// For each test
        #[arg(long, default_value_t = 60)]
        seconds: u32,
        /// Only the tests whose names contain this
        filter: Option<String>,
    },
    /// Run the manual's Rust examples in a new crate outside the workspace
    Examples,
    /// Package the crates, install the command from git, and try it outside the checkout
    Package,
    /// Generate the Python and Node clients' calls and types from the schema
    Bindings,
    /// Build the wheel and the npm packages unoptimised, and test them outside the checkout
    Clients,
    /// Build the release archive, the wheel and the npm packages in target/dist, and try them
    Dist,
}

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    match Task::parse() {
        Task::Setup => setup::for_tests(&shell),
        Task::Test { view, .. } if !view.is_empty() => {
            setup::for_tests(&shell)?;
            view.into_iter().try_for_each(|view| views::test(&shell, view))
        }
        Task::Test { tmux, fish, filter, .. } => test(&shell, tmux, fish, filter),
        Task::Lint => setup::for_tests(&shell).and_then(|()| lint::run(&shell)),
        Task::Snapshots { update, backend } => snapshots(&shell, update, backend),
        Task::Bench { arguments } => {
            setup::for_benchmarks(&shell)?;
            bench(&shell, &arguments)
        }
        Task::Soak { unoptimised, arguments } => {
            setup::for_tests(&shell)?;
            soak(&shell, unoptimised, &arguments)
        }
        Task::Fuzz { seconds, filter } => fuzz::run(&shell, &filter.unwrap_or_default(), seconds),
        Task::Examples => setup::for_tests(&shell).and_then(|()| examples::run(&shell)),
        Task::Package => package::run(&shell),
        Task::Bindings => setup::for_tests(&shell).and_then(|()| bindings::generate(&shell)),
        Task::Clients => {
            setup::for_tests(&shell)?;
            bindings::check(&shell)?;
            let out = target_folder(&shell).join("clients");
            clients::build(&shell, &out, &["--profile", "dev"])?;
            clients::try_out(&shell, &out)
        }
        Task::Dist => setup::for_releases(&shell).and_then(|()| dist::run(&shell)),
    }
}

fn test(
    shell: &Shell,
    tmux: Option<PathBuf>,
    fish: Option<PathBuf>,
    filter: Option<String>,
) -> Result<()> {
    let features = cli_features();
    let build =
        cmd!(shell, "cargo test --no-run --workspace {LINUX_ONLY...} --features {features}");
    setup::for_tests_beside(shell, build)?;
    let threads = test_threads()?;
    let skipped = match (&filter, &tmux, &fish) {
        (None, Some(_), _) => NOT_ABOUT_TMUX,
        (None, _, Some(_)) => NOT_ABOUT_FISH,
        _ => "",
    };
    let skipped = Vec::from_iter(skipped.split_whitespace().flat_map(|cases| ["--skip", cases]));
    let cargo_test = |targets: &[&str], filter: Option<&str>| {
        cmd!(shell, "cargo test --workspace {LINUX_ONLY...} --features {features} --no-fail-fast {targets...}")
            .args(["--", "--test-threads", &threads])
            .args(filter)
            .args(&skipped)
            .run()
    };
    if let Some(fish) = fish {
        let folder = shell.create_temp_dir()?;
        std::os::unix::fs::symlink(std::path::absolute(fish)?, folder.path().join("fish"))?;
        shell.set_var("TTYDRIVE_TEST_PROGRAMS", folder.path());
        let filters =
            filter.as_deref().map_or(vec!["fish", "delivery::pty", "marks::pty"], |own| vec![own]);
        return Ok(filters
            .into_iter()
            .try_for_each(|it| cargo_test(&["--test", "suite"], Some(it)))?);
    }
    let Some(tmux) = tmux else { return Ok(cargo_test(&[], filter.as_deref())?) };
    shell.set_var("TTYDRIVE_TMUX", std::path::absolute(tmux)?);
    cargo_test(&["--test", "live"], filter.as_deref())?;
    Ok(cargo_test(&["--test", "suite"], filter.as_deref().or(Some("tmux")))?)
}

/// Most tests wait for real programs, so more of them than there are cores can run at once.
fn test_threads() -> Result<String> {
    Ok((std::thread::available_parallelism()?.get() * 3).min(16).to_string())
}

fn snapshots(shell: &Shell, update: bool, mut backends: Vec<String>) -> Result<()> {
    setup::for_tests(shell)?;
    if backends.is_empty() {
        backends = BACKENDS.iter().map(ToString::to_string).collect();
    }
    let backends = backends.iter().flat_map(|backend| ["--backend", backend]);
    let update = update.then_some("--update");
    Ok(cmd!(
        shell,
        "cargo run --quiet --features {FEATURES} -- test tests/screens {update...} {backends...}"
    )
    .run()?)
}

fn bench(shell: &Shell, arguments: &[String]) -> Result<()> {
    cmd!(shell, "cargo build {RELEASE_WITH_TRIALS...}").run()?;
    shell.set_var("TRIALS_PEERS", shell.current_dir().join(setup::PEERS));
    shell.set_var("TRIALS_SCAFFOLDER", shell.current_dir().join(setup::SCAFFOLDER));
    let trials = target_folder(shell).join("release/trials");
    Ok(cmd!(shell, "{trials} bench {arguments...}").quiet().run()?)
}

fn soak(shell: &Shell, unoptimised: bool, arguments: &[String]) -> Result<()> {
    let features = cli_features();
    let (profile, build) = match unoptimised {
        // With the tests, so that each dependency has the features that it was built with.
        true => ("debug", &["--workspace", "--bins", "--tests", "--features", &features]),
        false => ("release", &RELEASE_WITH_TRIALS),
    };
    cmd!(shell, "cargo build {build...}").run()?;
    let trials = target_folder(shell).join(profile).join("trials");
    Ok(cmd!(shell, "{trials} soak {arguments...}").quiet().run()?)
}

fn target_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// [`FEATURES`], as a command on the whole workspace names them.
fn cli_features() -> String {
    format!("ttydrive-cli/{}", FEATURES.replace(',', ",ttydrive-cli/"))
}
