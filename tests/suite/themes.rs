//! The colours that a session's program is told of, and that its pictures have.

use ttydrive::render::decode_png;
use ttydrive::{Backend, Result};

use crate::lab::Lab;

conformance!(a_program_is_told_the_theme_that_its_pictures_have);

const PAPER: &str = "[colors.primary]\nbackground = '#fdf6e3'\n[colors.normal]\nred = '0xdc322f'\n";

fn color_at(lab: &Lab, name: &str, x: u32, y: u32) -> Result<u32> {
    let picture = decode_png(&std::fs::read(lab.path(name)).unwrap())?;
    Ok(picture.data[(y * picture.width + x) as usize])
}

async fn a_program_is_told_the_theme_that_its_pictures_have(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("paper.toml", format!("\u{feff}{}", PAPER.to_uppercase().replace('\n', "\r\n")));
    lab.write("ask", r#"stty -echo; printf '\e]11;?\a'; read -rN 17 -t 30 told; [ "${told:11:1}" = / ] || read -rN 6 -t 30 rest; stty echo; echo "${told:5}$rest $COLORTERM""#);
    cli.ok("open --hermetic --theme paper.toml");
    cli.ok("type --enter 'bash ask'");
    // tmux 3.2 answers with two digits for each part, which means the same.
    cli.ok("wait text --regex 'rgb:(fdfd/f6f6/e3e3|fd/f6/e3) truecolor' --timeout 40s");
    cli.ok("open --replace --theme paper.toml -- printf '\\e[41m    \\e[m'");
    cli.ok("wait exit");
    cli.ok("screenshot a.png");
    assert_eq!(
        [color_at(&lab, "a.png", 20, 15)?, color_at(&lab, "a.png", 99, 99)?],
        [0xdc322f, 0xfdf6e3]
    );
    Ok(())
}

#[test]
fn a_baseline_records_its_theme_and_a_programs_own_colours_are_drawn() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --theme nord -- printf hi");
    cli.ok("snapshot a.png --update");
    cli.ok("snapshot a.png");
    cli.ok("screenshot dark.png --theme dark");
    assert_eq!(
        [color_at(&lab, "a.png", 0, 0)?, color_at(&lab, "dark.png", 0, 0)?],
        [0x2e3440, 0x16181d]
    );
    cli.ok(r"open --replace -- printf '\e]11;#102030\ahi'");
    cli.fails("snapshot a.png", 1, "theme nord, and this picture by ttydrive with the theme dark");
    assert_eq!(color_at(&lab, "a.actual.png", 0, 0)?, 0x102030);

    lab.write("bad.toml", PAPER.replace("0xdc322f", "red"));
    lab.write("empty.toml", "background = '#000000'");
    cli.fails("open -s other --theme bad.toml", 2, "colors.normal.red is not a colour");
    cli.fails("open -s other --theme empty.toml", 2, "sets no colour");
    lab.write("slip.toml", PAPER.replace("primary", "primry"));
    cli.fails("open -s other --theme slip.toml", 2, "should be \"primary\"");
    cli.fails("open -s other --theme drak", 2, "dark, light");
    Ok(())
}
