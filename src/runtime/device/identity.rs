//! Which GPU a device is, as far as its driver or its browser tells.

use crate::tuning::vendor::*;
use crate::wgpu;

/// Qualcomm's under DirectX 12, which spells `QCOM`.
const QUALCOMM_ACPI: u32 = 0x4d4f_4351;

/// The words by which drivers and browsers name each vendor's GPUs.
const NAMES: [(u32, &[&str]); 7] = [
    (AMD, &["amd", "radeon"]),
    (APPLE, &["apple"]),
    (ARM, &["arm", "mali", "immortalis", "bifrost", "valhall"]),
    (IMAGINATION, &["img", "imagination", "powervr"]),
    (INTEL, &["intel"]),
    (NVIDIA, &["nvidia"]),
    (QUALCOMM, &["qualcomm", "adreno", "turnip"]),
];

#[derive(Clone, Debug)]
pub(super) struct Identity {
    pub backend: wgpu::Backend,
    /// The vendor's PCI number, or 0 if it is unknown.
    pub vendor: u32,
    pub name: String,
    pub driver: String,
    pub is_software: bool,
    /// Whether a browser says that it runs on something other than a desktop system.
    pub is_handheld: bool,
    /// The narrowest and widest subgroup, or zeros if they are unknown.
    pub subgroup_widths: (u32, u32),
    /// Whether a browser says that its WGSL has `subgroup_id`.
    pub offers_subgroup_id: bool,
}

impl Identity {
    pub fn of(device: &wgpu::Device) -> Self {
        #[cfg(target_arch = "wasm32")]
        if let Some(identity) = super::browser::identity(device) {
            return identity;
        }
        Self::from_driver(device.adapter_info())
    }

    fn from_driver(info: wgpu::AdapterInfo) -> Self {
        // Metal reports no vendor, and GL none or Mesa's own.
        let is_known = NAMES.iter().any(|&(vendor, _)| vendor == info.vendor);
        let vendor = match info.vendor {
            QUALCOMM_ACPI => QUALCOMM,
            vendor if is_known => vendor,
            vendor => vendor_in(&info.name).unwrap_or(vendor),
        };
        Self {
            backend: info.backend,
            vendor,
            name: info.name,
            driver: info.driver,
            is_software: info.device_type == wgpu::DeviceType::Cpu,
            is_handheld: false,
            subgroup_widths: (info.subgroup_min_size, info.subgroup_max_size),
            offers_subgroup_id: false,
        }
    }

    /// From the words of a browser's `GPUAdapterInfo`, which may be none, and its user agent.
    #[cfg(any(target_arch = "wasm32", test))]
    pub fn from_browser(name: String, user_agent: &str) -> Self {
        let says = |words: &[&str]| words.iter().any(|word| user_agent.contains(word));
        // Every Mac says that it has an Intel processor, and Firefox has WebGPU only on Apple's.
        let assumed = if says(&["Macintosh", "iPhone", "iPad"]) { APPLE } else { 0 };
        Self {
            backend: wgpu::Backend::BrowserWebGpu,
            vendor: vendor_in(&name).unwrap_or(assumed),
            is_software: name.contains("swiftshader"),
            name,
            driver: String::new(),
            is_handheld: says(&["Android", "Mobile", "Tablet", "aarch64", "armv"]),
            subgroup_widths: (0, 0),
            offers_subgroup_id: false,
        }
    }

    /// Others report wrong results from look-back on Mali, PowerVR and some Adrenos, and a phone
    /// whose GPU is unknown is likely to have one of those.
    pub fn may_fail_look_back(&self) -> bool {
        match self.vendor {
            ARM | IMAGINATION | QUALCOMM => true,
            0 => self.is_handheld,
            _ => false,
        }
    }
}

/// The vendor of the first word of `name` that has one.
fn vendor_in(name: &str) -> Option<u32> {
    name.split(|c: char| !c.is_ascii_alphabetic()).find_map(|word| {
        let has_word = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        NAMES.iter().find(|(_, names)| has_word(names)).map(|&(vendor, _)| vendor)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_gives_the_vendor_by_number_or_by_name() {
        let device = wgpu::Device::noop(&Default::default()).0;
        for (number, name, vendor, may_fail) in [
            (0x13b5, "Mali-G610", ARM, true),
            (0, "Mali-G52 r1 (Panfrost)", ARM, true),
            (0, "Immortalis-G715", ARM, true),
            (0x1010, "PowerVR B-Series BXM-8-256", IMAGINATION, true),
            (0, "PowerVR Rogue GE8320", IMAGINATION, true),
            (0x5143, "FD740", QUALCOMM, true),
            (0x4d4f_4351, "Snapdragon(R) X Elite - X1E78100", QUALCOMM, true),
            (0, "ANGLE (Qualcomm, Adreno (TM) 740, OpenGL ES 3.2)", QUALCOMM, true),
            (0, "Apple M2", APPLE, false),
            (0x10005, "Apple M1 (G13G B1)", APPLE, false),
            (0, "Intel(R) Iris(TM) Plus Graphics", INTEL, false),
            (0x10de, "H100 on Arm", NVIDIA, false),
            (0x1234, "Charm 9", 0x1234, false),
        ] {
            let info =
                wgpu::AdapterInfo { vendor: number, name: name.into(), ..device.adapter_info() };
            let gpu = Identity::from_driver(info);
            assert_eq!((gpu.vendor, gpu.may_fail_look_back()), (vendor, may_fail), "{name}");
        }
    }

    #[test]
    fn a_browser_gives_the_vendor_by_name_or_by_system() {
        let mac = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:147.0) Firefox/147.0";
        let iphone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) Mobile/15E148";
        let android = "Mozilla/5.0 (Android 15; Mobile; rv:147.0) Gecko/147.0 Firefox/147.0";
        let windows = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/144";
        for (name, user_agent, vendor, may_fail) in [
            ("apple apple apple", mac, APPLE, false),
            ("intel gen-9 ", mac, INTEL, false),
            ("nvidia ampere ", windows, NVIDIA, false),
            ("qualcomm adreno-7xx ", windows, QUALCOMM, true),
            ("arm valhall ", android, ARM, true),
            ("img-tec rogue ", android, IMAGINATION, true),
            ("samsung rdna-2 ", android, 0, true),
            ("", mac, APPLE, false),
            ("", iphone, APPLE, false),
            ("", android, 0, true),
            ("", "Mozilla/5.0 (Phone; OpenHarmony 5.0) ArkWeb/4.1 Mobile", 0, true),
            ("", windows, 0, false),
            ("", "", 0, false),
        ] {
            let gpu = Identity::from_browser(name.into(), user_agent);
            let found = (gpu.vendor, gpu.may_fail_look_back());
            assert_eq!(found, (vendor, may_fail), "{name:?} in {user_agent}");
        }
    }
}
