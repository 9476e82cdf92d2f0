//! Asks rustc about the plain Rust of a unit.

use quote::quote;
use std::process::Command;
use stipula_frontend::Output;
use syn::visit_mut::VisitMut;

/// The retained items, without the marks that are meant for the bridge.
pub fn plain(output: &Output) -> String {
    struct Unmark;

    impl VisitMut for Unmark {
        fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
            attributes.retain(|attribute| !attribute.path().is_ident("stipula_entry"));
        }
    }

    let mut items = output.rust.clone();
    items.iter_mut().for_each(|item| Unmark.visit_item_mut(item));
    quote!(#(#items)*).to_string().replace(" ; ", " ;\n")
}

/// Builds and runs a program. The error is what rustc or the program wrote.
pub fn run(source: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.rs"), source).unwrap();
    let mut build = Command::new("rustc");
    build.args(["--edition=2024", "main.rs"]).current_dir(folder.path());
    for mut command in [build, Command::new(folder.path().join("main"))] {
        let done = command.output().unwrap();
        if !done.status.success() {
            return Err(String::from_utf8_lossy(&done.stderr).into_owned());
        }
    }
    Ok(())
}
