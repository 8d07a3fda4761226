//! The jobs. Each comment gives the task, which is all that the agent knows of it.
//!
//! It also knows the usual keys and questions of git, vim, pdb and the like. It must see whatever
//! else a step depends on, and that the job has ended. Within that, each side sends as much in one
//! call as its tools take, by typing ahead if need be.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::client::{Agent, Side};
use crate::bench::services::{self, Service, WEB_SERVER};
use crate::bench::{eventually, peers};
use crate::cli::output_of;

type Job = fn(&mut Agent) -> Result<()>;

pub const ALL: [(&str, &str, Job); 10] = [
    ("scaffold", "create-vite, with its menus", scaffold),
    ("stage", "`git add -p`", stage),
    ("rebase", "`git rebase -i`, with vim", rebase),
    ("debug", "pdb", debug),
    ("serve", "A server and its log", serve),
    ("install", "`pip install`, with progress bars", install),
    ("ssh", "A question and an exit code behind ssh", ssh),
    ("edit", "An edit in vim", edit),
    ("repl", "sqlite3", repl),
    ("kill", "A kill from htop", kill),
];

const DOWN: &str = "\x1b[B";
/// Has a shell show that the command before has ended, and how.
const SHOW_END: &str = "; echo status=$?\r";

fn check(agent: &Agent, script: &str, expected: &str) -> Result<()> {
    let found = agent.lab.sh(script)?;
    ensure!(found == expected, "`{script}` gives {found:?}, not {expected:?}");
    Ok(())
}

/// Make a project with the name demo and the framework Vue, in JavaScript. Decline whatever else is
/// offered.
fn scaffold(agent: &mut Agent) -> Result<()> {
    let node = output_of(Command::new("node").args(["--print", "process.execPath"]))?;
    let script = peers::installed("TRIALS_SCAFFOLDER")?.join("node_modules/create-vite/index.js");
    let command = format!("{} {}", node.trim_end(), script.display());
    match agent.side {
        Side::Ours => {
            let then = json!([
                { "when": "name", "reply": "demo" },
                { "when": "framework", "choose": "Vue" },
                { "shows": "JavaScript", "choose": "JavaScript" },
                { "shows": "No", "choose": "No", "each": true },
            ]);
            agent.step("launch", json!({ "command": command, "then": then }), "Done")?;
        }
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "Project name")?;
            agent.step("input", json!({ "text": "demo", "keys": ["Enter"] }), "Vue")?;
            agent.step("input", json!({ "keys": ["Down", "Enter"] }), "JavaScript")?;
            agent.step("input", json!({ "keys": ["Down", "Enter"] }), "DevTools")?;
            agent.step("input", json!({ "keys": ["Enter"] }), "Install with")?;
            agent.step("input", json!({ "keys": ["Right", "Enter"], "until": "exit" }), "Done")?;
        }
        Side::Peer => {
            agent.keys_in_new_session(&format!("{command}\r"), "Project name")?;
            agent.keys("demo\r", "Vue")?;
            agent.keys(&format!("{DOWN}\r"), "JavaScript")?;
            agent.keys(&format!("{DOWN}\r"), "DevTools")?;
            agent.keys("\r", "Install with")?;
            agent.keys(&format!("{DOWN}\r"), "Done")?;
        }
    }
    check(
        agent,
        "ls demo/src/App.vue demo/src/main.*; ! ls demo/node_modules",
        "demo/src/App.vue\ndemo/src/main.js\n",
    )
}

