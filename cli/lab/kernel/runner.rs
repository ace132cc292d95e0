//! The process that runs cells and holds their variables.
//!
//! evcxr would start it itself, and then pass on its output late, without limit, and with no word
//! of a panic. So the relay starts it, and evcxr's own child becomes a bridge: it carries evcxr's
//! orders here, and takes back only the signals that evcxr needs.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::printed::{COMPLETE, PANICKED, Printed, read_lines};
use super::sockets::Event;

/// The environment variable with the secret by which the bridge makes itself known.
pub const BRIDGE_SECRET: &str = "LOGITBOOK_BRIDGE";

pub struct Runner {
    process: Child,
    shared: Arc<Mutex<Shared>>,
    readers: [JoinHandle<()>; 2],
    stage: Stage,
    /// The compiled `bridge.evcxr`, which holds the functions that go before and after cells.
    helpers: PathBuf,
    /// How the process ended, if it has.
    pub exit: Option<ExitStatus>,
}

/// What the threads that read the pipes and the bridge have found.
#[derive(Default)]
pub struct Shared {
    pub printed: Printed,
    bridge: Option<TcpStream>,
    orders: VecDeque<String>,
    is_cut_off: bool,
}

#[derive(PartialEq)]
enum Stage {
    Preparing,
    Idle,
    Running,
    Flushing,
}

impl Runner {
    /// Returns the runner, and the cell that makes evcxr's child its bridge.
    pub fn start(
        evcxr: &mut Command,
        secret: &str,
        events: &Sender<Event>,
    ) -> Result<(Self, String)> {
        // The backtrace tells the reader's line when a panic happens inside a library.
        evcxr
            .env("EVCXR_IS_RUNTIME", "1")
            .env("RUST_BACKTRACE", "1");
        evcxr
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = evcxr.spawn().context("启动不了 evcxr")?;
        let shared = Arc::new(Mutex::new(Shared::default()));
        let read = |pipe: Box<dyn Read + Send>, add: fn(&mut Printed, &str) -> bool| {
            let (shared, events) = (shared.clone(), events.clone());
            thread::spawn(move || {
                read_lines(pipe, |line| {
                    if add(&mut lock(&shared).printed, line) {
                        events.send(Event::Runner).ok();
                    }
                });
                events.send(Event::Runner).ok();
            })
        };
        let readers = [
            read(
                Box::new(process.stdout.take().expect("it is piped")),
                Printed::add_stdout,
            ),
            read(
                Box::new(process.stderr.take().expect("it is piped")),
                Printed::add_stderr,
            ),
        ];

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?.to_string();
        let (for_bridge, secret, events) = (shared.clone(), format!("{secret}\n"), events.clone());
        thread::spawn(move || {
            serve_bridge(listener, &secret, &for_bridge, &events).ok();
            lock(&for_bridge).is_cut_off = true;
        });
        let runner = Self {
            process,
            shared,
            readers,
            stage: Stage::Preparing,
            helpers: PathBuf::new(),
            exit: None,
        };
        Ok((
            runner,
            include_str!("bridge.evcxr").replace("ADDRESS", &address),
        ))
    }

    pub fn prepare(&mut self, helpers: PathBuf) {
        self.helpers = helpers;
        self.call("logitbook_prepare");
    }

    fn call(&mut self, helper: &str) {
        self.write(&format!("LOAD_AND_RUN {} {helper}", self.helpers.display()));
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    /// Whether it can run another cell.
    pub fn is_sound(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None)) && !self.shared().is_cut_off
    }

    pub fn is_running(&self) -> bool {
        matches!(self.stage, Stage::Running | Stage::Flushing)
    }

    /// Does what is due. If `stop`, a running cell is killed and a compiled one is not started.
    pub fn advance(&mut self, stop: bool) {
        if stop && self.is_running() {
            self.process.kill().ok();
            self.process.wait().ok();
        }
        if let (None, Ok(Some(status))) = (self.exit, self.process.try_wait()) {
            self.exit = Some(status);
            self.end();
        }
        let shared = self.shared.clone();
        let mut shared = lock(&shared);
        if self.stage == Stage::Preparing && shared.printed.completions > 0 {
            self.stage = Stage::Idle;
        }
        match self.stage {
            Stage::Idle => match shared.orders.pop_front() {
                // To evcxr this is a panic before the first line, which costs no old variable.
                Some(_) if stop => shared.tell(&[PANICKED.to_owned()]),
                Some(order) => {
                    self.stage = Stage::Running;
                    (shared.printed.completions, shared.printed.flushed) = (0, false);
                    shared.printed.signals.clear();
                    self.write(&order);
                }
                None => {}
            },
            Stage::Running if shared.printed.completions > 0 => {
                self.call("logitbook_flush");
                self.stage = Stage::Flushing;
            }
            Stage::Flushing if shared.printed.completions > 1 && shared.printed.flushed => {
                shared.tell(&shared.printed.signals);
                self.stage = Stage::Idle;
            }
            _ => {}
        }
    }

    /// Writes a line to its standard input. If it has died, `advance` will find out.
    pub fn write(&mut self, line: &str) {
        let input = self.process.stdin.as_mut().expect("it is piped");
        input.write_all(format!("{line}\n").as_bytes()).ok();
    }

    /// Takes its last words, and closes the bridge so that evcxr learns of its end.
    fn end(&mut self) {
        // A program that the cell started may hold the pipes open.
        let deadline = Instant::now() + Duration::from_millis(300);
        while !self.readers.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        if let Some(bridge) = self.shared().bridge.take() {
            bridge.shutdown(std::net::Shutdown::Both).ok();
        }
        self.stage = Stage::Idle;
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Shared {
    /// Tells evcxr that the cell has ended, and how.
    fn tell(&self, signals: &[String]) {
        if let Some(mut bridge) = self.bridge.as_ref() {
            let lines = signals.iter().map(String::as_str).chain([COMPLETE]);
            let text: String = lines.flat_map(|line| [line, "\n"]).collect();
            bridge.write_all(text.as_bytes()).ok();
        }
    }
}

/// Waits for the bridge, ends the cell that became it, and then collects its orders.
fn serve_bridge(
    listener: TcpListener,
    secret: &str,
    shared: &Mutex<Shared>,
    events: &Sender<Event>,
) -> Result<()> {
    // Any program on this machine can connect, and an order runs code.
    let knows_secret = |mut caller: &TcpStream| {
        let mut said = vec![0; secret.len()];
        caller
            .set_read_timeout(Some(Duration::from_secs(2)))
            .is_ok()
            && caller.read_exact(&mut said).is_ok()
            && said == secret.as_bytes()
    };
    let mut callers = listener.incoming().flatten();
    let bridge = callers
        .find(|caller| knows_secret(caller))
        .context("no bridge")?;
    drop(listener);
    bridge.set_read_timeout(None)?;
    bridge.set_nodelay(true)?;
    lock(shared).bridge = Some(bridge.try_clone()?);
    lock(shared).tell(&[]);
    for order in BufReader::new(bridge).lines() {
        let order = order?;
        lock(shared).orders.push_back(order);
        events.send(Event::Runner)?;
    }
    Ok(())
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
