//! What `stipula`'s build script found out, as its macro passes it on.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::path::{Path, PathBuf};
use stipula_bridge::link::Reader;

pub struct Facts {
    /// The path of the `stipula` crate.
    pub stipula: TokenStream,
    /// The build script's `OUT_DIR`, in which rustc looks for libraries.
    pub libraries: PathBuf,
    pub target: String,
    pub host: String,
    pub pointer_bits: u32,
    /// `stipula` itself was built to unwind.
    pub unwinds: bool,
    written: TokenStream,
}

impl ToTokens for Facts {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.written.to_tokens(tokens);
    }
}

impl Facts {
    pub fn read(reader: &mut Reader) -> Option<Facts> {
        let (stipula, list, panic) = (reader.group()?, reader.group()?, reader.text()?);
        let mut texts = Reader::new(list.clone());
        Some(Facts {
            libraries: texts.text()?.into(),
            target: texts.text()?,
            host: texts.text()?,
            pointer_bits: texts.text()?.parse().ok()?,
            unwinds: panic == "unwind",
            written: quote!([#stipula] [#list] #panic),
            stipula,
        })
    }

    /// As in `target/debug`, from `target/debug/build/stipula-HASH/out`.
    pub fn profile_folder(&self) -> &Path {
        self.libraries.ancestors().nth(3).unwrap_or(&self.libraries)
    }

    /// The default place of the proof cache, which all profiles share.
    pub fn cache_folder(&self) -> PathBuf {
        self.profile_folder().parent().unwrap_or(&self.libraries).join("stipula-cache")
    }
}
