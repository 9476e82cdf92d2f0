//@ expect: proven
//@ needs: core arrays calls

#[stipula::contracts]
pub mod stack {
    const ROOM: usize = 8;

    #[invariant(self.len <= ROOM)]
    pub struct Stack {
        items: [i32; ROOM],
        len: usize,
    }

    impl Stack {
        #[ensures(result.len == 0)]
        pub fn new() -> Stack {
            Stack {
                items: [0; ROOM],
                len: 0,
            }
        }

        #[requires(self.len < ROOM)]
        #[ensures(self.len == old(self.len) + 1 && self.items[self.len - 1] == value)]
        #[ensures(forall(|k: usize| k < old(self.len) ==> self.items[k] == old(self.items[k])))]
        pub fn push(&mut self, value: i32) {
            self.items[self.len] = value;
            self.len += 1;
        }

        #[requires(self.len > 0)]
        #[ensures(self.len == old(self.len) - 1 && result == self.items[self.len])]
        #[ensures(self.items == old(self.items))]
        pub fn pop(&mut self) -> i32 {
            self.len -= 1;
            self.items[self.len]
        }
    }

    #[ensures(result.0 == b && result.1 == a)]
    pub fn exchange(a: i32, b: i32) -> (i32, i32) {
        let mut stack = Stack::new();
        stack.push(a);
        stack.push(b);
        (stack.pop(), stack.pop())
    }
}

fn main() {
    assert_eq!(stack::exchange(1, i32::MIN), (i32::MIN, 1));
}
