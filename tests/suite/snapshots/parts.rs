//! Snapshots of a part of the screen, and masks that must not hide a fault.

use ttydrive::snapshot::Options;
use ttydrive::{Backend, ErrorKind, Locator, Needle, Result};

use super::{BOTH, check, patient, printed, record, stored};
use crate::lab::{Lab, PATIENCE};

conformance!(
    a_box_is_compared_wherever_it_is,
    a_masked_field_may_change_but_not_vanish,
    masks_that_leave_nothing_fail,
);

async fn a_box_is_compared_wherever_it_is(lab: Lab) -> Result<()> {
    let dialog = async |place: &str, text: &str| {
        let words =
            ["dialog", "--backtitle", place, "--begin", place, place, "--infobox", text, "4", "30"];
        let app = lab.run(&words).await?;
        app.wait_exit(PATIENCE).await.map(|_| app)
    };
    let (first, moved) =
        (dialog("3", "Saved 10 files").await?, dialog("9", "Saved 25 files").await?);
    let changed = dialog("3", "Saved 10 files!").await?;
    let options = || patient().within("Saved").mask(r"\d+");
    for name in BOTH {
        record(&lab, &first, name, options()?).await?;
        check(&lab, &moved, name, options()?).await?;
        let error = check(&lab, &changed, name, options()?).await.unwrap_err();
        assert!(error.message.contains('!'), "{error:?}");
    }
    assert!(
        lab.read("a.txt").contains("│ Saved    files") && lab.read("a.txt").contains("--- 30x4")
    );
    let absent = patient().within("Savd");
    let error = record(&lab, &first, "b.txt", absent).await.unwrap_err();
    assert!(
        error.message.contains("it reads \"Saved\"") && !lab.path("b.txt").exists(),
        "{error:?}"
    );
    Ok(())
}

async fn a_masked_field_may_change_but_not_vanish(lab: Lab) -> Result<()> {
    let whole = printed(&lab, r"load 10 20\nup 5").await?;
    let other = printed(&lab, r"load 9 1234\nup 77").await?;
    let short = printed(&lab, r"load 10\nup 5").await?;
    let masked = || patient().mask(r"\d");
    for (name, text_only) in [("a.txt", false), ("b.txt", true), ("a.png", false)] {
        let options = || Ok::<_, ttydrive::Error>(Options { text_only, ..masked()? });
        record(&lab, &whole, name, options()?).await?;
        check(&lab, &other, name, options()?).await?;
        let error = check(&lab, &short, name, options()?).await.unwrap_err();
        assert!(error.message.contains("cell 8,0: expected text that a mask matches"), "{error:?}");
        check(&lab, &short, name, options()?.mask_region(8, 0, 9, 1)).await?;
    }
    Ok(())
}

async fn masks_that_leave_nothing_fail(lab: Lab) -> Result<()> {
    let (text, blank) = (printed(&lab, r"one\ntwo").await?, printed(&lab, r"\033[?25l").await?);
    for name in BOTH {
        let everything = || patient().mask_region(0, 0, 99, 99);
        for (session, options) in
            [(&text, patient().mask(".+")?), (&text, everything()), (&blank, everything())]
        {
            let error = record(&lab, session, name, options).await.unwrap_err();
            assert!(
                error.kind == ErrorKind::Unmet && error.message.contains("cover all"),
                "{error:?}"
            );
            assert!(!lab.path(&stored(&lab, name)).exists());
        }
        record(&lab, &blank, name, patient()).await?;
        assert!(check(&lab, &text, name, everything()).await.is_err());
    }
    Ok(())
}

#[tokio::test]
async fn a_locator_masks_only_its_own_matches() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let after_took = Locator::text(Needle::regex(r"\d+")?).after("took");
    let options = || patient().mask_locator(after_took.clone());
    record(&lab, &printed(&lab, "3 files took 10").await?, "a.txt", options()).await?;
    check(&lab, &printed(&lab, "3 files took 200").await?, "a.txt", options()).await?;
    assert!(
        check(&lab, &printed(&lab, "4 files took 10").await?, "a.txt", options()).await.is_err()
    );
    Ok(())
}

#[test]
fn a_box_is_masked_or_picked_on_the_command_line() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let show = |log: &str| {
        cli.ok(&format!(r"open --replace -- printf '┌Log┐┌Top┐\n│{log}││ a │\n└───┘└───┘'"));
        cli.ok("wait exit");
    };
    show("one");
    cli.fails("snapshot masked.txt --mask-box Lgo --update", 1, "finds nothing");
    cli.fails("wait gone Log --within 900,0+9x9", 2, "outside");
    cli.ok("snapshot masked.txt --mask-box Log --update");
    cli.ok("snapshot top.txt --within Top --update");
    show("two");
    cli.ok("snapshot masked.txt --mask-box Log");
    cli.ok("snapshot top.txt --within Top");
    cli.ok("snapshot top.txt --within 5,0+5x3");
    cli.fails("snapshot top.txt --within Log", 1, "two");
    cli.fails("snapshot top.txt --within o", 2, "has 2 matches");
    cli.fails("snapshot top.txt --within 0,0+1x3", 2, "too narrow");
    cli.fails("snapshot top.txt --within ''", 2, "empty text");
}
