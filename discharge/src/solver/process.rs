//! One long-lived solver process. Threads of its own do the writing and the reading, so a solver that hangs blocks
//! no one else.

use super::system::{self, Usage};
use std::io::{BufRead, BufReader, PipeReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};

pub const ARGUMENTS: [&str; 2] = ["-smt2", "-in"];
pub const MAX_MEGABYTES: &str = "2048";
/// The solver echoes this after each answer.
const END: &str = "end-of-answer";
/// More output than this for one question is garbage.
const MAX_OUTPUT: usize = 1 << 22;
const POLL: Duration = Duration::from_millis(20);
/// Processor time is counted in coarse ticks, and even the smallest question takes a few milliseconds.
const LEAST_LIMIT: Duration = Duration::from_millis(50);
/// A solver that gets no processor time for this long is not waiting for its turn, however busy the machine is.
const STALL: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// It used up its time.
    Killed,
    Failed(String),
}

impl Fault {
    pub fn unexpected(output: &str) -> Fault {
        let line = output.lines().find(|line| line.contains("error")).or(output.lines().next()).unwrap_or("");
        Fault::Failed(format!(
            "it printed `{}`",
            line.chars().filter(|c| !c.is_control()).take(120).collect::<String>()
        ))
    }

    pub fn into_reason(self) -> String {
        match self {
            Fault::Killed => "it does not answer".to_owned(),
            Fault::Failed(reason) => reason,
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Fault {
        Fault::Failed(format!("it could not be started: {error}"))
    }
}

pub struct Process {
    child: Child,
    input: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    /// Does not wait for the solver to be ready.
    pub fn start(program: &Path) -> Result<Process, Fault> {
        let (output, solver_output) = std::io::pipe()?;
        let mut command = Command::new(program);
        command.args(ARGUMENTS).arg(format!("-memory:{MAX_MEGABYTES}")).stdin(Stdio::piped());
        // Otherwise glibc hands Z3's large tables back at a reset, and faulting them in again takes 5 ms.
        command.envs([("MALLOC_TRIM_THRESHOLD_", "134217728"), ("MALLOC_MMAP_THRESHOLD_", "33554432")]);
        command.stderr(solver_output.try_clone()?).stdout(solver_output);
        let ((input, texts), (started, child), (found, lines)) =
            (mpsc::channel(), mpsc::channel(), mpsc::sync_channel(256));
        std::thread::Builder::new().spawn(move || read_lines(output, &found))?;
        std::thread::Builder::new().spawn(move || spawn_and_write(command, &started, &texts))?;
        let child = child.recv().map_err(std::io::Error::other)??;
        Ok(Process { child, input, lines })
    }

    /// Sends commands that print nothing. If the solver has gone, the next exchange tells.
    pub fn send(&self, commands: &str) {
        let _ = self.input.send(commands.to_owned());
    }

    /// Sends commands whose output [`Process::receive`] will return.
    pub fn request(&self, commands: &str) {
        self.send(&format!("{commands}(echo \"{END}\")\n"));
    }

    pub fn exchange(&mut self, commands: &str, limit: Duration) -> Result<String, Fault> {
        self.request(commands);
        self.receive(limit)
    }

    /// All that the solver prints for the oldest open request.
    pub fn receive(&mut self, limit: Duration) -> Result<String, Fault> {
        let (mut output, mut meter) = (String::new(), Meter::default());
        let mut polled = Instant::now();
        loop {
            match self.lines.recv_timeout(POLL) {
                Ok(line) if line.trim_end().trim_matches('"') == END => return Ok(output),
                Ok(_) if output.len() > MAX_OUTPUT => return Err(Fault::unexpected(&output)),
                Ok(line) => output.push_str(&line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) if output.is_empty() => {
                    return Err(Fault::Failed("it stopped without an answer".to_owned()));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::unexpected(&output)),
            }
            if polled.elapsed() >= POLL {
                meter.add(polled.elapsed(), system::usage(&self.child).unwrap_or_default());
                polled = Instant::now();
            }
            if meter.charged > limit.max(LEAST_LIMIT) {
                return Err(Fault::Killed);
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        system::kill(&mut self.child);
        let _ = self.child.wait();
    }
}

/// The time that counts against a solver: all but what it spends waiting for a processor.
#[derive(Default)]
struct Meter {
    used: Option<Duration>,
    /// For how long it has had no processor time.
    stalled: Duration,
    charged: Duration,
}

impl Meter {
    fn add(&mut self, passed: Duration, usage: Usage) {
        // However late this thread woke, it knows only of about one interval.
        let passed = passed.min(2 * POLL);
        let worked = usage.time.saturating_sub(self.used.replace(usage.time).unwrap_or(usage.time));
        self.stalled = if worked.is_zero() { self.stalled + passed } else { Duration::ZERO };
        self.charged += if usage.is_asleep || self.stalled > STALL { passed } else { worked };
    }
}

/// The thread that starts the solver must live as long as it is needed, since the solver dies with that thread.
fn spawn_and_write(mut command: Command, started: &Sender<std::io::Result<Child>>, texts: &Receiver<String>) {
    system::tie_to_this_thread(&mut command);
    let mut child = command.spawn();
    drop(command);
    let mut input = child.as_mut().ok().and_then(|child| child.stdin.take());
    let _ = started.send(child);
    system::survive_broken_pipes();
    for text in texts {
        input = input.and_then(|mut input| input.write_all(text.as_bytes()).is_ok().then_some(input));
    }
}

fn read_lines(output: PipeReader, lines: &SyncSender<String>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let length = output.by_ref().take(MAX_OUTPUT as u64).read_until(b'\n', &mut line);
        if !matches!(length, Ok(1..)) || lines.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a solver is charged for a minute in which it gets a tick of processor time every so many polls.
    fn charged(polls_to_a_tick: u32, is_asleep: bool) -> Duration {
        let mut meter = Meter::default();
        for poll in 0..=3000 {
            meter.add(POLL, Usage { time: Duration::from_millis(10) * (poll / polls_to_a_tick), is_asleep });
        }
        meter.charged
    }

    #[test]
    fn a_busy_machine_costs_the_solver_nothing_and_a_hang_still_ends() {
        assert_eq!(charged(100, false), Duration::from_millis(300));
        assert_eq!(charged(u32::MAX, false).as_secs(), 50);
        assert_eq!(charged(u32::MAX, true).as_secs(), 60);
    }
}
