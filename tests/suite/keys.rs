//! Keys are written as the terminal that the program believes it is in would write them.

use std::process::Command;

use ttydrive::operations::{Focus, FocusChange, Press};
use ttydrive::{Backend, ErrorKind, Result, Session};

use crate::lab::{Lab, PATIENCE};

conformance!(
    keys_follow_the_cursor_mode,
    named_keys_and_chords,
    kitty_keys_follow_the_terminal,
    every_key_of_the_terminfo_entry,
    keys_follow_a_term_that_the_user_chose,
    end_goes_to_the_end_in_less,
    other_keys_are_modified_as_in_xterm,
    super_is_sent_only_where_it_can_be_told,
    keys_can_be_repeated,
    focus_is_told_to_a_program_that_asks,
);

async fn keys_follow_the_cursor_mode(lab: Lab) -> Result<()> {
    for (prelude, expected) in [("", "\x1b[A"), (r"\033[?1h", "\x1bOA")] {
        let reader = lab.reader(prelude, 3).await?;
        reader.press("Up").await?;
        assert_eq!(lab.got(&reader).await?, expected);
    }
    Ok(())
}

async fn named_keys_and_chords(lab: Lab) -> Result<()> {
    let expected = "\r\t\x1b[Z\x7f \x03\x1bx\x1bOP\x1b[15~\x1b[5~\x1b[3~\x1b[1;5CA\x1b";
    let reader = lab.reader("", expected.len()).await?;
    assert!(reader.press("Enter Entr").await.unwrap_err().hint.contains("Enter"));
    reader
        .press("Enter Tab BTab BSpace Space ctrl-c M-x F1 F5 PPage Delete Ctrl+Right A Escape")
        .await?;
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn kitty_keys_follow_the_terminal(lab: Lab) -> Result<()> {
    // Only the embedded terminal speaks that protocol, so elsewhere the request changes nothing.
    let expected = if lab.backend == Backend::Pty { "\x1b[13;2u" } else { "\r" };
    let reader = lab.reader(r"\033[>1u", expected.len()).await?;
    reader.press("Shift+Enter").await?;
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

/// A raw-mode program that prints `prelude` under `term`, or under the backend's own if that is
/// empty. It saves its `TERM`, and all input up to a `Q` on a line of its own.
async fn recorder(lab: &Lab, term: &str, prelude: &str) -> Result<Session> {
    let choice = if term.is_empty() { String::new() } else { format!("TERM={term}; ") };
    let record = "import os\ngot = b''\nwhile not got.endswith(b'#Q'): got += os.read(0, 999)\nopen('got', 'wb').write(got[:-2])";
    let script = format!(
        "{choice}echo $TERM > term; stty raw -echo; printf '{prelude}reading'; exec python3 -c \"$0\""
    );
    let session = lab.run(&["sh", "-c", &script, record]).await?;
    session.wait_text("reading", PATIENCE).await?;
    Ok(session)
}

/// Presses each key at a [`recorder`], which must read the bytes beside it.
async fn check(
    lab: &Lab,
    recorder: Session,
    cases: &[(impl AsRef<str>, impl AsRef<str>)],
) -> Result<()> {
    for (key, _) in cases {
        recorder.press(key.as_ref()).await?;
        recorder.type_text("#").await?;
    }
    recorder.type_text("Q").await?;
    let got = lab.got(&recorder).await?;
    let pairs = cases.iter().map(|(key, bytes)| (key.as_ref(), bytes.as_ref())).zip(got.split('#'));
    let wrong: Vec<_> = pairs.filter(|((_, wanted), got)| wanted != got).collect();
    assert_eq!((wrong, got.split('#').count()), (vec![], cases.len()), "{}", lab.read("term"));
    Ok(())
}

/// Every key of `term`'s entry, as `infocmp` lists them: our name for it, and its bytes.
fn keys_of(term: &str) -> Vec<(String, String)> {
    let listing = Command::new("infocmp").args(["-1", "-x", term]).output().unwrap().stdout;
    let listing = String::from_utf8(listing).unwrap();
    let strings = listing.lines().filter_map(|line| line.trim().strip_suffix(',')?.split_once('='));
    // `kmous` is the start of a mouse report, and no key.
    let keys = strings.filter(|(name, _)| name.starts_with('k') && *name != "kmous");
    let unescaped = |bytes: &str| bytes.replace(r"\E", "\x1b").replace("^?", "\x7f");
    keys.map(|(name, bytes)| (key_called(name), unescaped(bytes))).collect()
}

fn key_called(capability: &str) -> String {
    const NAMES: &str = "kbs=Backspace kcbt=BTab kcuu1=Up kcud1=Down kcub1=Left kcuf1=Right \
        khome=Home kend=End kpp=PageUp knp=PageDown kich1=Insert kdch1=Delete kri=S-Up kind=S-Down \
        kbeg=Begin kp5=Begin kent=KPEnter ka1=KP7 ka2=KP8 ka3=KP9 kb1=KP4 kb2=KP5 kb3=KP6 kc1=KP1 \
        kc2=KP2 kc3=KP3 kpZRO=KP0 kpADD=KP+ kpSUB=KP- kpMUL=KP* kpDIV=KP/ kpDOT=KP. kpCMA=KP, \
        kUP=S-Up kDN=S-Down kLFT=S-Left kRIT=S-Right kHOM=S-Home kEND=S-End kPRV=S-PageUp \
        kNXT=S-PageDown kIC=S-Insert kDC=S-Delete kBEG=S-Begin";
    let named =
        |name: &str| NAMES.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    if let Some(key) = named(capability) {
        return key.to_owned();
    }
    let stem = capability.trim_end_matches(|ch: char| ch.is_ascii_digit());
    let unknown = || -> ! { panic!("no key is known for {capability}") };
    let number: usize = capability[stem.len()..].parse().unwrap_or_else(|_| unknown());
    match (stem, named(stem)) {
        ("kf", _) if number <= 24 => format!("F{number}"),
        ("kf", _) => format!(
            "{}F{}",
            ["C-", "C-S-", "M-", "M-S-"][(number - 25) / 12],
            (number - 1) % 12 + 1
        ),
        (_, Some(shifted)) => {
            ["M-", "M-S-", "C-", "C-S-", "C-M-", "C-M-S-"][number - 3].to_owned() + &shifted[2..]
        }
        _ => unknown(),
    }
}

async fn every_key_of_the_terminfo_entry(lab: Lab) -> Result<()> {
    let recorder = recorder(&lab, "", r"\033[?1h\033=").await?;
    let keys = keys_of(lab.read("term").trim());
    assert!(keys.len() > 20, "{keys:?}");
    check(&lab, recorder, &keys).await
}

async fn keys_follow_a_term_that_the_user_chose(lab: Lab) -> Result<()> {
    let linux = [("F1", "\x1b[[A"), ("F10", "\x1b[21~"), ("F13", "\x1b[25~"), ("Home", "\x1b[1~")];
    check(&lab, recorder(&lab, "linux", "").await?, &linux).await?;
    check(&lab, recorder(&lab, "xterm", "").await?, &[("End", "\x1b[F")]).await?;
    check(&lab, recorder(&lab, "unheard-of", "").await?, &[("End", "\x1b[F")]).await
}

async fn end_goes_to_the_end_in_less(lab: Lab) -> Result<()> {
    let less = lab.sh("seq 500 > lines; less lines").await?;
    less.wait_text("lines", PATIENCE).await?;
    less.press("End").await?;
    less.wait_text("500\n(END)", PATIENCE).await.map(drop)
}

/// On xvfb the real xterm writes these, so the other backends are held to its bytes.
async fn other_keys_are_modified_as_in_xterm(lab: Lab) -> Result<()> {
    let spelled = |held: u8, ch: char| format!("\x1b[27;{held};{}~", u32::from(ch));
    let both = [
        ("a", "a".into()),
        ("!", "!".into()),
        ("C-,", spelled(5, ',')),
        ("C-1", spelled(5, '1')),
        ("C-Enter", spelled(5, '\r')),
        ("S-Enter", spelled(2, '\r')),
        ("C-Tab", spelled(5, '\t')),
        ("BTab", "\x1b[Z".into()),
        ("C-Up", "\x1b[1;5A".into()),
    ];
    let first = [("A", "A".into()), ("C-a", "\x01".into()), ("C-Space", "\0".into())];
    let second = [
        ("A", spelled(2, 'A')),
        ("C-a", spelled(5, 'a')),
        ("C-S-a", spelled(6, 'A')),
        ("M-x", spelled(3, 'x')),
        ("C-Space", spelled(5, ' ')),
        ("S-Space", spelled(2, ' ')),
        ("M-BSpace", spelled(3, '\x7f')),
        ("C-Escape", spelled(5, '\x1b')),
        ("Super+a", spelled(9, 'a')),
    ];
    for (prelude, cases) in [
        (r"\033[>4;1m", [&both[..], &first].concat()),
        (r"\033[>4;2m", [&both[..], &second].concat()),
        (r"\033[>4;2m\033[>4m", first.to_vec()),
        (r"\033[>4;2m\033[?1h\033[!p", vec![("C-a", "\x01".into()), ("Up", "\x1b[A".into())]),
        (r"\033[?67h", vec![("BSpace", "\x08".into()), ("C-BSpace", "\x7f".into())]),
    ] {
        check(&lab, recorder(&lab, "", prelude).await?, &cases).await?;
    }
    Ok(())
}

async fn super_is_sent_only_where_it_can_be_told(lab: Lab) -> Result<()> {
    let recorder = recorder(&lab, "", "").await?;
    assert_eq!(recorder.press("Super+s").await.unwrap_err().kind, ErrorKind::Refused);
    check(&lab, recorder, &[("Super+Left", "\x1b[1;9D"), ("KP5", "5"), ("S-1", "!")]).await
}

async fn keys_can_be_repeated(lab: Lab) -> Result<()> {
    let reader = lab.reader("", 6).await?;
    let keys = vec!["a".parse()?, "Tab".parse()?];
    reader.perform(Press { keys, times: 3.try_into().ok(), ..Press::default() }).await?;
    assert_eq!(lab.got(&reader).await?, "a\ta\ta\t");
    Ok(())
}

async fn focus_is_told_to_a_program_that_asks(lab: Lab) -> Result<()> {
    let deaf = lab.reader("", 1).await?;
    let refusal = deaf.perform(Focus { change: FocusChange::Out }).await.unwrap_err();
    assert_eq!(refusal.kind, ErrorKind::Refused);
    let nvim = lab
        .run(&["nvim", "--clean", "+au FocusLost * echo 'gone'", "+au FocusGained * echo 'back'"])
        .await?;
    nvim.wait_text("No Name", PATIENCE).await?;
    for (change, shown) in [(FocusChange::Out, "gone"), (FocusChange::In, "back")] {
        nvim.perform(Focus { change }).await?;
        nvim.wait_text(shown, PATIENCE).await?;
    }
    Ok(())
}
