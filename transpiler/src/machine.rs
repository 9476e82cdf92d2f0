//! The machine that rustc makes code for, read from the LLVM IR that it writes for [`PROBE`]. No other output of stable
//! rustc tells what a target implies, such as its code model, or that it has no red zone and no float registers.

use crate::layout::DataModel;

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

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Machine {
    pub data: DataModel,
}

impl Machine {
    pub fn read(ir: &str) -> Option<Machine> {
        let bytes = quoted_after(ir.split_once("@stipula_data = ")?.1, " c")?.split('\\').skip(1);
        let bytes: Vec<u8> = bytes.map(|byte| u8::from_str_radix(byte, 16).ok()).collect::<Option<_>>()?;
        let [two, four, eight, sixteen, f32, f64, big_endian] = bytes[..] else { return None };
        let data = DataModel { integers: [1, two, four, eight, sixteen], f32, f64, big_endian: big_endian != 0 };
        Some(Machine { data })
    }
}

/// The text in the quotes that follow `key`.
fn quoted_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("{key}\""))?.1.split_once('"')?.0)
}
