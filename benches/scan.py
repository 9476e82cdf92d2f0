#!/usr/bin/env python3
"""Measure `cargo stipula scan` on the published crates that benches/crates depends on.

  scan.py verdicts [CRATE..]   the shares read and decided, and the time with an empty proof cache
  scan.py fuzz [CRATE..]       call each public function as plain Rust, and run the tests of --tests
  scan.py units [CRATE..]      make a unit in a copy of each crate, and run the crate's own tests as C

It uses target/release/cargo-stipula, or the program in STIPULA_TOOL. FUZZ_CASES sets the cases for each function.
"""
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "benches/crates"
TOOL = os.environ.get("STIPULA_TOOL", ROOT / "target/release/cargo-stipula")
CRATES = list(tomllib.loads((PACKAGE / "Cargo.toml").read_text())["dependencies"])
# Of these crates, only the functions in this module count.
MODULES = {"smoltcp": "smoltcp::wire::"}
FUZZ_CASES = int(os.environ.get("FUZZ_CASES", 1000))

# For each crate, the edits that make units of it: a file, how a line starts, and what the first such line
# becomes. `{}` stands for the line, and no text for the file's end. The dependency in Cargo.toml is one more line.
OPEN = "stipula::block! {{ {}"
CLOSE = "}} {}"
WHOLE = "stipula::block! {{ {} }}"
PLAIN = "#[plain] {}"
EDITS: dict[str, list[tuple[str, str, str]]] = {
    "adler2": [("src/lib.rs", "mod algo;", OPEN), ("src/lib.rs", "/// Calculates the Adler-32 checksum of a `BufRead`", CLOSE)],
    "base64": [("src/lib.rs", "pub mod engine;", OPEN), ("src/lib.rs", "pub mod prelude;", CLOSE),
               ("src/engine/mod.rs", "    fn encode_string<", PLAIN)],
    "cobs": [("src/lib.rs", "mod enc;", OPEN), ("src/lib.rs", "#[cfg(test)]", CLOSE)],
    "crc16": [("src/lib.rs", "use core::default::Default;", "extern crate stipula; " + OPEN), ("src/lib.rs", "", CLOSE)],
    "leb128": [("src/lib.rs", "#[doc(hidden)]", OPEN), ("src/lib.rs", "/// A module for reading", CLOSE)],
    "pid": [("src/lib.rs", "use num_traits", OPEN), ("src/lib.rs", "#[cfg(test)]", CLOSE)],
    "hex": [("src/lib.rs", "mod error;", OPEN), ("src/lib.rs", "#[cfg(test)]", CLOSE)],
    "utf8parse": [("src/lib.rs", "mod types;", WHOLE)],
    "miniz_oxide": [("src/lib.rs", "pub mod inflate;", OPEN), ("src/lib.rs", "", CLOSE),
                    ("src/shared.rs", "pub fn update_adler32", PLAIN), ("src/inflate/core.rs", "fn apply_match", PLAIN)],
    "base32": [("src/lib.rs", "#[derive(Copy, Clone)]", OPEN), ("src/lib.rs", "#[cfg(doctest)]", CLOSE)],
    "ihex": [("src/lib.rs", "mod checksum;", OPEN), ("src/lib.rs", "mod writer;", CLOSE)],
    "oorandom": [("src/lib.rs", "use core::ops::Range;", "{} stipula::block! {{"), ("src/lib.rs", "#[cfg(test)]", CLOSE)],
    "rustc-hash": [("src/lib.rs", "/// A speedy hash algorithm", OPEN), ("src/lib.rs", "#[cfg(test)]", CLOSE)],
    "fnv": [("lib.rs", "/// An implementation of the Fowler", "extern crate stipula; " + OPEN), ("lib.rs", "/// A builder for default FNV", CLOSE)],
}
# What only benchmarks and examples need takes minutes to build.
UNNEEDED = tuple(f"dev-dependencies.{name}" for name in ("criterion", "clap", "faster-hex", "rustc-hex", "serde", "version"))
# That test of ihex fails without Stipula too.
TESTS = {"utf8parse": ["--test=utf-8-demo"], "leb128": ["--test=quickchecks"],
         "ihex": ["--tests", "--", "--skip=all_newline_formats"]}


def run(command: list[object], folder: Path, **variables: object) -> tuple[subprocess.CompletedProcess, float]:
    """Also gives the processor time of the command and its children."""
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = used()
    environment = os.environ | {"CARGO_PROFILE_DEV_DEBUG": "false"} | {name: str(value) for name, value in variables.items()}
    done = subprocess.run([str(word) for word in command], cwd=folder, env=environment, capture_output=True, text=True)
    return done, used() - before


def source_of(crate: str) -> Path:
    packages = json.loads(run(["cargo", "metadata", "--format-version=1"], PACKAGE)[0].stdout)["packages"]
    return next(Path(package["manifest_path"]).parent for package in packages if package["name"] == crate)


