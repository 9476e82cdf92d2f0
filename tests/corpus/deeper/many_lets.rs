//@ expect: proven
//@ needs: everyday
// Each `let` names the one before three times, so a clause that substituted them would have 3^16 nodes.
#[stipula::contracts(strict)]
pub mod u {
    #[spec]
    fn crc(c: u32) -> u32 {
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        c
    }
    #[ensures(result == crc(x))]
    pub fn f(x: u32) -> u32 {
        let c = x;
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };
        c
    }
}
fn main() { u::f(1); }
