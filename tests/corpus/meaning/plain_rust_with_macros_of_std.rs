//@ expect: runs
// rustc confirms that these are `std`'s, as an inferred invariant rests on that.
#[stipula::contracts]
pub mod m {
    #[derive(Default)]
    pub struct R {
        s: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn put(&mut self) {
            self.s[self.at] = 1;
            self.at = (self.at + 1) % 8;
        }
    }
    #[plain]
    pub fn log(r: &R) {
        println!("{}", r.at);
        eprint!("");
        assert!(r.at < 9);
        assert_eq!(1, 1);
        dbg!(1);
        let _ = (
            format!(""),
            vec![1],
            line!(),
            file!(),
            env!("PATH"),
            option_env!("X"),
            module_path!(),
            cfg!(unix),
            matches!(1, 1),
            concat!(),
            stringify!(),
            column!(),
        );
        if false {
            panic!();
            todo!();
            unreachable!()
        }
    }
    impl core::fmt::Display for R {
        fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
            write!(f, "a")?;
            writeln!(f)
        }
    }
    pub fn line() {}
    pub mod file {}
}
fn main() {
    let mut r = m::R::default();
    r.put();
    m::log(&r);
}
