#!/usr/bin/env python3
"""Time cold proofs: of tests/corpus/functional beside its twins under Frml and Dafny, and of tests/corpus/deeper.

The times are CPU seconds, with those of child processes, since other work on the machine changes them least.

Both peers must be on PATH; tests/corpus/peers/README.md says how to install them.
"""
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests/corpus"
TOOL = ROOT / "target/release/cargo-stipula"
RUNS = 3


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_seconds(command: list[object], success: str) -> float | None:
    """The least time of some runs, each with an empty cache, or None if the program is not verified."""
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as cache:
            start = children_seconds()
            done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  text=True, env=os.environ | {"STIPULA_CACHE": cache})
            times.append(children_seconds() - start)
        if success not in done.stdout:
            return None
    return min(times)


def proof_seconds(program: Path) -> float:
    seconds = best_seconds([TOOL, "check", "--strict", program], "Checked")
    if seconds is None:
        raise SystemExit(f"{program.name} is not wholly proven")
    return seconds


def main() -> None:
    build = ["cargo", "build", "--release", "-p", "cargo-stipula", "--target-dir", str(ROOT / "target")]
    subprocess.run(build, cwd=ROOT, check=True)
    ratios: dict[str, list[float]] = {"Frml": [], "Dafny": []}
    for program in sorted((CORPUS / "functional").glob("*.rs")):
        twin = CORPUS / "peers" / program.stem
        ours = proof_seconds(program)
        peers = {"Frml": best_seconds(["frml", "check", f"{twin}.frml"], "VERIFIED"),
                 "Dafny": best_seconds(["dafny", "/compile:0", f"{twin}.dfy"], ", 0 errors")}
        verified = {name: seconds for name, seconds in peers.items() if seconds}
        print(f"{program.stem:24}{ours:.3f} s", *(f"{name} {seconds:.3f} s" for name, seconds in verified.items()), sep="  ")
        for name, seconds in verified.items():
            ratios[name].append(seconds / ours)
    print(", ".join(f"{statistics.geometric_mean(column):.1f}x {name}" for name, column in ratios.items()))
    deeper = [proof_seconds(program) for program in sorted((CORPUS / "deeper").glob("*.rs"))]
    print(f"deeper: median {statistics.median(deeper):.3f} s, slowest {max(deeper):.3f} s")


if __name__ == "__main__":
    main()
