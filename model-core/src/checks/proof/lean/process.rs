//! Finds Lean and runs it.

use super::Output;
use crate::checks::proof::LeanFailure;
use crate::run::env;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const DEFAULT_SECONDS: u32 = 60;
const START_UP: Duration = Duration::from_secs(30);
const POLL_GAP: Duration = Duration::from_millis(10);

pub(crate) struct Lean {
    program: String,
    /// For each of the two questions in a script.
    pub solver_limit: Duration,
    /// Well past the solver's limits: Lean ends its solver when they pass, but not when killed.
    process_limit: Duration,
}

impl Lean {
    pub fn from_env() -> Self {
        let seconds =
            env::parsed("MODEL_LEAN_SECONDS", "a whole number of seconds above 0", |text| {
                text.parse().ok().filter(|&seconds| seconds > 0)
            });
        let solver_limit = Duration::from_secs(seconds.unwrap_or(DEFAULT_SECONDS).into());
        let program = env::text("MODEL_LEAN").unwrap_or_else(|| "lean".to_owned());
        Self { program, solver_limit, process_limit: solver_limit * 2 + START_UP }
    }

    pub fn run(&self, script: String, mut waiting: impl FnMut()) -> Result<Output, LeanFailure> {
        let mut command = Command::new(&self.program);
        command.args(["--json", "--stdin"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| LeanFailure::NotStarted {
            program: self.program.clone(),
            cause: error.to_string(),
        })?;
        let mut stdin = child.stdin.take().expect("stdin is piped");
        // If Lean stops reading, its output says why.
        thread::spawn(move || stdin.write_all(script.as_bytes()));
        let stdout = collect(child.stdout.take().expect("stdout is piped"));
        let stderr = collect(child.stderr.take().expect("stderr is piped"));

        let start = Instant::now();
        while start.elapsed() < self.process_limit {
            let status = child.try_wait().map_err(|error| LeanFailure::Other(error.to_string()))?;
            if let Some(status) = status.filter(|_| stdout.is_finished() && stderr.is_finished()) {
                let [stdout, stderr] = [stdout, stderr].map(|text| text.join().unwrap_or_default());
                return Ok(Output { stdout, stderr, status: status.to_string() });
            }
            waiting();
            thread::sleep(POLL_GAP);
        }
        // This fails only if Lean has just ended by itself.
        let _ = child.kill().and_then(|()| child.wait());
        Err(LeanFailure::TimedOut(self.process_limit))
    }
}

fn collect(mut pipe: impl Read + Send + 'static) -> JoinHandle<String> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // Output that is cut short is no proof, so an error needs no other handling.
        let _ = pipe.read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Lean"]
    fn a_lean_that_hangs_is_ended() {
        let limit = Duration::from_millis(200);
        let lean = Lean { process_limit: limit, ..Lean::from_env() };
        let result = lean.run("#eval IO.sleep 60000".to_owned(), || ());
        assert_eq!(result.err(), Some(LeanFailure::TimedOut(limit)));
    }
}
