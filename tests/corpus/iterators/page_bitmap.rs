//@ expect: proven
//@ needs: core integers arrays calls everyday

// A flash page allocator with one bit for each page, set while the page is in use.
#[stipula::contracts]
pub mod pages {
    pub const MAX_PAGES: usize = 1 << 20;

    #[invariant(self.pages <= MAX_PAGES && self.words.len() == (self.pages + 31) / 32)]
    pub struct Bitmap {
        words: Vec<u32>,
        pages: usize,
    }

    impl Bitmap {
        #[requires(pages <= MAX_PAGES)]
        pub fn new(pages: usize) -> Bitmap {
            Bitmap {
                words: vec![0; pages.div_ceil(32)],
                pages,
            }
        }

        /// Takes the lowest free page.
        pub fn allocate(&mut self) -> Option<usize> {
            let (i, word) = self.words.iter_mut().enumerate().find(|(_, word)| **word != u32::MAX)?;
            let bit = word.trailing_ones();
            let page = Some(i << 5 | bit as usize).filter(|&page| page < self.pages)?;
            *word |= 1 << bit;
            Some(page)
        }

        /// Returns whether the page was in use.
        pub fn release(&mut self, page: usize) -> bool {
            if page >= self.pages {
                return false;
            }
            let mask = 1 << (page & 31);
            let word = &mut self.words[page >> 5];
            let was_used = *word & mask != 0;
            *word &= !mask;
            was_used
        }

        pub fn in_use(&self) -> u32 {
            self.words.iter().map(|word| word.count_ones()).sum()
        }
    }
}

fn main() {
    let mut map = pages::Bitmap::new(33);
    for page in 0..33 {
        assert_eq!(map.allocate(), Some(page));
    }
    assert_eq!(map.allocate(), None);
    assert!(map.release(31) && map.release(32));
    assert!(!map.release(31) && !map.release(33) && !map.release(usize::MAX));
    assert_eq!(map.in_use(), 31);
    assert_eq!(map.allocate(), Some(31));

    let mut none = pages::Bitmap::new(0);
    assert_eq!(none.allocate(), None);
    assert_eq!(none.in_use(), 0);
}
