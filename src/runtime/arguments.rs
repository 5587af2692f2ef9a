//! Checks a primitive's arguments, and turns them into views.

use super::planner::Planner;
use super::texels::{TexelView, extent};
use super::view::{Content, Name, Place, Window};
use super::{Ports, Role, View, Word};
use crate::data::{Count, Region, Source};
use crate::error::{Error, Result};
use crate::wgpu::BufferUsages;

/// Memory that an argument stands for.
pub(super) struct Claim {
    name: Name,
    window: Window,
    written: bool,
}

impl Planner<'_> {
    /// An input, with its own length.
    pub fn input(&mut self, name: impl Into<Name>, source: &Source) -> Result<View> {
        let name = name.into();
        match source {
            Source::Buffer(region) => {
                self.check(&name, region)?;
                let len = self.length(&name, region.capacity, region.count.as_ref())?;
                Ok(View { len, ..self.claim(name, region, false, None)? })
            }
            Source::Indices { capacity, count } => {
                Ok(View::indices(&self.length(&name, *capacity, count.as_ref())?))
            }
            Source::Texels(mip) => {
                let texels = TexelView::new(self.cx, &name, mip)?;
                Ok(View {
                    name,
                    item_words: 4,
                    len: texels.len.into(),
                    content: Content::Texels(texels),
                })
            }
        }
    }

    /// An input that goes with `len` items of another. Its own GPU length is ignored.
    pub fn companion(
        &mut self,
        name: impl Into<Name>,
        source: &Source,
        len: &Word,
    ) -> Result<View> {
        let name = name.into();
        let view = match source {
            Source::Buffer(region) => {
                self.check(&name, region)?;
                self.claim(name.clone(), &region.room(len.most()), false, None)?
            }
            Source::Indices { capacity, .. } => View::indices(&(*capacity).into()),
            Source::Texels(_) => self.input(name.clone(), source)?,
        };
        fitted(&name, view, len)
    }

    /// An output that must have room for `len` items.
    pub fn output(&mut self, name: impl Into<Name>, region: &Region, len: &Word) -> Result<View> {
        self.output_over(name, region, len, None)
    }

    /// An output that may also be the very same slice as `input`.
    pub fn output_over(
        &mut self,
        name: impl Into<Name>,
        region: &Region,
        len: &Word,
        input: Option<&View>,
    ) -> Result<View> {
        let name = name.into();
        self.check(&name, region)?;
        let view = self.claim(name.clone(), &region.room(len.most()), true, input)?;
        fitted(&name, view, len)
    }

    /// Those of `outputs` that are given, as ports of the same names, and how many of at most
    /// `most` items they all have room for. They all stop there.
    pub fn short_outputs<const N: usize>(
        &mut self,
        outputs: [(&'static str, Option<&Region>); N],
        most: u32,
    ) -> Result<(Ports, u32)> {
        let given = || outputs.iter().filter_map(|&(name, region)| Some((name, region?)));
        let room = given().map(|(_, region)| region.capacity).fold(most, u32::min);
        let add = |ports: Ports, (name, region)| {
            Ok(ports.write(name, &self.output(name, region, &room.into())?))
        };
        Ok((given().try_fold(Ports::new(), add)?, room))
    }

    /// The length of an input whose items are not read.
    pub fn len_of(&mut self, name: &'static str, source: &Source) -> Result<Word> {
        match source {
            Source::Buffer(region) => {
                self.check_with(name, region, BufferUsages::empty())?;
                self.length(name, region.capacity, region.count.as_ref())
            }
            Source::Indices { capacity, count } => self.length(name, *capacity, count.as_ref()),
            Source::Texels(mip) => Ok(extent(name, mip)?.1.into()),
        }
    }

    /// Where a kernel writes the scalar `region`. Declare it after the slices.
    ///
    /// If its buffer is bound for something else, that is a private place, which an epilogue copies
    /// from. This keeps inputs read-only and the kernel's bindings as they always are.
    pub fn result(&mut self, name: &'static str, region: &Region) -> Result<View> {
        self.stage(name.into(), region, false).map(|(_, staged)| staged)
    }

    /// A scalar that a user's kernel reads and writes, as a binding that starts with it.
    pub fn variable(&mut self, name: String, region: &Region) -> Result<Window> {
        let misaligned = !region.offset.is_multiple_of(self.cx.alignment());
        let (view, staged) = self.stage(name.into(), region, misaligned)?;
        if !staged.is(&view) {
            self.copy(&view, &staged)?;
        }
        Ok(staged.window())
    }

    /// A written scalar, and the place that stands in for it.
    fn stage(&mut self, name: Name, region: &Region, always: bool) -> Result<(View, View)> {
        let place = Place::Buffer(region.buffer.clone());
        let shared = self.claims.iter().any(|claim| claim.window.place == place);
        self.check(&name, region)?;
        let view = self.claim(name, region, true, None)?;
        if !(shared || always) {
            return Ok((view.clone(), view));
        }
        let staged = self.scratch(Role::Scalars, region.item_words, 1);
        self.epilogue.push((staged.words(), u32::MAX.into(), view.words()));
        Ok((view, staged))
    }

    /// A result that the user may not have asked for.
    pub fn optional_result(
        &mut self,
        name: &'static str,
        region: Option<&Region>,
        item_words: u32,
    ) -> Result<View> {
        match region {
            Some(region) => self.result(name, region),
            None => Ok(self.scratch(Role::Scalars, item_words, 0)),
        }
    }

    /// Has the epilogue store in `region` the lesser of `limit` and what `count` holds by then.
    pub fn written(
        &mut self,
        region: Option<&Region>,
        count: Option<&View>,
        limit: impl Into<Word>,
    ) -> Result<()> {
        let Some(region) = region else { return Ok(()) };
        self.check("written", region)?;
        let written = self.claim("written".into(), region, true, None)?;
        let count = count.cloned().unwrap_or_else(|| View::indices(&0.into()));
        self.epilogue.push((count, limit.into(), written));
        Ok(())
    }

    /// The words of a scalar, as they are before the plan writes anything.
    pub fn scalar(&mut self, name: impl Into<Name>, region: &Region) -> Result<Vec<Word>> {
        let name = name.into();
        let usage = region.buffer.usage();
        let view =
            if usage.contains(BufferUsages::UNIFORM) && !usage.contains(BufferUsages::STORAGE) {
                region.check(&name, BufferUsages::UNIFORM)?;
                self.copy_from_uniform(name, region)?
            } else {
                self.check(&name, region)?;
                view_of(name, region)
            };
        Ok((0..region.item_words).map(|k| Word::read(view.words().skip(k).take(1), 0)).collect())
    }

    /// The first word of `view`, as the dispatches so far leave it.
    pub fn load(&self, view: &View) -> Word {
        Word::read(view.words().take(1), self.steps.len())
    }

    fn length(&mut self, name: &str, capacity: u32, count: Option<&Count>) -> Result<Word> {
        let Some(Count { scalar, skipped }) = count else { return Ok(capacity.into()) };
        let counted = self.scalar(format!("{name}'s length"), scalar)?;
        Ok(counted[0].minus(*skipped).min(capacity))
    }

    fn check(&self, name: &str, region: &Region) -> Result<()> {
        self.check_with(name, region, BufferUsages::STORAGE)
    }

    fn check_with(&self, name: &str, region: &Region, usage: BufferUsages) -> Result<()> {
        if self.rehearsal { Ok(()) } else { region.check(name, usage) }
    }

    /// Checks that no written argument overlaps another, `twin` aside.
    pub fn claim(
        &mut self,
        name: Name,
        region: &Region,
        written: bool,
        twin: Option<&View>,
    ) -> Result<View> {
        let window = Window { place: Place::Buffer(region.buffer.clone()), bytes: region.bytes() };
        let view = view_of(name.clone(), region);
        let twin = twin.filter(|twin| twin.is(&view) && twin.item_words == view.item_words);
        let clashes = |other: &&Claim| {
            (written || other.written)
                && other.window.overlaps(&window)
                && twin.is_none_or(|twin| twin.name != other.name)
        };
        if let Some(other) = self.claims.iter().find(clashes).filter(|_| !self.rehearsal) {
            let (a, b) = (&other.window.bytes, &window.bytes);
            let shared = a.start.max(b.start)..a.end.min(b.end);
            return Err(Error::Overlap {
                first: other.name.to_string(),
                second: name.into(),
                problem: format!(
                    "share bytes {shared:?} of a buffer, and one is written: move them apart"
                ),
            });
        }
        self.claims.push(Claim { name, window, written });
        Ok(view)
    }
}

fn view_of(name: Name, region: &Region) -> View {
    let content =
        Content::Memory { place: Place::Buffer(region.buffer.clone()), offset: region.offset };
    View { name, content, item_words: region.item_words, len: region.capacity.into() }
}

/// `view` with the length `len`, which it must have room for.
fn fitted(name: &str, view: View, len: &Word) -> Result<View> {
    let (capacity, needed) = (view.len.most().into(), len.most().into());
    if capacity < needed {
        return Err(Error::TooSmall { argument: name.into(), capacity, needed });
    }
    Ok(View { len: len.clone(), ..view })
}
