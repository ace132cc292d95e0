//! The sockets that face Jupyter and those that face evcxr. All that arrives joins one queue.

use std::net::{Ipv4Addr, TcpStream};
use std::sync::LazyLock;
use std::sync::mpsc::Sender;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tokio::net::TcpSocket;
use tokio::runtime::{Builder, Runtime};
use zeromq::prelude::*;
use zeromq::{
    DealerSendHalf, DealerSocket, PubSocket, RepSocket, RouterSendHalf, RouterSocket, SubSocket,
};

use super::message::Message;

static TOKIO: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    let runtime = builder.worker_threads(1).enable_all().build();
    runtime.expect("the system can start a thread")
});

pub enum Event {
    /// A request from Jupyter, to be served in its turn.
    Shell(Message),
    /// One to be served at once.
    Control(Message),
    /// What the reader typed at a cell's prompt.
    Input(Message),
    /// A reply or an output from evcxr.
    Evcxr(Message),
    /// The process that runs cells has something to report.
    Runner,
    /// The kernel has been told to end.
    Signal,
}

/// A connection file.
#[derive(Serialize, Deserialize)]
pub struct Connection {
    transport: String,
    ip: String,
    pub key: String,
    hb_port: u16,
    shell_port: u16,
    control_port: u16,
    stdin_port: u16,
    iopub_port: u16,
}

impl Connection {
    /// Free ports on loopback, which stay reserved for as long as the sockets are kept.
    ///
    /// Linux draws free ports at random, so two kernels that start together could get the same.
    /// It never draws a held one, yet lets evcxr listen on it. That rule is Linux's own.
    pub fn reserve(key: String) -> Result<(Self, Vec<TcpSocket>)> {
        let mut holders = Vec::new();
        let mut port = || -> Result<u16> {
            let holder = TcpSocket::new_v4()?;
            holder.set_reuseaddr(true)?;
            holder.bind((Ipv4Addr::LOCALHOST, 0).into())?;
            let port = holder.local_addr()?.port();
            holders.push(holder);
            Ok(port)
        };
        let connection = Self {
            transport: "tcp".to_owned(),
            ip: Ipv4Addr::LOCALHOST.to_string(),
            key,
            hb_port: port()?,
            shell_port: port()?,
            control_port: port()?,
            stdin_port: port()?,
            iopub_port: port()?,
        };
        holders.retain(|_| cfg!(target_os = "linux"));
        Ok((connection, holders))
    }

    /// Whether evcxr has opened the last of its sockets. zeromq would retry only after a second.
    pub fn is_listening(&self) -> bool {
        TcpStream::connect((&*self.ip, self.iopub_port)).is_ok()
    }

    fn endpoint(&self, port: u16) -> String {
        format!("{}://{}:{port}", self.transport, self.ip)
    }

    fn bind<S: Socket>(&self, port: u16) -> Result<S> {
        TOKIO.block_on(async {
            let mut socket = S::new();
            socket.bind(&self.endpoint(port)).await?;
            Ok(socket)
        })
    }

    fn listen(
        &self,
        mut socket: impl SocketRecv + Send + 'static,
        event: fn(Message) -> Event,
        events: &Sender<Event>,
    ) {
        let (key, events) = (self.key.clone(), events.clone());
        TOKIO.spawn(async move {
            while let Ok(frames) = socket.recv().await {
                if let Some(message) = Message::decode(&frames, &key) {
                    events.send(event(message)).ok();
                }
            }
        });
    }
}

#[derive(Clone, Copy)]
pub enum Channel {
    Shell,
    Control,
    Stdin,
    Iopub,
}

/// The sending side of the sockets that Jupyter connects to.
pub struct ToJupyter {
    key: String,
    shell: RouterSendHalf,
    control: RouterSendHalf,
    stdin: RouterSendHalf,
    iopub: PubSocket,
}

impl ToJupyter {
    pub fn open(connection: &Connection, events: &Sender<Event>) -> Result<Self> {
        let router = |port, event| -> Result<RouterSendHalf> {
            let (sender, receiver) = connection.bind::<RouterSocket>(port)?.split();
            connection.listen(receiver, event, events);
            Ok(sender)
        };
        let mut heartbeat: RepSocket = connection.bind(connection.hb_port)?;
        TOKIO.spawn(async move {
            while let Ok(ping) = heartbeat.recv().await {
                heartbeat.send(ping).await.ok();
            }
        });
        Ok(Self {
            key: connection.key.clone(),
            iopub: connection.bind(connection.iopub_port)?,
            shell: router(connection.shell_port, Event::Shell)?,
            control: router(connection.control_port, Event::Control)?,
            stdin: router(connection.stdin_port, Event::Input)?,
        })
    }

    /// Sending fails only if the client has gone, as when a tab is closed, and that is no fault.
    pub fn send(&mut self, channel: Channel, message: &Message) {
        let frames = message.encode(&self.key);
        let sending = match channel {
            Channel::Shell => self.shell.send(frames),
            Channel::Control => self.control.send(frames),
            Channel::Stdin => self.stdin.send(frames),
            Channel::Iopub => self.iopub.send(frames),
        };
        TOKIO.block_on(sending).ok();
    }
}

/// The sending side of our connection to evcxr.
pub struct ToEvcxr {
    key: String,
    shell: DealerSendHalf,
}

impl ToEvcxr {
    pub fn connect(connection: &Connection, events: &Sender<Event>) -> Result<Self> {
        TOKIO.block_on(async {
            let (mut iopub, mut shell) = (SubSocket::new(), DealerSocket::new());
            iopub
                .connect(&connection.endpoint(connection.iopub_port))
                .await?;
            iopub.subscribe("").await?;
            shell
                .connect(&connection.endpoint(connection.shell_port))
                .await?;
            let (shell, replies) = shell.split();
            connection.listen(iopub, Event::Evcxr, events);
            connection.listen(replies, Event::Evcxr, events);
            let key = connection.key.clone();
            Ok(Self { key, shell })
        })
    }

    pub fn send(&mut self, message: &Message) -> Result<()> {
        Ok(TOKIO.block_on(self.shell.send(message.encode(&self.key)))?)
    }
}
