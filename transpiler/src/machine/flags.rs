//! The flags that make a C compiler's code fit rustc's. `cc` gives only what follows from the target's name.
//!
//! A flag that the ABI or the environment needs is always passed, so a compiler that lacks it fails the build. One that
//! only allows more instructions, or tunes them, is left out where the compiler does not know it.

use super::Machine;

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Gcc,
    Clang,
    /// Microsoft's own, and not clang in its `cl` mode.
    Msvc,
}

#[derive(Default)]
pub struct Flags {
    pub needed: Vec<String>,
    pub if_supported: Vec<String>,
}

/// The features of x86 that a compiler uses for plain C, as LLVM names them. gcc 8 and clang 7 have each as `-m..`.
const X86: &str = "sse3 ssse3 sse4.1 sse4.2 popcnt lzcnt movbe bmi bmi2 avx avx2 fma f16c gfni avx512f avx512bw \
    avx512cd avx512dq avx512vl avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq";

const WASM: &str = "atomics bulk-memory mutable-globals nontrapping-fptoint sign-ext simd128";

/// LLVM's name for each floating-point unit of 32-bit ARM, with that of `-mfpu`. A later one includes an earlier one.
const ARM_UNITS: [(&str, &str); 5] = [
    ("vfp2", "vfpv2"),
    ("vfp3d16", "vfpv3-d16"),
    ("vfp4d16sp", "fpv4-sp-d16"),
    ("fp-armv8d16sp", "fpv5-sp-d16"),
    ("neon", "neon"),
];

impl Flags {
    fn need(&mut self, flags: &str) {
        self.needed.extend(flags.split(' ').map(str::to_owned));
    }

    fn need_if(&mut self, condition: bool, flags: &str) {
        if condition {
            self.need(flags);
        }
    }
}

impl Machine {
    pub fn flags(&self, compiler: Compiler) -> Flags {
        let mut flags = Flags::default();
        if compiler == Compiler::Msvc {
            self.msvc(&mut flags);
            return flags;
        }
        match self.option("target_arch") {
            "x86" | "x86_64" => self.x86(compiler, &mut flags),
            "aarch64" => self.aarch64(compiler, &mut flags),
            "arm" => self.arm(&mut flags),
            "riscv32" | "riscv64" => self.riscv(&mut flags),
            "wasm32" | "wasm64" => flags.needed.extend(self.switches(WASM)),
            "loongarch32" | "loongarch64" => {
                flags.need_if(self.abi.ends_with('s'), "-msoft-float");
                flags.if_supported.extend(self.switches("lsx lasx"));
            }
            _ => {
                flags.need_if(self.has("soft-float"), "-msoft-float");
                flags.need_if(self.abi.starts_with("elfv"), &format!("-mabi={}", self.abi));
            }
        }
        self.addressing(&mut flags);
        flags.need_if(self.frame_pointers, "-fno-omit-frame-pointer");
        // Some compilers add a stack protector by default, which needs a C library.
        flags.need_if(!self.has_system(), "-ffreestanding -fno-stack-protector");
        flags
    }

    /// `-mname` or `-mno-name` for each of these features that is decided.
    fn switches(&self, names: &str) -> Vec<String> {
        let switch = |name| Some(format!("-m{}{name}", if *self.features.get(name)? { "" } else { "no-" }));
        let mut switches: Vec<String> = names.split(' ').filter_map(switch).collect();
        // To turn a feature on turns on those below it, so what is off comes last.
        switches.sort_by_key(|switch| switch.starts_with("-mno-"));
        switches
    }

    fn addressing(&self, flags: &mut Flags) {
        let model = match (self.code_model, self.option("target_arch")) {
            (Some("small"), "riscv32" | "riscv64") => Some("medlow"),
            (Some("medium"), "riscv32" | "riscv64") => Some("medany"),
            // Position-independent code runs in the kernel's addresses as it is, and gcc refuses to be told both.
            (Some("kernel"), _) if self.relocation == "pic" => None,
            // gcc has had it only since version 13, and the linker reports a call that is out of range.
            (Some("medium"), "loongarch64") => return flags.if_supported.push("-mcmodel=medium".to_owned()),
            (model, _) => model,
        };
        flags.needed.extend(model.map(|model| format!("-mcmodel={model}")));
        // Windows and Apple's systems leave no choice.
        if !["windows", "uefi", "cygwin"].contains(&self.option("target_os")) && self.option("target_vendor") != "apple"
        {
            flags.need(match self.relocation.as_str() {
                "pic" => "-fPIC",
                "ropi" => "-fno-pic -fropi",
                "rwpi" => "-fno-pic -frwpi",
                "ropi-rwpi" => "-fno-pic -fropi -frwpi",
                _ => "-fno-pic",
            });
        }
    }

