//! The comparison, with insta keeping the baselines.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use insta::internals::SnapshotContents;
use insta::{Comparator, Settings, Snapshot};

use super::file::{FailureFiles, corrupt};
use super::settle::until_matched;
use super::shot::Baseline;
use super::{Form, Mismatch, Options};
use crate::blocking::{self, block_on};
use crate::trace::StepInProgress;
use crate::{Backend, Error, ErrorKind, Result};

pub use insta;

/// Asserts that a [`blocking::Session`]'s text, styles and cursor match the insta snapshot `name`.
///
/// It waits for the screen to rest and to match. [`Options`] may follow the session.
/// `cargo insta review` and `INSTA_UPDATE` work as for any insta snapshot.
///
/// ```standalone_crate
/// use ttydrive::snapshot::Options;
///
/// let app = ttydrive::command(["date", "+it is %T"]).size(20, 2).open_blocking()?;
/// ttydrive::assert_screen!("clock", app, Options::default().mask(r"[\d:]+")?);
/// # Ok::<(), ttydrive::Error>(())
/// ```
#[macro_export]
macro_rules! assert_screen {
    ($name:expr, $session:expr $(, $options:expr)? $(,)?) => {
        $crate::__assert_through_insta!(Text, $name, $session $(, $options)?; |name, content| {
            let text = ::std::string::String::from_utf8_lossy(&content);
            $crate::snapshot::insta::assert_snapshot!(name, text);
        })
    };
}

/// Like [`assert_screen!`], for the pixels.
///
/// A failure also writes `.actual.png` and `.diff.png` files beside the snapshot. xterm's pixels
/// have a snapshot of their own, `name.xvfb`.
///
/// ```standalone_crate
/// let app = ttydrive::command(["printf", r"\033[31mERR"]).size(8, 1).open_blocking()?;
/// ttydrive::assert_pixels!("error", app);
/// # Ok::<(), ttydrive::Error>(())
/// ```
#[macro_export]
macro_rules! assert_pixels {
    ($name:expr, $session:expr $(, $options:expr)? $(,)?) => {
        $crate::__assert_through_insta!(Pixels, $name, $session $(, $options)?; |name, content| {
            $crate::snapshot::insta::assert_binary_snapshot!(&::std::format!("{name}.png"), content);
        })
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __assert_through_insta {
    ($form:ident, $name:expr, $session:expr; $assert:expr) => {
        $crate::__assert_through_insta!(
            $form, $name, $session, $crate::snapshot::Options::default(); $assert
        )
    };
    ($form:ident, $name:expr, $session:expr, $options:expr; $assert:expr) => {
        $crate::snapshot::assert_through_insta(
            &$session,
            $crate::snapshot::Form::$form,
            &$options,
            $crate::snapshot::Site {
                name: &$name,
                package: ::std::env!("CARGO_MANIFEST_DIR"),
                file: ::std::file!(),
                module: ::std::module_path!(),
            },
            $assert,
        )
    };
}

/// Where an assertion stands in the source.
pub struct Site<'a> {
    /// The snapshot's name.
    pub name: &'a str,
    /// The folder of the package.
    pub package: &'a str,
    /// The source file, from the root of the workspace.
    pub file: &'a str,
    /// The module's path.
    pub module: &'a str,
}

impl Site<'_> {
    /// A file name for the snapshot, in the folder where insta keeps it.
    fn path(&self, settings: &Settings, form: Form) -> PathBuf {
        let mut sources = Path::new(self.package).ancestors().map(|root| root.join(self.file));
        let source = sources.find(|source| source.exists()).unwrap_or_else(|| self.file.into());
        let suffix = settings.snapshot_suffix().map(|it| format!("@{it}")).unwrap_or_default();
        let extension = if form == Form::Text { "txt" } else { "png" };
        let name = format!("{}::{}{suffix}.{extension}", self.module, self.name);
        let name = name.replace("::", "__").replace(['/', '\\'], "__");
        source.with_file_name(settings.snapshot_path()).join(name)
    }
}

