//! Compact layouts, alignment, wide tags and the names of types.

use crate::support::*;
use expect_test::expect;
use stipula_ir::{Unit, Value, eval};
use stipula_transpiler::Options;
use stipula_transpiler::layout::DataModel;

/// Builds `m_run(n)`, which returns a `u64`, and compares it with the evaluator. Gives what `more` prints after that.
fn run(unit: &Unit, more: &str) -> String {
    let id = unit.function_ids().find(|id| unit.function_name(*id) == "m::run").unwrap();
    let Ok(Value::Int(expected)) = eval::call(unit, id, &[Value::Int(21.into())], eval::COMPILE_TIME_FUEL) else {
        panic!("the evaluator fails")
    };
    let options = Options { data_model: Some(DataModel::LARGEST), ..Options::default() };
    let folder = Folder::of(&emitted_with(unit, Proofs::Off, options));
    let shown = r#"#define SIZE(T) printf(#T " %zu\n", sizeof(T));"#;
    let body = format!(r#"printf("%llu\n", (unsigned long long)m_run(21)); {more}"#);
    folder.write("main.c", &format!("#include \"m.c\"\n#include <stdio.h>\n{shown}\nint main(void) {{ {body} }}\n"));
    folder.must("gcc -fsyntax-only m_glue.c");
    folder.must("g++ -fsyntax-only -Wall -Werror -xc++ m.h");
    let sanitized = "gcc -O1 -fsanitize=address,undefined -fno-sanitize-recover=all".into();
    let tcc = folder.run("tcc -c m.c").is_success.then(|| "tcc".into());
    assert_eq!(tcc.is_none(), unit.adts.iter().any(|adt| adt.align > Some(16)));
    let output = |compiler: String| {
        folder.must(&format!("{compiler} main.c -o main"));
        folder.must("./main")
    };
    let compilers = [format!("gcc {STRICT} -O3"), format!("clang {STRICT} -O2"), sanitized];
    let outputs: Vec<String> = compilers.into_iter().chain(tcc).map(output).collect();
    assert!(outputs.iter().all(|output| *output == outputs[0]), "{outputs:?}");
    outputs[0].strip_prefix(&format!("{expected}\n")).unwrap().to_owned()
}

fn adt<'a>(unit: &'a mut Unit, name: &str) -> &'a mut stipula_ir::Adt {
    unit.adts.iter_mut().find(|adt| adt.path.last().is_some_and(|last| last.name == name)).unwrap()
}

