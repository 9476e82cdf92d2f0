//! Answers on disk, one file for each, named by the SHA-256 of all that the answer rests on.
//!
//! The cache only saves time: an entry that cannot be read is a miss, and one that cannot be written is forgotten.

use crate::collections::Sorting;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry that has not been used for this long is removed.
const MAX_AGE: Duration = DAY.saturating_mul(30);
const MAX_ENTRIES: usize = 100_000;
const MAX_ENTRY_BYTES: u64 = 1 << 22;
/// Begins the name of a file that is still being written.
const PARTIAL: &str = ".stipula-partial-";
/// Its age tells when the folder was last pruned.
const STAMP: &str = ".stipula-pruned";

pub struct Cache {
    folder: Option<PathBuf>,
    prepared: Once,
}

impl Cache {
    /// With no folder, it keeps nothing.
    pub fn new(folder: Option<PathBuf>) -> Cache {
        Cache { folder, prepared: Once::new() }
    }

    /// The key for an answer that rests on these texts. The first should name its kind.
    pub fn key(parts: &[&str]) -> String {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn read(&self, key: &str) -> Option<String> {
        let (file, mut entry) = (File::open(self.folder.as_ref()?.join(key)).ok()?, String::new());
        (&file).take(MAX_ENTRY_BYTES).read_to_string(&mut entry).ok()?;
        let (checksum, answer) = entry.split_once('\n')?;
        if age(file.metadata()).is_some_and(|age| age > DAY) {
            let _ = file.set_modified(SystemTime::now());
        }
        (checksum == Cache::key(&[key, answer])).then(|| answer.to_owned())
    }

    pub fn write(&self, key: &str, answer: &str) {
        if let Some(folder) = &self.folder {
            self.prepared.call_once(|| drop(fs::create_dir_all(folder).and_then(|()| prune(folder))));
            let _ = replace(folder, key, &format!("{}\n{answer}", Cache::key(&[key, answer])));
        }
    }
}

/// Readers see the old file or the whole new one.
fn replace(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    let mut file = tempfile::Builder::new().prefix(PARTIAL).make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.persist(folder.join(name))?;
    Ok(())
}

fn age(file: io::Result<fs::Metadata>) -> Option<Duration> {
    file.ok()?.modified().ok()?.elapsed().ok()
}

/// Once a day, removes old entries and what a killed build left. The folder may hold the user's files too.
fn prune(folder: &Path) -> io::Result<()> {
    if age(folder.join(STAMP).metadata()).is_some_and(|age| age < DAY) {
        return Ok(());
    }
    replace(folder, STAMP, "")?;
    let mut entries = Vec::new();
    for file in fs::read_dir(folder)?.flatten() {
        let (name, age) = (file.file_name().to_string_lossy().into_owned(), age(file.metadata()).unwrap_or_default());
        if name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            entries.push((age, file.path()));
        } else if name.starts_with(PARTIAL) && age > DAY {
            let _ = fs::remove_file(file.path());
        }
    }
    entries.order();
    let kept = entries.partition_point(|(age, _)| *age < MAX_AGE).min(MAX_ENTRIES);
    entries[kept..].iter().for_each(|(_, path)| drop(fs::remove_file(path)));
    Ok(())
}
