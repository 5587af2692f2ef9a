//! Every shader that each primitive may need, validated and translated with no GPU.

use std::collections::BTreeSet;

use half::f16;
use upsweep::wgpu::{self, Backend};
use upsweep::*;

use crate::support::{NOOP, Path, Rig, buffer, translate};
use crate::textures::descriptor;

type Shaders = BTreeSet<(String, String)>;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Corners {
    low: [f32; 3],
    high: [f32; 3],
}
element!(Corners { low, high });

/// Arguments of so many items, each in a buffer of its own.
struct Any<'a>(&'a Rig, u32);

impl Any<'_> {
    fn slice<T: Element>(&self) -> Slice<T> {
        let size = u64::from(self.1) * size_of::<T>() as u64;
        let buffer = buffer(self.0.device(), size.next_multiple_of(4), wgpu::BufferUsages::STORAGE);
        Slice::at(&buffer, 0, self.1)
    }

    /// About as many.
    fn texels(&self) -> Texels<f32> {
        let side = self.1.isqrt();
        let (shape, format) = (wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba8Unorm);
        Texels::new(&self.0.device().create_texture(&descriptor(shape, [side, side, 1], format)))
    }

    fn input<T: Element>(&self) -> Slice<T> {
        self.slice().with_len(&self.scalar())
    }

    fn scalar<T: Element>(&self) -> Scalar<T> {
        Any(self.0, 1).slice().first()
    }
}

/// Each primitive with the fewest and the most options. They list their variants, or are planned.
fn calls(any: &Any<'_>, lists: bool) -> Result<Shaders> {
    let (cx, mut shaders) = (any.0.context(), Shaders::new());
    macro_rules! call {
        ($call:expr $(, $($option:ident($($argument:expr),*)).+)*) => {
            if lists { shaders.extend($call.variants()?) } else { drop($call.plan()?) }
            $(call!($call$(.$option($($argument),*))+);)*
        };
    }
    let (words, floats, one) =
        (|| any.slice::<u32>(), || any.slice::<f32>(), || any.scalar::<u32>());
    let (input, sum, real) = (any.input::<u32>(), Monoid::<u32>::sum, Monoid::<f32>::sum);
    let (reals, wide) = (any.input::<f32>(), any.input::<u64>());
    let boxes = || Monoid::wgsl(Corners { low: [0.0; 3], high: [0.0; 3] }, "return b;");
    let both = Any(any.0, 2 * any.1);

    call!(Transform::new(cx, Map::wgsl("return x;"))?.bind(&input, &words()));
    call!(Scatter::new(cx)?.bind(&input, &words(), &words()));
    call!(DispatchArgs::new(cx)?.bind(&input, 64, &any.scalar()));
    call!(Reduce::new(cx, real())?.bind(&reals, &any.scalar()), initial(&any.scalar()));
    call!(Reduce::new(cx, boxes())?.bind(&Any(any.0, any.1 / 2).input(), &any.scalar()));
    call!(Scan::inclusive(cx, Monoid::sum())?.bind(&wide, &any.slice()));
    call!(ArgReduce::min(cx)?.bind(&wide, &one()));
    call!(Scan::exclusive(cx, sum())?.bind(&input, &words()));
    call!(Scan::inclusive(cx, real())?.bind(&reals, &reals));
    call!(
        Select::new(cx, Predicate::wgsl("return x > 9u;"))?.bind(&input, &words(), &one()),
        indices(&words()).rejected(&words()).written(&one())
    );
    call!(
        RunLengthEncode::new(cx)?.bind(&input, &one()),
        values(&words()).lengths(&words()).offsets(&words())
    );
    call!(
        RunLengthDecode::new(cx)?.bind(&input, &one()),
        values(&floats(), &floats()).ranks(&words())
    );
    call!(ReduceByKey::new(cx, real())?.bind(&input, &floats(), &floats(), &one()).keys(&words()));
    call!(ScanByKey::exclusive(cx, sum())?.bind(&input, &words(), &words()).initial(&one()));
    let push = Action::wgsl("push_all(x);").queue::<u32>("all");
    call!(ForEach::new(cx, push)?.bind(&input).arg("all", &any.input::<u32>()));
    call!(Fill::new(cx)?.bind(&input, 0));
    let ranges = Segments::ranges(&words(), &words());
    for cuts in [Segments::fixed(100), Segments::fixed(3000), Segments::offsets(&words()), ranges] {
        call!(SegmentedReduce::new(cx, sum())?.bind(&input, &cuts, &words()));
        call!(SegmentedScan::inclusive(cx, real())?.bind(&reals, &cuts, &floats()));
        call!(SegmentedSort::new(cx)?.bind(&input, &cuts).indices(&words()));
    }
    call!(SegmentedTopK::largest(cx)?.bind(&input, &Segments::fixed(3000), 3, &words()));
    call!(
        SegmentedTopK::largest(cx)?
            .bind(&input, &Segments::fixed(3000), 100, &Any(any.0, any.1 + 100).slice())
            .k_per_segment(&words())
    );
    call!(SegmentedArgReduce::min(cx)?.bind(&reals, &Segments::fixed(100), &words()));
    for width in [64, 4096].into_iter().filter(|width| any.1.is_multiple_of(2 * width)) {
        let axis = Segments::axis(&[any.1 / width / 2, width, 2], 1);
        call!(SegmentedReduce::new(cx, real())?.bind(&reals, &axis, &floats()));
        call!(SegmentedScan::exclusive(cx, sum())?.bind(&input, &axis, &words()));
        call!(SegmentedSort::new(cx)?.bind(&input, &axis).local_indices(&words()));
        call!(SegmentedTopK::largest(cx)?.bind(&reals, &axis, 3, &floats()));
    }
    let (bytes, halves) = (any.input::<u8>(), any.input::<f16>());
    call!(RadixSort::new(cx)?.bind(&halves), values(&bytes));
    call!(Scan::inclusive(cx, Monoid::sum())?.bind(&halves, &any.slice()), initial(&any.scalar()));
    call!(Select::flagged(cx)?.bind(&halves, &any.slice(), &one()).flags(&bytes));
    call!(RunLengthEncode::new(cx)?.bind(&halves, &one()).values(&any.slice()));
    call!(Histogram::new(cx)?.bind(
        &bytes,
        &Any(any.0, 256).slice(),
        Bins::even_inclusive(0..=255)
    ));
    call!(Reduce::new(cx, Monoid::max())?.bind(any.texels(), &any.scalar()));
    call!(
        Histogram::new(cx)?
            .bind(Input::flatten(any.texels()), &Any(any.0, 1024).slice(), Bins::even(0.0..1.0))
            .channels(4)
    );
    call!(ScatterReduce::new(cx, sum())?.bind(&input, &words(), &Any(any.0, 256).slice()));
    call!(ScatterReduce::new(cx, real())?.bind(&reals, &words(), &Any(any.0, 1024).slice()));
    call!(ScatterReduce::new(cx, Monoid::sum_f64())?.bind(
        &any.input(),
        &words(),
        &Any(any.0, 9).slice()
    ));
    for places in [256, 50_000] {
        let least = ScatterReduce::new(cx, Monoid::min())?;
        call!(least.bind(&reals, &words(), &Any(any.0, places).slice::<f32>()));
    }
    call!(MergeSort::new(cx, Less::wgsl("return a < b;"))?.bind(&input), values(&floats()));
    call!(RadixSort::new(cx)?.bind(&input), values(&floats()));
    call!(RadixSort::new(cx)?.bind(&wide), values(&floats()).values(&words()));
    call!(TopK::largest(cx)?.bind(&reals, &floats().take(100)), indices(&words()).k(&one()));
    call!(TopK::largest(cx)?.bind(&wide, &any.slice::<u64>().take(1000)));
    call!(
        Merge::new(cx)?.bind(&input, &input, &both.slice()),
        values(&floats(), &floats(), &both.slice())
    );
    call!(SortedSearch::lower_bound(cx)?.bind(&wide, &wide, &words()));
    call!(Histogram::new(cx)?.bind(&reals, &Any(any.0, 256).slice(), Bins::even(0.0..1.0)));
    call!(Histogram::new(cx)?.bind(
        &input,
        &Any(any.0, 5000).slice(),
        Bins::edges(Indices::new(5001))
    ));
    Ok(if lists { shaders } else { cx.shaders().into_iter().collect() })
}

