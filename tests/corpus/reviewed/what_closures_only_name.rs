//@ expect: runs
// A closure has no value for a variable that its patterns ignore, or that gives a struct no field.
#[stipula::contracts]
pub mod m {
    struct Point {
        x: u32,
        y: u32,
    }

    pub fn run(x: u32) -> u32 {
        let (pair, row, boxed, base) = ((vec![x], 2), [vec![x]], Box::new(x), Point { x, y: 1 });
        let lent = &base;
        let make = move || {
            let (_, _) = pair;
            let [..] = row;
            let &Point { x: _, .. } = lent;
            _ = *boxed;
            match pair.0 {
                _ => Point { x, y: 5, ..base },
            }
        };
        let made = make();
        made.x ^ made.y ^ pair.1 ^ *boxed ^ lent.y
    }
}

fn main() {
    assert_eq!(m::run(8), 6);
}
