//! Serving Jupyter's requests, one after another.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::cell::Cells;
use super::message::Message;
use super::relay::{Relay, Shutdown};
use super::sockets::Channel;
use crate::{advice, help};

/// Ends only with the kernel.
pub fn serve(relay: &mut Relay, cells: &mut Cells) -> Result<Infallible> {
    loop {
        // After a Stop or a crash, this is done while the reader is still reading the message.
        cells.ensure_runner(relay)?;
        let request = loop {
            match relay.queue.pop_front() {
                Some(request) => break request,
                None => relay.wait(Duration::from_millis(200))?,
            };
        };
        relay.set_state(&request, "busy");
        let mut aborted = Vec::new();
        let served = match request.kind() {
            "execute_request" => execute(relay, cells, &request, &mut aborted),
            _ => answer(relay, cells, &request),
        };
        relay.set_state(&request, "idle");
        relay.abort(aborted);
        served?;
    }
}

fn answer(relay: &mut Relay, cells: &mut Cells, request: &Message) -> Result<()> {
    let (kind, content) = (request.kind(), &request.content);
    let reply = match kind {
        "kernel_info_request" => relay.kernel_info.clone(),
        "inspect_request" if let Some(reply) = inspect(cells, content) => reply,
        "inspect_request" | "complete_request" | "is_complete_request" => {
            relay.ask(kind, content.clone())?.reply
        }
        "comm_info_request" => json!({"status": "ok", "comms": {}}),
        "history_request" => json!({"status": "ok", "history": []}),
        "comm_open" => {
            let close = json!({"comm_id": content["comm_id"], "data": {}});
            relay.send(Channel::Iopub, &request.child("comm_close", close));
            return Ok(());
        }
        _ => return Ok(()),
    };
    relay.send(Channel::Shell, &request.reply(reply));
    Ok(())
}

/// If the cell fails, those queued behind it go to `aborted`.
fn execute(
    relay: &mut Relay,
    cells: &mut Cells,
    request: &Message,
    aborted: &mut Vec<Message>,
) -> Result<()> {
    let source = request.content["code"].as_str().unwrap_or_default();
    // The plug-in asks about a derivation while the reader types, which is no run of theirs.
    cells.count += u64::from(request.content["store_history"] != false);
    relay.cell = Some(request.clone());
    relay.output(
        "execute_input",
        json!({"code": source, "execution_count": cells.count}),
    );
    let (report, end) = match cells.run(relay, source) {
        Ok(report) => (report, Ok(())),
        Err(error) if error.is::<Shutdown>() => return Err(error),
        Err(error) => (Some(advice::kernel_died(&error.to_string())), Err(error)),
    };
    let mut reply = json!({"status": "ok", "user_expressions": {}});
    if let Some(report) = &report {
        reply = json!({"ename": report.title, "evalue": report.summary, "traceback": report.lines});
        relay.cell = Some(request.clone());
        relay.output("error", reply.clone());
        reply["status"] = "error".into();
    }
    reply["execution_count"] = cells.count.into();
    (relay.cell, relay.stopped) = (None, None);
    // Before the reply, so that no cell which the reader runs on seeing it is taken for a queued one.
    if report.is_some() && request.content["stop_on_error"] != false {
        *aborted = relay.take_queued_cells();
    }
    relay.send(Channel::Shell, &request.reply(reply));
    end
}

fn inspect(cells: &Cells, request: &Value) -> Option<Value> {
    let (code, cursor) = (request["code"].as_str()?, request["cursor_pos"].as_u64()?);
    let name = help::name_at(code, cursor as usize)?;
    let is_own = cells.variables.present.contains(&name) || code.contains(&format!("fn {name}("));
    let data = json!({"text/plain": help::about(&name, cells.workbook).filter(|_| !is_own)?});
    Some(json!({"status": "ok", "found": true, "data": data, "metadata": {}}))
}
