//! Follows recipes on the compiled crate, in a child process. That gets past code which we cannot read, and through inputs
//! that are too long for the evaluator. It knows no coverage, but only whether the arguments could be made.

mod harness;

use super::invent::Inventor;
use super::recipe::{Kitchen, Recipe, work};
use super::{Catch, Failure, Hunt, Location, Trail, print, shrink};
use crate::Compiler;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, Command, Stdio};

/// What arguments borrow is never freed, so the process is renewed after this many cases.
const CASES_PER_PROCESS: usize = 2000;
/// A hunt ends when this many of its cases have crashed the process, or taken too much time or memory.
const MAX_LOST: usize = 3;
/// A case counts as one more for each so much work, and is not run if it has more than the second.
const WORK: (usize, usize) = (1024, 1 << 21);
const MAX_CORPUS: usize = 200;
const MAX_SHRINKING: usize = 1000;
/// Cases are sent together, as on a busy machine each turn between the processes is slow.
const BATCH: usize = 100;
/// A stretched case grows by at most this power of two.
const STRETCHED_BITS: u32 = 16;
/// So many cases of the first batch have the longest sequences.
const FILLED: usize = 2;
const CANNOT_CONFINE: &str = "this system cannot confine it; `--unconfined` runs it all the same";

pub struct Program {
    path: PathBuf,
    /// It can reach nothing outside its process.
    is_confined: bool,
}

impl Program {
    pub fn build(
        kitchen: Kitchen,
        callables: impl Iterator<Item = usize>,
        compiler: &dyn Compiler,
        is_confined: bool,
    ) -> Result<Program, String> {
        if is_confined && !cfg!(target_os = "linux") {
            return Err(CANNOT_CONFINE.to_owned());
        }
        let program = Program { path: link(harness::source(kitchen, callables), compiler)?, is_confined };
        match program.command().stdin(Stdio::null()).status() {
            Ok(status) if status.success() => Ok(program),
            Ok(status) if is_confined && status.code() == Some(1) => Err(CANNOT_CONFINE.to_owned()),
            Ok(status) => Err(format!("the program that calls it ends at once, with {status}")),
            Err(error) => Err(format!("the program that calls it does not start: {error}")),
        }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args((!self.is_confined).then_some("unconfined")).current_dir(self.path.with_file_name(""));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

/// It leaves out the calls that rustc refuses.
fn link(mut lines: harness::Lines, compiler: &dyn Compiler) -> Result<PathBuf, String> {
    loop {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for (line, _) in &lines {
            text += &format!("{line}\n");
            ends.push(text.len());
        }
        let complaints = match compiler.link_user(&text)? {
            Ok(program) => return Ok(program),
            Err(complaints) => complaints,
        };
        let refused = complaints.iter().map(|own| ends.partition_point(|end| *end <= own.offset));
        let refused: Vec<usize> = refused
            .filter(|at| lines.get(*at).is_some_and(|(line, is_optional)| *is_optional && !line.is_empty()))
            .collect();
        if refused.is_empty() {
            return Err(format!(
                "rustc refuses the program that calls it: {}",
                complaints.first().map_or("", |own| &own.message)
            ));
        }
        refused.into_iter().for_each(|at| lines[at].0.clear());
    }
}

#[derive(PartialEq)]
enum Answer {
    Returned,
    /// A maker gave no value, or panicked.
    Declined,
    Panicked(Location),
    Lost,
}

struct Runner<'a> {
    program: &'a Program,
    callable: usize,
    process: Option<(Child, BufReader<ChildStderr>)>,
    cases: usize,
}

/// Gives a catch for each place where it has panicked, and how many cases got as far as the call. Unless it is thorough, it
/// stops at the first.
pub fn hunt(kitchen: Kitchen, program: &Program, hunt: &Hunt, trail: &Trail, is_thorough: bool) -> (Vec<Catch>, usize) {
    let (callable, types) = (hunt.callable, kitchen.params(hunt.callable));
    let (mut runner, mut inventor) =
        (Runner { program, callable, process: None, cases: 0 }, Inventor::new(kitchen, hunt.steps));
    inventor.compared = [&hunt.numbers[..], &trail.compared].concat();
    let (mut corpus, mut catches, mut lost, mut calls) = (trail.corpus.clone(), Vec::<Catch>::new(), 0, 0);
    let (mut left, mut most_work) = (if types.is_empty() { 1 } else { hunt.steps as usize }, WORK.1);
    while left > 0 && lost <= MAX_LOST && (is_thorough || catches.is_empty()) {
        // The last of a batch is stretched.
        let case = |at: usize| inventor.arguments(&types, &corpus, (at == 0 && left > BATCH).then_some(STRETCHED_BITS));
        let mut batch: Vec<Vec<Recipe>> = (0..left.min(BATCH)).rev().map(case).collect();
        let is_first = left == hunt.steps as usize;
        left -= batch.len();
        left = left
            .saturating_sub(batch.iter().map(|args| work_of(args).min(WORK.1) / WORK.0).filter(|_| !is_thorough).sum());
        for (nth, args) in batch.iter_mut().rev().skip(1).take(if is_first { FILLED } else { 0 }).enumerate() {
            inventor.fill(args.iter_mut().zip(types.iter().copied()).collect(), usize::MAX, nth == 0);
        }
        batch.retain(|args| work_of(args) <= most_work);
        for (answer, args) in runner.run(&batch).into_iter().zip(batch) {
            calls += usize::from(matches!(answer, Answer::Returned | Answer::Panicked(_)));
            let is_known = |place: &Location| {
                catches
                    .iter()
                    .any(|own| !is_thorough || matches!(&own.failure, Failure::Panic(known) if known.is_at(place)))
            };
            match answer {
                Answer::Returned if corpus.len() < MAX_CORPUS && work_of(&args) < WORK.0 => corpus.push(args),
                Answer::Panicked(place) if !is_known(&place) => catches.extend(runner.catch(kitchen, args, place)),
                // Other inputs of that size would most likely take too long as well.
                Answer::Lost => (lost, most_work) = (lost + 1, most_work.min(work_of(&args) / 16).max(WORK.0)),
                _ => {}
            }
        }
    }
    (catches, calls)
}

fn work_of(args: &[Recipe]) -> usize {
    args.iter().map(work).fold(0, usize::saturating_add)
}

impl Runner<'_> {
    /// `None` if it panics only after what earlier cases have left in a `static`.
    fn catch(&mut self, kitchen: Kitchen, args: Vec<Recipe>, mut place: Location) -> Option<Catch> {
        let (callable, mut left) = (self.callable, MAX_SHRINKING);
        let mut fails = |args: &[Recipe]| {
            left = left.checked_sub(1 + work_of(args) / (4 * WORK.0))?;
            Some(match self.run(&[args.to_vec()]).pop()? {
                Answer::Panicked(own) if own.is_at(&place) => {
                    place = own;
                    true
                }
                answer => (answer != Answer::Lost).then_some(false)?,
            })
        };
        let args = shrink::shrink(kitchen, &kitchen.params(callable), args, &mut fails);
        self.stop();
        let Answer::Panicked(place) = self.run(std::slice::from_ref(&args)).pop()? else { return None };
        Some(Catch {
            failure: Failure::Panic(place),
            stack: vec![kitchen.catalog.callables[callable].id],
            calls: print::calls(kitchen, callable, &args),
        })
    }

