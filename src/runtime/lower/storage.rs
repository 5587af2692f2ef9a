//! Decides which storage bindings a dispatch's ports go through.
//!
//! wgpu tracks usage by buffer, and browsers refuse writable bindings that overlap. So a buffer
//! that any port writes is writable for all, and ports whose bindings would then overlap share one.

use crate::data::LONG_WORDS;
use crate::runtime::memory::{Access, Backing, Port, Window};

/// One storage binding.
pub(super) struct Storage {
    pub window: Window,
    pub access: Access,
    /// The words in each element of its array. Whole vectors move faster than their words.
    pub vector: u32,
    /// Indices of the ports that go through it.
    pub ports: Vec<usize>,
}

/// Bindings start at multiples of `alignment`. If there would be more than `most`, ports share them
/// wherever that takes in no memory of the user's that they do not need.
pub(super) fn storage_bindings(ports: &[Port], alignment: u64, most: u32) -> Vec<Storage> {
    let writes = |backing: &Backing| {
        let is_there = |port: &Port| port.view.memory().is_some_and(|it| it.backing == *backing);
        *backing == Backing::Small
            || ports.iter().any(|it| it.access != Access::Read && is_there(it))
    };
    let binding = |(index, Port { access, view, .. }): (usize, &Port)| {
        let Window { backing, bytes } = view.memory()?;
        let bytes = bytes.start - bytes.start % alignment
            ..bytes.end.max(bytes.start + u64::from(view.item_words) * 4);
        let access = if writes(&backing) { Access::Write.max(*access) } else { *access };
        // Threads that write parts of one word must not undo each other's.
        let is_shared = view.packing().is_some() && ports[index].access != Access::Read;
        let access = if is_shared { Access::Atomic } else { access };
        let vector = (1 << view.item_words.trailing_zeros()).min(4);
        let is_aligned = view.window().bytes.start % (u64::from(vector) * 4) == 0;
        let is_vector = is_aligned && access != Access::Atomic && view.item_words <= LONG_WORDS;
        let vector = if is_vector { vector } else { 1 };
        Some(Storage { window: Window { backing, bytes }, access, vector, ports: vec![index] })
    };
    let mut bindings = Vec::from_iter(ports.iter().enumerate().filter_map(binding));
    merge(&mut bindings, |a, b| a.access != Access::Read && a.window.overlaps(&b.window));
    if bindings.len() > most as usize {
        let is_small = |binding: &Storage| binding.window.backing == Backing::Small;
        merge(&mut bindings, |a, b| a.window.overlaps(&b.window) || (is_small(a) && is_small(b)));
    }
    bindings
}

/// Joins bindings until no two of them `belong` together.
fn merge(bindings: &mut Vec<Storage>, belong: impl Fn(&Storage, &Storage) -> bool) {
    let pair = |bindings: &[Storage]| {
        (0..bindings.len())
            .find_map(|b| (0..b).find(|&a| belong(&bindings[a], &bindings[b])).map(|a| (a, b)))
    };
    while let Some((a, b)) = pair(bindings) {
        let (other, binding) = (bindings.remove(b), &mut bindings[a]);
        binding.window.cover(&other.window);
        binding.access = binding.access.max(other.access);
        binding.vector = if binding.vector == other.vector { binding.vector } else { 1 };
        binding.ports.extend(other.ports);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::memory::View;

    #[test]
    fn ports_share_a_binding_only_where_they_must() {
        let port = |access, backing, offset| Port {
            name: String::new(),
            access,
            view: View::at("view", backing, offset, 2, 4),
        };
        let shapes = |ports: &[Port], most| {
            let shape = |it: Storage| (it.window.bytes, it.access == Access::Read, it.vector);
            Vec::from_iter(storage_bindings(ports, 256, most).into_iter().map(shape))
        };
        let array = [(Access::Read, 0), (Access::Read, 36), (Access::Write, 512)]
            .map(|(access, offset)| port(access, Backing::Array(0), offset));
        assert_eq!(shapes(&array[..2], 8), [(0..32, true, 2), (0..68, true, 1)]);
        assert_eq!(shapes(&array, 8), [(0..68, false, 1), (512..544, false, 2)]);
        let small =
            [port(Access::Read, Backing::Small, 0), port(Access::Atomic, Backing::Small, 256)];
        assert_eq!(shapes(&small, 2), [(0..32, false, 2), (256..288, false, 1)]);
        assert_eq!(shapes(&small, 1), [(0..288, false, 1)]);
    }
}
