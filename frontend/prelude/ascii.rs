crate::intrinsics::spelled_by_rust!(EscapeDefault, u8, exact);

#[rust_only]
#[never_fails]
pub fn escape_default(byte: u8) -> EscapeDefault;
