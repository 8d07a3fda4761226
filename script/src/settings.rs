//! `ttydrive.toml`, which has what all the scripts in a tree share.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};
use ttydrive::operation::{CallSite, OsText, Period, ThemeChoice, one_or_many};
use ttydrive::operations::{self, Open, Snapshot};
use ttydrive::snapshot::{Options, Region};
use ttydrive::{Error, Result, Size};
use ttydrive_core::os::files;
use ttydrive_core::secrets;

use crate::line::Line;

const FILE_NAME: &str = "ttydrive.toml";

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    size: Option<Spanned<String>>,
    theme: Option<Spanned<String>>,
    timeout: Option<Period>,
    #[serde(default, deserialize_with = "one_or_many")]
    path: Vec<String>,
    #[serde(default, alias = "mask")]
    masks: Vec<Spanned<String>>,
    #[serde(default, alias = "mask-regions")]
    mask_regions: Vec<Region>,
    #[serde(default)]
    env: BTreeMap<String, Spanned<Value>>,
}

/// What a line gets unless it says otherwise.
#[derive(Default)]
pub struct Settings {
    size: Option<Size>,
    theme: Option<ThemeChoice>,
    timeout: Option<Period>,
    masks: Vec<String>,
    mask_regions: Vec<Region>,
    env: BTreeMap<String, OsString>,
}

impl Settings {
    /// Those in the nearest file at or above `folder`, within its repository.
    pub fn of(folder: &Path) -> Result<Self> {
        // Anyone could have left a file in a folder such as /tmp.
        let is_public =
            |it: &Path| it.metadata().is_ok_and(|it| it.permissions().mode() & 0o1002 == 0o1002);
        for (height, folder) in files::real_path(folder).ancestors().enumerate() {
            let path = folder.join(FILE_NAME);
            if path.symlink_metadata().is_ok() && (height == 0 || !is_public(folder)) {
                return Self::read(&path, folder);
            } else if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self::default())
    }

    fn read(path: &Path, folder: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let at = |offset: usize, error: Error| {
            let line = 1 + text[..text.floor_char_boundary(offset)].matches('\n').count();
            error.prefixed(format!("{}:{line}: ", path.display()))
        };
        let written: Written = toml::from_str(&text).map_err(|cause| {
            let offset = cause.span().map_or(0, |span| span.start);
            let line = text[..text.floor_char_boundary(offset)].matches('\n').count();
            let line = text.lines().nth(line).unwrap_or_default();
            let hint = r#"it is TOML, with lines like size = "80x24" and masks = ['\d+ms']"#;
            let error = Error::usage(cause.message(), hint);
            at(offset, crate::pasted::fault(line).unwrap_or(crate::pasted::explain(line, error)))
        })?;
        let site = CallSite { folder: Some(folder.to_owned()), ..CallSite::default() };
        let size =
            written.size.map(|it| it.get_ref().parse().map_err(|error| at(it.span().start, error)));
        let theme = written.theme.map(|it| {
            let theme = ThemeChoice::Named(it.get_ref().clone()).load(&site);
            theme.map(ThemeChoice::Given).map_err(|error| at(it.span().start, error))
        });
        for mask in &written.masks {
            Options::default()
                .mask(mask.get_ref())
                .map_err(|error| at(mask.span().start, error))?;
        }
        let mut env = BTreeMap::new();
        for (name, value) in written.env {
            let wrong = |message, hint| at(value.span().start, Error::usage(message, hint));
            let value = match value.get_ref() {
                _ if name.is_empty() || name.contains('=') => {
                    return Err(wrong("a variable's name is empty or has `=`".into(), "rename it"));
                }
                Value::String(text) => text.as_str(),
                // As it is written, so that 1.10 does not become 1.1.
                Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => &text[value.span()],
                _ => {
                    let hint = "put it in quotes; settings that are no variables go above [env]";
                    return Err(wrong(format!("the variable {name} is not a text"), hint));
                }
            };
            if ["size", "theme", "timeout"].contains(&name.as_str()) {
                let message = format!(
                    "{}: `{name}` stands below [env], where it is a variable",
                    path.display()
                );
                return Err(Error::usage(message, "move it above that line"));
            }
            env.insert(name, value.into());
        }
        if !written.path.is_empty() {
            let rest = env.remove("PATH").or_else(|| std::env::var_os("PATH")).unwrap_or_default();
            let all =
                written.path.iter().map(|it| folder.join(it)).chain(std::env::split_paths(&rest));
            let joined = std::env::join_paths(all)
                .map_err(|cause| Error::file("use the `path` in", path, cause))?;
            env.insert("PATH".to_owned(), joined);
        }
        Ok(Self {
            size: size.transpose()?,
            theme: theme.transpose()?,
            timeout: written.timeout,
            masks: written.masks.into_iter().map(Spanned::into_inner).collect(),
            mask_regions: written.mask_regions,
            env,
        })
    }

    pub fn apply(&self, line: &mut Line) -> Result<()> {
        if let Some(mut open) = line.request.get::<Open>().cloned() {
            open.size = open.size.or(self.size.filter(|_| open.display.is_none()));
            open.theme = open.theme.or_else(|| self.theme.clone());
            for (name, value) in &self.env {
                let mut setting = OsString::from(format!("{name}="));
                if secrets::named_in(&format!("{name}=x")).next().is_some() {
                    line.named_secrets.push(value.to_string_lossy().into_owned());
                }
                setting.push(value);
                let whole = setting.to_string_lossy();
                line.named_secrets.extend(secrets::named_in(&whole).map(|it| whole[it].to_owned()));
                // The last of a name wins.
                open.env.insert(0, OsText(setting));
            }
            line.request = Box::new(open);
        } else if let Some(mut snapshot) = line.request.get::<Snapshot>().cloned() {
            snapshot.mask.extend(self.masks.iter().cloned());
            snapshot.mask_region.extend(&self.mask_regions);
            line.request = Box::new(snapshot);
        }
        if let Some((timeout, entry)) = self.timeout.zip(operations::named(line.request.name()))
            && (entry.arguments)(clap::Command::new(entry.name))
                .get_arguments()
                .any(|it| it.get_id() == "timeout")
        {
            let mut params = line.request.params()?;
            // A line that must fail waits out all of its time.
            if params["timeout"].is_null() && !line.must_fail {
                params["timeout"] = timeout.to_string().into();
                line.request = (entry.from_params)(params, None)?;
            }
        }
        Ok(())
    }
}
