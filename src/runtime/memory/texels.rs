//! A texture as an input.

use super::{Content, Reader, View};
use crate::data::{Mip, Number};
use crate::error::{Error, Result};
use crate::runtime::device::checked;
use crate::wgpu::{self, TextureDimension, TextureSampleType, TextureViewDimension};

/// The texels of one mip level.
pub(crate) fn texels(device: &wgpu::Device, name: &str, mip: &Mip) -> Result<View> {
    let (Mip { texture, level, component }, (size, len)) = (mip, extent(name, mip)?);
    let depth = texture.format().has_depth_aspect();
    let aspect = if depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All };
    check_texture(name, texture, *component, Some(aspect))?;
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
    let view = checked(device, || texture.create_view(&descriptor))
        .map_err(|error| Error::argument(name, format!("cannot be viewed: {error}")))?;
    let numbers = vec![
        ("width", size.width.into()),
        ("height", size.height.into()),
        ("samples", texture.sample_count().into()),
    ];
    let content = Content::Computed {
        reader: Reader::Texels(*component, Some(shape).filter(|_| texture.sample_count() == 1)),
        parts: vec![],
        numbers,
        texture: Some(view),
    };
    Ok(View { name: name.into(), content, item_words: 4, len: len.into() })
}

/// The size of a mip level, and its texels.
pub(crate) fn extent(
    name: &str,
    Mip { texture, level, .. }: &Mip,
) -> Result<(wgpu::Extent3d, u32)> {
    let levels = texture.mip_level_count();
    if *level >= levels {
        let problem = format!("asks for mip level {level}, but the texture has only 0..{levels}");
        return Err(Error::argument(name, problem));
    }
    let size = texture.size().mip_level_size(*level, texture.dimension());
    let sides = [size.width, size.height, size.depth_or_array_layers, texture.sample_count()];
    let texels: u64 = sides.into_iter().map(u64::from).product();
    if texels > u32::MAX.into() {
        return Err(Error::argument(name, format!("has {texels} texels, more than a u32 counts")));
    }
    Ok((size, texels as u32))
}

/// Checks that a shader can read `texture` as texels of `component`.
pub(crate) fn check_texture(
    name: &str,
    texture: &wgpu::Texture,
    component: Number,
    aspect: Option<wgpu::TextureAspect>,
) -> Result<()> {
    if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
        return Err(Error::Usage { argument: name.into(), usage: "TEXTURE_BINDING" });
    }
    let format = texture.format();
    let actual = match format.sample_type(aspect, None) {
        Some(TextureSampleType::Float { .. } | TextureSampleType::Depth) => Number::F32,
        Some(TextureSampleType::Sint) => Number::I32,
        Some(TextureSampleType::Uint) => Number::U32,
        // It depends on the aspect that the user's view has, which only wgpu can see.
        None => component,
    };
    if actual == component {
        return Ok(());
    }
    let (actual, component) = (actual.wgsl(), component.wgsl());
    Err(Error::argument(name, format!("is {format:?}, whose texels are {actual}, not {component}")))
}
