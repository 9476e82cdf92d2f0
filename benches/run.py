#!/usr/bin/env python3
"""Time the generated code beside the same source as plain Rust.

Each figure is how many times as fast a build is as Rust with overflow checks on. Every build must give the same
checksums. Runs of the builds alternate, and the fastest run of each counts.
"""
import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target/benchmark"
BENCHES = ROOT / "benches"
GROUPS = {"loops/0": ROOT / "tests/corpus/speed"} | {
    folder.relative_to(BENCHES).as_posix(): folder
    for kind in ("loops", "workloads") for folder in sorted((BENCHES / kind).iterdir())}

RUST_BUILDS = {
    "checked": ["-Coverflow-checks=on"],
    "release": [],
    "native": ["-Coverflow-checks=on", "-Ctarget-cpu=native"],
}
STIPULA_BUILDS = {
    "stipula": {"CC": "gcc"},
    "as-c": {"CC": "gcc", "STIPULA_RUN": "c"},
    "as-rust": {"CC": "gcc", "STIPULA_RUN": "rust"},
    "untuned": {"CC": "gcc", "STIPULA_TUNE": "0"},
    "clang": {"CC": "clang"},
}
CONTRACT_LINE = re.compile(r"^\s*#\[(stipula::contracts|requires|ensures|invariant)\b.*$", re.M)


def write_sources(folder: Path, programs: list[Path], plain: bool) -> None:
    shutil.copytree(BENCHES / "harness", folder / "harness", dirs_exist_ok=True)
    for program in programs:
        text = program.read_text()
        (folder / program.name).write_text(CONTRACT_LINE.sub("", text) if plain else text)


def build_rust(name: str, programs: list[Path]) -> Path:
    folder = WORK / name
    write_sources(folder, programs, plain=True)
    for program in programs:
        command = ["rustc", "--edition=2024", "-Copt-level=3", *RUST_BUILDS[name], program.name]
        subprocess.run(command, cwd=folder, check=True)
    return folder


def build_stipula(name: str, programs: list[Path]) -> Path:
    return build_package(name, programs, {"stipula": ROOT}, STIPULA_BUILDS[name])


def build_package(name: str, programs: list[Path], dependencies: dict[str, Path], variables: dict[str, str]) -> Path:
    folder = WORK / name
    write_sources(folder, programs, plain=False)
    bins = "".join(f'[[bin]]\nname = "{program.stem}"\npath = "{program.name}"\n' for program in programs)
    paths = "".join(f"{crate} = {{ path = {json.dumps(str(path))} }}\n" for crate, path in dependencies.items())
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "benchmark"\nversion = "0.0.0"\nedition = "2024"\n[workspace]\n'
        f"[dependencies]\n{paths}{bins}")
    command = ["cargo", "build", "--quiet", "--release", "--target-dir", str(WORK / "cargo")]
    # The programs are not written to be proven, so their warnings are no news.
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    for program in programs:
        shutil.copy(WORK / "cargo/release" / program.stem, folder)
    return folder


def measure(program: Path, builds: dict[str, Path], rounds: int) -> dict[str, dict[str, int]]:
    """The least nanoseconds of each timed part of a program, by build."""
    times: dict[str, dict[str, int]] = {}
    checksums: dict[str, str] = {}
    for _ in range(rounds):
        for build, folder in builds.items():
            for line in subprocess.check_output([folder / program.stem], text=True).splitlines():
                loop, checksum, nanoseconds = [program.stem, *line.split()][-3:]
                if checksums.setdefault(loop, checksum) != checksum:
                    sys.exit(f"{loop}: the {build} build gives another result")
                best = times.setdefault(loop, {})
                best[build] = min(int(nanoseconds), best.get(build, sys.maxsize))
    return times


def print_row(label: str, cells: list[str]) -> None:
    print(f"{label:20}", *(f"{cell:>10}" for cell in cells), flush=True)


def main() -> None:
    others = [*RUST_BUILDS, *STIPULA_BUILDS][1:]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help="batches, such as workloads/2, or file names without `.rs`")
    parser.add_argument("--builds", nargs="+", choices=others, default=others)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    groups = {group: [path for path in sorted(folder.glob("*.rs"))
                      if not args.programs or {group, path.stem} & set(args.programs)]
              for group, folder in GROUPS.items()}
    programs = [program for group in groups.values() for program in group]
    builds = {name: (build_rust if name in RUST_BUILDS else build_stipula)(name, programs)
              for name in ["checked", *args.builds]}
    print_row("", ["checked ns", *args.builds])
    for group, members in groups.items():
        rows: list[list[float]] = []
        for program in members:
            for loop, times in measure(program, builds, args.rounds).items():
                rows.append([times["checked"] / times[build] for build in args.builds])
                print_row(loop, [str(times["checked"]), *(f"{ratio:.2f}" for ratio in rows[-1])])
        if rows:
            print_row(f"mean of {group}", ["", *(f"{statistics.geometric_mean(column):.2f}" for column in zip(*rows))])


if __name__ == "__main__":
    main()
