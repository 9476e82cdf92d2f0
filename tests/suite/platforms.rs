//! Other targets and C compilers, under emulators. `scripts/platforms` provides those, and Rust's library for each
//! target in the sysroot that `PLATFORMS_SYSROOT` names, and runs these tests.

use crate::corpus::{batch, programs};
use crate::harness::{Library, Project, ROOT, Run, program};
use std::path::Path;
use std::process::Command;

const MINGW: &str = "x86_64-w64-mingw32-gcc";

struct Platform {
    project: Project,
    target: &'static str,
    library: Library,
    /// The values of `CC` and `CFLAGS`.
    c: (String, &'static str),
    /// More arguments for rustc.
    options: Vec<String>,
    /// What stands before a program in the command that runs it.
    runner: String,
}

fn sysroot() -> String {
    format!("--sysroot={}", std::env::var("PLATFORMS_SYSROOT").expect("`scripts/platforms` runs these tests"))
}

impl Platform {
    fn new(target: &'static str, compiler: &str) -> Platform {
        let name = format!("platforms-{target}-{compiler}");
        let library = Library::build(&format!("{name}-library").replace(['.', ' ', '='], "-"), |cargo| {
            cargo.args(["--target", target]).env("CARGO_ENCODED_RUSTFLAGS", sysroot() + "\x1f-Cembed-bitcode=yes");
        });
        let (c, options, runner) = ((compiler.to_owned(), ""), Vec::new(), String::new());
        Platform { project: Project::new(&name), target, library, c, options, runner }
    }

    /// Linux on another processor, with Debian's cross compiler for `system`.
    fn emulated(target: &'static str, system: &str, qemu: &str) -> Platform {
        let (options, runner) = (vec![format!("-Clinker={system}-gcc")], format!("qemu-{qemu} -L /usr/{system}"));
        Platform { options, runner, ..Platform::new(target, &format!("{system}-gcc")) }
    }

    /// Windows. Rust needs one function that Wine 8 lacks.
    fn under_wine(target: &'static str, compiler: &str) -> Platform {
        let platform = Platform { runner: "wine".into(), ..Platform::new(target, compiler) };
        let source = "char SystemFunction036(void *, unsigned long);
                      int ProcessPrng(void *bytes, unsigned long long len) { return SystemFunction036(bytes, len); }";
        let mut gcc = platform.project.command(MINGW);
        gcc.arg(platform.project.write("random.c", source)).args(["-shared", "-obcryptprimitives.dll"]).succeeds();
        platform
    }

    fn rustc(&self, source: &Path) -> Command {
        let mut rustc = self.project.command("rustc");
        rustc.arg(source).args(["--edition=2024", "--target", self.target, &sysroot(), "-oprogram.exe"]);
        rustc.args(self.library.arguments("stipula")).args(&self.options);
        rustc.env("CC", &self.c.0).env("CFLAGS", self.c.1);
        rustc.envs(self.target.ends_with("msvc").then_some(("AR", "llvm-lib")));
        rustc
    }

    fn run(&self) -> Command {
        let mut command = self.project.command("timeout");
        command.arg("120").args(self.runner.split_whitespace()).arg("./program.exe");
        command
    }

    /// The programs that pass every kind of value across the boundary, and count allocations across traps.
    fn crosses(&self) {
        for name in ["values", "borrows", "heap", "pointers", "generics", "idioms", "units", "language"] {
            self.rustc(&program(name)).arg("-O").succeeds();
            self.run().succeeds();
        }
    }

    /// The corpus, optimised and with its proofs.
    fn runs_everything(&self) {
        self.crosses();
        for (folder, status) in [("functional", 0), ("infer", 0), ("meaning", 0), ("wrong", 101)] {
            let programs = programs(folder);
            self.rustc(&self.project.write("batch.rs", &batch(&programs))).arg("-O").succeeds();
            for (index, path) in programs.iter().enumerate() {
                let outcome = self.run().arg(index.to_string()).outcome();
                assert_eq!(outcome.code, Some(status), "{}: {}", path.display(), outcome.stderr);
            }
        }
    }

    /// Links `firmware.rs`, and returns its code as text.
    fn firmware(&self, floats: bool) -> String {
        self.rustc(&program("firmware"))
            .args(["-O", "-Cpanic=abort"])
            .args(floats.then_some("--cfg=floats"))
            .succeeds();
        self.project.command("llvm-objdump").args(["-d", "program.exe"]).succeeds().stdout
    }