    fn x86(&self, compiler: Compiler, flags: &mut Flags) {
        if self.has("soft-float") {
            flags.need("-mno-mmx -mno-sse -mno-80387 -DSTP_SOFT_FLOAT");
            if compiler == Compiler::Clang {
                flags.need("-Xclang -target-feature -Xclang +soft-float");
                flags.if_supported.push("-ffp-eval-method=source".to_owned());
            }
        } else {
            flags.need_if(self.has("sse2") && self.option("target_arch") == "x86", "-msse2 -mfpmath=sse");
            flags.need_if(self.lacks("sse2"), "-mno-sse2");
            flags.needed.extend(self.switches(X86));
        }
        // That the processor has wider registers does not say that a kernel or firmware may use them.
        let is_forbidden = ["sse2", "avx", "avx2", "avx512f"].iter().any(|name| self.lacks(name));
        flags.need_if(is_forbidden || self.has("soft-float") || !self.has_system(), "-DSTP_NO_DISPATCH");
        flags.need_if(!self.red_zone, "-mno-red-zone");
        flags.if_supported.extend(self.cpu.iter().map(|cpu| format!("-mtune={cpu}")));
    }

    fn aarch64(&self, compiler: Compiler, flags: &mut Flags) {
        if self.lacks("neon") {
            flags.need("-mgeneral-regs-only -DSTP_SOFT_FLOAT");
            flags.if_supported.extend((compiler == Compiler::Clang).then(|| "-mabi=aapcs-soft".to_owned()));
        }
        flags.need_if(self.has("strict-align"), "-mstrict-align");
        flags.need_if(self.has("reserve-x18"), "-ffixed-x18");
        let extensions = ["dotprod", "sve", "sve2"].into_iter().filter(|name| self.has(name));
        let extensions: String = extensions.map(|name| format!("+{name}")).collect();
        if !extensions.is_empty() && self.option("target_vendor") != "apple" {
            flags.if_supported.push(format!("-march=armv8-a{extensions}"));
        }
        flags.if_supported.extend(self.cpu.iter().map(|cpu| format!("-mtune={cpu}")));
    }

    fn arm(&self, flags: &mut Flags) {
        let unit = ARM_UNITS.iter().rev().find(|(name, _)| self.has(name)).filter(|_| !self.has("soft-float"));
        flags.needed.extend(unit.map(|(_, name)| format!("-mfpu={name}")));
        match (self.option("target_abi"), unit) {
            ("eabihf", _) => flags.need("-mfloat-abi=hard"),
            ("eabi", Some(_)) => flags.need("-mfloat-abi=softfp"),
            ("eabi", None) => flags.need("-mfloat-abi=soft"),
            _ => {}
        }
        flags.need_if(self.has("strict-align"), "-mno-unaligned-access");
        flags.if_supported.extend(self.cpu.iter().map(|cpu| format!("-mtune={cpu}")));
    }

    fn riscv(&self, flags: &mut Flags) {
        let is_implied = |name: &str| self.abi.ends_with(name) || (name == "f" && self.abi.ends_with('d'));
        let letters = ["m", "a", "f", "d", "c"].into_iter().filter(|name| self.has(name) || is_implied(name));
        let (bits, base) = (self.option("target_pointer_width"), if self.has("e") { "e" } else { "i" });
        flags.need(&format!("-march=rv{bits}{base}{}", letters.collect::<String>()));
        flags.need_if(!self.abi.is_empty(), &format!("-mabi={}", self.abi));
    }

    fn msvc(&self, flags: &mut Flags) {
        let has_all = |names: &str| names.split(' ').all(|name| self.has(name));
        let levels = [
            ("-arch:AVX512", "avx2 bmi bmi2 fma lzcnt avx512f avx512bw avx512cd avx512dq avx512vl"),
            ("-arch:AVX2", "avx2 bmi bmi2 fma lzcnt"),
            ("-arch:AVX", "avx"),
        ];
        flags.needed.extend(levels.iter().find(|(_, names)| has_all(names)).map(|(flag, _)| (*flag).to_owned()));
        flags.need_if(self.has("soft-float"), "-DSTP_SOFT_FLOAT");
        flags.need("-utf-8");
    }
}
