//! The cases whose items have any of several widths.

use upsweep::*;

use super::Result;
use super::data::{Case, Data, starts_with};
use super::order::{argsort, gathered, sort_pairs};

/// Does what `verb` says with items of so many `words`.
pub fn items(data: &Data, verb: &str, words: usize) -> Result<Case> {
    let case = match words {
        3 => case::<3>,
        4 => case::<4>,
        5 => case::<5>,
        7 => case::<7>,
        9 => case::<9>,
        12 => case::<12>,
        _ => return Err("items may have 3, 4, 5, 7, 9 or 12 words".into()),
    };
    case(data, verb)
}

fn case<const WORDS: usize>(data: &Data, verb: &str) -> Result<Case>
where
    [u32; WORDS]: Element,
{
    let words = Vec::from_iter((0..WORDS).map(|k| format!("mix({WORDS}u * x + {k}u)"))).join(", ");
    let item = if WORDS <= 4 { format!("vec{WORDS}({words})") } else { format!("array({words})") };
    if verb == "carry" {
        return sort_pairs::<_, [u32; WORDS]>(data, data.random()?, 32, &item);
    }
    let (cx, items, output) =
        (data.gpu.context(), data.input::<[u32; WORDS]>(&item)?, data.output()?);
    match verb {
        "select" => {
            let select = Select::new(cx, Predicate::wgsl("return x[0] % 2u == 0u;"))?;
            data.case(
                select.bind(&items, &output, &data.gpu.scalar(0)?).plan()?,
                async move |gpu| {
                    let kept = gpu.read(&items).await?.into_iter().filter(|item| item[0] % 2 == 0);
                    starts_with(gpu, &output, &Vec::from_iter(kept)).await
                },
            )
        }
        "mergesort" => {
            let sort = MergeSort::new(cx, Less::wgsl("return a[0] < b[0];"))?;
            data.case(sort.bind(&items).output(&output).plan()?, async move |gpu| {
                let items = gpu.read(&items).await?;
                let keys = Vec::from_iter(items.iter().map(|item| item[0]));
                starts_with(gpu, &output, &gathered(&items, &argsort(&keys, |key| key))).await
            })
        }
        _ => Err(format!("wide items cannot {verb}: try carry, select or mergesort").into()),
    }
}
