//! What `stipula`'s build script found out, as its macro passes it on. None of it is a path, so it holds wherever the
//! build's folders are moved.

use crate::probe;
use crate::rustc::Compilation;
use crate::tokens::Reader;
use std::sync::Mutex;
use stipula_ir::{Cfg, parse_cfg};
use stipula_syntax::Token;

pub struct Facts {
    /// The path of the `stipula` crate.
    pub stipula: Vec<Token>,
    pub target: String,
    pub host: String,
    /// The target's options, as Cargo tells them to a build script.
    target_cfg: String,
}

impl Facts {
    pub fn read(reader: &mut Reader) -> Option<Facts> {
        let (stipula, mut texts) = (reader.group()?.to_vec(), Reader(reader.group()?));
        Some(Facts { stipula, target: texts.text()?, host: texts.text()?, target_cfg: texts.text()? })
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
