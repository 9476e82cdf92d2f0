#!/usr/bin/env python3
"""Time the published crates that `scan.py units` makes units of, beside their own release builds.

Each figure is how many times as fast the unit is. The crate's own build has no overflow checks, and `checked` has them.
"""
import shutil
from pathlib import Path

import run
import scan

PROGRAM = scan.PACKAGE / "calls.rs"


def build(name: str, are_units: bool, variables: dict[str, str]) -> Path:
    copies = run.WORK / name / "crates"
    shutil.rmtree(copies, ignore_errors=True)
    paths = {crate: scan.edited(crate, scan.EDITS[crate], str(copies)) if are_units else scan.source_of(crate)
             for crate in scan.EDITS}
    return run.build_package(name, [PROGRAM], paths, variables)


def main() -> None:
    builds = {"release": build("published", False, {})}
    builds["checked"] = build("published-checked", False, {"CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS": "true"})
    builds |= {name: build(f"units-{name}", True, run.STIPULA_BUILDS[name]) for name in ("stipula", "clang")}
    others = list(builds)[1:]
    run.print_row("", ["release ns", *others])
    for name, times in run.measure(PROGRAM, builds, rounds=3).items():
        run.print_row(name, [str(times["release"]), *(f"{times['release'] / times[build]:.2f}" for build in others)])


if __name__ == "__main__":
    main()
