//! What a caller asks to open, checked and turned into what a backend starts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::backend::{DisplaySpec, Environment, NOT_INHERITED, SpawnSpec};
use crate::os::process::{Services, find_program};
use crate::os::{caller, files};
use crate::{Error, Result, Size, Step, Theme, hint};

/// What to open.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// A program and its arguments, run with no shell between. Empty for an interactive shell.
    pub command: Vec<OsString>,
    /// Which interactive shell. By default `$SHELL`, or `bash` when hermetic.
    pub shell: Option<OsString>,
    /// The terminal's size.
    pub size: Size,
    /// How many cells an emoji or another cluster of characters takes.
    pub widths: crate::Widths,
    /// The working folder. By default this process's.
    pub cwd: Option<PathBuf>,
    /// The environment to start from. By default this process's.
    pub inherited: Option<Environment>,
    /// Variables to set on top of it.
    pub env: Environment,
    /// No rc files, the prompt `$ `, an empty home folder, a fixed locale and time zone, and of
    /// the inherited environment only `PATH`. Closing it spares no shared service.
    pub hermetic: bool,
    /// [Integrate](super::Session::integrate) each shell that appears later, as behind `ssh`.
    pub integrate: bool,
    /// The colours that the program is told of, and that its pictures have.
    pub theme: Theme,
    /// How a real terminal should look.
    pub display: DisplaySpec,
}

impl OpenOptions {
    /// Finds the faults that can be found without starting anything.
    pub fn check(&self) -> Result<()> {
        resolve("check", self.clone()).map(drop)
    }
}

/// Refuses a session name that has characters other than letters, digits, `_` and `-`.
pub fn check_name(name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if (1..=128).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    let shown: String = name.chars().take(140).collect();
    Err(Error::usage(
        format!("{shown:?} is not a session name"),
        "use 1 to 128 letters, digits, _ and -",
    ))
}

pub fn resolve(name: &str, options: OpenOptions) -> Result<SpawnSpec> {
    check_name(name)?;
    let size = options.size.checked()?;
    let cwd = options.cwd.as_deref().unwrap_or(Path::new("."));
    let cwd = files::existing_folder(cwd).ok_or_else(|| {
        Error::usage(
            format!("the folder {} does not exist", cwd.display()),
            hint!["check ", Step::option("cwd")],
        )
    })?;
    let mut env = options.inherited.unwrap_or_else(caller::variables);
    env.retain(|key, _| {
        if options.hermetic { key == "PATH" } else { NOT_INHERITED.iter().all(|it| key != it) }
    });
    if options.hermetic {
        let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
        env.extend(
            [("LANG", locale), ("TZ", "UTC")].map(|(key, value)| (key.into(), value.into())),
        );
    }
    env.insert("COLORTERM".into(), "truecolor".into());
    env.insert("PWD".into(), cwd.components().collect::<PathBuf>().into());
    env.extend(options.env);
    let has = |text: &OsString, byte| text.as_encoded_bytes().contains(&byte);
    if env
        .iter()
        .any(|(key, value)| key.is_empty() || has(key, b'=') || has(key, 0) || has(value, 0))
        || options.command.iter().any(|word| has(word, 0))
    {
        return Err(Error::usage(
            "an argument or environment variable is malformed",
            "a variable needs a name without `=`, and nothing may hold a NUL",
        ));
    }
    let find = |program: &OsString| {
        find_program(program, env.get(&OsString::from("PATH")).map(|path| &**path), &cwd)
    };
    let program = match (options.command.first(), &options.shell) {
        (Some(_), Some(_)) => {
            return Err(Error::usage("both a shell and a program were given", "choose one"));
        }
        (Some(program), _) | (_, Some(program)) => find(program).ok_or_else(|| {
            let hint = if has(program, b' ') {
                "give the program and each argument as separate words, or use `sh -c`"
            } else {
                "install it, or give the path of an executable file"
            };
            Error::usage(format!("cannot find the program {program:?}"), hint)
        })?,
        (None, None) => (env.get(&OsString::from("SHELL")).and_then(find))
            .or_else(|| find(&"bash".into()))
            .unwrap_or_else(|| "/bin/sh".into()),
    };
    Ok(SpawnSpec {
        name: name.to_owned(),
        program,
        args: options.command.into_iter().skip(1).collect(),
        cwd,
        env,
        size,
        palette: *options.theme.palette(),
        display: options.display,
        services: if options.hermetic { Services::End } else { Services::Spare },
        label: String::new(),
    })
}
