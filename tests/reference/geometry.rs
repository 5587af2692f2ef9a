//! What the examples `broad_phase` and `isosurface` compute, on the CPU.

use std::collections::HashMap;

/// The indices of every two boxes that overlap or touch, in order. A box is its low and its high corner.
pub fn overlapping_pairs(boxes: &[[[f32; 3]; 2]]) -> Vec<[u32; 2]> {
    // Boxes that meet start in neighbouring cells of a grid, if none is wider than a cell.
    let sides = boxes.iter().flat_map(|[low, high]| (0..3).map(|k| high[k] - low[k]));
    let width = 1.01 * sides.fold(1e-6, f32::max);
    let (mut grid, mut pairs) = (HashMap::<_, Vec<u32>>::new(), Vec::new());
    for ([low, high], later) in boxes.iter().zip(0..) {
        let [x, y, z] = low.map(|it| (it / width).floor() as i64);
        let around =
            (0..27).filter_map(|k| grid.get(&[x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1]));
        let meets = |other: &&u32| {
            let [other_low, other_high] = boxes[**other as usize];
            (0..3).all(|k| low[k] <= other_high[k] && other_low[k] <= high[k])
        };
        pairs.extend(around.flatten().filter(meets).map(|&earlier| [earlier, later]));
        grid.entry([x, y, z]).or_default().push(later);
    }
    pairs.sort();
    pairs
}

/// Whether these are the `corners` of the triangles that a `table` of cases gives, cell by cell.
pub fn is_isosurface(
    mut corners: impl Iterator<Item = [f32; 3]>,
    field: &[f32],
    side: usize,
    level: f32,
    table: &[u32],
) -> bool {
    let index = |[x, y, z]: [usize; 3]| (z * side + y) * side + x;
    let cells = (0..field.len()).map(|i| [i % side, i / side % side, i / side / side]);
    let all_agree = cells.filter(|cell| cell.iter().all(|&it| it + 1 < side)).all(|cell| {
        let corner = |k: usize| [0, 1, 2].map(|axis| cell[axis] + (k >> axis & 1));
        let case: usize = (0..8).map(|k| usize::from(field[index(corner(k))] < level) << k).sum();
        table[16 * case..][..table[16 * case + 15] as usize].iter().all(|&edge| {
            let (from, axis) = (edge as usize / 3, edge as usize % 3);
            let [a, b] = [from, from | 1 << axis].map(|k| field[index(corner(k))]);
            let mut at = corner(from).map(|it| it as f32);
            at[axis] += (level - a) / (b - a);
            let expected = at.map(|it| it * 2.0 / (side - 1) as f32 - 1.0);
            corners
                .next()
                .is_some_and(|found| (0..3).all(|k| (found[k] - expected[k]).abs() < 1e-4))
        })
    });
    all_agree && corners.next().is_none()
}
