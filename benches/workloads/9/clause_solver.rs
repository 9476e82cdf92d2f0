//! Searches for an assignment that satisfies clauses of three literals, by flipping one variable at a time.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod walk {
    struct Search<'a> {
        clauses: &'a [[u32; 3]],
        /// The clauses in which each literal stands. Literal `2 * v + 1` holds if variable `v` does.
        uses: Vec<Vec<u32>>,
        true_counts: Vec<u8>,
        broken: Vec<u32>,
        places: Vec<usize>,
        values: Vec<bool>,
        random: u64,
    }

    impl Search<'_> {
        fn below(&mut self, limit: usize) -> usize {
            self.random ^= self.random << 13;
            self.random ^= self.random >> 7;
            self.random ^= self.random << 17;
            (self.random >> 32) as usize % limit
        }

        fn damage(&self, literal: u32) -> usize {
            self.uses[literal as usize ^ 1].iter().filter(|&&clause| self.true_counts[clause as usize] == 1).count()
        }

        fn make_true(&mut self, literal: usize) {
            self.values[literal / 2] = literal % 2 == 1;
            for &clause in &self.uses[literal] {
                self.true_counts[clause as usize] += 1;
                if self.true_counts[clause as usize] == 1 {
                    let place = self.places[clause as usize];
                    self.broken.swap_remove(place);
                    if let Some(&moved) = self.broken.get(place) {
                        self.places[moved as usize] = place;
                    }
                }
            }
            for &clause in &self.uses[literal ^ 1] {
                self.true_counts[clause as usize] -= 1;
                if self.true_counts[clause as usize] == 0 {
                    self.places[clause as usize] = self.broken.len();
                    self.broken.push(clause);
                }
            }
        }

        fn choose(&mut self) -> u32 {
            let nth = self.below(self.broken.len());
            let clause = self.clauses[self.broken[nth] as usize];
            let (mut best, mut least) = (clause[0], usize::MAX);
            for literal in clause {
                let damage = self.damage(literal);
                if damage < least {
                    (best, least) = (literal, damage);
                }
            }
            if least > 0 && self.below(2) == 0 { clause[self.below(3)] } else { best }
        }
    }

    /// Gives the assignment, and how many clauses it leaves unsatisfied.
    pub fn solve(clauses: &[[u32; 3]], variables: usize, flips: u32) -> (Vec<bool>, usize) {
        let mut search = Search {
            clauses,
            uses: vec![Vec::new(); 2 * variables],
            true_counts: vec![0; clauses.len()],
            broken: Vec::new(),
            places: vec![0; clauses.len()],
            values: vec![false; variables],
            random: 88172645463325252,
        };
        for (nth, clause) in clauses.iter().enumerate() {
            for &literal in clause {
                search.uses[literal as usize].push(nth as u32);
                search.true_counts[nth] += (literal % 2 == 0) as u8;
            }
            if search.true_counts[nth] == 0 {
                search.places[nth] = search.broken.len();
                search.broken.push(nth as u32);
            }
        }
        for _ in 0..flips {
            if search.broken.is_empty() {
                break;
            }
            let literal = search.choose();
            search.make_true(literal as usize);
        }
        (search.values, search.broken.len())
    }
}

fn main() {
    let seed = &mut 12;
    let clauses: Vec<[u32; 3]> = (0..2200).map(|_| [(); 3].map(|_| below(seed, 1000) as u32)).collect();
    report("clause_solver", (), |_| walk::solve(&clauses, std::hint::black_box(500), 6000));
}
