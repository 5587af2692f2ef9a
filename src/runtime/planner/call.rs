//! Checks a primitive's arguments, and turns them into views.

use std::collections::BTreeMap;

use super::epilogue::{CopyOut, Epilogue};
use super::footprints::Footprints;
use super::named::Named;
use super::{Planner, Scratch};
use crate::data::{Arg, Count, Region, Source};
use crate::error::{Error, Result};
use crate::runtime::device::Device;
use crate::runtime::lower::Launches;
use crate::runtime::memory::{Backing, Formula, View, Window, Words, extent, texels};
use crate::wgpu::{self, BufferUsages};

const STORAGE: BufferUsages = BufferUsages::STORAGE;
const UNIFORM: BufferUsages = BufferUsages::UNIFORM;

/// What a call is planned for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// With its inputs cut to at `most` so many items: all, or `only` the one with this number.
    Real { most: u32, only: Option<usize> },
    /// Only to compile: its arguments are placeholders, which nothing checks.
    DryRun,
}

impl Mode {
    pub const WHOLE: Self = Self::Real { most: u32::MAX, only: None };
}

/// A call with nothing left to decide.
pub(crate) struct Lowered {
    pub launches: Launches,
    pub scratch: Scratch,
    /// How many of its arguments have a length of their own.
    pub inputs: usize,
}

/// One use of a primitive. It declares its arguments here, and appends its algorithm to `planner`.
pub(crate) struct Call<'a> {
    /// The primitive's, for errors.
    pub name: &'static str,
    pub planner: Planner<'a>,
    pub named: Named<'a>,
    pub device: &'a Device,
    pub(super) mode: Mode,
    footprints: Footprints<wgpu::Buffer>,
    epilogue: Epilogue,
    inputs: usize,
    /// The first input that was declared.
    pub(super) first: Option<View>,
}

impl<'a> Call<'a> {
    pub fn new(
        name: &'static str,
        device: &'a Device,
        named: &'a BTreeMap<String, Arg>,
        mode: Mode,
    ) -> Self {
        let named = Named::new(named);
        let planner = Planner::new(&device.hardware, named.surplus_bindings());
        let (footprints, epilogue) = (Footprints::new(), Epilogue::default());
        Self { name, planner, named, device, mode, footprints, epilogue, inputs: 0, first: None }
    }

    /// Whether its inputs are cut short, to find the shaders of smaller calls.
    pub fn is_shrunk(&self) -> bool {
        matches!(self.mode, Mode::Real { most, .. } if most < u32::MAX)
    }

    /// An input, with its own length.
    pub fn input(&mut self, name: &str, source: &Source) -> Result<View> {
        let view = self.read(name, source, None)?;
        self.first.get_or_insert_with(|| view.clone());
        Ok(view)
    }

    /// An input that goes with `len` items of another. Its own GPU length is ignored.
    pub fn companion(&mut self, name: &str, source: &Source, len: &Formula) -> Result<View> {
        with_room(name, self.read(name, source, Some(len.bound()))?, len)
    }

    /// The companion that says where each item of `input` goes. A GPU length on it alone is refused,
    /// because the items past that length would follow stale directions.
    pub fn directions(
        &mut self,
        name: &str,
        source: &Source,
        (input, len): (&Source, &Formula),
    ) -> Result<View> {
        if source.has_gpu_length() && !input.has_gpu_length() {
            let problem = "have a GPU length, but `input` has none: put the length on `input`";
            return Err(Error::argument(name, problem));
        }
        self.companion(name, source, len)
    }

    /// An output that must have room for `len` items.
    pub fn output(&mut self, name: &str, region: &Region, len: &Formula) -> Result<View> {
        self.output_over(name, region, len, None)
    }

    /// One that the user may not have asked for.
    pub fn optional_output(
        &mut self,
        name: &str,
        region: &Option<Region>,
        len: &Formula,
    ) -> Result<Option<View>> {
        region.as_ref().map(|region| self.output(name, region, len)).transpose()
    }

