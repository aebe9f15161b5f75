//! A scripted client for the two protocols, which frame their JSON alike.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::Value;

pub struct Peer {
    pub child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(command: &str, folder: &Path) -> Peer {
        let mut glisk = Command::new(env!("CARGO_BIN_EXE_glisk"));
        let mut child =
            glisk.arg(command).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Peer { input: child.stdin.take().unwrap(), output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, message: Value) {
        let text = message.to_string();
        self.input.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let headers: Vec<String> =
            (&mut self.output).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
        let length = headers.first().expect("the server has gone").strip_prefix("Content-Length: ").unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    /// Passes over messages until one is wanted.
    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.receive()).find(is_wanted).unwrap()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The text of one field of each item.
pub fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap_or_else(|| panic!("{items}")).iter().map(|item| item[field].as_str().unwrap()).collect()
}
