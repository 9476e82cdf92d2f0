//! A stack machine with calls and locals, running a program that totals Collatz steps.

mod harness;
use harness::{fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod vm {
    #[derive(Debug, Clone, Copy)]
    pub enum Op {
        Push(i32),
        Load(u8),
        Store(u8),
        Add,
        Sub,
        Mul,
        Div,
        And,
        Less,
        Jump(u16),
        JumpIfZero(u16),
        Call(u16),
        Return,
        Halt,
    }

    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Fault {
        StackOverflow,
        StackUnderflow,
        BadAddress,
        BadLocal,
        Arithmetic,
        OutOfFuel,
    }

    const STACK: usize = 256;

    pub struct Vm {
        stack: [i64; STACK],
        sp: usize,
        locals: [i64; 16],
        returns: Vec<usize>,
        pc: usize,
    }

    impl Vm {
        pub fn new() -> Self {
            Vm { stack: [0; STACK], sp: 0, locals: [0; 16], returns: Vec::new(), pc: 0 }
        }

        fn push(&mut self, value: i64) -> Result<(), Fault> {
            if self.sp == STACK {
                return Err(Fault::StackOverflow);
            }
            self.stack[self.sp] = value;
            self.sp += 1;
            Ok(())
        }

        fn pop(&mut self) -> Result<i64, Fault> {
            if self.sp == 0 {
                return Err(Fault::StackUnderflow);
            }
            self.sp -= 1;
            Ok(self.stack[self.sp])
        }

        fn pop_two(&mut self) -> Result<(i64, i64), Fault> {
            let b = self.pop()?;
            Ok((self.pop()?, b))
        }

        pub fn run(&mut self, code: &[Op], fuel: u64) -> Result<i64, Fault> {
            for _ in 0..fuel {
                let op = *code.get(self.pc).ok_or(Fault::BadAddress)?;
                self.pc += 1;
                match op {
                    Op::Push(value) => self.push(value as i64)?,
                    Op::Load(slot) => {
                        let value = *self.locals.get(slot as usize).ok_or(Fault::BadLocal)?;
                        self.push(value)?;
                    }
                    Op::Store(slot) => {
                        let value = self.pop()?;
                        *self.locals.get_mut(slot as usize).ok_or(Fault::BadLocal)? = value;
                    }
                    Op::Add => {
                        let (a, b) = self.pop_two()?;
                        self.push(a.wrapping_add(b))?;
                    }
                    Op::Sub => {
                        let (a, b) = self.pop_two()?;
                        self.push(a.wrapping_sub(b))?;
                    }
                    Op::Mul => {
                        let (a, b) = self.pop_two()?;
                        self.push(a.wrapping_mul(b))?;
                    }
                    Op::Div => {
                        let (a, b) = self.pop_two()?;
                        self.push(a.checked_div(b).ok_or(Fault::Arithmetic)?)?;
                    }
                    Op::And => {
                        let (a, b) = self.pop_two()?;
                        self.push(a & b)?;
                    }
                    Op::Less => {
                        let (a, b) = self.pop_two()?;
                        self.push((a < b) as i64)?;
                    }
                    Op::Jump(to) => self.pc = to as usize,
                    Op::JumpIfZero(to) => {
                        if self.pop()? == 0 {
                            self.pc = to as usize;
                        }
                    }
                    Op::Call(to) => {
                        self.returns.push(self.pc);
                        self.pc = to as usize;
                    }
                    Op::Return => self.pc = self.returns.pop().ok_or(Fault::StackUnderflow)?,
                    Op::Halt => return self.pop(),
                }
            }
            Err(Fault::OutOfFuel)
        }
    }
}

fn main() {
    use vm::Op::*;
    let mut seed = 13;
    let first = 1000 + (next(&mut seed) % 1000) as i32;
    // Local 0 counts up, 1 is the total, 2 is the current term.
    let code = vec![
        /* 0 */ Push(first), Store(0),
        /* 2 */ Load(0), Push(first + 150), Less, JumpIfZero(13),
        /* 6 */ Load(0), Call(15), Load(0), Push(1), Add, Store(0), Jump(2),
        /* 13 */ Load(1), Halt,
        /* 15 */ Store(2),
        /* 16 */ Load(2), Push(1), Sub, JumpIfZero(40),
        /* 20 */ Load(1), Push(1), Add, Store(1),
        /* 24 */ Load(2), Push(1), And, JumpIfZero(35),
        /* 28 */ Load(2), Push(3), Mul, Push(1), Add, Store(2), Jump(16),
        /* 35 */ Load(2), Push(2), Div, Store(2), Jump(16),
        /* 40 */ Return,
    ];

    let (total, ns) = fastest(|| vm::Vm::new().run(black_box(&code), black_box(10_000_000)).unwrap());
    println!("{total} {ns}");
}
