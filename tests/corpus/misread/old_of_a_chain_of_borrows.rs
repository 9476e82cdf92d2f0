//@ expect: error
// No copy can be written for a value whose mutable borrows go on to any depth.
#[stipula::contracts]
pub mod m {
    pub struct Link<'a> {
        pub value: u8,
        pub next: Option<&'a mut Link<'a>>,
    }

    #[ensures(match old(&link.next) { Some(next) => next.value == 0, None => true })] //~ ERROR
    pub fn clear(link: &mut Link) {
        if let Some(next) = &mut link.next {
            next.value = 0;
        }
    }
}

fn main() {}