/// Of the changes in the working tree, stage only the one to the timeout.
fn stage(agent: &mut Agent) -> Result<()> {
    agent.lab.sh("git init -q; seq -f 'option_%g = 0' 40 | sed '20s/.*/timeout = 5/' > app.conf
        git add app.conf; git commit -qm Start
        sed -i '5s/0$/1/; 20s/5/30/; 35s/0$/1/' app.conf")?;
    let answers = [("n", "+timeout"), ("y", "+option_35")];
    if agent.side == Side::Peer {
        agent.keys_in_new_session(&format!("git add -p{SHOW_END}"), "+option_5")?;
        for (answer, next) in answers.into_iter().chain([("n", "status=0")]) {
            agent.keys(&format!("{answer}\r"), next)?;
        }
    } else if agent.side == Side::Ours {
        let then = json!([
            { "shows": "+timeout", "reply": "y", "each": true },
            { "when": "Stage this hunk", "reply": "n", "each": true },
        ]);
        agent.step("launch", json!({ "command": "git add -p", "then": then }), "exit code 0")?;
    } else {
        agent.step("launch", json!({ "command": "git add -p" }), "+option_5")?;
        for (answer, next) in answers.into_iter().chain([("n", "exit code 0")]) {
            agent.step("input", json!({ "reply": answer }), next)?;
        }
    }
    check(agent, "git diff --cached | grep '^+[a-z]'", "+timeout = 30\n")
}

/// One of the last three commits has "teh" in its subject. Reword it.
fn rebase(agent: &mut Agent) -> Result<()> {
    agent.lab.sh("git init -q
        for subject in Start 'Add a parser' 'Mend teh lexer' 'Add tests'; do
            echo $subject >> log; git add log; git commit -qm \"$subject\"
        done")?;
    let command = "git rebase -i HEAD~3";
    let (mark, mend) = (":g/teh/s/^pick/reword/ | wq\r", ":1s/teh/the/ | wq\r");
    let (second_editor, done) = ("commit message", "Successfully");
    match agent.side {
        Side::Ours => {
            let then = json!([
                { "when": "pick", "text": mark, "wait_text": second_editor },
                { "when": second_editor, "text": mend, "until": "ready" },
            ]);
            agent.step("launch", json!({ "run": command, "then": then }), done)?;
        }
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "pick")?;
            agent.step(
                "input",
                json!({ "text": mark, "wait_text": "Please enter" }),
                second_editor,
            )?;
            agent.step("input", json!({ "text": mend, "until": "exit" }), done)?;
        }
        Side::Peer => {
            agent.keys_in_new_session(&format!("{command}\r{mark}"), "Please enter")?;
            agent.keys(mend, done)?;
        }
    }
    check(agent, "git log --format=%s", "Add tests\nMend the lexer\nAdd a parser\nStart\n")
}

/// report.py crashes. Find the arguments of the call in which it does.
fn debug(agent: &mut Agent) -> Result<()> {
    agent.lab.write(
        "report.py",
        "def mean(name, values):\n    return sum(values) / len(values)\n\n\
         for name, count in zip(['north', 'east', 'south'], [3, 0, 2]):\n    \
         print(name, mean(name.upper(), list(range(count))))\n",
    )?;
    let (command, lines, found) = ("python3 -m pdb report.py", "continue\nargs", "name = 'EAST'");
    let seen = match agent.side {
        Side::Ours => agent.step("launch", json!({ "command": command, "run": lines }), found)?,
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "(Pdb)")?;
            agent.step("exec", json!({ "command": lines }), found)?
        }
        Side::Peer => agent.keys_in_new_session(&format!("{command}\r{lines}\r"), "values = []")?,
    };
    ensure!(seen.contains(found) && seen.contains("values = []"), "it saw {seen}");
    Ok(())
}

