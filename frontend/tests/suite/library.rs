//! The model of the standard library.

#[test]
fn all_of_it_type_checks() {
    assert_eq!(stipula_ir::on_large_stack(stipula_frontend::library_mistakes), [""; 0]);
}
