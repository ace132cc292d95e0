//! The place between Jupyter and evcxr: it asks evcxr one thing at a time, and meanwhile keeps
//! output flowing, hears Stop, and notices if evcxr has died or frozen.

use std::collections::VecDeque;
use std::mem::take;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::message::Message;
use super::runner::{BRIDGE_SECRET, Runner};
use super::sockets::{Channel, Connection, Event, ToEvcxr, ToJupyter};
use crate::built::newest;
use crate::files::digest;
use crate::lab::process::{Family, end_cargo};

/// How often a running cell's text is sent on.
const TICK: Duration = Duration::from_millis(50);
/// How long after Stop a compile may go on before it is killed.
const COMPILE_GRACE: Duration = Duration::from_millis(500);
/// How long evcxr may take to end a request after Stop, or after its reply or its "idle".
const PATIENCE: Duration = Duration::from_secs(8);

/// The error with which everything unwinds when the kernel is told to end.
#[derive(Debug)]
pub struct Shutdown;

impl std::fmt::Display for Shutdown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("内核关闭了。")
    }
}

/// What evcxr made of a request.
#[derive(Default)]
pub struct Answer {
    pub reply: Value,
    /// The contents of its `execute_result` and `error` messages.
    pub results: Vec<Value>,
    pub errors: Vec<Value>,
}

pub struct Relay<'a> {
    family: &'a Family,
    events: (Sender<Event>, Receiver<Event>),
    jupyter: ToJupyter,
    evcxr: Child,
    to_evcxr: Option<ToEvcxr>,
    /// Makes a command that starts evcxr.
    command: &'a dyn Fn() -> Command,
    secret: String,
    pub runner: Option<Runner>,
    pub kernel_info: Value,
    /// Requests that wait their turn.
    pub queue: VecDeque<Message>,
    /// The cell that is running, and when Stop was pressed on it.
    pub cell: Option<Message>,
    pub stopped: Option<Instant>,
    last_sent: Instant,
    /// The length of the stderr text that was already waiting when text was last sent.
    ripe_stderr: usize,
}

impl<'a> Relay<'a> {
    /// Returns once evcxr is ready.
    pub fn start(
        family: &'a Family,
        events: (Sender<Event>, Receiver<Event>),
        connection: &Connection,
        command: &'a dyn Fn() -> Command,
    ) -> Result<Self> {
        let jupyter = ToJupyter::open(connection, &events.0)?;
        let [key, secret] =
            ["evcxr", "bridge"].map(|name| digest([name, &connection.key].concat()));
        let (inner, _ports) = Connection::reserve(key)?;
        let file = tempfile::NamedTempFile::new()?;
        serde_json::to_writer(&file, &inner)?;
        let mut evcxr = command();
        evcxr
            .arg("--control_file")
            .arg(file.path())
            .env(BRIDGE_SECRET, &secret);
        let mut relay = Self {
            evcxr: evcxr.spawn().context("启动不了 evcxr")?,
            family,
            events,
            jupyter,
            to_evcxr: None,
            command,
            secret,
            runner: None,
            kernel_info: Value::Null,
            queue: VecDeque::new(),
            cell: None,
            stopped: None,
            last_sent: Instant::now(),
            ripe_stderr: 0,
        };
        while !inner.is_listening() {
            relay.wait(Duration::from_millis(5))?;
        }
        relay.to_evcxr = Some(ToEvcxr::connect(&inner, &relay.events.0)?);
        relay.kernel_info = relay.ask("kernel_info_request", json!({}))?.reply;
        Ok(relay)
    }

    /// Starts a new runner unless the present one is sound. True if it did: variables are then gone.
    pub fn ensure_runner(&mut self, build: &Path) -> Result<bool> {
        if self.runner.as_mut().is_some_and(Runner::is_sound) {
            return Ok(false);
        }
        let (runner, bridge) = Runner::start(&mut (self.command)(), &self.secret, &self.events.0)?;
        self.runner = Some(runner);
        // Stop must not hit this, or there would be no bridge.
        let (cell, stopped) = (self.cell.take(), self.stopped.take());
        self.execute(":restart")?;
        let errors = self.execute(&bridge)?.errors;
        (self.cell, self.stopped) = (cell, stopped);
        ensure!(errors.is_empty(), "{}", errors[0]["evalue"]);
        let is_cell =
            |name: &str| name.contains("code_") && name.ends_with(std::env::consts::DLL_SUFFIX);
        let helpers = newest(build, is_cell).context("找不到 evcxr 编译出的文件")?;
        self.runner
            .iter_mut()
            .for_each(|runner| runner.prepare(helpers.clone()));
        Ok(true)
    }

    pub fn execute(&mut self, code: &str) -> Result<Answer> {
        self.ask("execute_request", json!({"code": code}))
    }

    /// Fails only if the kernel cannot go on.
    pub fn ask(&mut self, kind: &str, content: Value) -> Result<Answer> {
        let request = Message::new(kind, content);
        self.to_evcxr
            .as_mut()
            .context("evcxr 还没有启动")?
            .send(&request)?;
        let (asked, mut half_done) = (Instant::now(), None);
        let (mut answer, mut is_idle) = (Answer::default(), false);
        while answer.reply.is_null() || !is_idle {
            if let Some(message) = self.wait(TICK)?.filter(|m| m.is_child_of(&request)) {
                match message.kind() {
                    "status" => is_idle = message.content["execution_state"] == "idle",
                    "execute_result" => answer.results.push(message.content),
                    "error" => answer.errors.push(message.content),
                    kind if kind.ends_with("_reply") => answer.reply = message.content,
                    _ => {}
                }
            }
            // After a panic of its own, evcxr says "idle" and never replies.
            if is_idle || !answer.reply.is_null() {
                half_done.get_or_insert_with(Instant::now);
            }
            let since_stop = self.stopped.map(|at| at.max(asked).elapsed());
            if since_stop > Some(COMPILE_GRACE) {
                end_cargo(&self.evcxr);
            }
            let waited = since_stop.max(half_done.map(|at| at.elapsed()));
            ensure!(waited < Some(PATIENCE), "evcxr 不再响应");
        }
        Ok(answer)
    }

