//! The text and place of each kind of error, as rustc shows it. `TRYBUILD=overwrite` renews the `.stderr` files.

#[test]
fn errors_point_at_the_mistake_and_say_what_to_write() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
