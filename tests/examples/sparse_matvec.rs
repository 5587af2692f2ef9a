#[path = "../../examples/sparse_matvec.rs"]
#[expect(dead_code, reason = "`main` runs in a process of its own")]
mod program;

use program::{Entry, PAGES, STEPS};
use upsweep::Gpu;

use crate::{example, printed};

#[test]
fn multiplies_as_a_cpu_does() {
    let matrix = program::links();
    let mut expected = vec![1.0; PAGES as usize];
    for _ in 0..STEPS {
        let term = |entry: &Entry| f64::from(entry.weight) * expected[entry.column as usize];
        let row = |ends: &[u32]| {
            matrix.entries[ends[0] as usize..ends[1] as usize].iter().map(term).sum()
        };
        expected = matrix.offsets.windows(2).map(row).collect();
    }

    let actual = program::readers(&Gpu::new_blocking().unwrap(), &matrix).unwrap();
    assert_eq!(actual.len(), expected.len());
    for (page, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
        let error = (f64::from(actual) - expected).abs();
        assert!(error <= 1e-4 * expected + 1e-30, "page {page} has {actual}, not {expected}");
    }
    let report = printed(&mut example("sparse_matvec"));
    assert!(report.contains(&format!("page 0 has {:.1} readers", actual[0])), "{report}");
}
