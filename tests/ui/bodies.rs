#[stipula::contracts]
mod outside_the_language {
    pub fn f(bytes: &[u8]) {
        println!("{}", bytes.len());
        unsafe { bytes.get_unchecked(0) };
    }
}

#[stipula::contracts]
mod mistakes {
    pub struct Point {
        x: u8,
        y: u8,
    }

    pub fn names(bytes: &[u8], index: u32, point: Point) {
        bytes[index];
        LIMIT;
        point.z;
        Point { x: 1 };
        Point { x: 1, x: 2 };
        names(bytes);
    }

    pub fn forms(pair: (u8, u8)) {
        let (_, _, _) = pair;
        break;
    }

    pub fn place() {
        1 = 2;
    }

    pub fn values(wide: u16) {
        let _: u8 = 256;
        wide as bool;
        u8::from(wide);
    }

    pub fn untyped() {
        let _empty = [];
    }
}

#[stipula::contracts]
mod borrows {
    pub fn two_names(array: &mut [u8; 2]) {
        let first = &mut *array;
        array[0] = 1;
        first[0] = 2;
    }

    pub fn moved(bytes: Vec<u8>) -> Vec<u8> {
        let kept = bytes;
        claim!(bytes.len() == kept.len());
        kept
    }
}

fn main() {
    outside_the_language::f(&[]);
    mistakes::values(1);
}
