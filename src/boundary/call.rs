//! One call across the boundary: the loans that it makes, and the memory that they need.

use super::record::Run;
use super::{Cross, Heap, give_up, lower, raise};
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

/// Stack memory for a C form. If that wants more than a scalar's alignment, the bytes include what it takes to get there.
#[repr(C, align(16))]
pub struct Room<const BYTES: usize, const ALIGN: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize, const ALIGN: usize> Room<BYTES, ALIGN> {
    pub const EMPTY: Self = Room(MaybeUninit::uninit());

    #[inline]
    pub fn start(&mut self) -> *mut u8 {
        let start = self.0.as_mut_ptr().cast::<u8>();
        if const { ALIGN > align_of::<Self>() } {
            start.wrapping_add(start.addr().wrapping_neg() % ALIGN)
        } else {
            start
        }
    }

    /// The element at `index`, if the room is taken for an array of `T`.
    #[inline]
    pub unsafe fn get<T>(&mut self, index: usize) -> T {
        unsafe { self.start().cast::<T>().add(index).read() }
    }

    /// Stores the C form of a value that was passed in registers.
    #[inline]
    pub fn put<T>(&mut self, value: T) -> *mut u8 {
        assert!(size_of::<T>() <= BYTES);
        unsafe { self.start().cast::<T>().write(value) };
        self.start()
    }

    /// The start, for the C form of a `T`.
    #[inline]
    fn place<U, T: Cross<U>>(&mut self) -> *mut u8 {
        if T::LAYOUT.c.size > BYTES || T::LAYOUT.c.align > ALIGN {
            give_up(&"a value that is larger than its unit expects");
        }
        self.start()
    }
}

/// How a value is converted.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub(super) call: &'a Call,
    /// It is behind a shared reference: the other side gets a view, which it neither changes nor frees.
    pub(super) shared: bool,
    /// The place of the Rust form still holds the value from which the C form was made.
    pub(super) replaces: bool,
}

impl Pass<'_> {
    /// For what a reference or a `Vec` points to.
    #[inline]
    pub(super) fn behind(self, is_mutable: bool) -> Self {
        Pass { call: self.call, shared: self.shared || !is_mutable, replaces: false }
    }
}

/// Values whose second form may be changed while the call lasts.
#[derive(Clone, Copy)]
pub(super) struct Loan {
    pub run: Run,
    /// Brings the borrower's changes back.
    pub restore: unsafe fn(Run, Pass),
}

/// Heap memory to free when the call ends.
#[derive(Clone, Copy)]
struct Block {
    start: *mut u8,
    bytes: usize,
    align: usize,
}

struct Link<T> {
    item: T,
    next: Option<NonNull<Link<T>>>,
}

/// While its address goes to no code that is out of sight, the optimiser keeps it in registers, and all that is left of
/// the usual call is its conversions. So it has no `Drop`, and it holds its first loan itself.
#[derive(Clone)]
pub struct Call {
    /// What is left of the stack memory.
    room: Cell<(*mut u8, usize)>,
    heap: Option<&'static Heap>,
    first: Cell<Option<Loan>>,
    loans: Cell<Option<NonNull<Link<Loan>>>>,
    blocks: Cell<Option<NonNull<Link<Block>>>>,
    /// C is the caller, so it is C that lends.
    pub(super) from_c: bool,
}

impl Call {
    /// The room must outlive the call.
    #[inline]
    pub unsafe fn new<const BYTES: usize>(
        room: &mut Room<BYTES, 1>,
        heap: Option<&'static Heap>,
        from_c: bool,
    ) -> Call {
        let room = Cell::new((room.start(), BYTES));
        Call { room, heap, first: Cell::new(None), loans: Cell::new(None), blocks: Cell::new(None), from_c }
    }

    /// Gives the C an argument. What it owns is then the C's, so the caller must forget it.
    #[inline]
    pub unsafe fn argument<U, T: Cross<U>, const BYTES: usize, const ALIGN: usize>(
        &self,
        value: &T,
        room: &mut Room<BYTES, ALIGN>,
    ) {
        unsafe { self.give::<U, T>(value, room.place::<U, T>()) }
    }

