//! Rust's global allocator, for both sides. Only a unit that needs it names the `alloc` crate, and fills this in.

use core::alloc::Layout;
use core::ptr;

/// The functions of `alloc::alloc`.
pub struct Heap {
    pub alloc: unsafe fn(Layout) -> *mut u8,
    pub alloc_zeroed: unsafe fn(Layout) -> *mut u8,
    pub realloc: unsafe fn(*mut u8, Layout, usize) -> *mut u8,
    pub dealloc: unsafe fn(*mut u8, Layout),
    pub handle_alloc_error: fn(Layout) -> !,
}

impl Heap {
    /// Allocates zeros, at least one, and does not return when memory runs out.
    #[inline]
    pub unsafe fn zeroed(&self, bytes: usize, align: usize) -> *mut u8 {
        unsafe { Heap { alloc: self.alloc_zeroed, ..*self }.resize(ptr::null_mut(), 0, bytes, align) }
    }

    /// Allocates when `old_bytes` is 0, frees when `new_bytes` is 0, and does not return when memory runs out.
    #[inline]
    pub unsafe fn resize(&self, old: *mut u8, old_bytes: usize, new_bytes: usize, align: usize) -> *mut u8 {
        // A size past `isize::MAX` is memory that runs out too, and must not unwind from half a conversion.
        let too_large = |_| (self.handle_alloc_error)(Layout::new::<u8>());
        let layout = |bytes| Layout::from_size_align(bytes, align).unwrap_or_else(too_large);
        let (from, to) = (layout(old_bytes), layout(new_bytes));
        let nothing = ptr::without_provenance_mut(align);
        let new = match (old_bytes, new_bytes) {
            (0, 0) => nothing,
            (0, _) => unsafe { (self.alloc)(to) },
            (_, 0) => {
                unsafe { (self.dealloc)(old, from) };
                nothing
            }
            _ => unsafe { (self.realloc)(old, from, new_bytes) },
        };
        if new.is_null() { (self.handle_alloc_error)(to) } else { new }
    }
}
