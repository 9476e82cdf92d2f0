//@ expect: proven
//@ needs: core integers arrays calls everyday

// Evaluates sums and products with brackets, by recursive descent.
#[stipula::contracts]
pub mod calc {
    struct Cursor<'a> {
        rest: &'a [u8],
        depth: u8,
    }

    impl Cursor<'_> {
        fn eat(&mut self, wanted: u8) -> bool {
            let found = !self.rest.is_empty() && self.rest[0] == wanted;
            if found {
                self.rest = &self.rest[1..];
            }
            found
        }

        fn number(&mut self) -> Option<i32> {
            let mut len = 0;
            let mut value = 0;
            while len < 9 && len < self.rest.len() && self.rest[len].is_ascii_digit() {
                value = value * 10 + i32::from(self.rest[len] - b'0');
                len += 1;
            }
            self.rest = &self.rest[len..];
            if len == 0 { None } else { Some(value) }
        }

        fn factor(&mut self) -> Option<i32> {
            if !self.eat(b'(') {
                return self.number();
            }
            let outer = self.depth;
            if outer >= 16 {
                return None;
            }
            self.depth = outer + 1;
            let value = self.sum()?;
            self.depth = outer;
            if self.eat(b')') { Some(value) } else { None }
        }

        fn sum(&mut self) -> Option<i32> {
            let mut total = 0i32;
            loop {
                let mut product = self.factor()?;
                while self.eat(b'*') {
                    product = product.checked_mul(self.factor()?)?;
                }
                total = total.checked_add(product)?;
                if !self.eat(b'+') {
                    return Some(total);
                }
            }
        }
    }

    pub fn evaluate(text: &str) -> Option<i32> {
        Cursor {
            rest: text.as_bytes(),
            depth: 0,
        }
        .sum()
    }
}

fn main() {
    assert_eq!(calc::evaluate("2*(3+4)+1"), Some(15));
    assert_eq!(calc::evaluate("999999999*9"), None);
}