    /// Runs the callee. If a trap unwinds from it, the call ends, so that the caller's values are whole again.
    #[inline]
    pub unsafe fn run<R>(&self, callee: impl FnOnce() -> R) -> R {
        struct Unwinding(Call);
        impl Drop for Unwinding {
            fn drop(&mut self) {
                unsafe { self.0.end() }
            }
        }
        if self.first.get().is_none() && self.blocks.get().is_none() {
            return callee();
        }
        let guard = Unwinding(self.clone());
        let result = callee();
        core::mem::forget(guard);
        result
    }

    /// Ends a call whose result needs no conversion.
    #[inline]
    pub unsafe fn end(&self) {
        if let Some(first) = self.first.get() {
            unsafe { (first.restore)(first.run, self.pass()) };
            let mut next = self.loans.get();
            while let Some(link) = next {
                let Link { item, next: older } = unsafe { link.read() };
                unsafe { (item.restore)(item.run, self.pass()) };
                next = older;
            }
        }
        self.free_blocks();
    }

    /// Takes the C's result, and ends the call. `T` is `R`, or a supertype as for [`layout`](super::layout()).
    #[inline]
    pub unsafe fn result<U, T: Cross<U>, R, const BYTES: usize, const ALIGN: usize>(
        &self,
        room: &mut Room<BYTES, ALIGN>,
        _: PhantomData<T>,
    ) -> R {
        let mut value = MaybeUninit::<R>::uninit();
        unsafe {
            raise::<U, T>(room.place::<U, T>(), value.as_mut_ptr().cast(), self.pass());
            self.end();
            value.as_ptr().read()
        }
    }

    #[inline]
    pub unsafe fn give<U, T: Cross<U>>(&self, value: &T, c: *mut u8) {
        unsafe { lower::<U, T>(ptr::from_ref(value).cast_mut().cast(), c, self.pass()) }
    }

    /// Moves an argument of a call from C.
    #[inline]
    pub unsafe fn take<U, T: Cross<U>>(&self, c: *mut u8) -> T {
        let mut value = MaybeUninit::<T>::uninit();
        unsafe {
            raise::<U, T>(c, value.as_mut_ptr().cast(), self.pass());
            value.as_ptr().read()
        }
    }

    #[inline]
    fn pass(&self) -> Pass<'_> {
        Pass { call: self, shared: false, replaces: false }
    }

    /// Memory that lasts as long as the call.
    #[inline]
    pub(super) fn scratch(&self, len: usize, size: usize, align: usize) -> *mut u8 {
        let (start, left) = self.room.get();
        let padding = start.addr().wrapping_neg() % align;
        let bytes = len.saturating_mul(size);
        match left.checked_sub(padding.saturating_add(bytes)) {
            Some(left) => {
                self.room.set((start.wrapping_add(padding + bytes), left));
                start.wrapping_add(padding)
            }
            None => self.heap_scratch(bytes, align),
        }
    }

    fn heap_scratch(&self, bytes: usize, align: usize) -> *mut u8 {
        let align = align.max(align_of::<Link<Block>>());
        let header = size_of::<Link<Block>>().next_multiple_of(align);
        let bytes = bytes.saturating_add(header);
        unsafe {
            let start = self.heap().resize(ptr::null_mut(), 0, bytes, align);
            push(&self.blocks, start, Block { start, bytes, align });
            start.add(header)
        }
    }

    #[inline]
    pub(super) fn heap(&self) -> &'static Heap {
        self.heap.unwrap_or_else(|| give_up(&"this value without the heap"))
    }

    #[inline]
    pub(super) fn lend(&self, loan: Loan) {
        match self.first.get() {
            None => self.first.set(Some(loan)),
            Some(_) => unsafe {
                push(&self.loans, self.scratch(1, size_of::<Link<Loan>>(), align_of::<Link<Loan>>()), loan)
            },
        }
    }

    #[inline]
    fn free_blocks(&self) {
        while let Some(link) = self.blocks.get() {
            let Link { item, next } = unsafe { link.read() };
            self.blocks.set(next);
            unsafe { self.heap().resize(item.start, item.bytes, 0, item.align) };
        }
    }
}

#[inline]
unsafe fn push<T>(list: &Cell<Option<NonNull<Link<T>>>>, memory: *mut u8, item: T) {
    let link = memory.cast::<Link<T>>();
    unsafe { link.write(Link { item, next: list.get() }) };
    list.set(NonNull::new(link));
}