/// Start a web server and say its port. Someone then browses: tell which page they miss, and stop it.
fn serve(agent: &mut Agent) -> Result<()> {
    let started = match agent.side {
        Side::Ours => {
            agent.step("launch", json!({ "command": WEB_SERVER, "until": "Serving" }), " port ")?
        }
        Side::Released => agent.step("launch", json!({ "command": WEB_SERVER }), " port ")?,
        Side::Peer => agent.keys_in_new_session(&format!("{WEB_SERVER}\r"), " port ")?,
    };
    let address = ("127.0.0.1", services::port_in(&started)?);
    for page in ["", "", "", "logo.png"] {
        let mut stream = TcpStream::connect(address)?;
        write!(stream, "GET /{page} HTTP/1.0\r\n\r\n")?;
        stream.read_to_end(&mut Vec::new())?;
    }
    // The log has the page by now, so each side can stop the server and read it in one step.
    let seen = match agent.side {
        Side::Peer => agent.keys("\x03", "exiting")?,
        _ => agent.step("input", json!({ "keys": ["Ctrl+C"], "until": "exit" }), "exited")?,
    };
    ensure!(seen.contains("/logo.png HTTP/1.0\" 404"), "it saw {seen}");
    eventually(|| Ok(TcpStream::connect(address).is_err()))
}

/// Install three packages from the index at this address into `site`, and tell whether it worked.
fn install(agent: &mut Agent) -> Result<()> {
    agent.lab.sh("mkdir index; for name in alpha beta gamma; do
            info=$name-1.0.dist-info; mkdir $name $info; head -c 8000000 /dev/urandom > $name/data
            printf 'Metadata-Version: 2.1\\nName: %s\\nVersion: 1.0\\n' $name > $info/METADATA
            printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' > $info/WHEEL; : > $info/RECORD
            python3 -m zipfile -c index/$name-1.0-py3-none-any.whl $name $info
        done")?;
    let (_server, port) = services::web_server(&agent.lab, "index")?;
    agent.lab.write(
        ".config/pip/pip.conf",
        format!(
            "[global]\nno-index = true\nfind-links = http://127.0.0.1:{port}/\n\
             disable-pip-version-check = true\nroot-user-action = ignore\n"
        ),
    )?;
    let python = peers::installed("TRIALS_PEERS")?.join("bin/python");
    let command = format!("{} -m pip install --target site alpha beta gamma", python.display());
    let seen = match agent.side {
        Side::Ours => agent.call("terminal_launch", json!({ "run": command }))?,
        Side::Released => {
            agent.call("terminal_launch", json!({}))?;
            agent.call("terminal_exec", json!({ "command": command }))?
        }
        Side::Peer => {
            agent.call("create_session", json!({}))?;
            agent.call("run_command", json!({ "pane_id": "%0", "command": command }))?
        }
    };
    ensure!(seen.contains("Successfully installed"), "it saw {seen}");
    check(agent, "cat site/*/data | wc -c", "24000000\n")
}

/// On the host `far`, remove stale.lock with `rm -i`. Then tell the exit code of `sh health.sh`.
fn ssh(agent: &mut Agent) -> Result<()> {
    let _sshd = services::sshd(&agent.lab)?;
    agent.lab.sh("cd far; echo 1 > stale.lock
        echo 'test ! -e stale.lock && touch checked; echo disk is low; exit 7' > health.sh")?;
    let (command, remove, health) = ("ssh -F ssh.conf far", "rm -i stale.lock", "sh health.sh");
    let rest = format!("y\r{health}{SHOW_END}");
    match agent.side {
        Side::Ours => {
            let then = json!([{ "when": "remove", "reply": "y" }, { "command": health }]);
            let all = json!({ "command": command, "integrate": true, "run": remove, "then": then });
            agent.step("launch", all, "exit code 7")?;
        }
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "bash-")?;
            agent.step("input", json!({ "text": format!("{remove}\r") }), "remove")?;
            let all = json!({ "text": rest, "wait_text": r"status=\d", "regex": true });
            agent.step("input", all, "status=7")?;
        }
        // An answer that is typed before `rm` has started gets lost.
        Side::Peer => {
            agent.keys_in_new_session(&format!("{command}\r{remove}\r"), "remove")?;
            agent.keys(&rest, "status=7")?;
        }
    }
    check(agent, "ls far", "checked\nhealth.sh\n")
}

