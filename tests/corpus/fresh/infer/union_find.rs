//@ expect: proven
//@ needs: core arrays

// Groups the nets of a circuit that are joined, and counts the groups.
#[stipula::contracts]
pub mod nets {
    pub const MAX_NETS: usize = 64;

    // `wires` holds pairs of net numbers. Numbers out of range are ignored.
    #[requires(nets <= MAX_NETS)]
    pub fn groups(nets: usize, wires: &[u8]) -> usize {
        let mut parent = [0u8; MAX_NETS];
        for i in 0..nets {
            parent[i] = i as u8;
        }
        let mut at = 0;
        while at + 1 < wires.len() {
            let mut a = usize::from(wires[at]);
            let mut b = usize::from(wires[at + 1]);
            at += 2;
            if a >= nets || b >= nets {
                continue;
            }
            while usize::from(parent[a]) != a {
                parent[a] = parent[usize::from(parent[a])];
                a = usize::from(parent[a]);
            }
            while usize::from(parent[b]) != b {
                b = usize::from(parent[b]);
            }
            parent[a] = b as u8;
        }
        let mut count = 0;
        for i in 0..nets {
            if usize::from(parent[i]) == i {
                count += 1;
            }
        }
        count
    }
}

fn main() {
    assert_eq!(nets::groups(5, &[0, 1, 1, 2, 3, 3, 9, 0]), 3);
    assert_eq!(nets::groups(64, &[63, 0, 7]), 63);
    assert_eq!(nets::groups(0, &[0, 0]), 0);
}