    fn refuses_floats(&self) {
        self.rustc(&program("firmware")).arg("--cfg=floats").fails().says("set CC=clang");
    }
}

#[test]
#[ignore = "needs scripts/platforms"]
fn aarch64_linux() {
    Platform::emulated("aarch64-unknown-linux-gnu", "aarch64-linux-gnu", "aarch64").runs_everything();
}

#[test]
#[ignore = "needs scripts/platforms"]
fn armv7_linux() {
    Platform::emulated("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf", "arm").runs_everything();
}

#[test]
#[ignore = "needs scripts/platforms"]
fn i686_linux() {
    Platform::emulated("i686-unknown-linux-gnu", "i686-linux-gnu", "i386").runs_everything();
}

#[test]
#[ignore = "needs scripts/platforms"]
fn big_endian_powerpc64_linux() {
    Platform::emulated("powerpc64-unknown-linux-gnu", "powerpc64-linux-gnu", "ppc64").runs_everything();
}

#[test]
#[ignore = "needs scripts/platforms"]
fn static_musl() {
    let platform = Platform::new("x86_64-unknown-linux-musl", "musl-gcc");
    platform.runs_everything();
    platform.rustc(&program("heap")).args(["-O", "-Clto=fat"]).succeeds();
    platform.run().succeeds();
}

#[test]
#[ignore = "needs scripts/platforms"]
fn windows_with_mingw() {
    Platform::under_wine("x86_64-pc-windows-gnu", MINGW).runs_everything();
}

/// Without Microsoft's SDK, programs are linked against MinGW's lists of what Windows exports.
#[test]
#[ignore = "needs scripts/platforms"]
fn windows_with_clangs_cl_mode() {
    let mut platform = Platform::under_wine("x86_64-pc-windows-msvc", "clang-cl");
    let project = &platform.project;
    let compiler = project.script("clang-cl", "exec clang --driver-mode=cl \"$@\"");
    let exports = "_CxxThrowException __CxxFrameHandler3 __C_specific_handler memcmp memcpy memmove memset";
    project.write("vcruntime.def", &format!("LIBRARY vcruntime140.dll\nEXPORTS\n{}", exports.replace(' ', "\n")));
    project
        .command("llvm-dlltool")
        .args(["-m", "i386:x86-64", "-d", "vcruntime.def", "-l", "vcruntime.lib"])
        .succeeds();
    let system = ["kernel32", "ntdll", "userenv", "ws2_32", "dbghelp"].map(|name| (name, name));
    for (name, mingw) in [("msvcrt", "ucrtbase")].into_iter().chain(system) {
        std::fs::copy(format!("/usr/x86_64-w64-mingw32/lib/lib{mingw}.a"), project.path(&format!("{name}.lib")))
            .unwrap();
    }
    let libgcc = project.command(MINGW).arg("-print-libgcc-file-name").succeeds().stdout;
    std::fs::copy(libgcc.trim(), project.path("gcc.lib")).unwrap();
    let start = Path::new(ROOT).join("tests/programs/windows_start.c");
    project.command(&compiler).args(["-c", "-Zl", "-GS-", "-Fostart.obj", "--"]).arg(start).succeeds();
    platform.options = ["-Clinker=rust-lld", "-Clink-arg=start.obj", "-Clink-args=vcruntime.lib gcc.lib", "-L."]
        .map(String::from)
        .into();
    platform.c = (compiler.display().to_string(), "-GS- -Zl");
    platform.runs_everything();

    // The headers now take it for Microsoft's compiler, and use none of clang's extensions.
    platform.c.1 = "-GS- -Zl -U__clang__";
    platform.runs_everything();
}

#[test]
#[ignore = "needs scripts/platforms"]
fn an_x86_64_kernel_keeps_to_its_registers_and_its_stack() {
    for (compiler, floats) in [("gcc", false), ("clang", true)] {
        let mut platform = Platform::new("x86_64-unknown-none", compiler);
        let code = platform.firmware(floats);
        assert!(["%xmm", "%ymm", "%zmm", "%st", "cpuid"].iter().all(|word| !code.contains(word)), "{compiler}");
        assert!(!code.lines().any(|line| line.contains("-0x") && line.contains("(%rsp)")), "{compiler}: the red zone");
        // Nothing here would apply a position-independent program's relocations.
        platform.options.push("-Crelocation-model=static".into());
        platform.firmware(floats);
        platform.run().succeeds();
        if !floats {
            platform.refuses_floats();
        }
    }
}

#[test]
#[ignore = "needs scripts/platforms"]
fn an_aarch64_kernel_keeps_to_its_registers() {
    for (compiler, floats) in [("aarch64-linux-gnu-gcc", false), ("clang", true)] {
        let platform = Platform::new("aarch64-unknown-none-softfloat", compiler);
        let code = platform.firmware(floats);
        assert!(["\tq0,", "\td0,", "\tv0."].iter().all(|register| !code.contains(register)), "{compiler}");
        if !floats {
            platform.refuses_floats();
        }
    }
}

/// Floats come in the registers for them. The linker refuses RISC-V code of another ABI.
#[test]
#[ignore = "needs scripts/platforms"]
fn microcontrollers_with_floats() {
    let cases = [
        ("thumbv7em-none-eabihf", "arm-none-eabi-gcc"),
        ("thumbv7em-none-eabihf", "clang"),
        ("riscv32imafc-unknown-none-elf", "clang"),
    ];
    for (target, compiler) in cases {
        let platform = Platform::new(target, compiler);
        platform.firmware(true);
        let described = platform.project.command("readelf").args(["-hA", "program.exe"]).succeeds().stdout;
        assert!(described.contains("VFP registers") || described.contains("single-float ABI"), "{described}");
    }
}

#[test]
#[ignore = "needs scripts/platforms"]
fn webassembly() {
    let platform = Platform::new("wasm32-unknown-unknown", "clang");
    platform.rustc(&program("firmware")).args(["-O", "--crate-type=cdylib", "--cfg=floats"]).succeeds();
    let script = "const module = new WebAssembly.Module(require('fs').readFileSync('program.exe'));
                  process.exit(new WebAssembly.Instance(module).exports.check())";
    platform.project.command("timeout").args(["60", "node", "-e", script]).succeeds();
}
