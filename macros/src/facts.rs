//! What `stipula`'s build script found out, as its macro passes it on. None of it is a path, so it holds wherever the
//! build's folders are moved.

use crate::probe;
use crate::rustc::Compilation;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::sync::Mutex;
use stipula_bridge::link::Reader;
use stipula_ir::{Cfg, parse_cfg};

pub struct Facts {
    /// The path of the `stipula` crate.
    pub stipula: TokenStream,
    pub target: String,
    pub host: String,
    /// The target's options, as Cargo tells them to a build script.
    target_cfg: String,
    written: TokenStream,
}

impl ToTokens for Facts {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.written.to_tokens(tokens);
    }
}

impl Facts {
    pub fn read(reader: &mut Reader) -> Option<Facts> {
        let (stipula, list) = (reader.group()?, reader.group()?);
        let mut texts = Reader::new(list.clone());
        Some(Facts {
            target: texts.text()?,
            host: texts.text()?,
            target_cfg: texts.text()?,
            written: quote!([#stipula] [#list]),
            stipula,
        })
    }

    /// The crate's whole `cfg` set, or why rustc would not tell it.
    pub fn cfg(&self) -> Result<Cfg, String> {
        static ANSWER: Mutex<Option<Result<String, String>>> = Mutex::new(None);
        let compilation = Compilation::current();
        let text = if compilation.reads_only {
            [self.target_cfg.clone(), compilation.cfg.join("\n")].join("\n")
        } else {
            let mut answer = ANSWER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            answer.get_or_insert_with(probe::cfg).clone()?
        };
        let mut cfg = parse_cfg(&text);
        cfg.sort();
        cfg.dedup();
        Ok(cfg)
    }
}
