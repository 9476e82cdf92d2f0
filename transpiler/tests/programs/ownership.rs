// Every way in which a `Vec` is moved, overwritten or left behind. The sanitizer finds a leak or a second free.
#[stipula::contracts]
pub mod m {
    #[derive(Clone, PartialEq)]
    struct Packet {
        size: usize,
        data: Vec<u8>,
        spare: [Vec<u8>; 2],
    }

    #[derive(Clone, PartialEq)]
    enum Message {
        Empty,
        Text(Vec<u8>),
        Pair { left: Vec<u8>, right: Option<Vec<u8>> },
    }

    const NOTHING: Vec<u8> = Vec::new();

    fn bytes(n: u8) -> Vec<u8> {
        let mut all = Vec::new();
        for i in 0..n {
            all.push(i);
        }
        all
    }

    fn consume(n: usize, v: Vec<u8>) -> usize {
        if n == 0 {
            return 0;
        }
        n + v.len()
    }

    fn both(mut pair: [Vec<u8>; 2]) -> [Vec<u8>; 2] {
        pair.swap(0, 1);
        pair
    }

    fn moves(take: bool) {
        let v = bytes(3);
        if take {
            assert!(consume(v.len(), v) == 6);
        }
        let mut w = bytes(2);
        w = if take { bytes(4) } else { w };
        w = w;
        assert!(w.len() == if take { 4 } else { 2 });
        let pointer: fn(usize, Vec<u8>) -> usize = consume;
        assert!(pointer(0, w) == 0);
        bytes(9);
        let mut fresh = NOTHING;
        fresh.push(1);
    }

    fn records() {
        let data = bytes(5);
        let spare = both([bytes(1), bytes(2)]);
        let mut packet = Packet { size: data.len(), data, spare };
        let copy = packet.clone();
        assert!(copy == packet && packet.size == 5 && packet.spare[0].len() == 2);
        packet.spare[1].push(7);
        assert!(copy != packet);
        let old = core::mem::replace(&mut packet.data, bytes(1));
        core::mem::swap(&mut packet.data, &mut packet.spare[0]);
        packet = Packet { data: old, ..packet };
        let Packet { data, .. } = packet;
        assert!(data.len() == 5);
    }

    fn size(message: Message) -> usize {
        match message {
            Message::Empty => 0,
            Message::Text(text) => consume(1, text),
            Message::Pair { left, right: None } => left.len(),
            Message::Pair { right: Some(right), .. } => right.len(),
        }
    }

    fn enums() {
        let pair = Message::Pair { left: bytes(2), right: Some(bytes(3)) };
        let mut all = vec![Message::Empty, Message::Text(bytes(4)), pair.clone()];
        assert!(all[2] == pair && all[1] != pair);
        let mut total = size(pair);
        while let Some(message) = all.pop() {
            total += size(message);
        }
        assert!(total == 11);
    }

    fn nested() {
        let mut grid = vec![vec![1u8; 3]; 4];
        grid[1][2] = 9;
        grid.reverse();
        grid.swap(2, 2);
        assert!(grid[2][2] == 9 && grid[1][2] == 1);
        let copy = grid.clone();
        grid.truncate(1);
        grid.fill(bytes(2));
        assert!(copy.len() == 4 && grid[0].len() == 2);
        let mut rows: Vec<[u16; 2]> = vec![[1, 2]; 1];
        for _ in 0..9 {
            rows.push(rows[0]);
        }
        assert!(rows[9] == [1, 2]);
        let mut pairs = Vec::new();
        pairs.push([bytes(1), bytes(2)]);
        let mut units = vec![(); 3];
        units.push(());
        assert!(units.pop().is_some() && units.len() == 3 && pairs[0][1].len() == 2);
    }

    fn indices_are_read_before_a_move() {
        let grid: &mut [Vec<u8>] = &mut [bytes(3), bytes(1), bytes(5)];
        grid[grid[1].len()] = bytes(4);
        let two = bytes(2);
        let old = core::mem::replace(&mut grid[two.len()], two);
        assert!(grid[0].len() == 3 && grid[1].len() == 4 && grid[2].len() == 2 && old.len() == 5);
        let table: [fn(usize, Vec<u8>) -> usize; 2] = [ignore, consume];
        let one = bytes(1);
        assert!(table[one.len()](1, one) == 2);
    }

    fn ignore(_: usize, _: Vec<u8>) -> usize {
        0
    }

    fn exits(n: u8) -> Option<Vec<u8>> {
        'outer: for i in 0..=n {
            let outer = bytes(i);
            for j in 0..3 {
                let inner = bytes(j);
                if i == 1 {
                    continue 'outer;
                }
                if i == 2 && j == 1 {
                    break;
                }
                if i == 4 && n == 4 {
                    return Some(outer);
                }
                if i == 5 {
                    break 'outer;
                }
                assert!(inner.len() < 3);
            }
            let late = bytes(1);
            assert!(late.len() == 1);
        }
        let found = loop {
            let candidate = bytes(n);
            if candidate.len() == n as usize {
                break candidate;
            }
        };
        found.first()?;
        None
    }

    #[ensures(result.len() == old(v.len()) + 1 && forall(|i: usize| i < old(v.len()) ==> result[i] == old(v[i])))]
    fn appended(mut v: Vec<u8>, x: u8) -> Vec<u8> {
        if x == 0 {
            v.push(1);
            return v;
        }
        v.push(x);
        v
    }

    fn insertions(at: usize) {
        let (mut rows, mut plain) = (vec![bytes(1), bytes(2), bytes(3)], vec![[1u8, 1], [2, 2], [3, 3]]);
        rows.insert(at, bytes(9));
        plain.insert(at, [9, 9]);
        for i in 0..4 {
            let wanted = if i == at { 9 } else { i + usize::from(i < at) };
            assert!(rows[i].len() == wanted && plain[i][1] as usize == wanted);
        }
        assert!(rows.remove(at).len() == 9 && plain.remove(at) == [9, 9]);
        assert!(rows == [bytes(1), bytes(2), bytes(3)] && plain == [[1, 1], [2, 2], [3, 3]]);
    }

    // These reversals are one step from an insertion.
    fn reversals() {
        let mut all = [0usize, 5, 6, 2];
        let start = all[0];
        all[start..].reverse();
        all[2..].reverse();
        assert!(all == [2, 6, 0, 5]);
        all[..3].reverse();
        all[1..].reverse();
        assert!(all == [0, 5, 2, 6]);
    }

    enum Tree {
        Leaf(Vec<u8>),
        Fork(Vec<Tree>),
        Pair(Box<[Tree; 2]>),
    }

    fn grown(depth: u8) -> Tree {
        match depth {
            0 => Tree::Leaf(bytes(3)),
            2 => Tree::Pair(Box::new([grown(0), grown(1)])),
            _ => Tree::Fork((0..depth).map(grown).collect()),
        }
    }

    pub fn run() {
        (0..4).for_each(insertions);
        reversals();
        assert!(matches!(grown(4), Tree::Fork(all) if all.len() == 4));
        moves(true);
        moves(false);
        records();
        enums();
        nested();
        indices_are_read_before_a_move();
        assert!(exits(4).is_some() && exits(9).is_none() && exits(0).is_none());
        assert!(appended(appended(bytes(2), 0), 5) == [0, 1, 1, 5]);
    }
}
