#[allow(dead_code, unused_variables)]
mod __stipula {
    pub mod __boundary {
        pub const fn same<F: Copy>(written: F, _: F) -> F { written }
    }

    pub mod hardware {
        #[derive(Clone, Copy)] pub struct ReadOnly<T>(usize, ::core::marker::PhantomData<T>);
        #[derive(Clone, Copy)] pub struct WriteOnly<T>(usize, ::core::marker::PhantomData<T>);
        #[derive(Clone, Copy)] pub struct ReadWrite<T>(usize, ::core::marker::PhantomData<T>);

        impl<T: Copy> ReadOnly<T> {
            pub const unsafe fn at(address: usize) -> Self { Self(address, ::core::marker::PhantomData) }
            pub fn read(self) -> T { loop {} }
        }

        impl<T: Copy> WriteOnly<T> {
            pub const unsafe fn at(address: usize) -> Self { Self(address, ::core::marker::PhantomData) }
            pub fn write(self, value: T) {}
        }

        impl<T: Copy> ReadWrite<T> {
            pub const unsafe fn at(address: usize) -> Self { Self(address, ::core::marker::PhantomData) }
            pub fn read(self) -> T { loop {} }
            pub fn write(self, value: T) {}
        }

        pub struct Shared<T>(::core::cell::UnsafeCell<T>);

        unsafe impl<T: Send> Sync for Shared<T> {}

        impl<T> Shared<T> {
            pub const fn new(value: T) -> Self { Self(::core::cell::UnsafeCell::new(value)) }
            pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R { loop {} }
        }
    }
}