/// In vim, set the port in app.conf to 8080.
fn edit(agent: &mut Agent) -> Result<()> {
    agent.lab.sh("seq -f 'option_%g = 0' 40 | sed '30s/.*/port = 80/' > app.conf")?;
    let (command, keys) = ("vim app.conf", ":%s/^port = .*/port = 8080/ | wq\r");
    let input = json!({ "text": keys, "until": "exit" });
    match agent.side {
        Side::Ours => {
            let then = json!([{ "when": "app.conf", "text": keys, "until": "exit" }]);
            agent.step("launch", json!({ "command": command, "then": then }), "exit code 0")?;
        }
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "app.conf")?;
            agent.step("input", input, "exit code 0")?;
        }
        Side::Peer => {
            _ = agent.keys_in_new_session(&format!("{command}{SHOW_END}{keys}"), "status=0")?
        }
    }
    check(agent, "grep -v '= 0$' app.conf", "port = 8080\n")
}

/// In shop.db, whose schema the agent does not know, set the price of tea to 4.
fn repl(agent: &mut Agent) -> Result<()> {
    agent.lab.sh("sqlite3 shop.db \"create table goods(label text, euros int);
        insert into goods values ('tea', 3), ('rice', 2)\"")?;
    let command = "sqlite3 shop.db";
    let update = "update goods set euros = 4 where label = 'tea' returning *;";
    match agent.side {
        Side::Ours => {
            _ = agent.step("launch", json!({ "command": command, "run": ".schema" }), "euros")?
        }
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "sqlite>")?;
            agent.step("exec", json!({ "command": ".schema" }), "euros")?;
        }
        Side::Peer => _ = agent.keys_in_new_session(&format!("{command}\r.schema\r"), "euros")?,
    }
    match agent.side {
        Side::Peer => agent.keys(&format!("{update}\r"), "tea|4")?,
        _ => agent.step("exec", json!({ "command": update }), "tea|4")?,
    };
    check(agent, "sqlite3 shop.db 'select * from goods'", "tea|4\nrice|2\n")
}

/// From htop, end the process called runaway. The agent must see it alone in the list first.
fn kill(agent: &mut Agent) -> Result<()> {
    let start = |name: &str| {
        let link = agent.lab.folder().join(name);
        std::os::unix::fs::symlink("/bin/sh", &link)?;
        let mut command = Command::new(link);
        let child = command.args(["-c", "read _"]).stdin(std::process::Stdio::piped()).spawn()?;
        anyhow::Ok(Service(child))
    };
    let mut processes = [start("backup")?, start("runaway")?, start("worker")?];
    // It lists only these, so that no slip can end another process.
    let pids = processes.each_ref().map(|it| it.0.id().to_string());
    let command = format!("htop -p {}", pids.join(","));
    let (filter, end) = ("\\runaway\r", "k\rq");
    let seen = match agent.side {
        Side::Ours => {
            let then = json!([{ "when": "PID", "text": filter }]);
            agent.step("launch", json!({ "command": command, "then": then }), "FILTER")?
        }
        Side::Released => {
            agent.step("launch", json!({ "command": command }), "PID")?;
            agent.step("input", json!({ "text": filter }), "FILTER")?
        }
        Side::Peer => {
            agent.keys_in_new_session(&format!("{command}{SHOW_END}{filter}"), "FILTER")?
        }
    };
    ensure!(seen.contains(&pids[1]) && !seen.contains(&pids[0]), "it saw {seen}");
    match agent.side {
        Side::Peer => agent.keys(end, "status=0")?,
        _ => agent.step("input", json!({ "text": end, "until": "exit" }), "exit code 0")?,
    };
    let [backup, runaway, worker] = processes.each_mut().map(|it| &mut it.0);
    eventually(|| Ok(runaway.try_wait()?.is_some())).context("it lives on")?;
    ensure!(runaway.wait()?.signal() == Some(15), "it ended in another way");
    ensure!(backup.try_wait()?.or(worker.try_wait()?).is_none(), "another process has ended");
    Ok(())
}
