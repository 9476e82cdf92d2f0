//! One call across the boundary: the loans that it makes, and the memory that they need.

use super::record::Run;
use super::{Cross, Heap, Name, give_up, lower, raise, relink};
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ptr::{self, NonNull};

/// Stack memory, aligned for any C form.
#[repr(C, align(16))]
pub struct Room<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> Room<BYTES> {
    pub const EMPTY: Self = Room(MaybeUninit::uninit());

    #[inline]
    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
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
        if T::LAYOUT.c.size > BYTES {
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
}

type Step = unsafe fn(Run, &Call);

/// Values that have a second form while the call lasts.
#[derive(Clone, Copy)]
pub(super) struct Loan {
    pub run: Run,
    /// The borrower's form, and its size.
    pub copy: (*mut u8, usize),
    /// Brings the borrower's changes back, if it may make any.
    pub restore: Option<Step>,
    pub relink: Option<Step>,
    pub find: unsafe fn(*mut u8, usize, &Name) -> Option<*mut u8>,
}

/// Heap memory to free when the call ends.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub start: *mut u8,
    pub bytes: usize,
    pub align: usize,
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
    /// C is the caller, through a `fn` pointer, so it is C that lends.
    pub(super) from_c: bool,
}

impl Call {
    /// The room must outlive the call.
    #[inline]
    pub unsafe fn new<const BYTES: usize>(room: &mut Room<BYTES>, heap: Option<&'static Heap>, from_c: bool) -> Call {
        let room = Cell::new((room.start(), BYTES));
        Call { room, heap, first: Cell::new(None), loans: Cell::new(None), blocks: Cell::new(None), from_c }
    }

    /// Moves an argument to the C.
    #[inline]
    pub unsafe fn argument<U, T: Cross<U>, const BYTES: usize>(&self, value: T, room: &mut Room<BYTES>) {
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
        let restores = self.first.get().is_some_and(|loan| loan.restore.is_some());
        if !restores && self.loans.get().is_none() && self.blocks.get().is_none() {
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
        self.settle();
        self.free_blocks();
    }

    /// Takes the C's result, and ends the call. `T` is `R`, or a supertype as for [`layout`](super::layout()).
    #[inline]
    pub unsafe fn result<U, T: Cross<U>, R, const BYTES: usize>(&self, room: &mut Room<BYTES>, _: PhantomData<T>) -> R {
        let mut value = MaybeUninit::<R>::uninit();
        unsafe {
            raise::<U, T>(room.place::<U, T>(), value.as_mut_ptr().cast(), self.pass());
            self.settle();
            relink::<U, T>(value.as_mut_ptr().cast(), self);
            self.free_blocks();
            value.assume_init()
        }
    }

    #[inline]
    pub unsafe fn give<U, T: Cross<U>>(&self, value: T, c: *mut u8) {
        let mut value = ManuallyDrop::new(value);
        unsafe { lower::<U, T>((&raw mut value).cast(), c, self.pass()) }
    }

    /// Moves an argument of a call from C.
    #[inline]
    pub unsafe fn take<U, T: Cross<U>>(&self, c: *mut u8) -> T {
        let mut value = MaybeUninit::<T>::uninit();
        unsafe {
            raise::<U, T>(c, value.as_mut_ptr().cast(), self.pass());
            value.assume_init()
        }
    }

    #[inline]
    pub(super) fn pass(&self) -> Pass<'_> {
        Pass { call: self, shared: false }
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
    fn remember<T>(&self, list: &Cell<Option<NonNull<Link<T>>>>, item: T) {
        unsafe { push(list, self.scratch(1, size_of::<Link<T>>(), align_of::<Link<T>>()), item) }
    }

    #[inline]
    pub(super) fn lend(&self, loan: Loan) {
        if self.first.get().is_none() { self.first.set(Some(loan)) } else { self.remember(&self.loans, loan) }
    }

    pub(super) fn free_later(&self, block: Block) {
        self.remember(&self.blocks, block);
    }

    /// The first answer that `visit` gives for a loan.
    #[inline]
    fn find_loan<R>(&self, visit: impl Fn(Loan) -> Option<R>) -> Option<R> {
        let mut next = self.loans.get();
        let mut found = visit(self.first.get()?);
        while let (None, Some(link)) = (&found, next) {
            let link = unsafe { link.read() };
            (found, next) = (visit(link.item), link.next);
        }
        found
    }

    /// The loan whose copy `pointer` points into, and how far.
    #[inline]
    pub(super) fn loan_of(&self, pointer: *mut u8) -> Option<(Loan, usize)> {
        self.find_loan(|loan| {
            let offset = pointer.addr().wrapping_sub(loan.copy.0.addr());
            (offset < loan.copy.1).then_some((loan, offset))
        })
    }

    /// All values come back before any reference is relinked, since where a part lies depends on the variant.
    #[inline]
    fn settle(&self) {
        self.for_each_loan(|loan| loan.restore);
        self.for_each_loan(|loan| loan.relink);
    }

    #[inline]
    fn for_each_loan(&self, step: impl Fn(&Loan) -> Option<Step>) {
        self.find_loan(|loan| {
            unsafe { step(&loan)?(loan.run, self) };
            None::<()>
        });
    }

    /// Newest first: a link lies in its own block or in an older one.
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