fn rig(path: Path) -> Rig {
    path.by_capacity().tune("inlined_groups", "100000").private_rig(&NOOP, |_| ())
}

fn listed(path: Path) -> Shaders {
    calls(&Any(&rig(path), 1 << 23), true).unwrap()
}

#[test]
#[ignore = "slow, of shaders"]
fn a_browser_without_look_back_has_only_valid_variants() {
    let path = Path::OTHER_GPUS.without_subgroups().multi_pass();
    let shaders = listed(path.in_dialect_of(Backend::BrowserWebGpu));
    assert!(shaders.len() > 50);
    shaders.into_iter().for_each(|(_, text)| translate(text));
}

#[test]
#[ignore = "slow, of shaders"]
fn the_list_is_valid_and_has_all_that_smaller_calls_compile() {
    let (shaders, rig) = (listed(Path::NVIDIA), rig(Path::NVIDIA));
    shaders.iter().for_each(|(_, text)| translate(text.clone()));
    let built = calls(&Any(&rig, 1 << 23), false).unwrap();
    for len in [3, 777, 5000, 70_000, 1_234_567] {
        let planned = calls(&Any(&rig, len), false).unwrap();
        let missing = planned.difference(&built).find(|&shader| !shaders.contains(shader));
        assert_eq!(missing.map(|(label, _)| label), None, "at {len} items");
    }
}

/// Some of NVIDIA's tiles need more room, and must then give way. A browser's kernels take the most.
#[test]
#[ignore = "slow, of shaders"]
fn the_rows_fit_a_default_device_at_every_capacity() {
    let rows =
        [(0, "", &[18][..]), (0x10de, "", &[17, 18]), (0x10de, "H100", &[17, 18, 19, 20, 21])];
    for (vendor, name, logs) in rows {
        let rig = rig(Path::OTHER_GPUS
            .row_of(vendor, name)
            .in_dialect_of(Backend::BrowserWebGpu)
            .without_subgroups());
        for log in logs {
            assert!(calls(&Any(&rig, 1 << log), false).unwrap().len() > 30, "{name} at 2^{log}");
        }
    }
}
