#[stipula::contracts]
mod constants {
    #[requires(parts != 0)]
    fn share(total: u32, parts: u32) -> u32 {
        total / parts
    }

    pub fn broken() -> u32 {
        share(12, 0)
    }
}

#[stipula::contracts(strict)]
mod strict {
    pub fn next(x: u8) -> u8 {
        x + 1
    }
}

#[stipula::contracts]
mod annotations {
    unsafe extern "C" {
        safe fn getpid() -> i32;
    }

    #[panics(never)]
    pub fn previous(x: u8) -> u8 {
        x - 1
    }

    #[mem(no_alloc)]
    pub fn one() -> Vec<u8> {
        vec![1]
    }

    #[caps()]
    pub fn id() -> i32 {
        getpid()
    }

    #[terminates]
    pub fn spin(go: bool) {
        while go {}
    }

    #[example(same(1) == 2)]
    pub fn same(x: u8) -> u8 {
        x
    }

    #[example(process() == 1)]
    pub fn process() -> i32 {
        getpid()
    }
}

#[stipula::contracts]
mod measures {
    #[spec]
    #[decreases(n)]
    fn climb(n: u8) -> int {
        if n == 0 { 0 } else { climb(n) }
    }
}

fn main() {
    constants::broken();
    strict::next(annotations::previous(1));
}
