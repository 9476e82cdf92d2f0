//! What lies behind a reference is converted without a copy on the stack, and many values in linear time.

#[stipula::contracts]
pub mod unit {
    pub const SIZE: usize = 1 << 18;
    pub type Page = [u8; SIZE];

    #[allow(clippy::large_enum_variant)]
    pub enum Store {
        Closed(u8),
        Open(Result<Option<Page>, Vec<u8>>),
    }

    pub fn mark(store: &mut Store) -> bool {
        if let Store::Open(Ok(Some(page))) = store {
            page[SIZE - 1] = 1;
            return true;
        }
        false
    }

    pub fn count(pages: &[Option<Page>]) -> usize {
        let mut count = 0;
        for page in pages {
            count += usize::from(matches!(page, Some(page) if page[0] == 7));
        }
        count
    }

    pub fn swap(a: &mut Store, b: &mut Store) {
        core::mem::swap(a, b);
    }

    pub fn last(page: Page) -> u8 {
        page[SIZE - 1]
    }

    pub fn bump(cells: Vec<&mut Option<u8>>) {
        for cell in cells {
            *cell = Some(1);
        }
    }
}

use unit::*;

fn on_stack(bytes: usize, work: impl FnOnce() + Send) {
    std::thread::scope(|scope| std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work).unwrap().join().unwrap());
}

fn main() {
    let mut stores = vec![Store::Open(Ok(Some([7; SIZE]))), Store::Open(Ok(None)), Store::Open(Err(vec![3])), Store::Closed(4)];
    let pages = vec![None, Some([7; SIZE])];
    on_stack(SIZE / 2, || {
        assert_eq!(stores.iter_mut().map(mark).collect::<Vec<_>>(), [true, false, false, false]);
        assert_eq!(count(&pages), 1);
    });
    on_stack(5 * SIZE, || assert_eq!(last([3; SIZE]), 3));

    // Each variant takes the place of each other.
    for at in [0, 1, 2, 0, 1, 0] {
        let (a, b) = stores.split_at_mut(at + 1);
        swap(&mut a[at], &mut b[0]);
    }
    assert!(matches!(&stores[..], [Store::Closed(4), Store::Open(Err(bytes)), Store::Open(Ok(None)), Store::Open(Ok(Some(page)))]
        if bytes[..] == [3] && (page[0], page[SIZE - 1]) == (7, 1)));

    let mut cells = vec![None; 300_000];
    bump(cells.iter_mut().collect());
    assert!(cells.iter().all(|cell| *cell == Some(1)));
}
