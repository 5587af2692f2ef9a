//! A texture as an input.

use super::{Context, checked};
use crate::data::{Mip, Number};
use crate::error::{Error, Result};
use crate::wgpu::{self, TextureDimension, TextureSampleType, TextureViewDimension};

/// One mip level, ready to bind.
#[derive(Clone, Debug)]
pub(super) struct TexelView {
    pub view: wgpu::TextureView,
    pub shape: TextureViewDimension,
    pub lane: Number,
    pub size: wgpu::Extent3d,
}

impl TexelView {
    pub fn new(cx: &Context, name: &str, Mip { texture, level, lane }: &Mip) -> Result<Self> {
        let depth = texture.format().has_depth_aspect();
        let aspect = if depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All };
        check_texture(name, texture, *lane, Some(aspect))?;
        let levels = texture.mip_level_count();
        if *level >= levels {
            let problem =
                format!("asks for mip level {level}, but the texture has only 0..{levels}");
            return Err(Error::argument(name, problem));
        }
        let size = texture.size().mip_level_size(*level, texture.dimension());
        let texels =
            u64::from(size.width) * u64::from(size.height) * u64::from(size.depth_or_array_layers);
        if texels > u32::MAX.into() {
            return Err(Error::argument(
                name,
                format!("has {texels} texels, more than a u32 counts"),
            ));
        }
        let shape = match texture.dimension() {
            TextureDimension::D1 => TextureViewDimension::D1,
            TextureDimension::D2 if size.depth_or_array_layers == 1 => TextureViewDimension::D2,
            TextureDimension::D2 => TextureViewDimension::D2Array,
            TextureDimension::D3 => TextureViewDimension::D3,
        };
        let descriptor = wgpu::TextureViewDescriptor {
            label: Some("upsweep texels"),
            dimension: Some(shape),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            aspect,
            base_mip_level: *level,
            mip_level_count: Some(1),
            ..Default::default()
        };
        let view = checked(cx.device(), || texture.create_view(&descriptor))
            .map_err(|error| Error::argument(name, format!("cannot be viewed: {error}")))?;
        Ok(Self { view, shape, lane: *lane, size })
    }

    pub fn len(&self) -> u32 {
        self.size.width * self.size.height * self.size.depth_or_array_layers
    }
}

/// Checks that a shader can read `texture` as texels of `lane`.
pub(super) fn check_texture(
    name: &str,
    texture: &wgpu::Texture,
    lane: Number,
    aspect: Option<wgpu::TextureAspect>,
) -> Result<()> {
    if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
        return Err(Error::Usage { argument: name.into(), usage: "TEXTURE_BINDING" });
    }
    if texture.sample_count() > 1 {
        return Err(Error::argument(name, "is multisampled: resolve it first"));
    }
    let format = texture.format();
    let actual = match format.sample_type(aspect, None) {
        Some(TextureSampleType::Float { .. } | TextureSampleType::Depth) => Number::F32,
        Some(TextureSampleType::Sint) => Number::I32,
        Some(TextureSampleType::Uint) => Number::U32,
        // It depends on the aspect that the user's view has, which only wgpu can see.
        None => lane,
    };
    if actual == lane {
        return Ok(());
    }
    let (actual, lane) = (actual.wgsl(), lane.wgsl());
    Err(Error::argument(name, format!("is {format:?}, whose texels are {actual}, not {lane}")))
}