#[test]
fn what_no_one_outside_sees_is_compact_and_computes_the_same() {
    let unit = read(include_str!("../programs/layouts.rs"), 64).remove(0);
    let types = ["Padded", "Slot", "Shape", "Owner", "Niches", "Link", "Shown", "Reached"];
    expect![[r#"
        m_Padded 16
        m_Slot 16
        m_Shape 8
        m_Owner 32
        m_Niches 64
        m_Link 2
        m_Shown 32
        m_Reached 24
    "#]]
    .assert_eq(&run(&unit, &types.map(|name| format!("SIZE(m_{name})")).concat()));
}

#[test]
fn an_author_may_ask_for_a_compact_public_type_whose_tag_stays_a_member() {
    let mut unit = unit(
        "pub enum Slot { Empty, Full { key: u64, value: u32 } }
         pub enum Link { End, To(&'static u8) }
         pub fn run(n: u64) -> u64 { match (Slot::Full { key: n, value: 2 }) { Slot::Full { key, .. } => key, _ => 0 } }
         pub fn pass(slot: Slot, _: Link) -> Slot { slot }",
    );
    ["Slot", "Link"].into_iter().for_each(|name| adt(&mut unit, name).is_compact = true);
    let more = r#"SIZE(m_Slot) SIZE(m_Link)
        const m_Slot slot = m_pass((m_Slot){.tag = m_Slot_Full, .key = 5, .value = 6}, (m_Link){.tag = m_Link_End});
        printf("%u", slot.value);"#;
    assert_eq!(run(&unit, more), "m_Slot 16\nm_Link 16\n6");
}

#[test]
fn an_aligned_type_is_aligned_on_the_stack_in_a_vec_and_when_there_is_none() {
    let mut unit = unit(
        "#[derive(Clone, Copy)] pub struct Line(pub u8);
         #[derive(Clone, Copy, PartialEq)] pub enum Flag { Off, On = 5 }
         pub struct Both { pub byte: u8, pub flag: Flag }
         pub fn lines(n: u64) -> Vec<Line> { let mut all = Vec::new(); for i in 0..n { all.push(Line(i as u8)); } all }
         pub fn run(n: u64) -> u64 {
             let both = Both { byte: 1, flag: if n > 2 { Flag::On } else { Flag::Off } };
             let mut sum = both.flag as u64 + (both.flag == Flag::Off) as u64;
             for line in lines(n) { sum += line.0 as u64; }
             sum
         }",
    );
    (adt(&mut unit, "Line").align, adt(&mut unit, "Flag").align) = (Some(256), Some(4));
    let more = r#"SIZE(m_Line) SIZE(m_Both)
        for (unsigned n = 0; n < 4; n++) {
            stp_vec_m_Line all = m_lines(n * n);
            printf("%d", (int)((uintptr_t)all.ptr % 256));
            if (all.capacity != 0) stp_realloc(all.ptr, all.capacity * sizeof *all.ptr, 0, 256);
        }"#;
    assert_eq!(run(&unit, more), "m_Line 256\nm_Both 8\n0000");
}

#[test]
fn a_tag_may_have_128_bits() {
    let unit = unit(
        "#[repr(u128)] #[derive(Clone, Copy, PartialEq, PartialOrd)] pub enum Wide { Low = 1, High = 1 << 100, Next }
         #[repr(i128)] #[derive(Clone, Copy)] enum Signed { Below = -3, Zero = 0 }
         #[repr(C, u128)] #[derive(Clone, PartialEq)] enum Data { Bytes(Vec<u8>) = 1 << 64, Nothing = 0 }
         pub const ALL: [Wide; 3] = [Wide::Low, Wide::High, Wide::Next];
         #[ensures(result == 0 || (ALL[0] as int) < 2)]
         pub fn run(n: u64) -> u64 {
             let mut sum = 0u64;
             for wide in ALL {
                 let step = match wide { Wide::Low => 1, Wide::High => 2, Wide::Next => 3 };
                 sum = sum * 7 + step + wide as u8 as u64 + (wide as u128 >> 99) as u64 + (wide < Wide::Next) as u64;
             }
             let signed = if n > 3 { Signed::Below } else { Signed::Zero };
             let data = [Data::Bytes(vec![1, 2]), Data::Nothing];
             sum ^ signed as i64 as u64 ^ (data[0].clone() == data[n as usize % 2]) as u64
         }",
    );
    assert_eq!(run(&unit, r#"SIZE(m_Wide) printf("%d", (int)m_Wide_Next.low);"#), "m_Wide 16\n1");
}

#[test]
fn an_array_of_no_elements_draws_no_warning() {
    let unit = unit(
        "struct Stack<const N: usize> { items: [u32; N], len: usize }
         impl<const N: usize> Stack<N> {
             fn push(&mut self, item: u32) { if self.len < N { self.items[self.len] = item; self.len += 1; } }
             fn top(&self) -> u32 { if self.len > 0 { self.items[0] } else { 7 } }
         }
         pub fn run(n: u64) -> u64 { let mut none = Stack::<0> { items: [], len: 0 }; none.push(n as u32); none.top() as u64 }",
    );
    assert_eq!(run(&unit, ""), "");
}

#[test]
fn a_result_has_a_short_name_and_keeps_its_long_one() {
    let unit = unit(
        "pub mod parser { pub struct Header(pub u8); pub struct Error(pub u8); pub struct Fault(pub u8); }
         use parser::*;
         pub fn header() -> Result<Header, Error> { Ok(Header(1)) }
         pub fn count() -> Result<usize, Fault> { Ok(1) }
         pub fn split(a: &[u8]) -> Result<(Option<Header>, &[u8], &[u8]), Error> { Ok((None, a, a)) }
         pub fn bare() -> Result<u8, ()> { Ok(1) }
         pub fn run(n: u64) -> u64 { n }",
    );
    let header = emitted(&unit, Proofs::On).header;
    let prototypes = header.lines().filter(|line| line.ends_with(");") && !line.starts_with("STP_"));
    expect![[r#"
        m_Result_Header m_header(void);
        m_Result_usize_Fault m_count(void);
        m_split_result m_split(const uint8_t *a, size_t a_len);
        stp_result_u8_unit m_bare(void);
        uint64_t m_run(uint64_t n);
    "#]]
    .assert_eq(&prototypes.map(|line| format!("{line}\n")).collect::<String>());
    let more = r#"stp_result_m_parser_Header_m_parser_Error old = m_header(); printf("%d", old.as.ok._0);"#;
    assert_eq!(run(&unit, more), "1");
}
