//! Real prompt libraries. Each program writes what it received to a file, which is compared with
//! what was meant.

use std::path::Path;

use ttydrive::{ErrorKind, Outcome, Result, Session, State};

use crate::lab::{BINARY, Lab, PATIENCE, WALK, repository};

macro_rules! for_each_library {
    ($($name:ident: $runner:literal $library:literal),* $(,)?) => {
        conformance!($($name,)* a_digit_that_the_field_replaces_gets_no_enter);
        $(async fn $name(lab: Lab) -> Result<()> {
            let shell = lab.shell().await?;
            gets_what_was_meant(&lab, &shell, $runner, $library).await?;
            // Long walks through lists are slowest there, and other cases show that its keys arrive.
            match lab.backend.name() {
                "xvfb" => Ok(()),
                _ => crate::menus::gets_what_was_chosen(&lab, &shell, $runner, $library).await,
            }
        })*
        /// Each library's runner and name.
        pub const LIBRARIES: &[(&str, &str)] = &[$(($runner, $library)),*];
    };
}

for_each_library!(
    clack: "node" "clack",
    inquirer_js: "node" "inquirer",
    prompts_js: "node" "prompts",
    enquirer: "node" "enquirer",
    questionary: "python" "questionary",
    inquirerpy: "python" "inquirerpy",
    python_inquirer: "python" "inquirer",
    dialoguer: "rust" "dialoguer",
    inquire: "rust" "inquire",
    cliclack: "rust" "cliclack",
    dialog: "bash" "dialog",
    whiptail: "bash" "whiptail",
);

async fn a_digit_that_the_field_replaces_gets_no_enter(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    lab.write("got", "");
    shell.exec(&asking("node", "prompts", "count"), PATIENCE).await?;
    let outcome = shell.reply("9", PATIENCE).await?;
    let context = format!("{outcome:?}\n{}", shell.screen());
    assert_eq!((outcome.state, outcome.enter_withheld), (State::NeedsInput, true), "{context}");
    assert_eq!(lab.read("got"), "", "{context}");
    Ok(())
}

/// The command that asks `questions` with a library.
pub fn asking(runner: &str, library: &str, questions: &str) -> String {
    let source = |name: &str| repository().join("tests/prompts").join(name);
    let words = match runner {
        // The lab's own search path would find the system's, which may be too old.
        "node" => vec![own_program("node"), source("ask.js")],
        "python" => vec![repository().join("target/python/bin/python"), source("ask.py")],
        "bash" => vec!["bash".into(), source("ask.sh")],
        _ => vec![Path::new(BINARY).with_file_name("ask")],
    };
    let words = shlex::try_join(words.iter().map(|word| word.to_str().unwrap())).unwrap();
    format!("{words} {library} {questions}")
}

pub fn own_program(name: &str) -> std::path::PathBuf {
    let path = std::env::var_os("PATH");
    ttydrive_core::os::process::find_program(name.as_ref(), path.as_deref(), repository()).unwrap()
}

/// Answers a run of questions. After each reply, exactly that answer must have been added.
pub async fn gets_what_was_meant(
    lab: &Lab,
    shell: &Session,
    runner: &str,
    library: &str,
) -> Result<()> {
    let sentence =
        "a name, with ünicode and 日本, that is far too long to fit on one row of this terminal";
    let turns = [
        ("text", "Ada L", Some("Ada L")),
        ("confirm", "no", Some("false")),
        ("confirm", "n", Some("false")),
        ("confirm", "yes", Some("true")),
        ("filled", "site", Some("site")),
        ("filled", "x", Some("x")),
        ("port", "80", None),
        ("", "8080", Some("8080")),
        ("password", "hunter2", Some("hunter2")),
        ("menu", "Banana", Some("Banana")),
        ("menu", "banana split", Some("Banana split")),
        ("long", "Town 31", Some("Town 31")),
        ("text", sentence, Some(sentence)),
        ("menu", "Cherry", Some("Cherry")),
    ];
    let questions: Vec<_> = turns.iter().map(|(question, ..)| *question).collect();
    let (mut meant, mut last) = (String::new(), None::<Outcome>);
    lab.write("got", "");
    let mut asked = shell.exec(&asking(runner, library, &questions.join(" ")), PATIENCE).await?;
    for (question, text, received) in turns {
        let context = format!("{question} {text:?}\n{asked:?}\n{}", shell.screen());
        assert_eq!(
            (asked.state, asked.secret),
            (State::NeedsInput, question == "password"),
            "{context}"
        );
        if text == "Cherry" {
            let refusal = shell.reply("Ban", PATIENCE).await.expect_err(&context);
            assert_eq!((refusal.kind, &lab.read("got")), (ErrorKind::Refused, &meant), "{context}");
        }
        asked = shell.reply(text, WALK).await?;
        meant.extend(received.map(|answer| format!("{answer}\n")));
        assert_eq!(lab.read("got"), meant, "{context}\nand then {asked:?}\n{}", shell.screen());
        assert_eq!(
            (asked.sent_secret, asked.enter_withheld),
            (question == "password", false),
            "{context}"
        );
        last = Some(asked.clone());
    }
    assert_eq!(last.map(|last| (last.state, last.exit_code)), Some((State::Ready, Some(0))));
    Ok(())
}
