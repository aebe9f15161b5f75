//! `glisk dap`: the Debug Adapter Protocol. A pixel is recorded once, and the session moves along the recording.

mod breakpoints;
mod recording;
mod session;
mod timeline;
mod variables;

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// More than any request needs.
const LONGEST_MESSAGE: u64 = 16 << 20;

/// Serves one client until it leaves.
pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let (mut session, mut sequence) = (session::Session::default(), 0);
    while let Some(request) = read(&mut input)? {
        let command = request["command"].as_str().unwrap_or_default();
        let mut response = json!({ "type": "response", "request_seq": request["seq"], "command": command });
        let result = session.handle(command, &request["arguments"]);
        response["success"] = result.is_ok().into();
        match result {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(error) => (response["message"], response["body"]) = (error.to_string().into(), json!({})),
        }
        for mut message in [response].into_iter().chain(session.events.drain(..)) {
            sequence += 1;
            message["seq"] = sequence.into();
            let text = message.to_string();
            write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        }
        output.flush()?;
        if command == "disconnect" {
            break;
        }
    }
    Ok(())
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Value>> {
    let headers = input.take(4096).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let headers = headers.collect::<io::Result<Vec<_>>>()?;
    if headers.is_empty() {
        return Ok(None);
    }
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length:")?.trim().parse::<u64>().ok());
    let length = length.filter(|&length| length <= LONGEST_MESSAGE);
    let length = length.ok_or_else(|| io::Error::other("a message has no usable Content-Length"))?;
    Ok(Some(serde_json::from_reader(input.take(length))?))
}
