//! Modules in files of their own. rustc would read such a file as it is, so it gets our tokens instead.

use crate::text::quoted;
use stipula_frontend::World;
use stipula_frontend::names::{Def, OWN, ScopeId};
use stipula_syntax::ast::ItemKind;
use stipula_syntax::{Origin, Purpose};

/// With the number of a file and a pair of braces, it stands for the items of that file.
pub const FILE_MARKER: &str = "__stipula_file";

pub fn inline(world: &World, top: ScopeId, is_marked: bool) {
    world.defs_of(OWN).iter().filter(|def| def.is_aside.get()).for_each(|def| point_to_file(world, def));
    for (number, file) in world.files.borrow().iter().enumerate().filter(|(_, file)| file.home == OWN) {
        let Some((module, tokens)) = file.module.map(|module| world.scope(module)).zip(file.span) else { continue };
        let contents = module.contents.get();
        if is_marked && !contents.is_empty() {
            world.log.edit(contents, Purpose::Needed, format!("{FILE_MARKER} {number} {{ {contents} }}"));
        }
        if let Some(def) = module.def.get().filter(|_| module.id != top).map(|id| world.def(*id)) {
            world.log.edit(def.item.bare.last(), Purpose::Needed, format!("{{ {tokens} }}"));
        }
    }
}

/// rustc reads the file of a module for tests itself, but no longer knows in which file it was declared.
fn point_to_file(world: &World, def: &Def) {
    let is_in_file = world.tokens.token(def.span()).is_some_and(|name| name.origin == Origin::IN_FILE);
    if matches!(def.item.kind, ItemKind::Mod(None, _)) && is_in_file {
        let written = def.item.attribute("path");
        let choices = world.files_of(def.scope, def.name(), written.and_then(|path| path.text(&world.tokens)));
        let paths: Vec<_> = choices.iter().map(|name| world.settings.folder.join(name)).collect();
        let path = paths.iter().find(|path| path.is_file()).unwrap_or(&paths[0]);
        let meta = format!("path = {}", quoted(&std::path::absolute(path).unwrap_or_default().to_string_lossy()));
        match written {
            Some(written) => world.log.edit(written.meta, Purpose::Needed, meta),
            None => world.log.edit(def.item.bare, Purpose::Needed, format!("#[{meta}] {}", def.item.bare)),
        }
    }
}
