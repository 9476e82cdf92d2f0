#[stipula::contracts]
mod forms {
    #[plain] fn is_even(x: u32) -> bool {
        x % 2 == 0
    }

    #[requires(is_even(x))]
    #[requires(match x { 0 => true, 2.. => false })]
    pub fn e(x: u32) {}

    #[requires(old(x) > 0)]
    #[requires(forall(|i| i < x))]
    #[ensures(result == 0)]
    pub fn f(x: u32) {}

    pub fn g(x: u32) -> u32 {
        old(x)
    }
}

#[stipula::contracts]
mod meanings {
    #[spec]
    fn triangle(n: int) -> int {
        if n <= 0 { 0 } else { n + triangle(n - 1) }
    }

    #[spec]
    fn ones(n: int) -> int {
        n.count_ones()
    }

    #[ensures(*both.1 == 0)]
    pub fn consume(both: (Vec<u8>, &mut u8)) {}
}

fn main() {
    forms::f(forms::g(1));
}
