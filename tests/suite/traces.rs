//! Traces: what they hold, when they are kept, and their viewer in a real browser.

use std::process::Command;

use serde_json::{Value, json};
use ttydrive::operations::{Exec, Trace};
use ttydrive::{Backend, Result};

use crate::lab::{Lab, PATIENCE, Ran, repository};

conformance!(each_step_has_its_screens, a_trace_holds_no_secret);

/// The data of a trace.
struct Page(Value);

impl Page {
    fn read(lab: &Lab, name: &str) -> Self {
        let page = lab.read(name);
        let data = page.split(r#"id="trace">"#).nth(1).unwrap().split("</script>").next();
        Self(serde_json::from_str(data.unwrap()).unwrap())
    }

    fn steps(&self) -> &[Value] {
        self.0["steps"].as_array().unwrap()
    }

    fn titles(&self) -> Vec<&str> {
        self.steps().iter().map(|step| step["title"].as_str().unwrap()).collect()
    }

    fn text(terminal: &Value, rows: &Value) -> String {
        let row = |number: &Value| &terminal["book"]["rows"][number.as_u64().unwrap() as usize];
        let lines = rows.as_array().unwrap().iter().map(|it| row(it)["text"].as_str().unwrap());
        Vec::from_iter(lines).join("\n").trim_end().to_owned()
    }

    /// The text `before` or `after` a step.
    fn screen(&self, step: usize, when: &str) -> String {
        let number = |field: &str| self.steps()[step][field].as_u64().unwrap() as usize;
        let terminal = &self.0["terminals"][number("terminal")];
        Self::text(terminal, &terminal["frames"][number(when)]["rows"])
    }

    fn scrollback(&self) -> String {
        Self::text(&self.0["terminals"][0], &self.0["terminals"][0]["scrollback"])
    }
}

fn browse(lab: &Lab, case: &str, file: &str) {
    let mut node = lab.cli().prepare(Command::new("node"));
    node.arg(repository().join("tests/prompts/trace_viewer.js")).arg(case).arg(lab.path(file));
    Ran::of(node.spawn().unwrap()).ok();
}

async fn each_step_has_its_screens(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("seq 100 150; clear; echo early", PATIENCE).await?;
    shell.perform(Trace::start(lab.path("a.html"))).await?;
    shell.exec("read line; sleep 0.05; echo \"got $line\"", PATIENCE).await?;
    shell.press("x Enter").await?;
    shell.wait_text("got x", PATIENCE).await?;
    shell.wait_ready(PATIENCE).await?;
    shell.resize("50x10".parse()?).await?;
    shell.exec("seq 30; echo Absent; (exit 3)", PATIENCE).await?;
    let last = shell.screen().text();
    shell.wait_text("absent", std::time::Duration::ZERO).await.unwrap_err();
    let written = shell.perform(Trace::stop()).await?.written.unwrap();

    let page = Page::read(&lab, "a.html");
    let (steps, titles) = (page.steps(), page.titles());
    assert_eq!((written.steps, titles[1], titles[4]), (7, "press x Enter", "resize 50x10"));
    assert_eq!(page.screen(0, "before"), "early\n$");
    assert!(
        !page.screen(1, "before").contains("got x") && page.screen(1, "after").contains("got x")
    );
    assert_eq!(steps[2]["matches"], json!([[{ "col": 0, "row": 3, "cols": 5 }]]));
    assert_eq!((&steps[5]["code"], page.screen(5, "after")), (&json!(3), last));
    assert!(steps[6]["error"]["message"].as_str().unwrap().contains("absent"));
    assert_eq!(steps[6]["near"], json!([[{ "col": 0, "row": 8, "cols": 6 }]]));
    assert!(steps.is_sorted_by_key(|step| step["start"].as_f64()));
    let scrollback = page.scrollback();
    assert!(scrollback.starts_with("early\n") && scrollback.contains("\n1\n2\n"), "{scrollback}");
    Ok(())
}

async fn a_trace_holds_no_secret(lab: Lab) -> Result<()> {
    let shell = lab.prepare(ttydrive::shell()).size(20, 4).env("API_TOKEN", "QQenvQQenv");
    let shell = shell.open().await?;
    shell.exec("read -s early", PATIENCE).await?;
    shell.reply("QQearlyQQearlyQQ", PATIENCE).await?;
    shell.perform(Trace::start(lab.path("a.html"))).await?;
    shell.exec("read -s keys", PATIENCE).await?;
    shell.press("Q Q k Q Q Enter").await?;
    shell.wait_ready(PATIENCE).await?;
    shell.exec("PASSWORD=QQnamedQQ", PATIENCE).await?;
    let private = Exec { command: vec!["x=private".into()], private: true, ..Exec::default() };
    shell.perform(private).await?;
    for command in [
        "echo $API_TOKEN $keys $PASSWORD",
        // Its end is left at the top of the screen.
        "echo 12345678 $early; seq 2",
        r"printf '\e]2;%s\a\e]8;;x:%s\alink\e]8;;\a\n' $keys $early",
    ] {
        shell.exec(command, PATIENCE).await?;
    }
    shell.wait_text("QQkQQ!", std::time::Duration::ZERO).await.unwrap_err();
    shell.close().await?;

    let page = Page::read(&lab, "a.html");
    let data = page.0.to_string();
    let told = ["QQen", "arlyQ", "QQk", "Q Q k", "QQna", "lyQQ"].map(|part| data.contains(part));
    assert_eq!(told, [false; 6], "{}", page.0["terminals"][0]["book"]["rows"]);
    assert!(page.scrollback().contains("12345678 [secret]"), "{}", page.scrollback());
    assert!(page.titles()[1] == "press [secret]" && !page.titles()[4].contains("private"));
    Ok(())
}

#[test]
fn a_client_keeps_a_trace_only_if_its_test_failed() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let mut rpc = cli.rpc();
    let mut trace = |params: Value| {
        rpc.call(
            json!({ "jsonrpc": "2.0", "id": 1, "method": "trace", "params": params }).to_string(),
        )
    };
    let start = json!({ "action": "start", "file": lab.path("a.html") });
    trace(start.clone());
    cli.ok("exec 'echo one'");
    assert_eq!(trace(json!({ "action": "stop", "discard": true }))["result"], json!({}));
    assert!(!lab.path("a.html").exists());