    /// Deals with what happens within `time`, and returns it if it is a message from evcxr.
    pub fn wait(&mut self, time: Duration) -> Result<Option<Message>> {
        let mut from_evcxr = None;
        match self.events.1.recv_timeout(time) {
            Ok(Event::Shell(request)) => self.queue.push_back(request),
            Ok(Event::Control(request)) => self.control(&request)?,
            Ok(Event::Input(reply)) => {
                if let Some(runner) = self.runner.as_mut().filter(|runner| runner.is_running()) {
                    runner.write(reply.content["value"].as_str().unwrap_or_default());
                }
            }
            Ok(Event::Evcxr(message)) => from_evcxr = Some(message),
            Ok(Event::Signal) => bail!(Shutdown),
            Ok(Event::Runner) | Err(_) => {}
        }
        ensure!(!self.family.is_orphaned(), Shutdown);
        if let Some(status) = self.evcxr.try_wait()? {
            bail!("evcxr 意外退出了（{status}）");
        }
        if let Some(runner) = &mut self.runner {
            runner.advance(self.stopped.is_some());
        }
        self.pass_prompt();
        if self.last_sent.elapsed() >= TICK {
            self.pass_text();
        }
        Ok(from_evcxr)
    }

    fn control(&mut self, request: &Message) -> Result<()> {
        let content = match request.kind() {
            "kernel_info_request" if self.kernel_info.is_null() => return Ok(()),
            "kernel_info_request" => self.kernel_info.clone(),
            _ => json!({"status": "ok", "restart": request.content["restart"] == true}),
        };
        self.send(Channel::Control, &request.reply(content));
        ensure!(request.kind() != "shutdown_request", Shutdown);
        if request.kind() == "interrupt_request" {
            match self.cell {
                Some(_) => self.stopped = self.stopped.or(Some(Instant::now())),
                None => {
                    let cells = self.take_queued_cells();
                    self.abort(cells);
                }
            }
        }
        Ok(())
    }

    /// Takes the cells that wait their turn out of the queue.
    pub fn take_queued_cells(&mut self) -> Vec<Message> {
        let is_cell = |request: &Message| request.kind() == "execute_request";
        let (cells, others): (Vec<_>, _) = self.queue.drain(..).partition(is_cell);
        self.queue = others.into();
        cells
    }

    /// Tells Jupyter that these cells will not run.
    pub fn abort(&mut self, cells: Vec<Message>) {
        for cell in cells {
            self.set_state(&cell, "busy");
            self.send(Channel::Shell, &cell.reply(json!({"status": "aborted"})));
            self.set_state(&cell, "idle");
        }
    }

    fn pass_prompt(&mut self) {
        let (Some(cell), Some(runner)) = (&self.cell, &mut self.runner) else {
            return;
        };
        let Some((prompt, password)) = runner.shared().printed.prompt.take() else {
            return;
        };
        if cell.content["allow_stdin"] == true {
            let content = json!({"prompt": prompt, "password": password});
            self.jupyter
                .send(Channel::Stdin, &cell.child("input_request", content));
        } else {
            runner.write("");
        }
    }

    /// Sends what the cell has printed. Stderr waits a turn: it may be the message of a failed `?`,
    /// which belongs in the error.
    fn pass_text(&mut self) {
        self.last_sent = Instant::now();
        let Some(runner) = self.runner.as_ref().filter(|runner| runner.is_running()) else {
            self.ripe_stderr = 0;
            return;
        };
        let mut shared = runner.shared();
        let stdout = take(&mut shared.printed.stdout.unsent);
        let waiting = &mut shared.printed.stderr.unsent;
        // A panic starts with an empty line, which is no output.
        let ripe = waiting
            .get(..self.ripe_stderr)
            .filter(|text| !text.trim().is_empty());
        let stderr: String = waiting.drain(..ripe.map_or(0, str::len)).collect();
        self.ripe_stderr = waiting.len();
        drop(shared);
        self.print("stdout", &stdout);
        self.print("stderr", &stderr);
    }

    pub fn print(&mut self, stream: &str, text: &str) {
        if !text.is_empty() {
            self.output("stream", json!({"name": stream, "text": text}));
        }
    }

    /// Adds an output to the running cell.
    pub fn output(&mut self, kind: &str, content: Value) {
        if let Some(cell) = &self.cell {
            self.jupyter
                .send(Channel::Iopub, &cell.child(kind, content));
        }
    }

    pub fn set_state(&mut self, request: &Message, state: &str) {
        self.send(
            Channel::Iopub,
            &request.child("status", json!({"execution_state": state})),
        );
    }

    pub fn send(&mut self, channel: Channel, message: &Message) {
        self.jupyter.send(channel, message);
    }
}

impl Drop for Relay<'_> {
    /// A frozen evcxr would not heed the signal that the rest of the family gets.
    fn drop(&mut self) {
        self.evcxr.kill().ok();
        self.evcxr.wait().ok();
    }
}
