//@ expect: runs
// A call changes the boxed closure itself, whatever its arguments do on the way.
#[stipula::contracts]
pub mod u {
    fn count(items: Vec<u32>) -> u32 {
        items.len() as u32
    }

    pub fn run(mut seen: u32) -> u32 {
        let mut note: Box<dyn FnMut(u32) -> u32> = Box::new(move |n| {
            seen ^= n;
            seen
        });
        note(count(vec![seen, seen]));
        let lent: &mut dyn FnMut(u32) -> u32 = &mut *note;
        lent(count(vec![0; 4]));
        note(0)
    }
}

fn main() {
    assert_eq!(u::run(1), 7);
}
