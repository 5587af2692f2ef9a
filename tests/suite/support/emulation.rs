//! Subgroups wider than a software driver has, made of workgroup memory.
//!
//! Its barriers hide races, so it tests the arithmetic of lanes and no more.

use upsweep::{ContextBuilder, wgpu};

const OPERATIONS: &str = include_str!("emulation.wgsl");

/// A device's subgroups.
#[derive(Clone, Copy, Debug)]
pub struct Emulation {
    /// What pipelines get.
    width: u32,
    /// What the adapter says that they may get.
    claimed: (u32, u32),
    backend: wgpu::Backend,
}

impl Emulation {
    /// A Mac with an AMD GPU. With wgpu 30 its ballots lose their upper lanes.
    pub const METAL: Self = Self { width: 64, claimed: (4, 64), backend: wgpu::Backend::Metal };

    /// What `UPSWEEP_EMULATE` names: `128` or `metal`.
    pub fn from_env() -> Option<Self> {
        Some(match std::env::var("UPSWEEP_EMULATE").ok()?.as_str() {
            "128" => Self { width: 128, claimed: (64, 128), backend: wgpu::Backend::Vulkan },
            "metal" => Self::METAL,
            other => panic!("UPSWEEP_EMULATE is {other}, and must be 128 or metal"),
        })
    }

    pub fn apply(self, builder: ContextBuilder) -> ContextBuilder {
        let (narrowest, widest) = self.claimed;
        let builder = builder.in_dialect_of(self.backend).subgroup_widths(narrowest, widest);
        // A workgroup narrower than a subgroup would do without them.
        let tiles = [("Compact", "128x8x4"), ("RowReduce", "128x1x2"), ("ScatterFew", "128x2x1")];
        let tune = |builder: ContextBuilder, (kind, tile)| builder.tune(kind, tile).unwrap();
        tiles.into_iter().fold(builder, tune).rewrite(move |text| self.rewrite(text))
    }

    fn rewrite(self, mut text: String) -> String {
        let Some(start) = text.find("@builtin(subgroup_invocation_id) my_lane") else {
            assert!(!text.contains("fn workgroup_scan"), "it scans with no subgroups:\n{text}");
            return text;
        };
        let end = start + text[start..].find(") {").unwrap() + 3;
        // Nothing ties lanes to invocation indices, so they are dealt out of order.
        let entry = "@builtin(local_invocation_id) place: vec3u) {
            let dealt = (place.x * 37u + 11u) % THREADS;
            let my_lane = dealt % WIDTH;
            let my_lanes = WIDTH;
            let my_subgroup = dealt / WIDTH;";
        text.replace_range(start..end, entry);

        // WGSL has no overloading for our functions.
        let shuffle = "bits = subgroupShuffle(bits, source)";
        while let Some((before, _)) = text.split_once(shuffle) {
            let name = before.rsplit_once("var bits = ").unwrap().1.split_once("_bits").unwrap().0;
            let is_vector =
                |words: &u32| text.contains(&format!("alias {name}Bits = vec{words}<u32>;"));
            let by_word =
                (2..=4).find(is_vector).map_or("emulatedShuffle(bits, source)".into(), |words| {
                    let parts = (0..words).map(|k| format!("emulatedShuffle(bits[{k}], source)"));
                    format!("vec{words}({})", Vec::from_iter(parts).join(", "))
                });
            text = text.replacen(shuffle, &format!("bits = {by_word}"), 1);
        }
        for operation in ["Shuffle", "Ballot", "Add"] {
            text = text.replace(&format!("subgroup{operation}"), &format!("emulated{operation}"));
        }
        // All subgroups must reach each barrier.
        text = text.replace("if subgroup == 0u {", "{");

        let is_short = self.backend == wgpu::Backend::Metal && cfg!(feature = "wgpu-30");
        let (width, words) = (self.width, if is_short { 1 } else { self.width / 32 });
        text + &format!("const WIDTH = {width}u; const BALLOT_WORDS = {words}u;\n{OPERATIONS}")
    }
}
