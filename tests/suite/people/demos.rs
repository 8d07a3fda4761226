//! What makes a recording a demo. ffmpeg reads the files back.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use ttydrive::Backend;

use crate::lab::{Cli, Lab};

const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];
const BLUE: [u8; 3] = [0, 0, 200];

fn output_of(lab: &Lab, program: &str, words: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    let ran = command.args(["-v", "error"]).args(words.split(' ')).current_dir(lab.folder());
    let ran = ran.output().unwrap();
    assert!(
        ran.status.success() && ran.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    ran.stdout
}

fn probe(lab: &Lab, file: &str, entries: &str) -> String {
    let facts = output_of(lab, "ffprobe", &format!("-show_entries {entries} -of csv=p=0 {file}"));
    String::from_utf8(facts).unwrap().trim().to_owned()
}

/// The pixels of each frame within `area`, which is as ffmpeg's crop takes it.
fn frames(lab: &Lab, file: &str, area: [usize; 4]) -> Vec<Vec<[u8; 3]>> {
    let [width, height, x, y] = area;
    let filter = format!("format=rgb24,crop={width}:{height}:{x}:{y},fps=50");
    let bytes = output_of(lab, "ffmpeg", &format!("-i {file} -vf {filter} -f rawvideo -"));
    bytes.as_chunks().0.chunks(width * height).map(<[_]>::to_vec).collect()
}

fn paint(cli: &Cli, [red, green, blue]: [u8; 3]) {
    cli.ok(&format!(r#"exec "printf '\e[48;2;{red};{green};{blue}m\e[H\e[J'; sleep 0.3""#));
}

#[test]
fn what_happens_in_a_pause_is_in_no_file() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic --size 21x5");
    paint(&cli, RED);
    let files = ["a.cast", "a.gif", "a.mp4", "a.webm"];
    files.iter().for_each(|file| drop(cli.ok(&format!("record start {file}"))));
    paint(&cli, RED);
    cli.ok("record pause");
    paint(&cli, GREEN);
    paint(&cli, BLUE);
    cli.ok("record resume");
    paint(&cli, BLUE);
    cli.ok("record pause");
    paint(&cli, GREEN);
    let finished = cli.json("record stop");

    assert!(lab.read("a.cast").contains("0;0;200") && !lab.read("a.cast").contains("0;200;0"));
    for (index, file) in files.into_iter().enumerate().skip(1) {
        let is_near =
            |one: [u8; 3], other: [u8; 3]| (0..3).all(|at| one[at].abs_diff(other[at]) < 8);
        let name =
            |frame: &Vec<[u8; 3]>| [RED, GREEN, BLUE].into_iter().find(|it| is_near(*it, frame[0]));
        let mut colors =
            Vec::from_iter(frames(&lab, file, [1, 1, 190, 100]).iter().filter_map(name));
        colors.dedup();
        assert_eq!(colors, [RED, BLUE], "{file}");
        let seconds = finished["finished"][index]["seconds"].as_f64().unwrap();
        let played: f64 = probe(&lab, file, "format=duration").parse().unwrap();
        assert!(
            file == "a.gif" || (played - seconds).abs() < 0.2,
            "{file}: {played}, not {seconds}"
        );
    }
    let streams =
        ["a.mp4", "a.webm"].map(|it| probe(&lab, it, "stream=codec_name,width,height,pix_fmt"));
    assert_eq!(streams, ["h264,212,124,yuv420p", "vp9,212,124,yuv420p"]);
}

#[test]
fn speed_and_pauses_shorten_a_recording() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let script = "open --hermetic\nrecord start fast.cast --speed 4\nrecord start plain.cast\n\
                  record start paused.cast\nrecord pause paused.cast\nexec 'sleep 0.4'\n\
                  record resume paused.cast\nrecord stop";
    lab.write("a.tty", script);
    let started = std::time::Instant::now();
    let steps = cli.json("run a.tty");
    let whole = started.elapsed().as_secs_f64();
    let [fast, plain, paused] = [0, 1, 2]
        .map(|nth| steps["steps"][7]["result"]["finished"][nth]["seconds"].as_f64().unwrap());
    assert!((0.1..=whole / 4.0).contains(&fast), "{fast} of {whole}");
    assert!(plain >= 0.4 && paused <= whole - 0.4, "{plain} and {paused} of {whole}");
}

#[test]
fn keys_show_on_request_but_never_at_a_password_prompt() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic --size 30x4");
    let shows_keys = |command: &str| {
        cli.run(&format!("exec '{command}'"));
        cli.ok("record start a.gif --show-input");
        cli.ok("press a b Backspace Left c Enter");
        cli.ok("wait ready");
        cli.ok("record stop");
        assert_eq!(probe(&lab, "a.gif", "stream=width,height"), "294,144");
        let strip = frames(&lab, "a.gif", [294, 40, 0, 104]).concat();
        strip.iter().any(|pixel| *pixel != strip[0])
    };
    assert!(shows_keys("read -p Name: x"));
    assert!(!shows_keys("read -sp Password: x"));
}

#[test]
fn the_pointer_shows_on_its_cell_within_a_frame() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok(r#"open --size 30x6 -- sh -c 'stty raw -echo; printf "\033[?1000hgo"; cat >/dev/null'"#);
    cli.ok("wait text go");
    cli.ok("record start shown.gif --frame --show-input");
    cli.ok("record start framed.gif --frame");
    cli.ok("mouse click 10,2");
    cli.ok("record stop");
    assert_eq!(probe(&lab, "framed.gif", "stream=width,height"), "354,244");
    // Just below the arrow's tip: the frame, the margin, and the middle of the cell.
    let place = [1, 1, 30 + 12 + 94 + 3, 60 + 12 + 50 + 9];
    let is_white = |file| frames(&lab, file, place).last().unwrap()[0] == [255; 3];
    assert_eq!(["shown.gif", "framed.gif"].map(is_white), [true, false]);
}

#[test]
fn a_missing_ffmpeg_is_named_before_anything_runs() {
    let lab = Lab::new(Backend::Pty);
    let mut cli = lab.cli();
    cli.ok("open --hermetic");
    cli.set("PATH", lab.path("bin"));
    lab.write("a.tty", "open -- /bin/sh -c ': > ran'\nwait exit\nrecord start a.webm");
    cli.fails("run a.tty", 2, "a.tty:3: a video needs ffmpeg");
    assert!(!lab.path("ran").exists());

    lab.write("old.mp4", "old");
    cli.fails("record start old.mp4", 2, "needs ffmpeg");
    let broken =
        lab.write("bin/ffmpeg", "#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2; exit 1");
    std::fs::set_permissions(broken, PermissionsExt::from_mode(0o755)).unwrap();
    cli.fails("record start old.mp4", 4, "Unknown encoder");
    assert_eq!(lab.read("old.mp4"), "old");

    cli.fails("record pause", 2, "not being recorded");
    cli.fails("record resume --speed 2", 2, "takes no options");
    cli.fails("record start a.cast --frame", 2, "only the output");
    for speed in ["0", "NaN", "1e9"] {
        cli.fails(&format!("record start a.gif --speed {speed}"), 2, "from 0.1 to 100");
    }
}
