//! Checks a primitive's arguments, and turns them into views.

use std::collections::BTreeMap;

use super::footprints::Footprints;
use super::named::Named;
use super::schedule::{Mode, Planner};
use super::scratch::Scratch;
use crate::data::{Arg, Count, Region, Source};
use crate::error::{Error, Result};
use crate::runtime::device::Device;
use crate::runtime::lower::Launches;
use crate::runtime::memory::{Formula, Name, Place, Ports, View, Window, extent, texels};
use crate::runtime::shader::{Program, wgsl};
use crate::tuning::Tile;
use crate::wgpu::{self, BufferUsages};

/// One use of a primitive. It declares its arguments here, and appends its algorithm to `plan`.
pub(crate) struct Call<'a> {
    pub plan: Planner<'a>,
    pub named: Named<'a>,
    pub device: &'a Device,
    footprints: Footprints<wgpu::Buffer>,
    /// The dispatches that copy scalars out at the end.
    epilogue: Vec<Ports>,
}

impl<'a> Call<'a> {
    pub fn new(device: &'a Device, named: &'a BTreeMap<String, Arg>, mode: Mode) -> Self {
        let (plan, named) = (Planner::new(&device.hardware, mode), Named::new(named));
        Self { plan, named, device, footprints: Footprints::new(), epilogue: Vec::new() }
    }

    /// An input, with its own length.
    pub fn input(&mut self, name: impl Into<Name>, source: &Source) -> Result<View> {
        self.read(name.into(), source, None)
    }

    /// An input that goes with `len` items of another. Its own GPU length is ignored.
    pub fn companion(
        &mut self,
        name: impl Into<Name>,
        source: &Source,
        len: &Formula,
    ) -> Result<View> {
        let name = name.into();
        fitted(&name, self.read(name.clone(), source, Some(len.bound()))?, len)
    }

    /// An output that must have room for `len` items.
    pub fn output(
        &mut self,
        name: impl Into<Name>,
        region: &Region,
        len: &Formula,
    ) -> Result<View> {
        self.output_over(name, region, len, &View::indices(0))
    }

    /// An output that may also be the very same slice as `input`.
    pub fn output_over(
        &mut self,
        name: impl Into<Name>,
        region: &Region,
        len: &Formula,
        input: &View,
    ) -> Result<View> {
        let (name, input) = (name.into(), input.source());
        self.check(&name, region, BufferUsages::STORAGE)?;
        let view = fitted(&name, view_of(name.clone(), region), len)?;
        match input.is_at(&view) && input.item_words == view.item_words {
            true => self.footprints.make_written(&region.buffer, &input.name),
            false => _ = self.reserve(name, &region.room(len.bound()), true),
        }
        Ok(view)
    }

