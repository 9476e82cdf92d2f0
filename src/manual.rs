//! Makes each Rust snippet of the manual a doctest.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    adopting "docs/adopting.md"
    architecture "docs/architecture.md"
    bounds "docs/bounds.md"
    hardware "docs/hardware.md"
    language "docs/language.md"
    library "docs/library.md"
    performance "docs/performance.md"
    platforms "docs/platforms.md"
    proofs "docs/proofs.md"
    readme "README.md"
    reports "docs/reports.md"
    rust "docs/rust.md"
    solver "docs/solver.md"
    tier1 "docs/tier1.md"
    tool "docs/tool.md"
    trust "docs/trust.md"
    tutorial "docs/tutorial.md"
    using_c "docs/using-c.md"
}
