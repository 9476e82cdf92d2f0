use std::fmt::{self, Display, Formatter, Write};

macro_rules! shown {
    ($($name:ident($own:ident, $f:ident) => $body:expr;)*) => {$(
        pub struct $name(pub u8);

        impl Display for $name {
            fn fmt(&$own, $f: &mut Formatter) -> fmt::Result {
                $body
            }
        }
    )*};
}

const FAILED: fmt::Result = Err(fmt::Error);

shown! {
    Good(self, f) => f.write_str("(").and_then(|()| write!(f, "{})", self.0));
    Failing(self, _f) => if self.0 == 77 { Err(fmt::Error) } else { Ok(()) };
    Mapping(self, _f) => i8::try_from(self.0).map(drop).map_err(|_| Default::default());
    Constant(self, _f) => FAILED;
    Around(self, f) => write!(f, "{}", Failing(self.0));
    Lowered(self, f) => write!(f, "{}", self.0 - 1);
}

pub struct Stored(pub fmt::Result);

impl Display for Stored {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        self.0
    }
}

pub fn safe_text(good: &Good, number: f32) -> String {
    good.to_string() + &format!("{good}") + &number.to_string()
}

pub fn unsure_failing(own: &Failing) -> String {
    own.to_string()
}

pub fn unsure_mapping(own: &Mapping) -> String {
    format!("{own}")
}

pub fn unsure_constant(own: &Constant) -> String {
    own.to_string()
}

pub fn unsure_around(own: &Around) -> String {
    own.to_string()
}

pub fn unsure_stored(own: &Stored) -> String {
    own.to_string()
}

pub fn safe_by_name(f: &mut Formatter) -> fmt::Result {
    Lowered(1).fmt(f)
}

/// That the other caller is safe says nothing of this one.
pub fn unsure_by_a_macro(own: &Lowered, f: &mut Formatter) -> fmt::Result {
    write!(f, "{own}")
}

pub fn safe_written(text: &mut String, good: &Good) {
    write!(text, "{good} {:02x}", good.0).unwrap();
}

pub fn unsure_written(text: &mut String, own: &Failing) {
    write!(text, "{own}").unwrap();
}

pub fn unsure_written_to_any(text: &mut impl Write) {
    write!(text, "{}", 1).unwrap();
}

pub fn safe_padded(width: u8, digits: u16, any: usize) -> String {
    let width = usize::from(width);
    format!("{any:0width$} {:.*} {:>0$}", usize::from(digits), 0.5, any)
}

pub fn panics_padded(any: usize) -> String {
    format!("{:>1$}", 1, any)
}

pub fn panics_precise(any: usize) -> String {
    format!("{} {:.*}", 1, any, 0.5)
}

pub fn safe_printed(good: &Good) {
    println!("{good}");
}

pub fn unsure_printed(own: &Lowered) {
    println!("{own}");
}