    /// An output that may also be the very same slice as `input`, or as a part of a zipped one.
    pub fn output_over<'b>(
        &mut self,
        name: &str,
        region: &Region,
        len: &Formula,
        input: impl Into<Option<&'b View>>,
    ) -> Result<View> {
        self.check(name, region, STORAGE)?;
        let view = with_room(name, view_of(name, region), len)?;
        let is_same = |input: &&View| {
            (input.item_words, input.packing()) == (view.item_words, view.packing())
        };
        let room = region.room(len.bound());
        let columns = input.into().into_iter().flat_map(View::columns);
        let there = Vec::from_iter(columns.filter(|input| input.is_at(&view)));
        match there.first().filter(|_| there.iter().all(is_same)) {
            Some(input) => self.footprints.make_written(&region.buffer, &input.name, room.bytes()),
            None => _ = self.reserve(name, &room, true),
        }
        Ok(view)
    }

    /// Those of `outputs` that are given, and how many of at most `most` items they all have room
    /// for. They all stop there.
    pub fn short_outputs<const N: usize>(
        &mut self,
        outputs: [(&str, &Option<Region>); N],
        most: u32,
    ) -> Result<([Option<View>; N], u32)> {
        let room =
            outputs.iter().filter_map(|(_, it)| Some(it.as_ref()?.capacity)).fold(most, u32::min);
        let mut views = [const { None }; N];
        for (view, (name, region)) in views.iter_mut().zip(outputs) {
            *view = self.optional_output(name, region, &room.into())?;
        }
        Ok((views, room))
    }

    /// The length of an input whose items are not read.
    pub fn len_of(&mut self, name: &str, source: &Source) -> Result<Formula> {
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
    /// If its buffer is bound for something else, that is scratch memory, which an epilogue copies from.
    /// This keeps inputs read-only and the kernel's bindings as they always are.
    pub fn result(&mut self, name: &str, region: &Region) -> Result<View> {
        self.stage(name, region, false).map(|(_, staged)| staged)
    }

    /// A result that the user may not have asked for.
    pub fn optional_result(&mut self, name: &str, it: &Option<Region>) -> Result<Option<View>> {
        it.as_ref().map(|region| self.result(name, region)).transpose()
    }

    /// A scalar that a user's kernel reads and writes, as a binding that starts with it.
    pub fn variable(&mut self, name: &str, region: &Region) -> Result<Window> {
        let misaligned = !region.offset.is_multiple_of(self.device.hardware.alignment());
        let (view, staged) = self.stage(name, region, misaligned)?;
        if !staged.is_at(&view) {
            self.planner.copy(&view, &staged);
        }
        Ok(staged.window())
    }

    /// Has the epilogue store in `region` the lesser of `limit` and what `count` holds by then.
    pub fn written(
        &mut self,
        region: &Option<Region>,
        count: Option<&View>,
        limit: impl Into<Formula>,
    ) -> Result<()> {
        let Some(region) = region else { return Ok(()) };
        let to = self.output("written", region, &1.into())?;
        self.epilogue.copies.push(CopyOut { from: count.cloned(), limit: limit.into(), to });
        Ok(())
    }

    /// If the host knows that `len` is 0, the call only gives the items of each view these words,
    /// and `written` a 0. That compiles nothing.
    pub fn if_empty<'b>(
        &mut self,
        len: &Formula,
        results: impl IntoIterator<Item = (&'b View, Words)>,
    ) {
        if len.bound() == 0 {
            self.epilogue.instead =
                Some(results.into_iter().map(|(view, words)| (view.clone(), words)).collect());
        }
    }

    /// The words of a scalar, as they are before the plan writes anything.
    pub fn scalar(&mut self, name: &str, region: &Region) -> Result<Words> {
        self.scalar_at(name, region, false)
    }

    /// The same for one that may be at a dynamic offset.
    pub fn scalar_at(&mut self, name: &str, region: &Region, is_dynamic: bool) -> Result<Words> {
        let (usage, view) = (region.buffer.usage(), view_of(name, region));
        let mut words = view.words();
        let is_uniform = usage.contains(UNIFORM) && (is_dynamic || !usage.contains(STORAGE));
        self.check(name, region, if is_uniform { UNIFORM } else { STORAGE })?;
        if is_uniform || is_dynamic {
            words = self.planner.copy_ahead(name, words.window(), is_uniform, is_dynamic);
        }
        Ok((0..region.item_words()).map(|k| view.unpacked(words.skip(k).first_word(0))).collect())
    }

    /// One that the user may not have given.
    pub fn optional_scalar(&mut self, name: &str, it: &Option<Region>) -> Result<Option<Words>> {
        it.as_ref().map(|region| self.scalar(name, region)).transpose()
    }

    /// Notes that `region` is used, so that nothing written may overlap it.
    pub fn reserve(&mut self, name: &str, region: &Region, written: bool) -> View {
        self.footprints.add(&region.buffer, name, region.bytes(), written);
        view_of(name, region)
    }

    /// Checks what only shows once all arguments are known, and lays the dispatches out.
    pub fn finish(mut self) -> Result<Lowered> {
        self.epilogue.append(&mut self.planner);
        let (grids, (launches, scratch)) =
            (self.planner.check_grids(self.name), self.planner.lower());
        if self.mode != Mode::DryRun {
            self.footprints.check().and(launches.check(&self.device.hardware)).and(grids)?;
        }
        Ok(Lowered { launches, scratch, inputs: self.inputs })
    }

    /// A view of `source`. If only so many items are `needed`, it takes no length from the GPU.
    fn read(&mut self, name: &str, source: &Source, needed: Option<u32>) -> Result<View> {
        match source {
            Source::Buffer(region) => {
                self.check(name, region, STORAGE)?;
                if let Some(needed) = needed {
                    return Ok(self.reserve(name, &region.room(needed), false));
                }
                let len = self.length(name, region.capacity, region.count.as_ref())?;
                Ok(View { len, ..self.reserve(name, region, false) })
            }
            Source::Indices { capacity, .. } if needed.is_some() => Ok(View::indices(capacity)),
            Source::Indices { capacity, count } => {
                Ok(View::indices(self.length(name, *capacity, count.as_ref())?))
            }
            Source::Texels(mip) if needed.is_some() => texels(&self.device.raw, name, mip),
            Source::Texels(mip) => {
                let texels = texels(&self.device.raw, name, mip)?;
                Ok(texels.take(self.length(name, texels.len.bound(), None)?))
            }
            Source::Adapted(adaptor, parts) => {
                let parts = parts.iter().map(|it| self.read(name, it, needed.and(Some(u32::MAX))));
                Ok(View::adapted(*adaptor, parts.collect::<Result<_>>()?))
            }
        }
    }

    /// A written scalar, and the place that stands in for it.
    fn stage(&mut self, name: &str, region: &Region, always: bool) -> Result<(View, View)> {
        let is_staged = always || self.footprints.has(&region.buffer);
        let view = self.output(name, region, &1.into())?;
        if !is_staged {
            return Ok((view.clone(), view));
        }
        let staged = self.planner.small_scratch(region.item_words(), 1);
        let (from, to) = (Some(staged.words()), view.words());
        self.epilogue.copies.push(CopyOut { from, limit: u32::MAX.into(), to });
        Ok((view, staged))
    }

    /// A `capacity` that sets how much work there is. `prepare` shrinks each such to find the shaders of
    /// smaller calls.
    pub fn shrinkable(&mut self, capacity: u32) -> u32 {
        let number = self.inputs;
        self.inputs += 1;
        match self.mode {
            Mode::Real { most, only } if only.is_none_or(|it| it == number) => most.min(capacity),
            _ => capacity,
        }
    }

    fn length(&mut self, name: &str, capacity: u32, count: Option<&Count>) -> Result<Formula> {
        let capacity = self.shrinkable(capacity);
        let Some(Count { scalar, skipped }) = count else { return Ok(capacity.into()) };
        Ok(self.scalar(&format!("{name}'s length"), scalar)?[0].minus(skipped).min(capacity))
    }

    fn check(&self, name: &str, region: &Region, usage: BufferUsages) -> Result<()> {
        if self.mode == Mode::DryRun { Ok(()) } else { region.check(name, usage) }
    }
}

fn view_of(name: &str, region: &Region) -> View {
    let backing = Backing::Buffer(region.buffer.clone());
    View::packed(name, backing, region.offset, region.item_bytes, region.capacity.into())
}

/// `view` with the length `len`, which it must have room for.
fn with_room(name: &str, view: View, len: &Formula) -> Result<View> {
    let (capacity, needed) = (view.len.bound().into(), len.bound().into());
    if capacity < needed {
        return Err(Error::TooSmall { argument: name.into(), capacity, needed });
    }
    Ok(View { len: len.clone(), ..view })
}
