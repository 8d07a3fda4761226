//! Choosing a font, and hiding from xterm every font and setting that was not chosen.

use std::path::PathBuf;
use std::process::Stdio;

use tokio::io::AsyncReadExt;
use ttydrive_core::backend::DisplaySpec;
use ttydrive_core::{Error, Result};

use crate::host::{Host, Tool};
use crate::unless_stalled;

const DEFAULT: &str = "DejaVu Sans Mono";
/// Where characters that the chosen font lacks come from, in order.
const FALLBACKS: [&str; 3] = [DEFAULT, "Unifont", "Unifont Upper"];

/// The system's fonts and its cache of them. A stale cache is rebuilt in the private folder.
const SOURCES: &str = r#"
<dir>/usr/share/fonts</dir>
<dir>/usr/local/share/fonts</dir>
<cachedir>~/font-cache</cachedir>
<cachedir>/var/cache/fontconfig</cachedir>"#;

/// A font with no slanted or bold style is slanted or thickened. DejaVu's slanted styles are a
/// package of their own, so they are never used: the picture is the same with it and without.
const RENDERING: &str = r#"
<selectfont><rejectfont><pattern/><glob>*/DejaVu*Oblique*</glob></rejectfont></selectfont>
<match>
  <edit name="antialias"><bool>true</bool></edit>
  <edit name="hintstyle"><const>hintslight</const></edit>
  <edit name="rgba"><const>none</const></edit>
</match>
<match target="font">
  <test name="slant"><const>roman</const></test>
  <test target="pattern" name="slant" compare="not_eq"><const>roman</const></test>
  <edit name="matrix">
    <matrix><double>1</double><double>0.2</double><double>0</double><double>1</double></matrix>
  </edit>
  <edit name="slant"><const>oblique</const></edit>
</match>
<match target="font">
  <test name="weight" compare="less_eq"><const>medium</const></test>
  <test target="pattern" name="weight" compare="more_eq"><const>bold</const></test>
  <edit name="embolden"><bool>true</bool></edit>
  <edit name="weight"><const>bold</const></edit>
</match>"#;

/// xterm's cells are as wide as the widest Latin-1 glyph, and Unifont's soft hyphen is two wide.
const NARROW_CELLS: &str = r#"
<match target="font">
  <test name="spacing"><const>dual</const></test>
  <edit name="charset"><minus><name>charset</name><charset><int>173</int></charset></minus></edit>
</match>"#;

/// The fonts that one xterm draws with.
pub struct Fonts {
    /// A fontconfig file under which every name leads to these fonts.
    pub config: PathBuf,
    /// Their names and versions.
    pub description: String,
}

struct Installed<'a> {
    family: &'a str,
    monospaced: bool,
    /// In 16.16 fixed point; zero if the font does not say.
    version: u32,
}

/// The font size that `spec` asks for, in points.
pub fn points(spec: &DisplaySpec) -> Result<f32> {
    let points = spec.font_size.unwrap_or(12.0);
    if (4.0..=96.0).contains(&points) {
        return Ok(points);
    }
    Err(Error::usage(format!("the font size cannot be {points}"), "choose from 4 to 96 points"))
}

impl Fonts {
    /// Finds `family`. Left to itself, fontconfig would replace a missing font without a word.
    pub async fn choose(host: &Host, fc_list: &Tool, family: Option<&str>) -> Result<Self> {
        let listing = list(host, fc_list).await?;
        let mut installed: Vec<_> = listing.lines().filter_map(Installed::parse).collect();
        installed.sort_by_key(|font| (font.family, !font.monospaced, font.version));
        let find = |family: &str| installed.iter().find(|font| font.is_named(family));
        let family = family.unwrap_or(DEFAULT);
        let chosen = find(family).filter(|font| font.monospaced);
        let chosen = chosen.ok_or_else(|| unusable(family, &installed))?;
        let fallbacks = FALLBACKS.into_iter().filter(|family| *family != chosen.family);
        let fonts: Vec<_> = [chosen].into_iter().chain(fallbacks.filter_map(find)).collect();
        let described: Vec<_> = fonts.iter().map(|font| font.describe()).collect();
        let config = host.write("fonts.conf", config_for(&fonts))?;
        Ok(Self { config, description: described.join(", ") })
    }
}

