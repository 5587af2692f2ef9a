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

    /// What `UPSWEEP_EMULATE` names: `32`, `64`, `128` or `metal`.
    pub fn from_env() -> Option<Self> {
        let vulkan = |width, claimed| Self { width, claimed, backend: wgpu::Backend::Vulkan };
        Some(match std::env::var("UPSWEEP_EMULATE").ok()?.as_str() {
            "32" => vulkan(32, (32, 64)),
            "64" => vulkan(64, (64, 64)),
            "128" => vulkan(128, (64, 128)),
            "metal" => Self::METAL,
            other => panic!("UPSWEEP_EMULATE is {other}, and must be 32, 64, 128 or metal"),
        })
    }

    pub fn apply(self, builder: ContextBuilder) -> ContextBuilder {
        let (narrowest, widest) = self.claimed;
        let builder = builder.in_dialect_of(self.backend).subgroup_widths(narrowest, widest);
        // A workgroup narrower than a subgroup would do without them.
        builder.tune("Compact", "128x8x4").unwrap().rewrite(move |text| self.rewrite(text))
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
        let shuffled = text.split_once("subgroupShuffle(bits, source)").map(|(before, _)| before);
        let bits =
            shuffled.and_then(|before| before.rsplit_once("var bits = ")?.1.split_once("_bits"));
        let words = bits.and_then(|(name, _)| {
            (2..=4).find(|words| text.contains(&format!("alias {name}Bits = vec{words}<u32>;")))
        });
        if let Some(words) = words {
            let parts = (0..words).map(|k| format!("subgroupShuffle(bits[{k}], source)"));
            let parts = format!("vec{words}({})", Vec::from_iter(parts).join(", "));
            text = text.replace("subgroupShuffle(bits, source)", &parts);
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