/// Gives insta a verdict that was reached already, and keeps the baseline that insta shows it.
#[derive(Clone, Default)]
struct Decided {
    differs: bool,
    baseline: Arc<OnceLock<Vec<u8>>>,
}

impl Comparator for Decided {
    fn matches(&self, reference: &Snapshot, _: &Snapshot) -> bool {
        _ = self.baseline.set(match reference.contents() {
            SnapshotContents::Text(text) => text.to_string().into_bytes(),
            SnapshotContents::Binary(Some(bytes)) => bytes.to_vec(),
            SnapshotContents::Binary(None) => return false,
        });
        !self.differs
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

/// The body of the macros. `assert` hands a name and a content to insta.
#[track_caller]
pub fn assert_through_insta(
    session: &blocking::Session,
    form: Form,
    options: &Options,
    site: Site<'_>,
    assert: impl Fn(&str, Vec<u8>),
) {
    if let Err(error) = compare(session, form, options, &site, assert) {
        panic!("snapshot {:?}: {}", site.name, error.report());
    }
}

fn compare(
    session: &blocking::Session,
    form: Form,
    options: &Options,
    site: &Site<'_>,
    assert: impl Fn(&str, Vec<u8>),
) -> Result<()> {
    form.check(options)?;
    let (session, options) =
        (session.as_async(), Options { update: is_updating(), ..options.clone() });
    let backend = session.backend();
    let is_xterm = form == Form::Pixels && backend == Backend::Xvfb.name();
    let name = if is_xterm { format!("{}.{backend}", site.name) } else { site.name.to_owned() };
    let mut settings = Settings::clone_current();
    settings.set_omit_expression(true);
    let path = site.path(&settings, form);
    let mut assert = |decided: Decided, content| {
        settings.set_comparator(Box::new(decided));
        settings.bind(|| assert(&name, content));
    };

    // insta shows its baseline only to a comparator, when the content can no longer change. So a
    // first assertion fetches the baseline, or else deals with there being none.
    let step = StepInProgress::comparison(session, &name);
    let (first, _) = block_on(until_matched(session, None, form, &options))?;
    let fetch = Decided::default();
    assert(fetch.clone(), first.encode());
    let Some(stored) = fetch.baseline.get() else {
        step.end(None, None);
        return Ok(());
    };
    let baseline = Baseline::decode(stored, form)
        .map_err(|fault| corrupt(&path.with_extension("snap"), &fault))?;

    let failure_files = FailureFiles::beside(&path, backend);
    failure_files.remove_outdated(session);
    if first.differences(&baseline, options.tolerance).is_empty() {
        step.end(None, None);
        return Ok(());
    }
    let (shot, mut lines) = block_on(until_matched(session, Some(&baseline), form, &options))?;
    let differs = !lines.is_empty();
    let pictures = differs.then(|| shot.pictures(Some(&baseline), options.tolerance)).flatten();
    let mismatch = Mismatch { lines: Vec::new(), pictures };
    if differs && form == Form::Pixels && !options.update {
        lines.extend(failure_files.write(session, &shot, &mismatch));
    }
    let message =
        format!("the screen differs from the snapshot {name:?}\n  {}", lines.join("\n  "));
    if differs {
        println!("{message}");
    }
    step.end(differs.then(|| Error::new(ErrorKind::Unmet, message, "")), mismatch.pictures);
    assert(Decided { differs, ..Decided::default() }, shot.encode());
    Ok(())
}

/// Whether differences are expected: under `INSTA_UPDATE=always`, or `cargo insta test`.
fn is_updating() -> bool {
    let is = |name, values: &[&str]| std::env::var(name).is_ok_and(|it| values.contains(&&*it));
    is("INSTA_UPDATE", &["always", "1", "force"]) || is("INSTA_FORCE_PASS", &["1"])
}
