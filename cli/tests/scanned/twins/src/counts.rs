pub fn safe_bits(bytes: &[u8]) -> usize {
    bytes.len() * 8
}

pub fn unsure_bits_of_nothing(units: &[()]) -> usize {
    units.len() * 8
}

pub fn unsure_square(bytes: &[u8]) -> usize {
    bytes.len() * bytes.len()
}

pub fn safe_room(bytes: &[u8]) -> Vec<u8> {
    Vec::with_capacity(bytes.len() * 2)
}

pub fn panics_for_room(count: usize) -> Vec<u16> {
    Vec::with_capacity(count)
}

#[derive(Default)]
pub struct Meter {
    calls: u64,
    bytes: u64,
    each: [usize; 4],
    narrow: u32,
    set: u64,
    doubled: u64,
    lent: u64,
    from_a_constant: u64,
    by_a_helper: u64,
    copied: u64,
    units: usize,
    pub open: u64,
}

pub const FULL: Meter = Meter {
    calls: 0,
    bytes: 0,
    each: [0; 4],
    narrow: 0,
    set: 0,
    doubled: 0,
    lent: 0,
    from_a_constant: u64::MAX,
    by_a_helper: 0,
    copied: 0,
    units: 0,
    open: 0,
};

impl Meter {
    pub fn safe_counts(&mut self, bytes: &[u8]) {
        self.calls += 1;
        self.bytes += bytes.len() as u64;
        self.each[bytes.len() % 4] += 1;
    }

    pub fn safe_set(&mut self, to: u64) -> &mut u64 {
        self.set = to;
        self.copied = self.set;
        self.store(to);
        &mut self.lent
    }

    fn store(&mut self, to: u64) {
        self.by_a_helper = to;
    }

    pub fn unsure_narrow(&mut self) {
        self.narrow += 1;
    }

    pub fn unsure_set(&mut self) {
        self.set += 1;
    }

    pub fn unsure_doubled(&mut self) {
        self.doubled += self.doubled + 1;
    }

    pub fn unsure_lent(&mut self) {
        self.lent += 1;
    }

    pub fn unsure_from_a_constant(&mut self) {
        self.from_a_constant += 1;
    }

    pub fn unsure_by_a_helper(&mut self) {
        self.by_a_helper += 1;
    }

    pub fn unsure_copied(&mut self) {
        self.copied += 1;
    }

    pub fn unsure_units(&mut self, units: &[()]) {
        self.units += units.len();
    }

    pub fn unsure_open(&mut self) {
        self.open += 1;
    }
}

pub enum Tree {
    Leaf(usize),
    Node(Box<Tree>),
}

pub fn safe_depth(tree: &Tree) -> usize {
    if let Tree::Node(inner) = tree { safe_depth(inner) + 1 } else { 0 }
}

pub fn unsure_depth(tree: &Tree) -> usize {
    match tree {
        Tree::Node(inner) => unsure_depth(inner) + 1,
        Tree::Leaf(depth) => *depth,
    }
}

/// It takes more than 2^17 bytes.
pub fn panics_on_a_long_sum(bytes: &[u8]) -> u32 {
    bytes.iter().map(|byte| u32::from(*byte) << 6).sum()
}
