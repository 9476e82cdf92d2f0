#!/usr/bin/env python3
"""Time a cold proof of each program in tests/corpus/functional, beside its twins under Frml and Dafny.

Both must be on PATH; tests/corpus/peers/README.md says how to install them.
"""
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests/corpus"
TOOL = ROOT / "target/release/cargo-stipula"


def best_seconds(command: list[object], success: str) -> float | None:
    """The least wall time of three runs, each with an empty cache, or None if the program is not verified."""
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as cache:
            start = time.perf_counter()
            done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  text=True, env=os.environ | {"STIPULA_CACHE": cache})
            times.append(time.perf_counter() - start)
        if success not in done.stdout:
            return None
    return min(times)


def main() -> None:
    build = ["cargo", "build", "--release", "-p", "cargo-stipula", "--target-dir", str(ROOT / "target")]
    subprocess.run(build, cwd=ROOT, check=True)
    ratios: dict[str, list[float]] = {"Frml": [], "Dafny": []}
    for program in sorted((CORPUS / "functional").glob("*.rs")):
        twin = CORPUS / "peers" / program.stem
        ours = best_seconds([TOOL, "check", "--strict", program], "Checked")
        if ours is None:
            raise SystemExit(f"{program.name} is not wholly proven")
        peers = {"Frml": best_seconds(["frml", "check", f"{twin}.frml"], "VERIFIED"),
                 "Dafny": best_seconds(["dafny", "/compile:0", f"{twin}.dfy"], ", 0 errors")}
        verified = {name: seconds for name, seconds in peers.items() if seconds}
        print(f"{program.stem:24}{ours:.3f} s", *(f"{name} {seconds:.3f} s" for name, seconds in verified.items()), sep="  ")
        for name, seconds in verified.items():
            ratios[name].append(seconds / ours)
    print(", ".join(f"{statistics.geometric_mean(column):.1f}x {name}" for name, column in ratios.items()))


if __name__ == "__main__":
    main()
