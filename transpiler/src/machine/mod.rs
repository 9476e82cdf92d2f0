//! The machine that rustc makes code for, read from the LLVM IR that it writes for [`PROBE`]. No other output of stable
//! rustc tells what a target implies, such as its code model, or that it has no red zone and no float registers.

mod flags;

pub use flags::Compiler;

use crate::layout::DataModel;
use std::collections::BTreeMap;
use stipula_ir::{Cfg, cfg_value};

/// A crate that any target can compile. No alignment is a printable character, so LLVM writes each as `\XX`.
pub const PROBE: &str = r#"
    #![no_std]
    #[unsafe(no_mangle)]
    pub static stipula_data: [u8; 7] = [
        align_of::<u16>() as u8, align_of::<u32>() as u8, align_of::<u64>() as u8, align_of::<u128>() as u8,
        align_of::<f32>() as u8, align_of::<f64>() as u8, cfg!(target_endian = "big") as u8,
    ];
    #[unsafe(no_mangle)]
    pub extern "C" fn stipula_code() {}
"#;

/// By LLVM's number for each.
const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];

#[derive(Clone, Debug, Hash)]
pub struct Machine {
    pub data: DataModel,
    /// The options of the `cfg` set that describe the target.
    cfg: Cfg,
    /// The processor, if `-C target-cpu` names one.
    cpu: Option<String>,
    /// Each feature that is known to be on or off, by LLVM's name.
    features: BTreeMap<String, bool>,
    /// Empty where the architecture has only one.
    abi: String,
    code_model: Option<&'static str>,
    /// As in `-C relocation-model`, with `pic` for `pie` too.
    relocation: String,
    red_zone: bool,
    frame_pointers: bool,
}

impl Machine {
    /// `options` are the arguments under which rustc wrote the IR, each as one word such as `-Ctarget-cpu=native`.
    pub fn read(ir: &str, cfg: &Cfg, options: &[String]) -> Option<Machine> {
        let last = |prefix: &str| options.iter().rev().find_map(|option| option.strip_prefix(prefix));
        let attributes = ir.lines().find(|line| line.starts_with("attributes #0 "))?;
        let attribute = |name: &str| quoted_after(attributes, &format!("\"{name}\"="));
        let module_flag = |name: &str| Some(ir.split_once(&format!("!\"{name}\", "))?.1.split_once('}')?.0);

        // The `cfg` set has what the processor implies, and the IR what is turned off or has no stable name.
        let implied = cfg.iter().filter(|(name, _)| name == "target_feature").filter_map(|(_, value)| value.as_deref());
        let implied = implied.map(|name| (if name == "bmi1" { "bmi" } else { name }, true));
        let named = attribute("target-features").unwrap_or_default().split(',');
        let named = named.filter_map(|feature| Some((feature.get(1..)?, feature.starts_with('+'))));
        let code_model = module_flag("Code Model").and_then(|value| value.strip_prefix("i32 ")?.parse::<usize>().ok());
        let relocation = last("-Crelocation-model=").filter(|model| model.starts_with('r'));
        Some(Machine {
            data: read_data(ir)?,
            cfg: cfg.iter().filter(|(name, _)| name.starts_with("target_")).cloned().collect(),
            cpu: last("-Ctarget-cpu=").and(attribute("target-cpu")).map(str::to_owned),
            features: implied.chain(named).map(|(name, is_on)| (name.to_owned(), is_on)).collect(),
            abi: module_flag("target-abi").and_then(|value| quoted_after(value, "!")).unwrap_or_default().to_owned(),
            code_model: code_model.and_then(|number| CODE_MODELS.get(number).copied()),
            relocation: relocation.or(module_flag("PIC Level").and(Some("pic"))).unwrap_or("static").to_owned(),
            red_zone: !attributes.contains(" noredzone "),
            frame_pointers: attribute("frame-pointer").is_some(),
        })
    }

    /// The C library is linked statically.
    pub fn is_static(&self) -> bool {
        self.has("crt-static")
    }

    /// Rust unwinds through LLVM's library here, and links nothing that has the personality routine of C.
    pub fn lacks_c_personality(&self) -> bool {
        ["linux", "android", "fuchsia"].contains(&self.option("target_os")) && self.option("target_env") != "gnu"
    }

    fn option(&self, name: &str) -> &str {
        cfg_value(&self.cfg, name).unwrap_or_default()
    }

    fn has_system(&self) -> bool {
        !["none", "unknown", "uefi"].contains(&self.option("target_os"))
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature) == Some(&true)
    }

    /// The feature is turned off, which says more than that it is not on.
    fn lacks(&self, feature: &str) -> bool {
        self.features.get(feature) == Some(&false)
    }
}

fn read_data(ir: &str) -> Option<DataModel> {
    let bytes = quoted_after(ir.split_once("@stipula_data = ")?.1, " c")?.split('\\').skip(1);
    let bytes: Vec<u8> = bytes.map(|byte| u8::from_str_radix(byte, 16).ok()).collect::<Option<_>>()?;
    let [two, four, eight, sixteen, f32, f64, big_endian] = bytes[..] else { return None };
    Some(DataModel { integers: [1, two, four, eight, sixteen], f32, f64, big_endian: big_endian != 0 })
}

/// The text in the quotes that follow `key`.
fn quoted_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("{key}\""))?.1.split_once('"')?.0)
}
