//! Jupyter's messages, and their signed form on the wire.

use std::sync::atomic::{AtomicU64, Ordering};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use zeromq::ZmqMessage;

use crate::clock::{now, timestamp};
use crate::files::hexadecimal;

const DELIMITER: &[u8] = b"<IDS|MSG>";

#[derive(Clone)]
pub struct Message {
    /// The frames by which a reply finds its way back.
    route: Vec<Vec<u8>>,
    header: Value,
    parent: Value,
    pub content: Value,
}

impl Message {
    pub fn new(kind: &str, content: Value) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let session = format!("logitbook-{}", std::process::id());
        let header = json!({
            "msg_id": format!("{session}-{}", COUNT.fetch_add(1, Ordering::Relaxed)),
            "msg_type": kind,
            "session": session,
            "username": "kernel",
            "date": timestamp(now()),
            "version": "5.3",
        });
        Self {
            route: Vec::new(),
            header,
            parent: json!({}),
            content,
        }
    }

    /// A message that this one gives rise to.
    pub fn child(&self, kind: &str, content: Value) -> Self {
        Self {
            route: self.route.clone(),
            parent: self.header.clone(),
            ..Self::new(kind, content)
        }
    }

    pub fn reply(&self, content: Value) -> Self {
        self.child(&self.kind().replace("_request", "_reply"), content)
    }

    pub fn kind(&self) -> &str {
        self.header["msg_type"].as_str().unwrap_or_default()
    }

    pub fn is_child_of(&self, other: &Self) -> bool {
        self.parent["msg_id"] == other.header["msg_id"]
    }

    /// `None` unless it is well formed and signed with `key`.
    pub fn decode(frames: &ZmqMessage, key: &str) -> Option<Self> {
        let frames: Vec<&[u8]> = frames.iter().map(|frame| &frame[..]).collect();
        let (route, rest) = frames.split_at(frames.iter().position(|f| *f == DELIMITER)?);
        let [_, claimed, header, parent, metadata, content, ..] = rest else {
            return None;
        };
        let expected = signature(key, &[header, parent, metadata, content]);
        // No early exit, so that the time taken does not tell how much of it was right.
        let differences = claimed.iter().zip(expected.bytes()).map(|(a, b)| a ^ b);
        if claimed.len() != expected.len() || differences.fold(0, |all, bits| all | bits) != 0 {
            return None;
        }
        Some(Self {
            route: route.iter().map(|frame| frame.to_vec()).collect(),
            header: serde_json::from_slice(header).ok()?,
            parent: serde_json::from_slice(parent).ok()?,
            content: serde_json::from_slice(content).ok()?,
        })
    }

    pub fn encode(&self, key: &str) -> ZmqMessage {
        let parts = [&self.header, &self.parent, &json!({}), &self.content].map(Value::to_string);
        let mut frames = ZmqMessage::from(DELIMITER.to_vec());
        frames.push_back(signature(key, &parts).into());
        parts
            .into_iter()
            .for_each(|part| frames.push_back(part.into()));
        for frame in self.route.iter().rev() {
            frames.push_front(frame.clone().into());
        }
        frames
    }
}

/// An empty key turns signing off.
fn signature(key: &str, parts: &[impl AsRef<[u8]>]) -> String {
    if key.is_empty() {
        return String::new();
    }
    let mut mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("a key has any length");
    parts.iter().for_each(|part| mac.update(part.as_ref()));
    hexadecimal(&mac.finalize().into_bytes())
}

#[test]
fn only_a_message_signed_with_the_key_is_read() {
    let message = Message::new("execute_request", json!({"code": "1"}));
    let read = |signed_with| Message::decode(&message.encode(signed_with), "key");
    assert_eq!(
        read("key").map(|read| read.content),
        Some(message.content.clone())
    );
    assert!(read("another").is_none() && read("").is_none());
}