async fn list(host: &Host, fc_list: &Tool) -> Result<String> {
    let config = host.write("all-fonts.conf", format!("<fontconfig>{SOURCES}</fontconfig>"))?;
    let mut lister = host.start(fc_list, |command| {
        command
            .args(["--format", "%{family[0]}\t%{spacing}\t%{fontversion}\n", ":scalable=true"])
            .env("FONTCONFIG_FILE", config)
            .stdout(Stdio::piped())
    })?;
    let mut output = lister.child.stdout.take().expect("it is piped");
    let mut listing = Vec::new();
    let read = async { output.read_to_end(&mut listing).await.and(lister.child.wait().await) };
    match unless_stalled("fc-list", read).await? {
        Ok(status) if status.success() => Ok(String::from_utf8_lossy(&listing).into_owned()),
        _ => Err(lister.ended().await),
    }
}

impl<'a> Installed<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut fields = line.split('\t');
        let (family, spacing, version) = (fields.next()?, fields.next()?, fields.next()?);
        let monospaced = !matches!(spacing, "" | "0");
        Some(Self { family, monospaced, version: version.parse().unwrap_or(0) })
    }

    fn is_named(&self, family: &str) -> bool {
        folded(self.family) == folded(family)
    }

    fn describe(&self) -> String {
        match self.version {
            0 => self.family.to_owned(),
            version => format!("{} {:.2}", self.family, f64::from(version) / 65536.0),
        }
    }
}

/// A family's name as fontconfig compares it.
fn folded(family: &str) -> String {
    family.replace(' ', "").to_lowercase()
}

fn unusable(family: &str, installed: &[Installed]) -> Error {
    let mut usable: Vec<_> =
        installed.iter().filter(|font| font.monospaced).map(|font| font.family).collect();
    usable.dedup();
    let others = format!("choose an installed monospaced font ({})", usable.join(", "));
    if installed.iter().any(|font| font.is_named(family)) {
        return Error::usage(format!("the font {family:?} is not monospaced"), others);
    }
    let message = format!("the font {family:?} is not installed");
    let install = |package| format!("install the package {package}, or {others}");
    match folded(family).as_str() {
        "dejavusansmono" => Error::backend(message, install("fonts-dejavu-core")),
        "unifont" => Error::backend(message, install("fonts-unifont")),
        _ => Error::usage(message, install("that has it (see `apt search fonts-`)")),
    }
}

fn config_for(fonts: &[&Installed]) -> String {
    let (mut names, mut accepted) = (String::new(), String::new());
    for font in fonts {
        let family = ttydrive_core::markup::escape(font.family);
        names += &format!("<string>{family}</string>");
        accepted += &format!(
            r#"<pattern><patelt name="family"><string>{family}</string></patelt></pattern>"#
        );
    }
    format!(
        r#"<fontconfig>{SOURCES}{RENDERING}{NARROW_CELLS}
<selectfont><acceptfont>{accepted}</acceptfont></selectfont>
<match><edit name="family" mode="assign_replace" binding="strong">{names}</edit></match>
</fontconfig>"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_default_font_names_its_package() {
        let installed = [Installed::parse("Hack\t100\t196805").unwrap()];
        let hint = unusable(DEFAULT, &installed).hint;
        assert!(hint.contains("fonts-dejavu-core") && hint.contains("(Hack)"), "{hint}");
    }

    #[test]
    fn a_family_stays_text() {
        let config = config_for(&[&Installed::parse("A&B</string>\t100\t0").unwrap()]);
        assert!(config.contains("<string>A&amp;B&lt;/string&gt;</string>"), "{config}");
    }
}
