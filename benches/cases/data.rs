//! The inputs of a case, which are those of the programs in `benches/peers/`.

use std::pin::Pin;

use upsweep::*;

use super::Result;

/// After one run: is the result that of a CPU?
trait Check: wgpu::WasmNotSend {
    fn run<'a>(&'a self, gpu: &'a Gpu) -> Pin<Box<dyn Future<Output = Result<bool>> + 'a>>;
}

impl<F: AsyncFn(&Gpu) -> Result<bool> + wgpu::WasmNotSend> Check for F {
    fn run<'a>(&'a self, gpu: &'a Gpu) -> Pin<Box<dyn Future<Output = Result<bool>> + 'a>> {
        Box::pin(self(gpu))
    }
}

pub struct Case {
    pub items: u32,
    pub plan: Plan,
    check: Box<dyn Check>,
    gpu: Gpu,
}

impl Case {
    /// Runs it for the first time, and checks the result.
    pub async fn verify(&self, name: &str) -> Result {
        self.gpu.run(&self.plan)?;
        match self.check.run(&self.gpu).await? {
            true => Ok(()),
            false => Err(format!("{name} gave a wrong result for {} items", self.items).into()),
        }
    }
}

const MIX: &str = "fn mix(seed: u32) -> u32 {
    var h = seed + 1u;
    h = (h ^ (h >> 16u)) * 0x7feb352du;
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    return h ^ (h >> 16u);
}";

/// A cloud in the unit cube, as a scanner gives it: patches of the surfaces of 64 spheres of all sizes.
const CLOUD: &str = "fn unit(seed: u32) -> f32 { return f32(mix(seed) >> 8u) / 16777216.0; }
fn units(seed: u32) -> vec3f { return vec3(unit(3u * seed), unit(3u * seed + 1u), unit(3u * seed + 2u)); }
fn point_of(i: u32) -> vec3f {
    let sphere = mix(~(i / 256u)) % 64u;
    let direction = units(0x40000000u + i / 256u) - 0.5 + 0.2 * (units(i) - 0.5);
    let radius = 0.02 + 0.18 * unit(~sphere) * unit(~sphere);
    return 0.2 + 0.6 * units(0x50000000u + sphere) + radius * normalize(direction);
}
fn morton_of(point: vec3f) -> u32 {
    var code = 0u;
    for (var bit = 0u; bit < 10u; bit++) {
        code |= dot((vec3u(point * 1023.0) >> vec3(bit)) & vec3(1u), vec3(1u, 2u, 4u)) << (3u * bit);
    }
    return code;
}";

/// The random float of item `x`.
pub const UNIT: &str = "f32(mix(x) >> 8u) / 16777216.0";

fn mix(seed: u32) -> u32 {
    let h = seed.wrapping_add(1);
    let h = (h ^ (h >> 16)).wrapping_mul(0x7feb_352d);
    let h = (h ^ (h >> 15)).wrapping_mul(0x846c_a68b);
    h ^ (h >> 16)
}

/// Makes the buffers of a case, as its variations ask.
pub struct Data<'a> {
    pub gpu: &'a Gpu,
    pub n: u32,
    pub variations: Vec<&'a str>,
}