    trace(start);
    cli.ok("exec 'echo two'");
    let stopped = trace(json!({ "action": "stop", "failure": "AssertionError" }));
    assert_eq!(stopped["result"]["written"]["steps"], 2);
    let page = Page::read(&lab, "a.html");
    assert_eq!(page.titles(), ["exec 'echo two'", "The test failed"]);
    assert_eq!(page.0["verdict"]["error"]["message"], "AssertionError");
    assert!(page.screen(1, "after").ends_with("two\n$"));
}

#[test]
fn a_trace_is_written_however_its_session_ends() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let check = || {
        assert!(Page::read(&lab, "a.html").screen(0, "after").ends_with("1\n2\n$"));
        std::fs::remove_file(lab.path("a.html")).unwrap();
    };
    let lines = "open --hermetic --replace\ntrace start a.html\nexec 'seq 2'";
    lab.write("a.tty", format!("{lines}\nexec false"));
    cli.fails("run a.tty", 1, "code 1");
    check();
    for ending in ["open --replace -- cat", "close", "daemon stop --force"] {
        lines.lines().chain([ending]).for_each(|line| drop(cli.ok(line)));
        check();
    }
    let shell = ttydrive::shell().backend(Backend::Pty).open_blocking()?;
    shell.perform(Trace::start(lab.path("a.html")))?;
    shell.exec("seq 2")?;
    shell.snapshot(lab.path("a.txt"), &<_>::default()).unwrap_err();
    drop(shell);
    let page = Page::read(&lab, "a.html");
    assert!(page.titles()[1] == "snapshot a.txt" && page.steps()[1]["snapshot"]["form"] == "text");
    check();
    Ok(())
}

#[test]
fn a_wrong_request_names_its_fault() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.fails("trace start a.html", 3, "no session");
    cli.ok("open --hermetic");
    cli.fails("trace stop", 2, "not being traced");
    cli.fails("trace stop --discard", 2, "not being traced");
    cli.fails("trace start a.txt", 2, "ends in .html");
    cli.fails("trace start missing/a.html", 2, "cannot write");
    cli.ok("trace start a.html");
    cli.fails("trace start b.html", 2, "is being traced");
    cli.ok("open -s other -- cat");
    cli.fails("trace start -s other ./a.html", 2, "default is being recorded");
    assert!(cli.ok("trace stop").ends_with("a.html\n"));
}

#[test]
fn a_failed_test_has_one_trace_of_all_its_sessions() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let start = "open --env NAME=Ada\nopen -s b -- echo other\nwait -s b exit\n! exec false";
    lab.write("a.tty", format!("{start}\n\nexec 'echo last; false'"));
    assert_eq!(cli.json("test")["tests"][0]["failure"]["trace"], "a.pty.actual.html");
    let page = Page::read(&lab, "a.pty.actual.html");
    assert_eq!((&page.0["verdict"]["step"], &page.steps()[4]["line"]), (&json!(4), &json!(6)));
    assert!(page.screen(1, "after") == "other" && page.screen(4, "after").ends_with("last\n$"));
    assert!(page.steps()[3]["mustFail"] == true && !page.0.to_string().contains("Ada"));

    lab.write("a.tty", "open -- no-such-program");
    cli.json("test");
    let page = Page::read(&lab, "a.pty.actual.html");
    assert!(page.steps()[0]["error"]["message"].as_str().unwrap().contains("no-such-program"));
    lab.write("a.tty", start);
    cli.ok("test");
    assert!(!lab.path("a.pty.actual.html").exists());
}

#[test]
fn the_viewer_explains_a_failed_test() {
    let lab = Lab::new(Backend::Pty);
    let script = r#"open --size 50x12
exec 'seq 40'
exec 'dialog --no-label Can''cel --yesno Well 7 30; echo answer $?'
wait text Cancel
mouse click --text Cancel
wait text 'answer 1'
exec "PS1=; printf '\e[H\e[0J\e[1;31mtotal\e[m %s\n%s\n' $(<total) '</script><img src=x onerror=alert(1)><!--'"
snapshot a.txt --timeout 0s"#;
    lab.write("t #1/a.tty", script);
    lab.write("t #1/total", "12");
    lab.cli().ok("test --update");
    lab.write("t #1/total", "17");
    assert_eq!(lab.cli().run("test --report out/report.html").code, 1);
    browse(&lab, "failed_test", "out/report.html");
}

#[test]
fn the_viewer_shows_pictures() {
    let lab = Lab::new(Backend::Pty);
    let script = |word: &str| {
        let sixel = r"\033Pq#1;2;0;100;0#1!20~\033\\\n\n";
        format!("open -- printf '{sixel}{word}'\nwait exit\nsnapshot a.png --timeout 0s")
    };
    lab.write("a.tty", script("cat"));
    lab.cli().ok("test --update");
    lab.write("a.tty", script("cut"));
    assert_eq!(lab.cli().run("test").code, 1);
    browse(&lab, "pictures", "a.pty.actual.html");
}
