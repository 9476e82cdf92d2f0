pub fn spin_loop() {}

pub const fn black_box<T>(value: T) -> T {
    value
}
