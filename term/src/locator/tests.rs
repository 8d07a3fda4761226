use serde_json::json;

use crate::{ErrorKind, Locator, Needle, Position, Replay, Scope, Screen, Size};

fn screen(output: &str) -> Screen {
    let mut terminal = Replay::new(Size::new(30, 10)).unwrap();
    terminal.feed(output.replace('\n', "\r\n").as_bytes());
    terminal.screen()
}

/// The area of each match. The locator goes through JSON first, as it would to a daemon.
fn found(screen: &Screen, locator: impl Into<Locator>) -> String {
    let locator: Locator = serde_json::from_value(json!(locator.into())).unwrap();
    let matches = locator.resolve(screen).unwrap().matches;
    Vec::from_iter(matches.iter().map(|it| it.area().to_string())).join(" ")
}

fn why(screen: &Screen, locator: Locator) -> String {
    locator.resolve(screen).unwrap().explain()
}

const PEOPLE: &str = "Bobby \x1b[1mEdit\x1b[m\nBob   Edit\n日本  \x1b]8;;a:b\x07Edit\x1b]8;;\x07";

#[test]
fn each_step_of_a_chain_narrows_the_one_before() {
    let (screen, edit) = (screen(PEOPLE), || Locator::text("Edit"));
    for (locator, expected) in [
        (edit(), "6,0+4 6,1+4 6,2+4"),
        (edit().last(), "6,2+4"),
        (edit().nth(1), "6,1+4"),
        (edit().nth(3), ""),
        (edit().style("bold"), "6,0+4"),
        (edit().style("plain").first(), "6,1+4"),
        (edit().first().style("plain"), ""),
        (edit().link("a:b"), "6,2+4"),
        (edit().after("Bob "), "6,1+4 6,2+4"),
        (edit().after("Bob ").before("日本"), "6,1+4"),
        (edit().after("日本").after("Bobby"), "6,2+4"),
        (edit().beside("日本"), "6,2+4"),
        (edit().within("0,1+10x900"), "6,1+4 6,2+4"),
        (edit().within("0,0+9x3"), ""),
        (edit().last().within("0,0+30x2"), ""),
        (Locator::text(Needle::regex("^本?").unwrap()).within("1,2+9"), ""),
        (Locator::text(Needle::regex("^本").unwrap()).within("2,2+9"), "2,2+2"),
        (Locator::text("Edit "), "6,0+5 6,1+5 6,2+5"),
    ] {
        assert_eq!(found(&screen, locator.clone()), expected, "{locator}");
    }
}

#[test]
fn a_style_or_link_alone_finds_runs() {
    let url = "x".repeat(30);
    let screen = screen(&format!(
        "\x1b[1mtwo words   far\x1b[m\n\x1b[7m 日 \x1b[m \x1b[7m No \x1b[m\n> \x1b]8;;a:b\x07{url}"
    ));
    assert_eq!(found(&screen, Locator::default().style("bold")), "0,0+9 12,0+3");
    assert_eq!(found(&screen, Locator::default().style("inverse")), "1,1+2 6,1+2");
    let link = Locator::default().link("a:b");
    assert_eq!(link.resolve(&screen).unwrap().matches[0].text, url);
}

#[test]
fn the_innermost_box_is_found_however_it_is_drawn() {
    for (drawn, expected) in [
        ("╭─ A ─╮\n│     │\n╰─────╯", "0,0+7x3"),
        ("┌─┤ A ├─┐\n│       █\n└───────┘", "0,0+9x3"),
        ("╔═════╗\n║┌───┐║\n║│ A │║\n║└───┘║\n╚═════╝", "1,1+5x3"),
        ("┌───┐\n│ A │\n├───┤\n│ b │\n└───┘", "0,0+5x5"),
        ("┌─b─┐\n│   │\n├─A─┤\n│   │\n└───┘", "0,2+5x3"),
        ("┌───┬───┐\n│ b │ A │\n└───┴───┘", "4,0+5x3"),
        ("┌───┐┌───┐\n│ b ││ A │\n└───┘└───┘", "5,0+5x3"),
        ("+---+\n| b |\n+---+\n| A |\n+---+", "0,0+5x5"),
        ("+---+\n| b |\n+---+\n+---+\n| A |\n+---+", "0,3+5x3"),
        ("█▀▀▀▀▀█\n█▔▔▔▔▔█\n█  A  █\n█▁▁▁▁▁█\n█▄▄▄▄▄█", "0,1+7x3"),
        ("▊▔▔▔▎▊▔▔▔▎\n▊ b ▎▊ A ▎\n▊▁▁▁▎▊▁▁▁▎", "5,0+5x3"),
        ("┌───┐\n│ b │ A\n└───┘", ""),
        ("┌───┐\n│ A\n└───┘", ""),
    ] {
        assert_eq!(found(&screen(drawn), Scope::from("A")), expected, "\n{drawn}");
    }
}

