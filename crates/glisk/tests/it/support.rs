//! Runs the binary in a scratch folder.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Folder(tempfile::TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A folder with these files, each a path and its text.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Runs `glisk` with arguments that are split at spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Outcome {
        glisk(self.0.path(), arguments.split(' '), input)
    }

    /// Gives the standard output of a command that must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
        outcome.stdout
    }

    /// Asserts that a command ends with `status`, and has `message` in its standard error.
    #[track_caller]
    pub fn fail(&self, arguments: &str, status: i32, message: &str) {
        let outcome = self.run(arguments);
        assert!(outcome.status == status && outcome.stderr.contains(message), "{}: {}", outcome.status, outcome.stderr);
    }
}

pub fn glisk<'a>(folder: &Path, arguments: impl Iterator<Item = &'a str>, input: &str) -> Outcome {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_glisk"));
    let output = command.current_dir(folder).args(arguments).stdin(stdin).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Outcome { status: output.status.code().expect("glisk was killed"), stdout, stderr }
}
