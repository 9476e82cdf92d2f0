//! The deepest stack below each C function, from the frames and calls that gcc records with `-fcallgraph-info=su`.
//!
//! That record is of the machine code, so it has no call that was inlined, and has those that the compiler added.

use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::{FnId, Graph};

/// gcc's name for the target of a call through a pointer.
const INDIRECT: &str = "__indirect_call";

#[derive(Default)]
pub struct Frames {
    /// By gcc's title, which for a static function is its file, `:` and its name.
    functions: BTreeMap<String, Frame>,
}

#[derive(Default)]
struct Frame {
    /// `None` if it is defined elsewhere.
    bytes: Option<u64>,
    /// It grows by an amount that the compiler does not know.
    is_dynamic: bool,
    callees: BTreeSet<String>,
}

#[derive(Clone, Default)]
pub struct Depth {
    /// Of the deepest chain of calls, with nothing for what is unknown.
    pub bytes: u64,
    pub chain: Vec<String>,
    /// All that may need more.
    pub unknown: BTreeSet<String>,
}

/// The text of `name: "text"` in a line of the record.
fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_once(&format!("{name}: \""))?.1.split('"').next()
}

fn name(title: &str) -> &str {
    title.rsplit(':').next().unwrap_or(title)
}

impl Frames {
    /// From the record of one C file.
    pub fn read(record: &str) -> Frames {
        let mut functions = BTreeMap::<String, Frame>::new();
        for line in record.lines() {
            if let Some((caller, callee)) = field(line, "sourcename").zip(field(line, "targetname")) {
                functions.entry(callee.to_owned()).or_default();
                functions.entry(caller.to_owned()).or_default().callees.insert(callee.to_owned());
            } else if let Some((title, label)) = field(line, "title").zip(field(line, "label")) {
                let frame = functions.entry(title.to_owned()).or_default();
                if let Some((bytes, kind)) = label.rsplit("\\n").find_map(|part| part.split_once(" bytes (")) {
                    frame.bytes = frame.bytes.max(bytes.parse().ok());
                    frame.is_dynamic |= kind.starts_with("dynamic)");
                }
            }
        }
        Frames { functions }
    }

    /// Takes a function, with all that it calls, to need so much.
    pub fn assume(&mut self, function: &str, bytes: u64) {
        self.functions.insert(function.to_owned(), Frame { bytes: Some(bytes), ..Frame::default() });
    }

    /// Lets the calls through pointers lead to the functions of these names, and unless they `are_all` to unknown ones.
    pub fn aim_pointers(&mut self, targets: &[String], are_all: bool) {
        let is_target = |title: &&String| targets.iter().any(|target| target == name(title));
        let targets: Vec<String> = self.functions.keys().filter(is_target).cloned().collect();
        for frame in self.functions.values_mut().filter(|frame| frame.callees.contains(INDIRECT)) {
            frame.callees.extend(targets.iter().cloned());
            frame.callees.retain(|callee| !are_all || callee != INDIRECT);
        }
    }

    /// Adds those of another file. Of a weak function and the one that replaces it, the worse counts.
    pub fn merge(&mut self, other: Frames) {
        for (title, frame) in other.functions {
            let own = self.functions.entry(title).or_default();
            (own.bytes, own.is_dynamic) = (own.bytes.max(frame.bytes), own.is_dynamic || frame.is_dynamic);
            own.callees.extend(frame.callees);
        }
    }

    /// By each function's title.
    pub fn depths(&self) -> BTreeMap<&str, Depth> {
        let (titles, frames): (Vec<&String>, Vec<&Frame>) = self.functions.iter().unzip();
        let callees =
            |frame: &&Frame| frame.callees.iter().filter_map(|it| titles.binary_search(&it).ok().map(FnId)).collect();
        let (graph, mut depths) =
            (Graph::new(frames.iter().map(callees).collect()), vec![Depth::default(); titles.len()]);
        let unknown = graph.gather(|id| {
            let (own, frame) = (name(titles[id.0]), frames[id.0]);
            Vec::from_iter(match frame.bytes {
                None if own == INDIRECT => Some("a call through a pointer".to_owned()),
                None => Some(own.to_owned()),
                Some(_) if graph.is_recursive(id) => Some(format!("the recursion of {own}")),
                Some(_) => frame.is_dynamic.then(|| format!("the variable frame of {own}")),
            })
        });
        for &id in graph.components().iter().flatten() {
            let below = graph.callees(id).iter().filter(|callee| !graph.leads_back(id, **callee));
            let deepest =
                below.map(|callee| &depths[callee.0]).max_by_key(|depth| depth.bytes).cloned().unwrap_or_default();
            let own = frames[id.0].bytes.map(|_| name(titles[id.0]).to_owned());
            depths[id.0] = Depth {
                bytes: deepest.bytes.saturating_add(frames[id.0].bytes.unwrap_or(0)),
                chain: own.into_iter().chain(deepest.chain).collect(),
                unknown: unknown[id.0].clone(),
            };
        }
        titles.into_iter().map(String::as_str).zip(depths).collect()
    }
}