    /// The answers end at one that is lost.
    fn run(&mut self, cases: &[Vec<Recipe>]) -> Vec<Answer> {
        let mut tape = Vec::new();
        for args in cases {
            let start = tape.len();
            tape.extend([0, self.callable as i128]);
            args.iter().for_each(|arg| harness::write(arg, &mut tape));
            tape[start] = (tape.len() - start - 1) as i128;
        }
        // If the process dies on the way, it has still answered the cases before.
        _ = self.send(&tape);
        let mut answers: Vec<Answer> = cases.iter().map_while(|_| self.receive()).collect();
        answers.extend((answers.len() < cases.len()).then_some(Answer::Lost));
        self.cases += cases.len();
        if answers.last() == Some(&Answer::Lost) || self.cases >= CASES_PER_PROCESS {
            self.stop();
        }
        answers
    }

    fn send(&mut self, tape: &[i128]) -> Option<()> {
        if self.process.is_none() {
            let mut child = self.program.command().stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().ok()?;
            let answers = BufReader::new(child.stderr.take()?);
            self.process = Some((child, answers));
        }
        let bytes: Vec<u8> = tape.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.process.as_mut()?.0.stdin.as_mut()?.write_all(&bytes).ok()
    }

    fn receive(&mut self) -> Option<Answer> {
        let (_, answers) = self.process.as_mut()?;
        // The other lines are the crate's own.
        let line = answers.split(b'\n').map_while(Result::ok).find(|line| line.first() == Some(&1))?;
        Some(match String::from_utf8_lossy(&line[1..]).splitn(4, '\t').collect::<Vec<_>>()[..] {
            ["returned"] => Answer::Returned,
            [line, column, message, file] => Answer::Panicked(Location {
                file: file.into(),
                line: line.parse().ok()?,
                column: column.parse().ok()?,
                message: message.to_owned(),
            }),
            _ => Answer::Declined,
        })
    }

    fn stop(&mut self) {
        self.cases = 0;
        if let Some((mut child, _)) = self.process.take() {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}
