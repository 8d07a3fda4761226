//! Real full-screen programs.

use ttydrive::{Gesture, Modifiers, Needle, Result, Size};

use crate::lab::{Lab, PATIENCE, repository};

conformance!(
    vim_edits_and_saves,
    less_scrolls_and_redraws,
    a_click_by_label_chooses_a_button,
    boxes_are_drawn_in_the_c_locale,
    the_tour_runs,
    the_htop_example_runs,
);

async fn vim_edits_and_saves(lab: Lab) -> Result<()> {
    let vim = lab.run(&["vim", "notes.txt"]).await?;
    vim.wait_text("notes.txt", PATIENCE).await?;
    vim.type_text("ihello 日本").await?;
    vim.press("Escape").await?;
    vim.type_text(":wq").await?;
    vim.press("Enter").await?;
    assert_eq!(vim.wait_exit(PATIENCE).await?.code, Some(0));
    assert_eq!(lab.read("notes.txt"), "hello 日本\n");
    Ok(())
}

async fn less_scrolls_and_redraws(lab: Lab) -> Result<()> {
    lab.write("numbers", (1..=500).map(|number| format!("line {number}\n")).collect::<String>());
    let less = lab.run(&["less", "numbers"]).await?;
    less.wait_text("line 23\nnumbers", PATIENCE).await?;
    less.press("PageDown Down").await?;
    less.wait_text("line 47\n:", PATIENCE).await?;
    assert!(less.screen().text().starts_with("line 25\n"));
    less.resize(Size::new(60, 40)).await?;
    less.wait_text("line 63\n:", PATIENCE).await.map(drop)
}

async fn a_click_by_label_chooses_a_button(lab: Lab) -> Result<()> {
    let dialog =
        lab.run(&["dialog", "--no-label", "Refuse", "--yesno", "Well?", "7", "40"]).await?;
    let label = dialog.wait_text("Refuse", PATIENCE).await?;
    dialog.mouse(Gesture::click(label.start), Modifiers::default()).await?;
    assert_eq!(dialog.wait_exit(PATIENCE).await?.code, Some(1));
    Ok(())
}

async fn boxes_are_drawn_in_the_c_locale(lab: Lab) -> Result<()> {
    for command in [&["dialog", "--msgbox", "Hello", "7", "30"][..], &["mc", "--nosubshell"]] {
        let session = lab.prepare(ttydrive::command(command)).env("LC_ALL", "C").open().await?;
        session.wait_text(Needle::regex("─{5}.*[┐┘]")?, PATIENCE).await?;
        assert!(!session.screen().contains("qqq"));
    }
    Ok(())
}

async fn the_tour_runs(lab: Lab) -> Result<()> {
    runs_example(&lab, "tour.tty", "tour.png")
}

async fn the_htop_example_runs(lab: Lab) -> Result<()> {
    runs_example(&lab, "htop.tty", "htop-3-python.png")
}

fn runs_example(lab: &Lab, script: &str, picture: &str) -> Result<()> {
    let script = format!("examples/{script}");
    lab.write(&script, std::fs::read(repository().join(&script)).unwrap());
    lab.cli().ok(&format!("run {script}"));
    let png = std::fs::read(lab.path("examples").join(picture)).unwrap();
    assert!(ttydrive::render::decode_png(&png)?.width > 500);
    Ok(())
}
