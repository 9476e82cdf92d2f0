//! Solvers that misbehave, and caches that are damaged. The stand-ins are shell scripts.
#![cfg(target_os = "linux")]

use crate::logic::notation::Question;
use crate::logic::{options, z3};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use stipula_discharge::logic::Decider;
use stipula_discharge::solver::{Cache, SolverOptions, Solvers};
use stipula_ir::Cause;
use tempfile::TempDir;

const TRUE: &str = "|a: u32, b: u32| [(a ^ b) ^ b == a]";
const FALSE: &str = "|x: u8| [x < 255]";
const HARD: &str = "|a: u64, b: u64| [a > 1, b > 1, (a ^ 1) * (b ^ 2) != 1000000016000000063 || a | b > 8589934592]";

fn solve(solvers: &Solvers, text: &str) -> Result<(), Cause> {
    let (mut question, goal) = Question::read(text);
    Decider::new(solvers).solve(&mut question.terms, &question.facts, goal)
}

/// A script that stands in for the solver, and notes its process number at each start.
struct Mock(TempDir);

impl Mock {
    fn new(body: &str) -> Mock {
        let mock = Mock(tempfile::Builder::new().prefix("a solver é").tempdir().unwrap());
        mock.rewrite(body);
        mock
    }

    /// Speaks the protocol, but for what it does when it is asked to solve.
    fn answering(action: &str) -> Mock {
        Mock::new(&format!(
            r#"while read -r line; do case "$line" in
                 "(echo "*) echo end-of-answer;;
                 *:version*) echo '(:version "0.0")';;
                 *:reason-unknown*) echo '(:reason-unknown "canceled")';;
                 "(check-sat)") {action};;
               esac; done"#
        ))
    }

    fn real() -> Mock {
        Mock::new(&format!("exec '{}' \"$@\"", z3().identity().unwrap().0.display()))
    }

    /// Another process writes the script: a file that this one holds open cannot be run while any thread forks.
    fn rewrite(&self, body: &str) {
        let script = format!("#!/bin/sh\nlog=\"$(dirname \"$0\")/starts\"\necho $$ >> \"$log\"\n{body}\n");
        let mut write = Command::new("sh");
        write.args(["-c", "printf %s \"$1\" > \"$0\" && chmod +x \"$0\""]).arg(self.path("z3")).arg(script);
        assert!(write.status().unwrap().success());
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn solvers(&self, budget_ms: u32) -> Solvers {
        Solvers::new(SolverOptions {
            program: Some(self.path("z3")),
            budget_ms,
            cache: Some(self.path("cache")),
            ..options()
        })
    }

    fn starts(&self) -> Vec<String> {
        fs::read_to_string(self.path("starts")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn entries(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path("cache")).into_iter().flatten().map(|file| file.unwrap().path());
        files.filter(|path| path.file_name().unwrap().len() == 64).collect()
    }

    fn assert_all_ended(&self) {
        let is_gone =
            |id: &String| fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, |stat| stat.contains(") Z "));
        eventually(|| self.starts().iter().all(is_gone));
    }
}

fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(20), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_chosen_solver_that_is_missing_has_no_substitute() {
    for program in ["/no/such/z3", "no-such-z3"] {
        let solvers = Solvers::new(SolverOptions { program: Some(program.into()), ..options() });
        assert_eq!((solve(&solvers, TRUE), solvers.identity()), (Err(Cause::SolverMissing), None));
    }
    assert_eq!(solve(&crate::logic::no_solver(), TRUE), Err(Cause::SolverOff));
}

#[test]
fn only_a_clean_unsat_proves() {
    assert_eq!(solve(&Mock::answering("echo unsat").solvers(500), FALSE), Ok(()));
    for action in [
        "echo '(error \"line 3\")'; echo unsat",
        "echo unsat; echo '(error \"line 3\")'",
        "echo warning >&2; echo unsat",
        "echo unsat; echo unsat",
        "echo unsatisfiable",
        "echo unsat; exit",
        "echo unknown; exit",
        "printf '\\377\\0\\n'",
        "kill -9 $$",
        "yes unsat",
        "cat /dev/zero",
        ":",
    ] {
        let mock = Mock::answering(action);
        let solvers = mock.solvers(5000);
        assert!(matches!(solve(&solvers, FALSE), Err(Cause::SolverFailed(_))), "{action}");
        assert_eq!(mock.entries().len(), 1, "only the version is cached after {action}");
        mock.assert_all_ended();
    }
}

#[test]
fn a_guess_that_the_solver_does_not_settle_is_dropped() {
    for action in ["echo unknown", "exit"] {
        let (mock, (mut question, first)) = (Mock::answering(action), Question::read(FALSE));
        let guesses = [first, question.more("x > 0")];
        assert_eq!(Decider::new(&mock.solvers(5000)).sift(&mut question.terms, &[], &guesses), [false; 2], "{action}");
    }
}

#[test]
fn a_program_that_is_no_solver_is_started_once() {
    for body in ["exit 1", "echo unsat", "yes unsat", "exec sleep 600"] {
        let mock = Mock::new(body);
        let solvers = mock.solvers(500);
        assert!((0..3).all(|_| matches!(solve(&solvers, FALSE), Err(Cause::SolverFailed(_)))), "{body}");
        assert_eq!((mock.starts().len(), mock.entries().len()), (1, 0), "{body}");
        mock.assert_all_ended();
    }
    let solvers = Solvers::new(SolverOptions {
        program: Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml")),
        ..options()
    });
    assert!(matches!(solve(&solvers, FALSE), Err(Cause::SolverFailed(reason)) if reason.contains("started")));
}