#[test]
fn an_action_gets_one_match_or_a_list() {
    let screen = screen(PEOPLE);
    let aim = |locator: Locator| {
        let resolved = locator.resolve(&screen)?;
        resolved.only().map(|only| only.map(|it| resolved.middle_of(it)))
    };
    assert_eq!(aim(Locator::text("Edit").last()), Ok(Some(Position::new(7, 2))));
    assert_eq!(aim(Locator::text("Edit\nBob")), Ok(Some(Position::new(7, 0))));
    assert_eq!(aim(Locator::text("Quit")), Ok(None));
    let many = aim(Locator::text("Edit")).unwrap_err();
    assert!(many.kind == ErrorKind::Refused && many.message.contains("at 6,2"), "{many:?}");
    let guess = aim(Locator::text("Edit").after("Bob").first()).unwrap_err();
    assert!(guess.message.contains("\"Bob\" has 2 matches"), "{guess:?}");
}

#[test]
fn a_miss_points_at_what_came_near() {
    let (screen, edit) = (screen(PEOPLE), || Locator::text("Edit"));
    assert_eq!(
        why(&screen, Locator::text("bobbi")),
        "\"bobbi\" is not on the screen; these come near:\n  at 0,0 it reads \"Bobby\"\n     \
         0 | Bobby Edit\n       | ^^^^^"
    );
    for (locator, mention) in [
        (Locator::text("Bob Edit"), "at 0,1 it reads \"Bob   Edit\""),
        (Locator::text(Needle::regex("bob+y").unwrap()), "it reads \"Bobby\""),
        (edit().style("dim"), "at 6,0 it is bold"),
        (edit().link("a:c"), "at 6,2 it links to a:b"),
        (Locator::default().link("a:c"), "links to a:b"),
        (edit().nth(3), "it is match 2, of only 3"),
        (edit().before("Bobby"), "it is not before \"Bobby\""),
        (edit().after("Bobbi"), "\"Bobbi\" is not on the screen"),
        (edit().within("0,5+9"), "it is outside the region 0,5+9"),
        (edit().within("30,0+9"), "outside the 30x10 screen"),
        (edit().within("Bobby"), "no box is drawn around \"Bobby\""),
    ] {
        let why = why(&screen, locator);
        assert!(why.contains(mention), "{why}");
    }
    assert_eq!(why(&screen, Locator::text("Quote")), "\"Quote\" is not on the screen");
}

#[test]
fn a_locator_that_cannot_mean_anything_is_refused() {
    let deep = (0..40).fold(Locator::text("a"), |it, _| it.last());
    for (written, mention) in [
        (json!({}), "nothing to look for"),
        (json!({ "text": "" }), "empty text"),
        (json!({ "text": "a", "after": { "text": "" } }), "empty text"),
        (json!({ "text": "a", "within": "" }), "empty text"),
        (json!({ "text": "a", "within": "1,1+0" }), "not a region"),
        (json!({ "text": "a", "within": { "txet": "b" } }), "unknown field `txet`"),
        (json!({ "text": "(", "regex": true }), "not a regular expression"),
        (json!({ "text": "a", "style": ["blod"] }), "not a style"),
        (json!({ "text": "a", "style": [" "] }), "no words"),
        (json!({ "text": "a", "nth": 0, "last": true }), "both"),
        (json!(deep), "nested"),
    ] {
        let read = serde_json::from_value::<Locator>(written).map_err(|it| it.to_string());
        let fault = read.and_then(|it| it.check().map_err(|it| it.message)).unwrap_err();
        assert!(fault.contains(mention), "{fault}");
    }
}

#[test]
fn fuzz_any_screen_gives_matches_that_are_on_it() {
    let words = [
        "a",
        " ",
        "日",
        "\u{301}",
        "\n",
        "┌─",
        "─┐",
        "└─",
        "─┘",
        "│",
        "├",
        "┤",
        "+-",
        "+",
        "|",
        "█",
        "▀",
        "▄",
        "\x1b[7m",
        "\x1b[m",
        "\x1b[29G",
        "\x1b[P",
        "\x1b]8;;a:b\x07",
    ];
    ttydrive_fuzz::check(&words, |output| {
        let output = String::from_utf8_lossy(output);
        let (screen, any) = (screen(&output), Locator::text(Needle::regex(r"(?s).{0,9}").unwrap()));
        for locator in [
            Locator::text(output.chars().rev().take(4).collect::<String>() + "a"),
            any.clone().within("a").after("日").last(),
            any.within("1,1+28x90").beside("a"),
            Locator::default().style("inverse").within("29,0+1x9"),
            Locator::default().link("a:b"),
            Scope::from("a").into(),
        ] {
            let resolved = locator.resolve(&screen).unwrap();
            assert_ne!(resolved.explain(), "");
            for found in &resolved.matches {
                assert!(screen.positions(found).all(|at| screen.cell(at).is_some()));
                assert!(screen.positions(found).any(|at| at == resolved.middle_of(found)));
            }
        }
    });
}
