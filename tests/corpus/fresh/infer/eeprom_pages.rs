//@ expect: proven
//@ needs: core integers arrays

// Writes to an EEPROM image a page at a time, skipping pages that would not change.
#[stipula::contracts]
pub mod eeprom {
    #[requires(at + len <= memory.len() && from + len <= data.len())]
    fn differs(memory: &[u8], at: usize, data: &[u8], from: usize, len: usize) -> bool {
        let mut i = 0;
        while i < len && memory[at + i] == data[from + i] {
            i += 1;
        }
        i != len
    }

    // Returns the number of page writes.
    #[requires(page.is_power_of_two() && address + data.len() <= memory.len())]
    pub fn write(memory: &mut [u8], page: usize, address: usize, data: &[u8]) -> usize {
        let mut at = address;
        let mut done = 0;
        let mut writes = 0;
        while done < data.len() {
            let room = page - (at & (page - 1));
            let len = room.min(data.len() - done);
            if differs(memory, at, data, done, len) {
                for i in 0..len {
                    memory[at + i] = data[done + i];
                }
                writes += 1;
            }
            at += len;
            done += len;
        }
        writes
    }

    // The newest of the records of `size` bytes, whose first bytes count up.
    #[requires(size > 0 && memory.len() >= size)]
    pub fn newest(memory: &[u8], size: usize) -> usize {
        let records = memory.len() / size;
        for i in 1..records {
            if memory[i * size] != memory[(i - 1) * size].wrapping_add(1) {
                return i - 1;
            }
        }
        records - 1
    }
}

fn main() {
    let mut memory = [0; 32];
    assert_eq!(eeprom::write(&mut memory, 8, 6, &[1; 12]), 3);
    assert_eq!(eeprom::write(&mut memory, 8, 6, &[1; 12]), 0);
    assert_eq!(eeprom::newest(&[255, 9, 0, 9, 254, 9], 2), 1);
}
