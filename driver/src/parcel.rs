//! A unit as one text, in which it goes to the macros of its importers and to the tool.

use crate::frontend::{Form, Import, Input, Links};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::{Edition, cfg_text, parse_cfg};
use stipula_syntax::{decode, encode};

/// All but the unit's `path` and `imports`.
pub fn write(unit: &Import) -> Value {
    let Input { form, tokens, file, links } = &unit.input;
    // A file need not be text, so each byte is a character.
    let files: BTreeMap<_, String> =
        links.files.iter().map(|(name, bytes)| (name, bytes.iter().copied().map(char::from).collect())).collect();
    json!({
        "hash": unit.hash,
        "crate": unit.crate_hash,
        "library": unit.library,
        "cfg": cfg_text(&unit.cfg),
        "edition": tokens.first().map(|token| token.edition).unwrap_or_default().0,
        "file": file,
        "options": if let Form::Attribute(options) = form { Some(encode(options)) } else { None },
        "tokens": encode(tokens),
        "links": [links.uses, links.aliases, files, links.folder, links.variables],
    })
}

pub fn read(mut json: Value) -> Option<Import> {
    let (uses, aliases, files, folder, variables): (_, _, BTreeMap<String, String>, _, _) =
        serde_json::from_value(json["links"].take()).ok()?;
    let files = files.into_iter().map(|(name, text)| (name, text.chars().map(|byte| byte as u8).collect())).collect();
    let (text, edition) = (|name: &str| json[name].as_str(), Edition(json["edition"].as_u64()? as u16));
    let form = match text("options") {
        Some(options) => Form::Attribute(decode(options, 0, edition)?),
        None => Form::Block,
    };
    let input = Input {
        form,
        tokens: decode(text("tokens")?, 0, edition)?,
        file: text("file")?.to_owned(),
        links: Links { uses, aliases, files, folder, variables },
    };
    Some(Import {
        input,
        hash: text("hash")?.to_owned(),
        crate_hash: text("crate")?.to_owned(),
        library: text("library")?.to_owned(),
        cfg: parse_cfg(text("cfg")?),
        ..Import::default()
    })
}

/// By a unit's hash, the unit that each of its `Links::uses` leads to.
pub type Uses<'a> = BTreeMap<&'a str, Vec<&'a Import>>;

/// The imports of a unit. Another's are listed only where it is first met, which is where the front end reads them, so
/// the tree is no larger than the graph.
pub fn imports(root: &Import, uses: &Uses) -> Vec<Import> {
    tree(root, uses, &mut BTreeSet::new())
}

fn tree<'a>(unit: &'a Import, uses: &Uses<'a>, met: &mut BTreeSet<&'a str>) -> Vec<Import> {
    let used = uses.get(unit.hash.as_str()).filter(|_| met.insert(&unit.hash)).into_iter().flatten();
    unit.input
        .links
        .uses
        .iter()
        .zip(used)
        .map(|((path, ..), used)| Import { path: path.clone(), imports: tree(used, uses, met), ..(*used).clone() })
        .collect()
}
