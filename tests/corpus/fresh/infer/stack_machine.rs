//@ expect: proven
//@ needs: core integers arrays calls everyday

// A tiny bytecode interpreter for field-updatable sensor formulas.
#[stipula::contracts]
pub mod vm {
    const DEPTH: usize = 8;

    #[derive(Debug, PartialEq)]
    pub enum Fault {
        Overflow,
        Underflow,
        BadCode,
        Arithmetic,
    }

    struct Stack {
        cells: [i32; DEPTH],
        top: usize,
    }

    impl Stack {
        fn push(&mut self, value: i32) -> Result<(), Fault> {
            if self.top == DEPTH {
                return Err(Fault::Overflow);
            }
            self.cells[self.top] = value;
            self.top += 1;
            Ok(())
        }

        fn pop(&mut self) -> Result<i32, Fault> {
            if self.top == 0 {
                return Err(Fault::Underflow);
            }
            self.top -= 1;
            Ok(self.cells[self.top])
        }
    }

    pub fn run(code: &[u8], inputs: &[i32; 4]) -> Result<i32, Fault> {
        let mut stack = Stack {
            cells: [0; DEPTH],
            top: 0,
        };
        let mut pc = 0;
        while pc < code.len() {
            let op = code[pc];
            pc += 1;
            match op {
                0x00..=0x03 => stack.push(inputs[usize::from(op)])?,
                0x10 if pc < code.len() => {
                    stack.push(i32::from(code[pc] as i8))?;
                    pc += 1;
                }
                0x20 | 0x21 => {
                    let right = stack.pop()?;
                    let left = stack.pop()?;
                    let value = if op == 0x20 {
                        left.checked_add(right)
                    } else {
                        left.checked_div(right)
                    };
                    match value {
                        Some(value) => stack.push(value)?,
                        None => return Err(Fault::Arithmetic),
                    }
                }
                _ => return Err(Fault::BadCode),
            }
        }
        stack.pop()
    }
}

fn main() {
    assert_eq!(
        vm::run(&[0, 1, 0x20, 0x10, 2, 0x21], &[10, 20, 0, 0]),
        Ok(15)
    );
    assert_eq!(vm::run(&[0, 0, 0x21], &[0; 4]), Err(vm::Fault::Arithmetic));
    assert_eq!(vm::run(&[0; 9], &[0; 4]), Err(vm::Fault::Overflow));
    assert_eq!(vm::run(&[], &[0; 4]), Err(vm::Fault::Underflow));
}
