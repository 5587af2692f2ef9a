//! The work of each frame, from Gaussians to pixels.

use bytemuck::{Pod, Zeroable};
use upsweep::{
    Gpu, Indices, Kernel, Map, Plan, Predicate, RadixSort, Result, RunLengthDecode, Scalar, Select,
    Slice, SortedSearch,
};

use super::camera::Matrix;
use super::scene::Gaussian;

/// A tile's side in pixels, as in `blend.wgsl`.
const TILE: u32 = 16;

/// A Gaussian on the screen. `blend.wgsl` declares it too, so it is laid out by WGSL's rules.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Splat {
    /// The inverse of its covariance: xx, xy and yy.
    conic: [f32; 3],
    depth: f32,
    colour: [f32; 3],
    opacity: f32,
    centre: [f32; 2],
    /// The first tile of the rectangle that it touches.
    corner: u32,
    /// That rectangle's columns and, in the high half, its rows.
    tiles: u32,
}
upsweep::element!(Splat { conic, depth, colour, opacity, centre, corner, tiles });

const TILES_HIT: &str = "return (x.tiles & 0xffffu) * (x.tiles >> 16u);";
const NTH_TILE: &str = "
    let columns = x.first.tiles & 0xffffu;
    return x.first.corner + x.second / columns * across + x.second % columns;";

pub struct Frame {
    /// Draws from wherever the camera is at the time.
    pub plan: Plan,
    /// RGBA, a byte each. Alpha is 0 where the driver cut the blending short.
    pub pixels: Slice<u32>,
    pub in_view: Scalar<u32>,
    /// The number of (splat, tile) pairs. If it passes `room`, the farthest splats are missing.
    pub entries: Scalar<u32>,
    pub room: u32,
}

impl Frame {
    /// Plans a square picture of `side` pixels.
    pub fn new(
        gpu: &Gpu,
        gaussians: &Slice<Gaussian>,
        harmonics: &Slice<[f32; 3]>,
        camera: &Scalar<Matrix>,
        side: u32,
        room: u32,
    ) -> Result<Self> {
        let (cx, n, across) = (gpu.context(), gaussians.capacity(), side.div_ceil(TILE));
        let tile_count = across * across;

        let project = Map::<Gaussian, Splat>::wgsl("return project(x);")
            .helpers(include_str!("project.wgsl"))
            .param::<Matrix>("camera")
            .constant("side", side as f32)
            .constant("tile", TILE as f32);
        let shade = Map::<Splat, Splat>::wgsl("var lit = x; lit.colour = shade(i); return lit;")
            .helpers(include_str!("shade.wgsl"))
            .param::<Matrix>("camera")
            .table::<Gaussian>("gaussians")
            .table::<[f32; 3]>("harmonics")
            .constant("terms", harmonics.capacity() / n.max(1));
        // As an `emit`, shading reads the harmonics of only those splats that pass.
        let on_screen = Predicate::<Splat>::wgsl("return x.tiles != 0u;");
        let cull = Select::builder(on_screen).map(project).emit(shade).build(cx)?;
        let depth = Map::<Splat, f32>::wgsl("return x.depth;");
        let by_depth = RadixSort::builder().map(depth).build(cx)?;
        let nth_tile = Map::<(Splat, u32), u32>::wgsl(NTH_TILE).constant("across", across);
        let expand =
            RunLengthDecode::builder().map(Map::wgsl(TILES_HIT)).emit(nth_tile).build(cx)?;
        let by_tile = RadixSort::new(cx)?;
        let search = SortedSearch::lower_bound(cx)?;
        let blend = Kernel::new(cx, include_str!("blend.wgsl"), "blend")?;

        let (in_view, entries) = (gpu.scalar(0)?, gpu.scalar(0)?);
        let splats = gpu.zeroed::<Splat>(n)?.with_len(&in_view);
        let (owners, tiles) = (gpu.zeroed(room)?, gpu.zeroed(room)?.with_len(&entries));
        let (starts, pixels) = (gpu.zeroed(tile_count + 1)?, gpu.zeroed(side * side)?);

        let steps = [
            (cull.bind(gaussians, &splats, &in_view).arg("camera", camera))
                .arg("gaussians", gaussians)
                .arg("harmonics", harmonics)
                .plan(),
            by_depth.bind(&splats).plan(),
            // An entry for each tile of each splat.
            expand.bind(&splats, &entries).output(&tiles).run_indices(&owners).plan(),
            // The sort is stable, so each tile's splats stay in order with no depth in the key.
            by_tile.bind(&tiles).values(&owners).bits(0..tile_count.ilog2() + 1).plan(),
            search.bind(&tiles, Indices::new(tile_count + 1), &starts).plan(),
            (blend.bind().workgroups(across, across, 1))
                .arg("splats", &splats)
                .arg("owners", &owners)
                .arg("starts", &starts)
                .arg("pixels", &pixels)
                .arg("side", side)
                .plan(),
        ];
        Ok(Self { plan: steps.into_iter().collect::<Result<_>>()?, pixels, in_view, entries, room })
    }
}
