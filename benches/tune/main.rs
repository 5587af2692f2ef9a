//! Sweeps the tuning table on this GPU, and prints a row for `src/tuning/table.rs`.
//!
//! ```text
//! cargo bench --bench tune -- [SIZE]...
//! ```
//!
//! It starts from the default row, and settles one entry after another. Then it checks the results
//! of the everyday cases with the new row, and times them beside the row that the crate has now.

#[allow(dead_code, reason = "`gpu_time` uses the rest")]
#[path = "../cases/mod.rs"]
mod cases;
mod sweeps;

use cases::{Result, Rig};
use pollster::block_on;
use rayon::prelude::*;
use sweeps::{Capacity, NUMBERS, TILES, Tiles};
use upsweep::Gpu;

/// A choice must be this much faster than the one before it, or the gain may be noise.
const MARGIN: f64 = 0.98;

const ROW_WIDTHS: [u32; 3] = [32, 512, 4096];

/// Entries of the table, as `ContextBuilder::tune` takes them. A later one goes before an earlier.
type Row = Vec<(String, String)>;

/// A case, and its size.
type Trial = (String, u32);

fn main() -> Result {
    let args = Vec::from_iter(std::env::args().skip(1));
    let rig = block_on(Rig::new(&args))?;
    let mut sizes = rig.sizes(&args, &[16, 18, 20, 22, 24]);
    sizes.sort_unstable();

    let (mut row, mut numbers) = (Row::new(), String::new());
    for &(name, values, cases) in NUMBERS {
        let choices = Choices::new(&rig, &row, name, values)?;
        let trials = Vec::from_iter(sizes.iter().flat_map(|&n| trials(cases, "", n)));
        let best = choices.fastest(&rig, &trials, 0)?;
        row.push((name.into(), choices.values[best].into()));
        if best > 0 {
            numbers += &format!("    {name}: {},\n", choices.values[best]);
        }
    }
    let (mut entries, mut rules) = (Row::new(), String::new());
    for sweep in TILES {
        for (capacity, tile) in settle(&rig, &row, sweep, &sizes)? {
            let Tiles { kind, words, .. } = sweep;
            let large = if sweeps::is_large(sweep, tile) { ", large" } else { "" };
            let bound = if capacity == u32::MAX { "ANY".into() } else { capacity.to_string() };
            rules +=
                &format!("    {kind}, {words}, {bound} => {}{large};\n", tile.replace('x', ", "));
            entries.push((format!("{kind}:{words}:{capacity}"), tile.into()));
        }
    }
    row.extend(entries.into_iter().rev());

    println!("/// {}", rig.name());
    println!("pub(super) const MINE: Tuning = Tuning {{");
    println!("    tiles: &[MINE_TILES, FEW_ITEMS, DEFAULT_TILES],\n{numbers}    ..DEFAULT\n}};\n");
    println!("const MINE_TILES: &[Rule] = rules! {{\n{rules}}};\n");
    compare(&rig, &row, &sizes)
}

fn trials(cases: &str, suffix: &str, n: u32) -> Vec<Trial> {
    cases.split_whitespace().map(|case| (format!("{case}{suffix}"), n)).collect()
}

/// The best tile up to each capacity, from the least.
fn settle(rig: &Rig, row: &Row, sweep: &Tiles, sizes: &[u32]) -> Result<Vec<(u32, &'static str)>> {
    // A class reaches from its size towards the next.
    let classes: Vec<(u32, Vec<Trial>)> = match sweep.capacity {
        Capacity::Share(divisor) => {
            let class = |&n: &u32| ((n / divisor).saturating_mul(2), trials(sweep.cases, "", n));
            sizes.iter().map(class).collect()
        }
        Capacity::Width => {
            let n = sizes[sizes.len() / 2];
            ROW_WIDTHS.map(|width| (2 * width, trials(sweep.cases, &width.to_string(), n))).into()
        }
    };
    let choices = Choices::new(rig, row, sweep.kind, sweep.tiles)?;
    let (mut rules, mut best) = (Vec::new(), 0);
    // From the greatest, since each change of tile is another shader to compile.
    for (capacity, trials) in classes.into_iter().rev() {
        let above = best;
        best = choices.fastest(rig, &trials, above)?;
        if rules.is_empty() || best != above {
            rules.push((if rules.is_empty() { u32::MAX } else { capacity }, choices.values[best]));
        }
    }
    rules.reverse();
    Ok(rules)
}

/// A context for each value of one entry.
struct Choices {
    name: &'static str,
    values: Vec<&'static str>,
    gpus: Vec<Gpu>,
}

impl Choices {
    fn new(rig: &Rig, row: &Row, name: &'static str, values: &'static str) -> Result<Self> {
        eprintln!("trying {name}");
        let most = rig.limits().max_compute_invocations_per_workgroup;
        let fits = |value: &&str| sweeps::threads(value).is_none_or(|threads| threads <= most);
        let values = Vec::from_iter(values.split_whitespace().filter(fits));
        let with =
            |value: &&str| context(rig, &[&row[..], &[(name.into(), (*value).into())]].concat());
        Ok(Self { name, gpus: values.iter().map(with).collect::<Result<_>>()?, values })
    }

    /// The value with the least mean time, unless it gains too little on the `incumbent`.
    fn fastest(&self, rig: &Rig, trials: &[Trial], incumbent: usize) -> Result<usize> {
        let mut means = mean_times(rig, &self.gpus, trials)?;
        means[incumbent] *= MARGIN;
        let best = (0..means.len()).min_by(|&a, &b| means[a].total_cmp(&means[b]));
        let best = best.filter(|&best| means[best].is_finite());
        Ok(best.ok_or_else(|| format!("no value of {} runs on this device", self.name))?)
    }
}

fn context(rig: &Rig, row: &Row) -> Result<Gpu> {
    let entries = row.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    rig.tuned(rig.builder().tuned_for(0, ""), entries)
}

/// The geometric mean of each context's times. It is infinite if a case cannot be planned.
fn mean_times(rig: &Rig, gpus: &[Gpu], trials: &[Trial]) -> Result<Vec<f64>> {
    let mut means = vec![1.0; gpus.len()];
    for (name, n) in trials {
        let cases = cases::prepare_on_each(gpus, name, *n);
        for (mean, case) in means.iter_mut().zip(cases) {
            let time = case.map_or(Ok(f64::INFINITY), |case| block_on(rig.time(&case.plan)))?;
            *mean *= time.powf(1.0 / trials.len() as f64);
        }
    }
    Ok(means)
}

/// Prints how `row` does on the everyday cases, at every second size.
fn compare(rig: &Rig, row: &Row, sizes: &[u32]) -> Result {
    let gpus = [context(rig, row)?, rig.tuned(rig.builder(), [])?];
    for &n in sizes.iter().step_by(2) {
        let trials = Vec::from_iter(cases::everyday().map(|name| (name.to_owned(), n)));
        trials
            .par_iter()
            .try_for_each(|(name, n)| block_on(cases::prepare(&gpus[0], name, *n)?.verify(name)))?;
        let means = mean_times(rig, &gpus, &trials)?;
        println!("// {n} items: {:.2} times as long as with the built-in row", means[0] / means[1]);
    }
    Ok(())
}
