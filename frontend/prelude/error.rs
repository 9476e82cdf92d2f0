#[assumed]
pub trait Error: crate::fmt::Debug + crate::fmt::Display {
    #[rust_only]
    fn source(&self) -> Option<&(dyn Error + 'static)>;
    #[rust_only]
    fn cause(&self) -> Option<&dyn Error>;
    #[rust_only]
    fn description(&self) -> &str;
}

/// What text becomes, when it is given as an error.
struct Message(String);

macro_rules! boxed_errors {
    ($($object:ty),*) => {$(
        impl<E: Error> From<E> for Box<$object> {
            fn from(error: E) -> Box<$object> {
                Box::new(error)
            }
        }

        impl From<String> for Box<$object> {
            fn from(text: String) -> Box<$object> {
                Box::new(Message(text))
            }
        }

        impl From<&str> for Box<$object> {
            fn from(text: &str) -> Box<$object> {
                Box::new(Message(String::from(text)))
            }
        }
    )*};
}

boxed_errors!(dyn Error, dyn Error + Send + Sync);
