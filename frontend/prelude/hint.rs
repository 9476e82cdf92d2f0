pub fn spin_loop() {}

pub const fn cold_path() {}

pub const fn black_box<T>(value: T) -> T {
    value
}