#[test]
fn a_solver_that_hangs_is_killed_with_its_children_and_not_asked_again() {
    for action in ["sleep 600 & echo $! >> \"$log\"; wait", "while :; do :; done"] {
        let mock = Mock::answering(action);
        let solvers = mock.solvers(50);
        assert_eq!([(); 2].map(|()| solve(&solvers, FALSE)), [(); 2].map(|()| Err(Cause::OutOfBudget)));
        assert_eq!(mock.entries().len(), 2);
        mock.assert_all_ended();
    }
}

/// Runs itself again as the build that is killed.
#[test]
fn a_killed_build_leaves_no_solver() {
    const VARIABLE: &str = "STIPULA_TEST_HANGING_SOLVER";
    if let Some(program) = std::env::var_os(VARIABLE) {
        let solvers = Solvers::new(SolverOptions { program: Some(program.into()), budget_ms: 30_000, ..options() });
        return drop(solve(&solvers, FALSE));
    }
    let mock = Mock::answering("echo $$ >> \"$log\"; exec sleep 600");
    let mut build = Command::new(std::env::current_exe().unwrap());
    build.arg("a_killed_build_leaves_no_solver").env(VARIABLE, mock.path("z3")).stdout(Stdio::null());
    let mut build = build.spawn().unwrap();
    eventually(|| mock.starts().len() == 2);
    build.kill().and_then(|()| build.wait()).unwrap();
    mock.assert_all_ended();
}

#[test]
fn the_budget_ends_a_hard_question_before_the_clock_does() {
    let mock = Mock::real();
    let solvers = mock.solvers(100);
    assert_eq!(solve(&solvers, HARD), Err(Cause::OutOfBudget));
    assert_eq!((solve(&solvers, TRUE), mock.starts().len()), (Ok(()), 1));
}

#[test]
fn a_process_outlives_the_thread_that_first_needed_it() {
    let mock = Mock::real();
    let solvers = mock.solvers(500);
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| solve(&solvers, TRUE)).join().unwrap()), Ok(()));
    assert_eq!((solve(&solvers, FALSE), mock.starts().len()), (Err(Cause::NotImplied), 1));
    drop(solvers);
    mock.assert_all_ended();
}

fn assert_right_answers(solvers: &Solvers) {
    solvers.warm_up();
    assert_eq!([TRUE, FALSE].map(|text| solve(solvers, text)), [Ok(()), Err(Cause::NotImplied)]);
}

/// The system's, which `scripts/test` installs. Debian 12 has 4.8.12.
#[test]
fn an_old_solver_gives_right_answers() {
    assert_right_answers(&Solvers::new(SolverOptions { program: Some("/usr/bin/z3".into()), ..options() }));
}

#[test]
fn a_warm_run_starts_no_solver_until_the_budget_or_the_solver_changes() {
    let mock = Mock::real();
    for (budget_ms, starts) in [(500, 1), (500, 1), (400, 2), (400, 2)] {
        assert_right_answers(&mock.solvers(budget_ms));
        assert_eq!(mock.starts().len(), starts);
    }
    fs::rename(Mock::answering("echo sat").path("z3"), mock.path("z3")).unwrap();
    assert_eq!(solve(&mock.solvers(500), TRUE), Err(Cause::NotImplied));
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let mock = Mock::real();
    assert_right_answers(&mock.solvers(500));
    let proof =
        mock.entries().iter().map(|entry| fs::read(entry).unwrap()).find(|text| text.ends_with(b"\nunsat")).unwrap();
    let damages: [&dyn Fn(String) -> Vec<u8>; 4] =
        [&|_| Vec::new(), &|_| vec![0xff; 80], &|text| text.replace("\nsat model", "\nunsat").into(), &|_| {
            proof.clone()
        }];
    for damage in damages {
        let starts = mock.starts().len();
        mock.entries().iter().for_each(|entry| fs::write(entry, damage(fs::read_to_string(entry).unwrap())).unwrap());
        assert_right_answers(&mock.solvers(500));
        assert_eq!(mock.starts().len(), starts + 1);
    }
}

/// No one can write below a file or in `/proc`, not even the superuser, whom permissions would not stop.
#[test]
fn a_cache_that_cannot_be_written_changes_no_answer() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for folder in [file.path().join("cache"), "/proc/self".into()] {
        assert_right_answers(&Solvers::new(SolverOptions { cache: Some(folder), ..options() }));
    }
}

#[test]
fn many_runs_share_one_cache() {
    let mock = Mock::real();
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| assert_right_answers(&mock.solvers(500)))));
    assert_eq!(fs::read_dir(mock.path("cache")).unwrap().count(), mock.entries().len() + 1);
}

#[test]
fn pruning_removes_only_entries_that_are_old_and_unused() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Cache::new(Some(folder.path().to_owned()));
    let [old, used, new] = ["old", "used", "new"].map(|name| Cache::key(&[name]));
    [&old, &used].into_iter().for_each(|key| open().write(key, "answer"));
    ["notes.txt", ".stipula-partial-1"].into_iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    for file in fs::read_dir(folder.path()).unwrap() {
        File::open(file.unwrap().path())
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_hours(40 * 24))
            .unwrap();
    }
    assert!(open().read(&used).is_some());
    open().write(&new, "answer");
    let left = [&old, &used, &new, "notes.txt", ".stipula-partial-1"].map(|name| folder.path().join(name).exists());
    assert_eq!(left, [false, true, true, true, false]);
}
