//! Interprets a few RISC-V instructions, in a program that fills and sums memory.

mod harness;
use harness::report;

#[stipula::contracts]
pub mod core_model {
    #[derive(Debug)]
    pub enum Fault {
        Fetch(u32),
        Illegal(u32),
        Memory(u32),
    }

    struct Hart<'a> {
        registers: [u32; 32],
        pc: u32,
        memory: &'a mut [u8],
    }

    impl Hart<'_> {
        fn load(&self, address: u32) -> Result<u32, Fault> {
            let bytes = self.memory.get(address as usize..address as usize + 4).ok_or(Fault::Memory(address))?;
            Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
        }

        fn store(&mut self, address: u32, value: u32) -> Result<(), Fault> {
            let bytes = self.memory.get_mut(address as usize..address as usize + 4).ok_or(Fault::Memory(address))?;
            bytes.copy_from_slice(&value.to_le_bytes());
            Ok(())
        }

        /// Whether the program goes on.
        fn step(&mut self, word: u32) -> Result<bool, Fault> {
            let (target, kind) = ((word >> 7 & 31) as usize, word >> 12 & 7);
            let (a, b) = (self.registers[(word >> 15 & 31) as usize], self.registers[(word >> 20 & 31) as usize]);
            let (immediate, mut next) = ((word as i32 >> 20) as u32, self.pc.wrapping_add(4));
            match word & 0x7f {
                0x13 => self.registers[target] = compute(kind, a, immediate),
                0x33 => self.registers[target] = compute(kind, a, b),
                0x37 => self.registers[target] = word & !0xfff,
                0x03 => self.registers[target] = self.load(a.wrapping_add(immediate))?,
                0x23 => self.store(a.wrapping_add(immediate & !31 | target as u32), b)?,
                0x63 => {
                    let is_taken = match kind {
                        0 => a == b,
                        1 => a != b,
                        6 => a < b,
                        7 => a >= b,
                        _ => return Err(Fault::Illegal(word)),
                    };
                    let offset = (word as i32 >> 31 << 12) as u32 | word << 4 & 0x800 | word >> 20 & 0x7e0 | word >> 7 & 30;
                    if is_taken {
                        next = self.pc.wrapping_add(offset);
                    }
                }
                0x73 => return Ok(false),
                _ => return Err(Fault::Illegal(word)),
            }
            (self.registers[0], self.pc) = (0, next);
            Ok(true)
        }
    }

    fn compute(kind: u32, a: u32, b: u32) -> u32 {
        match kind {
            0 => a.wrapping_add(b),
            1 => a << (b & 31),
            2 => ((a as i32) < b as i32) as u32,
            3 => (a < b) as u32,
            4 => a ^ b,
            5 => a >> (b & 31),
            6 => a | b,
            _ => a & b,
        }
    }

    /// Gives the last register that was summed into, and the number of steps.
    pub fn run(code: &[u32], memory: &mut [u8]) -> Result<(u32, u64), Fault> {
        let (mut hart, mut steps) = (Hart { registers: [0; 32], pc: 0, memory }, 0);
        while hart.step(*code.get(hart.pc as usize / 4).ok_or(Fault::Fetch(hart.pc))?)? {
            steps += 1;
        }
        Ok((hart.registers[10], steps))
    }
}

fn form(opcode: u32, kind: u32, target: u32, a: u32, rest: u32) -> u32 {
    opcode | target << 7 | kind << 12 | a << 15 | rest << 20
}

fn branch(kind: u32, a: u32, b: u32, words: i32) -> u32 {
    let offset = (4 * words) as u32;
    form(0x63, kind, offset & 30 | offset >> 11 & 1, a, b | offset & 0x7e0 | offset >> 1 & 0x800)
}

fn main() {
    let shift = |kind, by| [form(0x13, kind, 4, 3, by), form(0x33, 4, 3, 3, 4)];
    let mut code = vec![0x37 | 2 << 7 | 0x8000, form(0x13, 0, 3, 0, 77)];
    code.extend([shift(1, 13), shift(5, 17), shift(1, 5)].concat());
    code.extend([form(0x23, 2, 0, 1, 3), form(0x13, 0, 1, 1, 4), branch(6, 1, 2, -8)]);
    code.extend([form(0x13, 0, 1, 1, 0xffc), form(0x03, 2, 5, 1, 0), form(0x13, 7, 6, 5, 7), branch(0, 6, 0, 2)]);
    code.extend([form(0x33, 0, 10, 10, 5), branch(1, 1, 0, -5), 0x73]);
    let code = std::hint::black_box(code);
    report("risc_core", vec![0u8; 0x8000], |memory| core_model::run(&code, memory).unwrap());
}
