//! Applies transfers to accounts that are found by binary search, pays interest each day, and ranks the balances.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod bank {
    #[derive(Clone, Copy)]
    pub struct Account {
        pub id: u32,
        pub cents: i64,
        pub overdraft: i64,
    }

    #[derive(Clone, Copy)]
    pub enum Entry {
        Deposit { to: u32, cents: u32 },
        Transfer { from: u32, to: u32, cents: u32 },
        EndOfDay,
    }

    fn find(accounts: &[Account], id: u32) -> Option<usize> {
        let (mut low, mut high) = (0, accounts.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if accounts[middle].id < id {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (low < accounts.len() && accounts[low].id == id).then_some(low)
    }

    fn apply(accounts: &mut [Account], entry: Entry) -> Option<()> {
        match entry {
            Entry::Deposit { to, cents } => accounts[find(accounts, to)?].cents += cents as i64,
            Entry::Transfer { from, to, cents } => {
                let (from, to) = (find(accounts, from)?, find(accounts, to)?);
                if accounts[from].cents + accounts[from].overdraft < cents as i64 {
                    return None;
                }
                accounts[from].cents -= cents as i64;
                accounts[to].cents += cents as i64;
            }
            Entry::EndOfDay => {
                for account in accounts {
                    let rate = if account.cents < 0 { 1200 } else { 150 };
                    account.cents += account.cents * rate / 3_650_000;
                }
            }
        }
        Some(())
    }

    /// Gives the number of entries that were refused, and the five greatest balances.
    pub fn settle(opening: &[Account], entries: &[Entry]) -> (usize, [i64; 5]) {
        let mut accounts = opening.to_vec();
        let mut refused = 0;
        for &entry in entries {
            if apply(&mut accounts, entry).is_none() {
                refused += 1;
            }
        }
        let mut top = [i64::MIN; 5];
        for account in &accounts {
            let mut cents = account.cents;
            for place in &mut top {
                if cents > *place {
                    std::mem::swap(place, &mut cents);
                }
            }
        }
        (refused, top)
    }
}

fn main() {
    use bank::{Account, Entry};
    let seed = &mut 9;
    let accounts: Vec<Account> =
        (0..1500).map(|nth| Account { id: 7 * nth, cents: below(seed, 90_000) as i64, overdraft: 20_000 }).collect();
    let entries: Vec<Entry> = (0..10_000)
        .map(|nth| {
            let [from, to] = [(); 2].map(|_| 7 * below(seed, 1520) as u32);
            match (nth % 400, below(seed, 4), below(seed, 50_000) as u32) {
                (0, ..) => Entry::EndOfDay,
                (_, 0, cents) => Entry::Deposit { to, cents },
                (_, _, cents) => Entry::Transfer { from, to, cents },
            }
        })
        .collect();
    report("ledger", (), |_| bank::settle(&accounts, &entries));
}
