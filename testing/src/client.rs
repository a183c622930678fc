//! Runs the real `assay` command.

use crate::{Record, program};
use std::{
    fs,
    io::Write,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Command, Stdio},
};
use tempfile::TempDir;

/// The command, run in a folder of its own.
pub struct Client {
    folder: TempDir,
    url: Option<String>,
}

/// A finished run.
#[derive(Debug)]
pub struct Run {
    /// The exit code.
    pub code: i32,
    /// Standard output.
    pub output: Vec<u8>,
    /// Standard error.
    pub errors: String,
}

impl Client {
    /// A client for commands that need no node.
    pub fn offline() -> Self {
        Self { folder: TempDir::new().expect("a folder can be made"), url: None }
    }

    /// A client of the node at `url`.
    pub fn at(url: String) -> Self {
        Self { url: Some(url), ..Self::offline() }
    }

    /// The folder where the command runs.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file where the command runs.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), contents).expect("the file can be written");
    }

    /// Writes a file that only its owner can read, as a signer's or a salt's must be.
    pub fn write_secret(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.write(name, contents);
        let private = fs::Permissions::from_mode(0o600);
        fs::set_permissions(self.folder().join(name), private).expect("the file is the test's own");
    }

    /// The command with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program("assay"));
        command
            .current_dir(self.folder.path())
            .env_remove("ASSAY_SIGNER")
            .args(arguments.split(' '));
        command.args(self.url.iter().flat_map(|url| ["--url", url]));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the command with `input` on its standard input.
    pub fn run(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().expect("the client starts");
        // A command that rejects its input need not read all of it.
        let _ = child.stdin.take().expect("it is piped").write_all(input);
        let result = child.wait_with_output().expect("the client ends");
        let errors = String::from_utf8_lossy(&result.stderr).into();
        Run { code: result.status.code().expect("the client exits"), output: result.stdout, errors }
    }

    /// The JSON of a run that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Record {
        self.json_with_code(arguments, 0)
    }

    /// The JSON of a run that must fail with an exit code and an error code.
    #[track_caller]
    pub fn failure(&self, arguments: &str, exit_code: i32, error_code: &str) -> Record {
        let reply = self.json_with_code(arguments, exit_code);
        assert_eq!(reply.get("error").text("code"), error_code, "{reply:?}");
        reply
    }

    /// As [`Self::failure`], giving the message.
    #[track_caller]
    pub fn message(&self, arguments: &str, exit_code: i32, error_code: &str) -> String {
        self.failure(arguments, exit_code, error_code).get("error").text("message").into()
    }

    #[track_caller]
    fn json_with_code(&self, arguments: &str, code: i32) -> Record {
        let run = self.run(&format!("--json {arguments}"), &[]);
        let output = String::from_utf8_lossy(&run.output);
        assert_eq!(run.code, code, "assay {arguments:.200}\n{output}{}", run.errors);
        Record::parse(&output)
    }
}