    /// Those of `outputs` that are given, and how many of at most `most` items they all have room
    /// for. They all stop there.
    pub fn short_outputs<const N: usize>(
        &mut self,
        outputs: [(&'static str, Option<&Region>); N],
        most: u32,
    ) -> Result<([Option<View>; N], u32)> {
        let room = outputs.iter().filter_map(|(_, it)| Some((*it)?.capacity)).fold(most, u32::min);
        let mut views = [const { None }; N];
        for (view, (name, region)) in views.iter_mut().zip(outputs) {
            *view = region.map(|region| self.output(name, region, &room.into())).transpose()?;
        }
        Ok((views, room))
    }

    /// The length of an input whose items are not read.
    pub fn len_of(&mut self, name: &'static str, source: &Source) -> Result<Formula> {
        match source {
            Source::Buffer(region) => {
                self.check(name, region, BufferUsages::empty())?;
                self.length(name, region.capacity, region.count.as_ref())
            }
            Source::Texels(mip) => Ok(extent(name, mip)?.1.into()),
            _ => Ok(self.input(name, source)?.len),
        }
    }

    /// Where a kernel writes the scalar `region`. Declare it after the slices.
    ///
    /// If its buffer is bound for something else, that is a table, which an epilogue copies from.
    /// This keeps inputs read-only and the kernel's bindings as they always are.
    pub fn result(&mut self, name: &'static str, region: &Region) -> Result<View> {
        self.stage(name.into(), region, false).map(|(_, staged)| staged)
    }

    /// A result that the user may not have asked for.
    pub fn optional_result(
        &mut self,
        name: &'static str,
        region: Option<&Region>,
    ) -> Result<Option<View>> {
        region.map(|region| self.result(name, region)).transpose()
    }

    /// A scalar that a user's kernel reads and writes, as a binding that starts with it.
    pub fn variable(&mut self, name: String, region: &Region) -> Result<Window> {
        let misaligned = !region.offset.is_multiple_of(self.device.hardware.alignment());
        let (view, staged) = self.stage(name.into(), region, misaligned)?;
        if !staged.is_at(&view) {
            self.plan.copy(&view, &staged)?;
        }
        Ok(staged.window())
    }

    /// Has the epilogue store in `region` the lesser of `limit` and what `count` holds by then.
    pub fn written(
        &mut self,
        region: Option<&Region>,
        count: Option<&View>,
        limit: impl Into<Formula>,
    ) -> Result<()> {
        let Some(region) = region else { return Ok(()) };
        let written = self.output("written", region, &1.into())?;
        self.epilogue.push(
            Ports::new().read("input", count).value("limit", limit).write("output", &written),
        );
        Ok(())
    }

    /// The words of a scalar, as they are before the plan writes anything.
    pub fn scalar(&mut self, name: impl Into<Name>, region: &Region) -> Result<Vec<Formula>> {
        let (name, usage) = (name.into(), region.buffer.usage());
        let is_uniform =
            usage.contains(BufferUsages::UNIFORM) && !usage.contains(BufferUsages::STORAGE);
        self.check(
            &name,
            region,
            if is_uniform { BufferUsages::UNIFORM } else { BufferUsages::STORAGE },
        )?;
        let mut words = view_of(name.clone(), region).words();
        if is_uniform {
            words = self.plan.copy_from_uniform(name, words.window())?;
        }
        Ok((0..region.item_words).map(|k| words.skip(k).first_word(0)).collect())
    }

    /// The same, with no words if it is not given.
    pub fn optional_scalar(
        &mut self,
        name: &'static str,
        region: Option<&Region>,
    ) -> Result<Vec<Formula>> {
        region.map_or(Ok(Vec::new()), |region| self.scalar(name, region))
    }

    /// Notes that `region` is used, so that nothing written may overlap it.
    pub fn reserve(&mut self, name: Name, region: &Region, written: bool) -> View {
        self.footprints.add(&region.buffer, name.clone(), region.bytes(), written);
        view_of(name, region)
    }

    /// Checks what only shows once all arguments are known, and lays the dispatches out.
    pub fn finish(mut self) -> Result<(Launches, Scratch)> {
        let program = Program::new("scalar results", wgsl!("runtime/epilogue"), Tile::ONE);
        self.epilogue.into_iter().try_for_each(|ports| self.plan.dispatch(&program, ports, 1))?;
        let (is_dry_run, (launches, scratch)) = (self.plan.is_dry_run(), self.plan.lower());
        if !is_dry_run {
            self.footprints.check()?;
            launches.check(&self.device.hardware)?;
        }
        Ok((launches, scratch))
    }

    /// A view of `source`. If only so many items are `needed`, it takes no length from the GPU.
    fn read(&mut self, name: Name, source: &Source, needed: Option<u32>) -> Result<View> {
        match source {
            Source::Buffer(region) => {
                self.check(&name, region, BufferUsages::STORAGE)?;
                if let Some(needed) = needed {
                    return Ok(self.reserve(name, &region.room(needed), false));
                }
                let len = self.length(&name, region.capacity, region.count.as_ref())?;
                Ok(View { len, ..self.reserve(name, region, false) })
            }
            Source::Indices { capacity, .. } if needed.is_some() => Ok(View::indices(capacity)),
            Source::Indices { capacity, count } => {
                Ok(View::indices(self.length(&name, *capacity, count.as_ref())?))
            }
            Source::Texels(mip) => {
                let most = needed.unwrap_or(self.plan.most_items());
                Ok(texels(&self.device.raw, name, mip)?.take(most))
            }
            Source::Adapted(adaptor, parts) => {
                let parts =
                    parts.iter().map(|it| self.read(name.clone(), it, needed.and(Some(u32::MAX))));
                Ok(View::adapted(*adaptor, parts.collect::<Result<_>>()?))
            }
        }
    }

    /// A written scalar, and the place that stands in for it.
    fn stage(&mut self, name: Name, region: &Region, always: bool) -> Result<(View, View)> {
        let is_staged = always || self.footprints.has(&region.buffer);
        let view = self.output(name, region, &1.into())?;
        if !is_staged {
            return Ok((view.clone(), view));
        }
        let staged = self.plan.table(region.item_words, 1);
        let ports = Ports::new().read("input", &staged.words()).value("limit", u32::MAX);
        self.epilogue.push(ports.write("output", &view.words()));
        Ok((view, staged))
    }

    fn length(&mut self, name: &str, capacity: u32, count: Option<&Count>) -> Result<Formula> {
        let capacity = capacity.min(self.plan.most_items());
        let Some(Count { scalar, skipped }) = count else { return Ok(capacity.into()) };
        Ok(self.scalar(format!("{name}'s length"), scalar)?[0].minus(skipped).min(capacity))
    }

    fn check(&self, name: &str, region: &Region, usage: BufferUsages) -> Result<()> {
        if self.plan.is_dry_run() { Ok(()) } else { region.check(name, usage) }
    }
}

fn view_of(name: Name, region: &Region) -> View {
    let place = Place::Buffer(region.buffer.clone());
    View::at(name, place, region.offset, region.item_words, region.capacity.into())
}

/// `view` with the length `len`, which it must have room for.
fn fitted(name: &str, view: View, len: &Formula) -> Result<View> {
    let (capacity, needed) = (view.len.bound().into(), len.bound().into());
    if capacity < needed {
        return Err(Error::TooSmall { argument: name.into(), capacity, needed });
    }
    Ok(View { len: len.clone(), ..view })
}
