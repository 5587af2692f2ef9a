//! How values on the host become words in a buffer.

use std::borrow::Cow;

use super::{Element, Layout};

/// A type that can be an item of a slice, a scalar or a parameter: any [`Element`], or a struct
/// with WGSL's layout that is declared as `element!(encase ..)`.
pub trait Storable: Clone + Send + Sync + 'static {
    #[doc(hidden)]
    const STORED_AS: Storage<Self>;
}

impl<T: Element> Storable for T {
    const STORED_AS: Storage<Self> = Storage {
        bytes: size_of::<T>(),
        layout: T::layout,
        write: |items| bytemuck::cast_slice(items).into(),
        read: bytemuck::pod_collect_to_vec,
    };
}

/// The size and layout of a `T` in a buffer, and the way there and back.
#[derive(Debug)]
pub struct Storage<T> {
    bytes: usize,
    layout: fn() -> Layout,
    write: fn(&[T]) -> Cow<'_, [u8]>,
    read: fn(&[u8]) -> Vec<T>,
}

#[cfg(feature = "encase")]
mod encased {
    use encase::internal::{CreateFrom, WriteInto};
    use encase::{ShaderSize, StorageBuffer};

    use super::{Layout, Storage};

    impl<T: ShaderSize + WriteInto + CreateFrom> Storage<T> {
        const BYTES: usize = T::SHADER_SIZE.get() as usize;

        /// As encase lays it out.
        pub const fn encased(layout: fn() -> Layout) -> Self {
            Self {
                bytes: Self::BYTES,
                layout,
                write: |all| Self::write(all).into(),
                read: Self::read,
            }
        }

        fn write(items: &[T]) -> Vec<u8> {
            let mut bytes = vec![0; items.len() * Self::BYTES];
            for (item, room) in items.iter().zip(bytes.chunks_mut(Self::BYTES)) {
                StorageBuffer::new(room).write(item).expect("it has room of its own size");
            }
            bytes
        }

        fn read(bytes: &[u8]) -> Vec<T> {
            let read = |bytes| StorageBuffer::new(bytes).create().expect("it has all its bytes");
            bytes.chunks(Self::BYTES).map(read).collect()
        }
    }
}

pub(crate) fn layout_of<T: Storable>() -> Layout {
    (T::STORED_AS.layout)()
}

/// The size of `T` in a buffer.
pub(crate) const fn words_in<T: Storable>() -> u32 {
    let bytes = const {
        let bytes = T::STORED_AS.bytes;
        assert!(bytes > 0 && bytes % 4 == 0, "an element's size must be a positive multiple of 4");
        bytes
    };
    (bytes / 4) as u32
}

pub(crate) fn bytes_of<T: Storable>(items: &[T]) -> Cow<'_, [u8]> {
    (T::STORED_AS.write)(items)
}

pub(crate) fn items_of<T: Storable>(bytes: &[u8]) -> Vec<T> {
    (T::STORED_AS.read)(bytes)
}

pub(crate) fn words_of<T: Storable>(value: T) -> Vec<u32> {
    items_of(&bytes_of(&[value]))
}
