//! Asks a browser about a device's GPU.
//!
//! wgpu's `adapter_info` hides the vendor, and throws where a device has no `adapterInfo`, as in
//! Safari 26.0.

use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Function, Reflect};

use super::identity::Identity;
use crate::wgpu;

/// A crate cannot ask whether wgpu has its `webgpu` feature. With it, `Device` has a method of this
/// name, which goes before a trait's.
#[allow(dead_code)]
trait WithoutWebGpu {
    fn as_webgpu(&self) -> Option<&JsValue> {
        None
    }
}

impl WithoutWebGpu for wgpu::Device {}

/// The GPU, unless the device is of another back end than WebGPU.
pub(super) fn identity(device: &wgpu::Device) -> Option<Identity> {
    let info = member(device.as_webgpu()?, "adapterInfo");
    let text = |object, name| member(object, name).as_string().unwrap_or_default();
    let width = |name| member(&info, name).as_f64().unwrap_or_default() as u32;
    let name = ["vendor", "architecture", "description"].map(|name| text(&info, name)).join(" ");
    let navigator = member(&js_sys::global(), "navigator");

    let mut identity = Identity::from_browser(name, &text(&navigator, "userAgent"));
    identity.is_software |= member(&info, "isFallbackAdapter").is_truthy();
    identity.subgroup_widths = (width("subgroupMinSize"), width("subgroupMaxSize"));
    let language = member(&member(&navigator, "gpu"), "wgslLanguageFeatures");
    let has = member(&language, "has").dyn_into::<Function>();
    identity.offers_subgroup_id = has
        .and_then(|has| has.call1(&language, &"subgroup_id".into()))
        .is_ok_and(|it| it.is_truthy());
    Some(identity)
}

/// It is `undefined` if the member or the `object` itself is missing.
fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or(JsValue::UNDEFINED)
}
