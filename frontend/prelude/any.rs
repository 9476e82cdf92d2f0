#[rust_only]
#[never_fails]
pub fn type_name<T: ?Sized>() -> &'static str;
