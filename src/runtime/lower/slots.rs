//! Decides which storage bindings a dispatch's ports go through.
//!
//! wgpu tracks usage by buffer, and browsers refuse writable bindings that overlap. So a buffer
//! that any port writes is writable for all, and ports whose bindings would then overlap share one.

use crate::data::LONG_WORDS;
use crate::runtime::memory::{Access, Place, Port, Window};

/// One storage binding.
pub(super) struct Slot {
    pub window: Window,
    pub access: Access,
    /// The words in each element of its array. Whole vectors move faster than their words.
    pub vector: u32,
    /// Indices of the ports that go through it.
    pub ports: Vec<usize>,
}

/// Bindings start at multiples of `alignment`. If there would be more than `most`, ports share them
/// wherever that takes in no memory of the user's that they do not need.
pub(super) fn slots(ports: &[Port], alignment: u64, most: u32) -> Vec<Slot> {
    let writes = |place: &Place| {
        let is_there = |port: &Port| port.view.memory().is_some_and(|it| it.place == *place);
        *place == Place::Tables || ports.iter().any(|it| it.access != Access::Read && is_there(it))
    };
    let slot = |(index, Port { access, view, .. }): (usize, &Port)| {
        let Window { place, bytes } = view.memory()?;
        let bytes = bytes.start - bytes.start % alignment
            ..bytes.end.max(bytes.start + u64::from(view.item_words) * 4);
        let access = if writes(&place) { Access::Write.max(*access) } else { *access };
        // Threads that write parts of one word must not undo each other's.
        let is_shared = view.packing().is_some() && ports[index].access != Access::Read;
        let access = if is_shared { Access::Atomic } else { access };
        let vector = (1 << view.item_words.trailing_zeros()).min(4);
        let is_aligned = view.window().bytes.start % (u64::from(vector) * 4) == 0;
        let is_vector = is_aligned && access != Access::Atomic && view.item_words <= LONG_WORDS;
        let vector = if is_vector { vector } else { 1 };
        Some(Slot { window: Window { place, bytes }, access, vector, ports: vec![index] })
    };
    let mut slots = Vec::from_iter(ports.iter().enumerate().filter_map(slot));
    merge(&mut slots, |a, b| a.access != Access::Read && a.window.overlaps(&b.window));
    if slots.len() > most as usize {
        let is_table = |slot: &Slot| slot.window.place == Place::Tables;
        merge(&mut slots, |a, b| a.window.overlaps(&b.window) || (is_table(a) && is_table(b)));
    }
    slots
}

/// Joins slots until no two of them `belong` together.
fn merge(slots: &mut Vec<Slot>, belong: impl Fn(&Slot, &Slot) -> bool) {
    let pair = |slots: &[Slot]| {
        (0..slots.len())
            .find_map(|b| (0..b).find(|&a| belong(&slots[a], &slots[b])).map(|a| (a, b)))
    };
    while let Some((a, b)) = pair(slots) {
        let (other, slot) = (slots.remove(b), &mut slots[a]);
        slot.window.cover(&other.window);
        slot.access = slot.access.max(other.access);
        slot.vector = if slot.vector == other.vector { slot.vector } else { 1 };
        slot.ports.extend(other.ports);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::memory::{Ports, View};

    #[test]
    fn ports_share_a_binding_only_where_they_must() {
        let pairs = |place, offset| View::at("view", place, offset, 2, 4);
        let [a, b, c] = [0, 36, 512].map(|offset| pairs(Place::Array(0), offset));
        let [x, y] = [0, 256].map(|offset| pairs(Place::Tables, offset));
        let shapes = |ports: Ports, most| {
            let shape = |slot: Slot| (slot.window.bytes, slot.access == Access::Read, slot.vector);
            Vec::from_iter(slots(&ports.views, 256, most).into_iter().map(shape))
        };
        let read = || Ports::new().read("a", &a).read("b", &b);
        assert_eq!(shapes(read(), 8), [(0..32, true, 2), (0..68, true, 1)]);
        assert_eq!(shapes(read().write("c", &c), 8), [(0..68, false, 1), (512..544, false, 2)]);
        let tables = || Ports::new().read("x", &x).atomic("y", &y);
        assert_eq!(shapes(tables(), 2), [(0..32, false, 2), (256..288, false, 1)]);
        assert_eq!(shapes(tables(), 1), [(0..288, false, 1)]);
    }
}
