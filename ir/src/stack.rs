//! Room for passes that recurse over a program.

/// Untouched pages of a stack cost nothing.
pub const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread whose stack holds the deepest program that the front end accepts.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("stipula".into()).stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, work).expect("the system has no room for another thread");
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
