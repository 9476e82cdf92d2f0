//! Runs numbered jobs on as many threads as Cargo allows.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use stipula_ir::STACK_BYTES;

/// Runs `job` on each index below `count`. Jobs start in order, so one may wait for the result of an earlier one.
pub fn for_each(count: usize, job: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let work =
        || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < count).for_each(job);
    let extra = thread::available_parallelism().map_or(1, usize::from).min(count).saturating_sub(1);
    // The process holds one token by running at all.
    let tokens: Vec<_> =
        jobserver().into_iter().flat_map(|client| (0..extra).map_while(|_| client.try_acquire().ok()?)).collect();
    let threads = 1 + if jobserver().is_some() { tokens.len() } else { extra };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        if (0..threads).filter_map(spawn).count() == 0 {
            work();
        }
    });
}

fn jobserver() -> Option<&'static jobserver::Client> {
    static CLIENT: OnceLock<Option<jobserver::Client>> = OnceLock::new();
    // SAFETY: the client duplicates the descriptors that Cargo names, after it has checked that they are pipes.
    CLIENT.get_or_init(|| unsafe { jobserver::Client::from_env_ext(true) }.client.ok()).as_ref()
}
