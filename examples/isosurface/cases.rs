//! Works out the triangles of marching cubes (Lorensen and Cline) for each way that a surface can cut a cell.
//!
//! Corner `k` of a cell lies at bit 0 of `k` along x, bit 1 along y and bit 2 along z. The edge that leaves
//! it along an axis is number `3 * k + axis`.

/// Each case has so many entries: an edge for each corner of its triangles, and last their number.
pub const ENTRIES: usize = 16;

/// The entries of all 256 cases. Bit `k` of a case says whether corner `k` is inside.
pub fn table() -> Vec<u32> {
    let entries = |case| {
        let mut edges = triangles(case);
        let count = edges.len() as u32;
        edges.resize(ENTRIES - 1, 0);
        edges.into_iter().chain([count])
    };
    (0..256).flat_map(entries).collect()
}

/// The surface's borders on the faces join up into loops, and each loop is filled with a fan.
fn triangles(case: usize) -> Vec<u32> {
    let (mut next, mut corners) = (borders(case), Vec::new());
    for start in 0..next.len() {
        let Some(mut edge) = next[start].take() else { continue };
        while let Some(following) = next[edge].take().filter(|&it| it != start) {
            corners.extend([start, edge, following].map(|it| it as u32));
            edge = following;
        }
    }
    corners
}

/// For each edge that the surface cuts, the one that its border goes to next. A border cuts off one stretch of
/// inside corners, so the two cells that share a face agree on it.
fn borders(case: usize) -> [Option<usize>; 24] {
    let mut next = [None; 24];
    for (axis, is_far) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
        let [across, u, v] = [0, 1, 2].map(|turn| 1 << ((axis + turn) % 3));
        // Anticlockwise, as seen from outside the cell.
        let ring: [usize; 4] =
            if is_far { [0, u, u | v, v].map(|it| it | across) } else { [0, v, u | v, u] };
        let is_inside = |k: usize| case >> ring[k % 4] & 1 == 1;
        let edge_before = |k: usize| {
            let (a, b) = (ring[(k - 1) % 4], ring[k % 4]);
            3 * a.min(b) + (a ^ b).ilog2() as usize
        };
        for entry in (1..=4).filter(|&k| is_inside(k) && !is_inside(k - 1)) {
            next[edge_before(entry)] = (entry..entry + 4).find(|&k| !is_inside(k)).map(edge_before);
        }
    }
    next
}
