//! How values on the host become words in a buffer.

use std::borrow::Cow;

use super::{Element, Layout};

/// A type that can be an item of a slice, a scalar or a parameter: any [`Element`], a struct
/// with WGSL's layout that is declared as `element!(encase ..)`, or a pair or a triple of those.
///
/// A pair `(A, B)` lies in a buffer as an `A` and then a `B`, where a number of 8 or 16 bits takes
/// the top of a word. A triple lies in the same way.
/// [`Monoid::zip`](crate::Monoid::zip),
/// [`Map::zip`](crate::Map::zip) and [`Input::zip`](crate::Input::zip) make pairs.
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
    pub(super) bytes: usize,
    pub(super) layout: fn() -> Layout,
    pub(super) write: fn(&[T]) -> Cow<'_, [u8]>,
    pub(super) read: fn(&[u8]) -> Vec<T>,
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
pub(crate) const fn bytes_in<T: Storable>() -> u32 {
    const {
        let bytes = T::STORED_AS.bytes;
        let is_usable = bytes == 1 || bytes == 2 || (bytes > 0 && bytes % 4 == 0);
        assert!(is_usable, "an element's size must be a positive multiple of 4");
        bytes as u32
    }
}

/// Its size in a kernel.
pub(crate) const fn words_in<T: Storable>() -> u32 {
    bytes_in::<T>().div_ceil(4)
}

pub(crate) fn bytes_of<T: Storable>(items: &[T]) -> Cow<'_, [u8]> {
    (T::STORED_AS.write)(items)
}

pub(crate) fn items_of<T: Storable>(bytes: &[u8]) -> Vec<T> {
    (T::STORED_AS.read)(bytes)
}

/// `value` as a kernel holds it.
pub(crate) fn words_of<T: Storable>(value: T) -> Vec<u32> {
    let below = &[0; 3][..(4 * words_in::<T>() - bytes_in::<T>()) as usize];
    items_of(&[below, &bytes_of(&[value])].concat())
}
