//! The series of calls that the sweep steps through.

use std::fmt;

/// Each number is so many times the last. That is less than a cliff, so a time that stays the same is none.
const GROWTH: f64 = 1.37;

const SMALLEST: u32 = 10_007;

/// The sizes at which other numbers vary. One leaves a large GPU idle, and the other fills it.
const SIZES: [u32; 2] = [100_003, 3_000_001];

const BY_SIZE: &str = "copy reduce arg_min bounding_box scan scan_f32 scan_in_place scan_monotonic
    select_half partition rle_run8 rld_run8 scan_by_key reduce_by_key_f32 histogram_256 histogram_16k
    sort_keys sort_pairs sort_pairs:cells sort_pairs:gpu_count sort_keys_u64 sort_keys_f16 merge_sort
    merge_pairs search_random scatter_random top_100_indices top_1000_indices reduce_ragged_60
    scan_ragged_60 argsort_ragged_60 sum_many_groups_f32 min_many_groups_f32";

/// Cases with a `#` for a number, and its least and greatest value.
const BY_NUMBER: [(&str, u32, u32); 20] = [
    ("reduce_rows_#", 3, 50_000),
    ("scan_rows_#", 3, 50_000),
    ("argsort_rows_#", 3, 50_000),
    ("reduce_ragged_#", 3, 50_000),
    ("scan_ragged_#", 3, 50_000),
    ("argsort_ragged_#", 3, 50_000),
    ("reduce_axis_#", 3, 50_000),
    ("scan_axis_#", 3, 50_000),
    ("argsort_axis_#", 3, 50_000),
    ("reduce_columns_#", 3, 50_000),
    ("scan_columns_#", 3, 50_000),
    ("top_8_of_#", 11, 50_000),
    ("top_200_of_#", 211, 50_000),
    ("top_#_of_12000", 3, 2048),
    ("top_#_indices", 3, 10_000),
    ("sum_#_groups", 3, 1_000_000),
    ("sum_#_groups_f32", 3, 1_000_000),
    ("sum_#_groups_f64", 3, 1000),
    ("min_#_groups_f32", 3, 1_000_000),
    ("histogram_#", 3, 1_000_000),
];

const BY_WORDS: [&str; 3] = ["carry_#_words", "select_#_words", "mergesort_#_words"];

/// One call of a series.
pub struct Step {
    pub case: String,
    pub items: u32,
    words: u32,
}

impl Step {
    /// What its time should grow with.
    pub fn work(&self) -> f64 {
        f64::from(self.items) * f64::from(self.words)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.case, self.items)
    }
}

/// Each series with its name. No call has more than the `largest` number of items.
pub fn all(largest: u32) -> Vec<(&'static str, Vec<Step>)> {
    let mut all = Vec::new();
    for name in BY_SIZE.split_whitespace() {
        let step = |items| Step { case: name.into(), items, words: 1 };
        all.push((name, rising(SMALLEST.min(largest), largest).map(step).collect()));
    }
    let mut sizes = Vec::from(SIZES.map(|size| size.min(largest)));
    sizes.dedup();
    for items in sizes {
        let step = |name: &str, number: u32, words| Step {
            case: name.replace('#', &number.to_string()),
            items,
            words,
        };
        for (name, least, most) in BY_NUMBER {
            let numbers = rising(least, most.min(items));
            all.push((name, numbers.map(|number| step(name, number, 1)).collect()));
        }
        for name in BY_WORDS {
            all.push((name, [3, 4, 5, 7, 9, 12].map(|words| step(name, words, words)).into()));
        }
    }
    all
}

fn rising(least: u32, most: u32) -> impl Iterator<Item = u32> {
    let next = |&last: &u32| Some((f64::from(last) * GROWTH) as u32);
    std::iter::successors(Some(least), next).take_while(move |&number| number <= most)
}
