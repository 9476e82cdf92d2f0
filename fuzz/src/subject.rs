//! Builds the C that Stipula wrote, and runs it.

use crate::config::Config;
use crate::inputs::Inputs;
use crate::outcome::{End, Fault, Kind, Outcome, Run};
use crate::program::Listing;
use crate::tools::{Folder, text};
use crate::types::{Binding, Mode, Ty, list};
use stipula_driver::ir::Unit;
use stipula_driver::transpiler;

const HARNESS: &str = include_str!("../harness/subject.c");

/// The hash in the names of the glue's symbols, which the harness knows too.
pub const HASH: &str = "fuzz";

/// The source file that traps name.
pub const FILE: &str = "batch.rs";

pub struct Subject<'a> {
    folder: Folder,
    c: &'a transpiler::Output,
}

pub struct Answer {
    pub outcome: Outcome,
    /// That of the trap, if there was one.
    pub message: String,
}

impl<'a> Subject<'a> {
    pub fn build(unit: &Unit, c: &'a transpiler::Output, inputs: &Inputs, config: Config) -> Result<Self, Fault> {
        let folder = Folder::new();
        for (name, text) in transpiler::runtime_files() {
            folder.write(name, text);
        }
        folder.write(&format!("{}.c", c.stem), &c.source);
        folder.write(&format!("{}.h", c.stem), &c.header);
        folder.write("glue.c", &c.glue);
        folder.write("subject.c", HARNESS);
        folder.write("programs.h", &stub(unit, inputs));
        folder.write("cases", &inputs.file());
        let files = vec!["glue.c", "subject.c", "-lm", "-o", "subject"];
        let output = folder.run(config.compiler, &[config.flags(), files].concat());
        if output.status.success() {
            return Ok(Subject { folder, c });
        }
        let errors = text(&output.stderr);
        let from_first = errors.find("error: ").map_or(&errors[..], |start| &errors[start..]);
        Err(Fault::new(Kind::BadC, excerpt(from_first, c)))
    }

    /// An answer for each run, up to the first that crashes; and then what the crash said.
    pub fn run(&self, plan: &[(usize, &Run)], listing: &Listing) -> (Vec<Answer>, String) {
        let steps = plan.iter().map(|(program, run)| format!("{program} {} {}\n", run.case, run.probe));
        self.folder.write("plan", &steps.collect::<String>());
        let output = self.folder.run_built("subject");
        let answers = text(&output.stdout).lines().map_while(|line| answer(line, listing)).collect();
        (answers, format!("{}\n{}", output.status, excerpt(&text(&output.stderr), self.c)))
    }
}

/// The start of a compiler's or a sanitizer's message, and the C around the first line that it names.
fn excerpt(message: &str, c: &transpiler::Output) -> String {
    let named = line_named(message, &format!("{}.c", c.stem));
    let around = named.into_iter().flat_map(|line| c.source.lines().take(line + 1).skip(line.saturating_sub(6)));
    message.lines().take(6).chain(around).collect::<Vec<_>>().join("\n")
}

fn answer(line: &str, listing: &Listing) -> Option<Answer> {
    let (outcome, message) = line.split_once('\t')?;
    let [verb, value, after] = outcome.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
    let end = match verb {
        "returns" => End::Returns(value.parse().ok()?),
        "leaks" => End::Leaks,
        _ => End::Traps(line_named(message, FILE).and_then(|line| listing.locate(line)).map(|(_, line)| line)),
    };
    Some(Answer { outcome: Outcome { end, after: Some(after.to_owned()) }, message: message.to_owned() })
}

fn line_named(message: &str, file: &str) -> Option<usize> {
    let (_, place) = message.split_once(&format!("{file}:"))?;
    place.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn c_type(ty: &Ty) -> String {
    match ty {
        Ty::Int(int) => format!("{}int{}_t", if int.signed { "" } else { "u" }, int.bits),
        Ty::Bool => "bool".into(),
        Ty::Char => "uint32_t".into(),
        Ty::Float(name) => if *name == "f32" { "float" } else { "double" }.into(),
        _ => c_type(ty.element().expect("an entry takes scalars and slices")),
    }
}

/// The type and the value of each C argument that stands for a parameter.
fn c_arguments(param: &Binding) -> Vec<(String, String)> {
    let (name, ty) = (param.name.clone(), c_type(&param.ty));
    match (param.mode, param.ty.element()) {
        (Mode::Value, _) => vec![(ty, format!("{name}[0]"))],
        (_, None) => vec![(ty + " *", name)],
        (_, Some(_)) => vec![(ty + " *", name.clone()), ("size_t".into(), name + "_len")],
    }
}

/// The arguments' variables, and the functions that the harness calls.
fn stub(unit: &Unit, inputs: &Inputs) -> String {
    let entries = unit.functions.iter().enumerate().filter_map(|(id, function)| match &function.path[..] {
        [_, module, name] if name.name == "run" => Some((&module.name[1..], format!("stp_{HASH}_f{id}"))),
        _ => None,
    });
    let entries: Vec<(&str, String)> = entries.collect();
    let (types, values): (Vec<String>, Vec<String>) = inputs.params.iter().flat_map(c_arguments).unzip();
    let each = |write: &dyn Fn(&Binding) -> String| inputs.params.iter().map(write).collect::<String>();
    let convert = |param: &Binding| if matches!(param.ty, Ty::Float(_)) { "as_double" } else { "" };
    format!(
        "typedef {} entry(uint8_t, uint64_t *, {});\nentry {};\nstatic entry *const entries[] = {{{}}};\n{}\
         static void load(const uint64_t *words) {{ {} }}\nstatic void show(void) {{ {} }}\n\
         static uint64_t call(size_t program, uint8_t probe) {{ return entries[program](probe, &seen, {}); }}\n",
        c_type(&Ty::Int(inputs.result)),
        list(types),
        list(entries.iter().map(|(_, symbol)| symbol)),
        list(entries.iter().map(|(index, symbol)| format!("[{index}] = {symbol}"))),
        each(&|param| format!("static {} *{1};\nstatic size_t {1}_len;\n", c_type(&param.ty), param.name)),
        each(&|param| format!("LOAD({}, {}) ", param.name, convert(param))),
        each(&|param| if param.mode == Mode::Mutable { format!("SHOW({}) ", param.name) } else { String::new() }),
        list(values),
    )
}
