//! The C99 headers that generated code includes. There is no library to link: all that they define is `static` or weak.

macro_rules! headers {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../include/", $name)))),*] };
}

/// The name and text of each header.
pub const FILES: &[(&str, &str)] = &headers![
    "stipula.h",
    "stipula_atomic.h",
    "stipula_core.h",
    "stipula_float.h",
    "stipula_hardware.h",
    "stipula_heap.h",
    "stipula_i128.h",
    "stipula_int.h",
    "stipula_tune.h"
];
