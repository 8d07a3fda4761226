use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::peers::{self, Tmux};
use super::table::{Row, Target};
use super::{Lab, median};

/// The least that a client can be, so that the time is the server's.
pub struct Mcp {
    server: Child,
    answers: BufReader<ChildStdout>,
    last_id: u64,
}

impl Mcp {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut server =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(server.stdout.take().context("no pipe")?);
        let mut client = Self { server, answers, last_id: 0 };
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } });
        client.request("initialize", hello)?;
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(client)
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }))?;
        ensure!(result.is_object() && result["isError"] != true, "{tool} gave {result}");
        Ok(result)
    }

    pub fn echo_hi(&mut self, session: &str) -> Result<()> {
        let result =
            self.call("terminal_exec", json!({ "session": session, "command": "echo hi" }))?;
        ensure!(
            result["structuredContent"]["output"] == "hi\n"
                && result["structuredContent"]["exit_code"] == 0,
            "{result}"
        );
        Ok(())
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        )?;
        loop {
            let mut line = String::new();
            self.answers.read_line(&mut line)?;
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == self.last_id {
                return Ok(message["result"].take());
            }
        }
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        Ok(self
            .server
            .stdin
            .as_mut()
            .context("no pipe")?
            .write_all(format!("{message}\n").as_bytes())?)
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    let tmux = Tmux::start(lab)?;
    let mut libtmux = Mcp::start(&mut peers::libtmux(lab, &tmux)?)?;
    let peer = median(60, |_| {
        let result = libtmux.call(
            "run_command",
            json!({ "pane_id": "%0", "command": "echo hi", "max_lines": 5 }),
        )?;
        ensure!(
            result["structuredContent"]["exit_status"] == 0
                && result.to_string().contains("\"hi\""),
            "{result}"
        );
        Ok(())
    })?;
    lab.with_cli(|cli| {
        cli.ok(&["open", "--hermetic"])?;
        let mut server = Mcp::start(&mut cli.command(&["mcp", "--structured"]))?;
        let ours = median(1000, |_| server.echo_hi("default"))?;
        Ok(vec![Row::new("MCP `exec`", ours, Target::Faster(20.0)).peer("libtmux-mcp", peer)])
    })
}
