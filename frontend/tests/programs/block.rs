pub mod block {
    stipula::block! {
        #![contracts(defensive)]

        @spec
        fn divides(d: u32, n: u32) -> bool { d != 0 ==> n % d == 0 }

        @requires(parts != 0) @ensures(divides(parts, total) ==> result * parts == total)
        @panics(never) @terminates
        fn share(total: u32, parts: u32) -> u32 { total / parts }

        struct Point { x: u8, y: Option<u8> }

        pub fn run() {
            let mut left = 12;
            @invariant(left <= 12)
            while left > 4 { left = share(left, 2); }
            let point = Point { x: left as u8, y: None };
            match point {
                Point { x, y: None } => assert_eq!(x, 3),
                Point { y: whole @ Some(_), .. } => panic!("{whole:?}"),
            }
        }
    }
}
