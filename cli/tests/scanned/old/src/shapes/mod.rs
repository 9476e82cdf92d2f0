use helper::decrement;

pub fn safe_in_a_module(value: u8) -> u8 {
    ::std::cmp::max(decrement(9), value)
}
