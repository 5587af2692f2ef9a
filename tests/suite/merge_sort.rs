//! `MergeSort`, and the other primitives that take a comparison.

use upsweep::*;

use crate::reference::{self, gather};
use crate::support::{Case, Exercise, Path, Rig, Shape, assert_refused, spread};

/// Compares items by a part of their last word, so that many are equal.
fn less<const N: usize>() -> Less<[u32; N]> {
    Less::wgsl(format!("return a[{0}] % modulus < b[{0}] % modulus;", N - 1))
        .param::<u32>("modulus")
}

fn order<const N: usize>(items: &[[u32; N]], modulus: u32) -> Vec<u32> {
    reference::order_by(items, |a, b| (a[N - 1] % modulus).cmp(&(b[N - 1] % modulus)))
}

/// In place, and perhaps `with_values`.
pub fn exercise<const N: usize>(cx: &Context, with_values: bool) -> Exercise {
    let sort = MergeSort::new(cx, less::<N>()).unwrap();
    Box::new(move |t| {
        let ((input, keys), modulus) = (t.input("keys"), t.rng.pick(&[7, 1000, u32::MAX]));
        let (mut call, order) = (sort.bind(&input).arg("modulus", modulus), order(&keys, modulus));
        if with_values {
            let items = t.rng.items::<u32>(Shape::Uniform, keys.len() as u32);
            let values = t.companion("values", &items, input.capacity());
            t.expect(&values, &gather(&items, &order));
            call = call.values(&values);
        }
        t.expect(&input, &gather(&keys, &order));
        call.plan()
    })
}

