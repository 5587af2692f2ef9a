//! WGSL promises a function 8,192 bytes of variables, and a shader as many of private ones. Safari
//! allows no more, and naga does not check either.

use upsweep::wgpu::{self, Backend, naga};
use upsweep::*;

use crate::support::{NOOP, Path, buffer};

/// The most bytes of variables in one function, and those of all private variables.
pub fn variable_bytes(text: &str) -> [u32; 2] {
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

#[test]
#[ignore = "slow"]
fn no_kernel_has_too_many_variables_for_the_longest_items() -> Result<()> {
    fn slice<T: Storable>(cx: &Context) -> Slice<T> {
        Slice::new(&buffer(cx.device(), 5000 * size_of::<T>() as u64, wgpu::BufferUsages::STORAGE))
    }
    let rig = Path::OTHER_GPUS.in_dialect_of(Backend::BrowserWebGpu).private_rig(&NOOP, |_| ());
    let (cx, sum, count) = (rig.context(), Monoid::<u32>::sum, rig.scalar(0)?);
    let (keys, items, words) =
        (|| slice::<[u32; 2047]>(cx), || slice::<[u32; 256]>(cx), || slice::<u32>(cx));
    let made = || Map::<u32, [u32; 256]>::wgsl("return array<u32, 256>();");
    let pick = Select::builder(Predicate::<[u32; 256]>::wgsl("return x[0] > 1u;"));
    let latest = Monoid::wgsl([0u32; 128], "return b;");
    let _plans = [
        RunLengthEncode::new(cx)?.bind(&keys(), &count).values(&keys()).plan()?,
        ReduceByKey::new(cx, sum())?
            .bind(&keys(), &words(), &words(), &count)
            .keys(&keys())
            .plan()?,
        ScanByKey::inclusive(cx, sum())?.bind(&keys(), &words(), &words()).plan()?,
        Transform::new(cx, made())?.bind(&words(), &items()).plan()?,
        pick.build(cx)?.bind(&items(), &items(), &count).plan()?,
        Scan::inclusive(cx, latest)?.bind(&slice(cx), &slice(cx)).plan()?,
    ];
    let sizes = cx.shaders().into_iter().map(|(label, text)| (label, variable_bytes(&text)));
    assert_eq!(Vec::from_iter(sizes.filter(|(_, bytes)| bytes.iter().any(|&it| it > 8192))), []);
    Ok(())
}
