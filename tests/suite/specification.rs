//! WGSL promises a function 8,192 bytes of variables, and a shader as many of private ones. Safari
//! allows no more, and naga does not check either.

use bytemuck::Zeroable;
use upsweep::wgpu::{self, Backend, naga};
use upsweep::*;

use crate::support::{NOOP, Path, buffer};

/// The most bytes of variables in one function, and those of all private variables.
fn variable_bytes(text: &str) -> [u32; 2] {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let size = |ty: naga::Handle<naga::Type>| module.types[ty].inner.size(module.to_ctx());
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, function)| function).chain(entries);
    let locals =
        functions.map(|it| it.local_variables.iter().map(|(_, local)| size(local.ty)).sum());
    let private =
        module.global_variables.iter().filter(|(_, it)| it.space == naga::AddressSpace::Private);
    [locals.max().unwrap_or(0), private.map(|(_, global)| size(global.ty)).sum()]
}

type Longest = [u32; 2047];

#[test]
fn no_kernel_has_too_many_variables_for_the_longest_items() -> Result<()> {
    let rig = Path::OTHER_GPUS.in_dialect_of(Backend::BrowserWebGpu).private_rig(&NOOP, |_| ());
    fn slice<T: Storable>(cx: &Context, len: u32) -> Slice<T> {
        let size = u64::from(len) * size_of::<T>() as u64;
        Slice::new(&buffer(cx.device(), size, wgpu::BufferUsages::STORAGE))
    }
    let (cx, sum, count) = (rig.context(), Monoid::<u32>::sum, rig.scalar(0)?);
    let (items, words) = (|| slice::<Longest>(cx, 5000), || slice::<u32>(cx, 5000));
    let key = || Map::<Longest, u32>::wgsl("return x[9];");
    let made = || Map::<u32, Longest>::wgsl("return array<u32, 2047>();");
    let less = || Less::<Longest>::wgsl("return a[0] < b[0];");
    let latest = || Monoid::<[u32; 512]>::wgsl(Zeroable::zeroed(), "return b;");
    let pick = || Select::builder(Predicate::<Longest>::wgsl("return x[0] > 1u;"));
    let _plans = [
        Transform::new(cx, made())?.bind(&words(), &items()).plan()?,
        Scatter::builder().map(made()).build(cx)?.bind(&words(), &words(), &items()).plan()?,
        pick().build(cx)?.bind(&items(), &items(), &count).plan()?,
        pick().map(made()).build(cx)?.bind(&words(), &items(), &count).plan()?,
        RunLengthEncode::new(cx)?.bind(&items(), &count).values(&items()).plan()?,
        ReduceByKey::new(cx, sum())?
            .bind(&items(), &words(), &words(), &count)
            .keys(&items())
            .plan()?,
        ScanByKey::inclusive(cx, sum())?.bind(&items(), &words(), &words()).plan()?,
        Reduce::builder(sum()).map(key()).build(cx)?.bind(&items(), &count).plan()?,
        Scan::inclusive(cx, latest())?.bind(&slice(cx, 5000), &slice(cx, 5000)).plan()?,
        RadixSort::builder().map(key()).build(cx)?.bind(&items()).plan()?,
        RadixSort::new(cx)?
            .bind(&words())
            .values(&Input::zip(&slice::<[u32; 2046]>(cx, 5000), &words()))
            .output_values(&slice::<([u32; 2046], u32)>(cx, 5000))
            .plan()?,
        MergeSort::new(cx, less())?.bind(&items()).plan()?,
        Merge::by(cx, less())?.bind(&items(), &items(), &slice(cx, 10_000)).plan()?,
        SortedSearch::by(cx, less())?
            .bind(&items(), &items(), &words())
            .upper_bounds(&words())
            .plan()?,
    ];
    let sizes = cx.shaders().into_iter().map(|(label, text)| (label, variable_bytes(&text)));
    assert_eq!(Vec::from_iter(sizes.filter(|(_, bytes)| bytes.iter().any(|&it| it > 8192))), []);
    Ok(())
}