impl Data<'_> {
    pub fn has(&self, variation: &str) -> bool {
        self.variations.contains(&variation)
    }

    pub fn output<T: Element>(&self) -> Result<Slice<T>> {
        let skipped = u32::from(self.has("odd_offset"));
        Ok(self.gpu.zeroed(self.n + skipped)?.range(skipped..))
    }

    /// Item `x` is the WGSL expression `item`, which may use `mix` and the length `n`.
    pub fn filled<T: Element>(&self, item: &str) -> Result<Slice<T>> {
        let map =
            Map::wgsl(format!("return {item};")).helpers([MIX, CLOUD].concat()).param::<u32>("n");
        let (fill, slice) = (Transform::new(self.gpu.context(), map)?, self.output()?);
        self.gpu.run(&fill.bind(Indices::new(self.n), &slice).arg("n", self.n).plan()?)?;
        Ok(slice)
    }

    /// The first input, which sets the length.
    pub fn input<T: Element>(&self, item: &str) -> Result<Slice<T>> {
        let slice = self.filled(item)?;
        Ok(match () {
            () if self.has("gpu_count") => slice.with_len(&self.gpu.scalar(self.n)?),
            () if self.has("quarter_live") => slice.with_len(&self.gpu.scalar(self.n / 4)?),
            () if self.has("1000_live") => slice.with_len(&self.gpu.scalar(1000)?),
            () => slice,
        })
    }

    /// Floats from 0 to 1.
    pub fn floats(&self) -> Result<Slice<f32>> {
        self.input(UNIT)
    }

    pub fn random(&self) -> Result<Slice<u32>> {
        self.input(self.pattern())
    }

    /// Random keys of 64 bits, or with `screen` those of a tile renderer: a point's tile, and then its depth.
    pub fn wide(&self) -> Result<Slice<u64>> {
        self.input(match self.has("screen") {
            true => "vec2(bitcast<u32>(point_of(x).z), dot(vec2u(point_of(x).xy * 90.0), vec2(1u, 90u)))",
            false => "vec2(mix(2u * x), mix(2u * x + 1u))",
        })
    }

    /// Uniformly random words, unless a variation asks for others.
    pub fn pattern(&self) -> &'static str {
        let patterns = [
            ("sorted", "x * (~0u / n)"),
            ("reversed", "~(x * (~0u / n))"),
            ("equal", "mix(0u)"),
            ("2_distinct", "mix(mix(x) % 2u)"),
            ("16_distinct", "mix(mix(x) % 16u)"),
            ("nearly_sorted", "(x + mix(x) % 64u) * (~0u / (n + 64u))"),
            ("culled", "select(mix(x) >> (mix(~x) % 32u), ~0u, mix(x + n) % 2u == 0u)"),
            ("depths", "bitcast<u32>(distance(point_of(x), vec3(0.4, 0.7, -1.5)))"),
            ("morton", "morton_of(point_of(x))"),
            ("cells", "morton_of(point_of(x)) >> 9u"),
            ("16_bits", "mix(x) & 0xffffu"),
        ];
        patterns.iter().find(|(name, _)| self.has(name)).map_or("mix(x)", |(_, item)| item)
    }

    /// Offsets of segments of about 1,000 items. The variations keep items plus segments at `n`.
    /// `medium` has about 6,000 items in each segment,
    /// `mostly_empty` a segment for each item, `few_items` three, and `sparse` ten.
    pub fn offsets(&self) -> Vec<u32> {
        let n = self.n;
        let cut = |segments: u32, items: u32, offset: &dyn Fn(u32) -> u32| {
            [0].into_iter().chain((1..segments).map(offset)).chain([items]).collect()
        };
        let power =
            |s: u32| ((f64::from(s) / f64::from(n / 64)).powi(16) * f64::from(n / 64 * 63)) as u32;
        match () {
            () if self.has("huge") => vec![0, n],
            () if self.has("tiny") => cut(n / 4, n / 4 * 3, &|s| 3 * s + mix(s) % 3),
            () if self.has("mostly_empty") => cut(n / 2, n / 2, &|s| s / 100 * 100),
            () if self.has("sparse") => cut(n / 11 * 10, n / 11, &|s| s / 10),
            () if self.has("few_items") => cut(n / 4 * 3, n / 4, &|s| s / 300 * 100),
            () if self.has("medium") => cut(n / 6000, n, &|s| 6000 * s + mix(s) % 2000),
            () if self.has("power_law") => cut(n / 64, n / 64 * 63, &power),
            () => cut(n / 1000, n, &|s| 1000 * s + mix(s) % 500),
        }
    }

    /// Rows of one width, or ragged ones of that mean width: as offsets, and for the GPU.
    pub fn rows(&self, width: u32, ragged: bool) -> Result<(Vec<u32>, Segments)> {
        let count = if ragged { (self.n / width).max(1) } else { self.n.div_ceil(width) };
        let offset =
            |row| row * width + if ragged && row % count > 0 { mix(row) % width } else { 0 };
        let offsets = Vec::from_iter((0..=count).map(offset));
        let segments = if ragged {
            Segments::offsets(&self.gpu.upload(&offsets)?)
        } else {
            Segments::fixed(width)
        };
        Ok((offsets, segments))
    }

    pub fn case(
        &self,
        plan: Plan,
        check: impl AsyncFn(&Gpu) -> Result<bool> + wgpu::WasmNotSend + 'static,
    ) -> Result<Case> {
        Ok(Case { items: self.n, plan, check: Box::new(check), gpu: self.gpu.clone() })
    }
}

pub async fn starts_with<T: Element>(gpu: &Gpu, slice: &Slice<T>, expected: &[T]) -> Result<bool> {
    let actual = gpu.read(&slice.take(expected.len() as u32)).await?;
    Ok(bytemuck::cast_slice::<T, u8>(&actual) == bytemuck::cast_slice::<T, u8>(expected))
}

/// Whether `slice` starts with floats that are as near to `expected` as rounding allows.
pub async fn is_near(gpu: &Gpu, slice: &Slice<f32>, expected: &[f64]) -> Result<bool> {
    let actual = gpu.read(&slice.take(expected.len() as u32)).await?;
    let near = |(&x, &y): (&f32, &f64)| (f64::from(x) - y).abs() <= 1e-5 * y.abs() + 1e-30;
    Ok(actual.len() == expected.len() && actual.iter().zip(expected).all(near))
}

/// The inclusive scan of `items` by addition, in double precision.
pub fn running_sums(items: &[f32]) -> impl Iterator<Item = f64> {
    items.iter().scan(0.0, |sum, &x| {
        *sum += f64::from(x);
        Some(*sum)
    })
}
