//! The rules against `recorded.jsonl`, which the suite's `evidence` test takes from real programs.

use std::time::Duration;

use serde::Deserialize;

use super::*;
use crate::form::Form;
use crate::patterns::Patterns;
use crate::ready::timing::FRAME;
use crate::{Cursor, Replay, Screen, Size};

#[derive(Deserialize)]
struct Row {
    evidence: Evidence,
    size: Size,
    cursor: Cursor,
    screen: String,
    truth: Truth,
}

#[derive(Deserialize)]
struct Truth {
    name: String,
    state: State,
    secret: bool,
    selected: Option<String>,
}

fn recorded() -> Vec<(Evidence, Truth)> {
    let read = |line| {
        let Row { evidence, size, cursor, screen, truth } = serde_json::from_str(line).unwrap();
        let mut replay = Replay::new(size).unwrap();
        replay.feed(screen.replace('\n', "\r\n").as_bytes());
        let screen = Screen { cursor, alternate: evidence.alternate, ..replay.screen() };
        (Evidence { form: Form::read(&screen), is_steady: true, ..evidence }, truth)
    };
    let rows: Vec<_> = include_str!("recorded.jsonl").lines().map(read).collect();
    assert!(rows.len() > 50);
    rows
}

fn readiness(evidence: &Evidence) -> Readiness {
    let names = &evidence.kernel.program.as_ref().unwrap().names;
    decide(evidence, &Patterns::default().rules(names, evidence.kernel.relayed))
}

#[test]
fn each_moment_gets_its_true_state() {
    for (evidence, Truth { name, state, secret, selected }) in recorded() {
        let readiness = readiness(&evidence);
        assert_eq!((readiness.state, readiness.secret), (state, secret), "{name}");
        let menu = evidence.form.real_menu();
        let is_right = |label: String| menu.is_some_and(|it| it.find(&label) == [it.selected]);
        assert!(selected.map_or(menu.is_none(), is_right), "{name}: {menu:?}");
    }
}

#[test]
fn a_question_needs_no_more_rest_than_a_frame() {
    for (evidence, truth) in recorded().into_iter().filter(|(_, it)| it.state == State::NeedsInput)
    {
        assert_eq!(
            readiness(&Evidence { rest: FRAME, ..evidence }).state,
            truth.state,
            "{}",
            truth.name
        );
    }
}

#[test]
fn time_alone_never_ends_what_is_running() {
    for (evidence, truth) in recorded().into_iter().filter(|(_, it)| it.state == State::Running) {
        let rest = Duration::from_secs(3600);
        assert_eq!(readiness(&Evidence { rest, ..evidence }).state, truth.state, "{}", truth.name);
    }
}

#[test]
fn no_screen_overrules_the_kernel_or_input_on_its_way() {
    for (evidence, Truth { name, .. }) in recorded() {
        for activity in [Activity::Working, Activity::Elsewhere] {
            let mut evidence = evidence.clone();
            evidence.kernel.activity = activity;
            assert_eq!(readiness(&evidence).state, State::Running, "{name}");
        }
        assert_eq!(
            readiness(&Evidence { is_in_flight: true, ..evidence }).state,
            State::Running,
            "{name}"
        );
    }
}

#[test]
fn debris_is_told_from_commands() {
    for debris in [
        ";1R",
        "4;1R",
        "[2;1R",
        "6c",
        "n",
        "ls>|tmux 3.3a",
        "1$r0m",
        "r0m",
        "11;rgb:00/00/00",
        "^[[0n",
    ] {
        assert!(is_terminals_answer(debris), "{debris}");
    }
    for typed in ["ls", "7z x a.7z", "[ -e f ]", "cat >| f", "2to3 a.py", "nc"] {
        assert!(!is_terminals_answer(typed), "{typed}");
    }
}
