//! A scripted client for the two protocols, which frame their JSON alike.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::Value;

/// A running `glisk`, which ends with the test.
pub struct Process(pub Child);

impl Process {
    /// The arguments are split at spaces.
    pub fn start(arguments: &str, folder: &Path) -> Process {
        let mut glisk = Command::new(env!("CARGO_BIN_EXE_glisk"));
        glisk.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        Process(glisk.spawn().unwrap())
    }
}

pub struct Peer {
    pub process: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(command: &str, folder: &Path) -> Peer {
        let mut process = Process::start(command, folder);
        let (input, output) = (process.0.stdin.take().unwrap(), process.0.stdout.take().unwrap());
        Peer { process, input, output: BufReader::new(output) }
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

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The text of one field of each item.
pub fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap_or_else(|| panic!("{items}")).iter().map(|item| item[field].as_str().unwrap()).collect()
}