/// Rigs on which several tiles take the merge passes, the sample sort, and one bucket that overflows.
fn each_method() -> [(Rig, &'static str); 3] {
    let sampling = |path: Path| path.small_tiles().tune("sampled_items", "100000");
    [
        (Path::PLAIN.small_tiles().tune("sampled_items", "0").rig(), "merge sort: merge"),
        (sampling(Path::SUBGROUPS).rig(), "merge sort: buckets"),
        (sampling(Path::PLAIN).tune("useless_samples", "true").rig(), "merge sort: buckets"),
    ]
}

fn has_compiled(rig: &Rig, label: &str) -> bool {
    rig.context().shaders().iter().any(|(it, _)| it == label)
}

#[test]
#[ignore = "slow"]
fn items_of_any_size_are_sorted_stably() {
    let cases = || Case::strategy(5000);
    for (rig, label) in each_method() {
        rig.fuzz_with(14, cases(), &exercise::<3>(rig.context(), true));
        rig.fuzz_with(10, cases(), &exercise::<3>(rig.context(), false));
        assert!(has_compiled(&rig, label));
    }
    let rig = spread(0);
    rig.fuzz_with(14, cases(), &exercise::<4>(rig.context(), false));
    rig.fuzz_with(10, cases(), &exercise::<4>(rig.context(), true));
    rig.fuzz_with(14, cases(), &exercise::<20>(rig.context(), false));
    let rig = Path::OTHER_GPUS.rig();
    rig.fuzz(14, &exercise::<1>(rig.context(), false));
}

#[test]
#[ignore = "slow"]
fn a_comparison_that_is_no_ordering_loses_no_item() -> Result<()> {
    let erratic = Less::<u32>::wgsl(
        "return ((a * 0x9e3779b9u) ^ (b * 0x85ebca6bu)) % 100u < odds || (odds < 9u && a > b);",
    );
    for (rig, label) in each_method() {
        let sort = MergeSort::new(rig.context(), erratic.clone().param::<u32>("odds"))?;
        for (len, odds) in [(100, 50u32), (5000, 50), (20_000, 1), (20_000, 100)] {
            let output = rig.zeroed(len)?;
            rig.run(&sort.bind(Indices::new(len)).output(&output).arg("odds", odds).plan()?)?;
            let mut items = rig.read_blocking(&output)?;
            items.sort_unstable();
            assert!(items.into_iter().eq(0..len), "{len} items at odds of {odds}, in {label}");
        }
    }
    assert_refused!(
        MergeSort::new(spread(1).context(), Less::<u32>::wgsl("return a - b;")),
        Shader,
        "a - b"
    );
    Ok(())
}

/// An item is a number and its complement under a `salt`. Anything else makes an index that the audit flags.
#[test]
#[ignore = "slow"]
fn a_comparison_that_is_no_ordering_sees_only_items() -> Result<()> {
    let erratic = Less::<[u32; 2]>::wgsl(
        "var odds = array(50u);
         let strangers = u32((a.x ^ a.y) != salt) + u32((b.x ^ b.y) != salt);
         return ((a.x * 0x9e3779b9u) ^ (b.x * 0x85ebca6bu)) % 100u < odds[strangers];",
    );
    for (rig, _) in each_method() {
        let sort = MergeSort::new(rig.context(), erratic.clone().param::<u32>("salt"))?;
        for (salt, len) in [(1u32, 100), (2, 3000), (3, 20_000), (4, 140_000)] {
            let items = Vec::from_iter((0..len).map(|i| [i, i ^ salt]));
            let sorted = rig.upload(&items)?;
            rig.run(&sort.bind(&sorted).arg("salt", salt).plan()?)?;
            let mut sorted = rig.read_blocking(&sorted)?;
            sorted.sort_unstable();
            assert!(sorted == items, "{len} items");
        }
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_sort_takes_the_passes_if_its_tables_leave_a_sample_sort_no_bindings() -> Result<()> {
    for (names, samples) in [(&["p", "q"][..], true), (&["p", "q", "r", "s"], false)] {
        let rig = Path::OTHER_GPUS
            .tune("sampled_items", "80000")
            .private_rig(&crate::support::NOOP, |_| ());
        let terms = Vec::from_iter(names.iter().map(|name| format!("{name}(a[0]) < {name}(b[0])")));
        let less = Less::<[u32; 5]>::wgsl(format!("return {};", terms.join(" || ")));
        let sort = MergeSort::new(
            rig.context(),
            names.iter().fold(less, |less, name| less.table::<u32>(name)),
        )?;
        let (items, sorted) = (rig.zeroed(20_000)?.with_len(&rig.scalar(9)?), rig.zeroed(20_000)?);
        let mut call = sort.bind(&items).output(&sorted).indices(&rig.zeroed(20_000)?);
        for name in names {
            call = call.arg(name, &rig.zeroed::<u32>(1)?);
        }
        assert_eq!(call.plan()?.steps().any(|step| step.label.ends_with("buckets")), samples);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn each_slice_of_a_zipped_table_counts_as_a_binding() -> Result<()> {
    let rig = Path::OTHER_GPUS.private_rig(&crate::support::NOOP, |_| ());
    let less = Less::<u32>::wgsl("return p(a).first < q(b).second;");
    let sort =
        MergeSort::new(rig.context(), less.table::<(u32, u32)>("p").table::<(u32, u32)>("q"))?;
    let [items, a, b, c, d] = [(); 5].map(|()| rig.zeroed::<u32>(20_000).unwrap());
    let call = sort.bind(&items).arg("p", &Input::zip(&a, &b)).arg("q", &Input::zip(&c, &d));
    assert_eq!(call.plan().err(), None);
    Ok(())
}

fn merge_and_search<const N: usize>(cx: &Context) -> Exercise {
    let (merge, search) =
        (Merge::by(cx, less::<N>()).unwrap(), SortedSearch::by(cx, less::<N>()).unwrap());
    Box::new(move |t| {
        let (len, modulus) = (t.case.len, t.rng.pick(&[7u32, 1000]));
        let [a, b] = [t.rng.below(len + 1), len].map(|len| {
            let items = t.items::<[u32; N]>(len);
            gather(&items, &order(&items, modulus))
        });
        let (first, second, both) = (t.given("a", &a), t.given("b", &b), [&a[..], &b].concat());
        let output = t.output("output", first.capacity() + second.capacity());
        t.expect(&output, &gather(&both, &order(&both, modulus)));
        let keys = |items: &[[u32; N]]| Vec::from_iter(items.iter().map(|it| it[N - 1] % modulus));
        let [lower, upper] = [false, true].map(|upper| {
            let (bounds, haystack) = (t.output("output", second.capacity()), keys(&a));
            t.expect(
                &bounds,
                &Vec::from_iter(keys(&b).iter().map(|it| reference::bound(&haystack, it, upper))),
            );
            bounds
        });
        let merged = merge.bind(&first, &second, &output).arg("modulus", modulus).plan()?;
        Ok(merged.then(
            search
                .bind(&first, &second, &lower)
                .upper_bounds(&upper)
                .arg("modulus", modulus)
                .plan()?,
        ))
    })
}

#[test]
#[ignore = "slow"]
fn a_merge_and_a_search_take_a_comparison() {
    let rig = spread(2);
    rig.fuzz(14, &merge_and_search::<3>(rig.context()));
    rig.fuzz_with(14, Case::strategy(5000), &merge_and_search::<6>(rig.context()));
}

#[test]
#[ignore = "slow"]
fn a_comparison_has_two_tables_on_a_default_device() -> Result<()> {
    let rig = Path::PLAIN.private_rig(&crate::support::NOOP, |_| ());
    let less = Less::<u32>::wgsl("return p(a) < q(b);").table::<u32>("p").table::<u32>("q");
    let [a, b, c, d, e, f, p, q] =
        [1, 1, 2, 1, 1, 2, 1, 1].map(|n| rig.zeroed::<u32>(n << 18).unwrap());
    let merge = Merge::by(rig.context(), less)?;
    assert_eq!(
        merge.bind(&a, &b, &c).values(&d, &e, &f).arg("p", &p).arg("q", &q).plan().err(),
        None
    );
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_search_of_numbers_gives_both_bounds() -> Result<()> {
    let (rig, haystack) = (spread(2), Vec::from_iter((0..5000u32).map(u32::isqrt)));
    let [lower, upper] = [(); 2].map(|()| rig.zeroed(73).unwrap());
    let search = SortedSearch::lower_bound(rig.context())?;
    rig.run(
        &search
            .bind(&rig.upload(&haystack)?, Indices::new(73), &lower)
            .upper_bounds(&upper)
            .plan()?,
    )?;
    let squares = Vec::from_iter((0..74).map(|k| (k * k).min(5000)));
    assert_eq!(
        [rig.read_blocking(&lower)?, rig.read_blocking(&upper)?],
        [&squares[..73], &squares[1..]]
    );
    Ok(())
}