def scan(crate: str, *flags: object) -> tuple[list[dict], str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "scan.json"
        command = [TOOL, "scan", "-p", crate, "--discharge-output", report, *flags]
        done, processor = run(command, PACKAGE, STIPULA_CACHE=Path(scratch) / "cache")
        if done.returncode != 0:
            sys.exit(done.stderr)
        return json.loads(report.read_text())["functions"], done.stderr, processor


def tally(functions: list[dict]) -> list[int]:
    """All functions, those that a better reader could read, those read, and those of each verdict but the last."""
    verdicts = [function["verdict"] for function in functions]
    excused = sum(function.get("construct", {}).get("code") in ("unsafe", "procedural-macro") for function in functions)
    counts = [verdicts.count(verdict) for verdict in ("never_panics", "panics", "open")]
    return [len(functions), len(functions) - excused, sum(counts), *counts]


def row(name: str, counts: list[int], rest: str) -> str:
    total, readable, read, safe, panics, undecided = counts
    return (f"| {name} | {total} | {safe} | {panics} | {undecided} | {read / readable:.0%} | "
            f"{(safe + panics) / total:.0%} | {rest} |")


def verdicts(crates: list[str]) -> None:
    print("| Crate | Functions | Never panic | Panic | Open | Read | Decided | Lines | Processor time |")
    rows, all_lines, all_time = [], 0, 0.0
    for crate in crates:
        functions, _, processor = scan(crate)
        lines = len({(own["file"], line) for own in functions for line in range(own["line"], own["last_line"] + 1)})
        rows.append(tally([own for own in functions if own["function"].startswith(MODULES.get(crate, ""))]))
        all_lines, all_time = all_lines + lines, all_time + processor
        print(row(crate, rows[-1], f"{lines} | {processor:.1f} s"), flush=True)
    print(row("all", [sum(column) for column in zip(*rows)], f"{all_lines} | {all_time:.1f} s"))


def fuzz(crates: list[str]) -> None:
    (PACKAGE / "tests").mkdir(exist_ok=True)
    try:
        for crate in crates:
            tests = PACKAGE / f"tests/{crate}_panics.rs"
            _, remarks, _ = scan(crate, "--fuzz", FUZZ_CASES, "--tests", tests)
            tested = run(["cargo", "test", "--test", tests.stem], PACKAGE)[0]
            print(remarks.strip().splitlines()[-1], (tested.stdout or tested.stderr).strip().splitlines()[-1], flush=True)
    finally:
        shutil.rmtree(PACKAGE / "tests")


def edited(crate: str, edits: list[tuple[str, str, str]], scratch: str) -> Path:
    copy = Path(shutil.copytree(source_of(crate), Path(scratch) / crate, ignore=shutil.ignore_patterns("Cargo.lock")))
    tables = (copy / "Cargo.toml").read_text().split("\n[")
    tables = [table for table in tables if not table.startswith(UNNEEDED)]
    (copy / "Cargo.toml").write_text("\n[".join(tables + [f"dependencies.stipula]\npath = {json.dumps(str(ROOT))}\n"]))
    for name, text, template in edits:
        lines = (copy / name).read_text().split("\n")
        at = next(at for at, line in enumerate(lines) if line.startswith(text)) if text else -1
        lines[at] = template.format(lines[at])
        (copy / name).write_text("\n".join(lines))
    return copy


def units(crates: list[str]) -> None:
    for crate in (crate for crate in crates if crate in EDITS):
        with tempfile.TemporaryDirectory() as scratch:
            copy, out = edited(crate, EDITS[crate], scratch), Path(scratch) / "out"
            done = run(["cargo", "test", "--lib", *TESTS.get(crate, [])], copy, CARGO_TARGET_DIR=PACKAGE / "target", STIPULA_RUN="c",
                       STIPULA_OUT=out)[0]
            if done.returncode != 0:
                print(f"{crate} fails:\n{done.stdout[-2000:]}{done.stderr[done.stderr.find('error'):][:3000]}")
                continue
            passed = sum(int(line.split()[3]) for line in done.stdout.splitlines() if line.startswith("test result"))
            functions = [own for path in out.rglob("discharge.json") for own in json.loads(path.read_text())["functions"]]
            ways = [way for _, way in {(own["function"], own["runs"]) for own in functions if "runs" in own}]
            print(f"| {crate} | {len(EDITS[crate]) + 1} lines | {passed} tests | {ways.count('c')} of {len(ways)} entries in C |",
                  flush=True)


if __name__ == "__main__":
    modes = {mode.__name__: mode for mode in (verdicts, fuzz, units)}
    if len(sys.argv) < 2 or sys.argv[1] not in modes:
        sys.exit(__doc__)
    modes[sys.argv[1]](sys.argv[2:] or CRATES)
