#[assumed]
pub trait Error: crate::fmt::Debug + crate::fmt::Display {
    #[rust_only]
    fn source(&self) -> Option<&(dyn Error + 'static)>;
    #[rust_only]
    fn cause(&self) -> Option<&dyn Error>;
    #[rust_only]
    fn description(&self) -> &str;
}
