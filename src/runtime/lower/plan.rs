//! Validated work, ready to record.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use super::offsets::{Movable, check};
use crate::error::Result;
use crate::runtime::shader::Shader;
use crate::wgpu;

/// Dispatches with their bind groups, validated once and recorded any number of times.
///
/// A plan keeps its buffers alive, and no run depends on another. It can be recorded twice in one
/// encoder, from several threads, and into encoders that are submitted in any order or never.
/// Lengths and scalars on the GPU are read each time that it runs.
///
/// ```
/// # use upsweep::{Gpu, Monoid, RadixSort, Scan};
/// # let gpu = Gpu::new_blocking()?;
/// # let (device, queue, cx) = (gpu.device(), gpu.queue(), gpu.context());
/// let items = gpu.upload(&[3u32, 1, 2])?;
/// let sort = RadixSort::new(cx)?.bind(&items).plan()?;
/// let scan = Scan::inclusive(cx, Monoid::sum())?.bind(&items, &items).plan()?;
///
/// let mut encoder = device.create_command_encoder(&Default::default());
/// sort.then(&scan).record(&mut encoder);
/// queue.submit([encoder.finish()]);
/// assert_eq!(gpu.read_blocking(&items)?, [1, 3, 6]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a plan does nothing until it is recorded"]
pub struct Plan {
    /// Of its primitives, each once.
    names: Vec<&'static str>,
    label: Arc<str>,
    work: Arc<Work>,
}

/// Commands, or the work of other plans, shared so that joining copies none. Nothing recurses
/// through it, since a fold of `then` is as deep as it is long.
struct Work {
    commands: Vec<Command>,
    /// The arguments that were bound as dynamic, whether or not any command reads them.
    dynamic: Vec<String>,
    parts: Vec<Arc<Work>>,
}

impl Drop for Work {
    fn drop(&mut self) {
        while let Some(part) = self.parts.pop() {
            if let Some(mut part) = Arc::into_inner(part) {
                self.parts.append(&mut part.parts);
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Command {
    pub pipeline: wgpu::ComputePipeline,
    pub groups: Vec<Group>,
    pub launch: Launch,
    /// Keeps the pipeline in the context's cache.
    pub shader: Arc<Shader>,
    /// The user's.
    pub label: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub raw: wgpu::BindGroup,
    /// In order of binding.
    pub movable: Vec<Movable>,
    #[cfg(feature = "_testing")]
    pub buffers: Vec<super::inside::BoundBuffer>,
}

/// One step of a [`Plan`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    /// That of its pipeline, as a profiler shows it, after any from [`Plan::labelled`].
    pub label: String,
    /// Its grid, unless the GPU decides that.
    pub workgroups: Option<[u32; 3]>,
}

#[derive(Clone, Debug)]
pub(super) enum Launch {
    Direct([u32; 3]),
    Indirect(wgpu::Buffer, u64),
}

/// Where a plan can be recorded.
///
/// A [`wgpu::CommandEncoder`] gets one compute pass for each plan. A [`wgpu::ComputePass`] gets the
/// dispatches alone, so its timestamp queries time the plan; set its pipeline and bind groups again
/// before you dispatch in it yourself.
pub trait Target: sealed::Sealed {}

impl Target for wgpu::CommandEncoder {}
impl Target for wgpu::ComputePass<'_> {}

mod sealed {
    use super::{Launch, Plan, wgpu};

    /// No one else can make one, or call what takes one.
    #[derive(Debug)]
    pub struct Token;

    pub trait Sealed {
        fn append(&mut self, plan: &Plan, offsets: &[(&str, u32)], _: Token);
    }

    impl Sealed for wgpu::CommandEncoder {
        fn append(&mut self, plan: &Plan, offsets: &[(&str, u32)], _: Token) {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some(&plan.label), timestamp_writes: None };
            self.begin_compute_pass(&descriptor).append(plan, offsets, Token);
        }
    }

    impl Sealed for wgpu::ComputePass<'_> {
        fn append(&mut self, plan: &Plan, offsets: &[(&str, u32)], _: Token) {
            let mut open = None;
            let mut enter = |pass: &mut Self, label| {
                if open != label {
                    open.inspect(|_| pass.pop_debug_group());
                    open = label.inspect(|label: &&str| pass.push_debug_group(label));
                }
            };
            for command in plan.commands() {
                enter(self, command.label.as_deref());
                self.set_pipeline(&command.pipeline);
                for (group, index) in command.groups.iter().zip(0..) {
                    let offsets = Vec::from_iter(group.movable.iter().map(|it| it.offset(offsets)));
                    self.set_bind_group(index, &group.raw, &offsets);
                }
                match &command.launch {
                    &Launch::Direct([x, y, z]) => self.dispatch_workgroups(x, y, z),
                    Launch::Indirect(buffer, offset) => {
                        self.dispatch_workgroups_indirect(buffer, *offset)
                    }
                }
            }
            enter(self, None);
        }
    }
}

impl Plan {
    pub(super) fn new(
        names: Vec<&'static str>,
        commands: Vec<Command>,
        dynamic: Vec<String>,
    ) -> Self {
        Self::of(names, Work { commands, dynamic, parts: Vec::new() })
    }

    fn of(names: Vec<&'static str>, work: Work) -> Self {
        Self { label: format!("upsweep {}", names.join(", ")).into(), names, work: work.into() }
    }

    fn works(&self) -> impl Iterator<Item = &Work> {
        let (mut first, mut pending) = (Some(&*self.work), Vec::new());
        std::iter::from_fn(move || {
            let work = first.take().or_else(|| pending.pop())?;
            pending.extend(work.parts.iter().rev().map(Arc::as_ref));
            Some(work)
        })
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.works().flat_map(|work| &work.commands)
    }

    /// Records the dispatches. This creates no GPU object and cannot fail.
    ///
    /// A buffer that was mapped or destroyed after planning is wgpu's to report.
    pub fn record(&self, target: &mut impl Target) {
        target.append(self, &[], sealed::Token);
    }

    /// Records the dispatches, with the arguments that were bound by [`Arg::dynamic`](crate::Arg::dynamic)
    /// moved on by so many bytes. Those that `offsets` does not name stay where they are.
    ///
    /// # Errors
    ///
    /// A name that is not dynamic, or an offset that is misaligned or leaves its buffer. Nothing has
    /// been recorded then.
    pub fn record_with(&self, target: &mut impl Target, offsets: &[(&str, u32)]) -> Result<()> {
        let groups = self.commands().flat_map(|command| &command.groups);
        let is_dynamic = |name: &str| self.works().flat_map(|it| &it.dynamic).any(|it| it == name);
        check(is_dynamic, groups.flat_map(|group| &group.movable), offsets)?;
        target.append(self, offsets, sealed::Token);
        Ok(())
    }

    /// Its dispatches, in order. They may change with any release, and from device to device.
    pub fn steps(&self) -> impl Iterator<Item = Dispatch> {
        self.commands().map(|Command { launch, shader, label, .. }| Dispatch {
            label: label
                .as_ref()
                .map_or(shader.label.clone(), |it| format!("{it}: {}", shader.label)),
            workgroups: if let Launch::Direct(size) = launch { Some(*size) } else { None },
        })
    }

    /// The same work under a name of your own. A GPU debugger shows it on the compute pass and as a debug
    /// group, and [`steps`](Self::steps) puts it in front of each label. Labels nest.
    pub fn labelled(&self, label: &str) -> Self {
        let nested = |command: &Command| {
            let inner = command.label.as_ref();
            let label = inner.map_or(label.into(), |inner| format!("{label}: {inner}").into());
            Command { label: Some(label), ..command.clone() }
        };
        let dynamic = self.works().flat_map(|work| &work.dynamic).cloned().collect();
        let plan = Self::new(self.names.clone(), self.commands().map(nested).collect(), dynamic);
        Self { label: label.into(), ..plan }
    }

    /// This plan followed by `next`, in one compute pass. The two are shared, not copied.
    pub fn then(&self, next: impl Borrow<Self>) -> Self {
        [self, next.borrow()].into_iter().collect()
    }

    /// How many of its dispatches are direct, and how many indirect.
    #[cfg(feature = "_testing")]
    #[doc(hidden)]
    pub fn dispatches(&self) -> (usize, usize) {
        let direct = self.commands().filter(|c| matches!(c.launch, Launch::Direct(_))).count();
        (direct, self.commands().count() - direct)
    }

    /// The first `count` dispatches, to time them.
    #[cfg(feature = "_testing")]
    #[doc(hidden)]
    pub fn prefix(&self, count: usize) -> Self {
        Self::new(self.names.clone(), self.commands().take(count).cloned().collect(), Vec::new())
    }
}

/// The plans one after another, in one compute pass. With none, it does nothing.
impl<P: Borrow<Self>> FromIterator<P> for Plan {
    fn from_iter<I: IntoIterator<Item = P>>(plans: I) -> Self {
        let (mut names, mut parts) = (Vec::new(), Vec::new());
        for plan in plans {
            let plan = plan.borrow();
            names.extend(Vec::from_iter(plan.names.iter().filter(|&name| !names.contains(name))));
            let Work { commands, dynamic, parts: own } = &*plan.work;
            if !(commands.is_empty() && dynamic.is_empty() && own.is_empty()) {
                parts.push(plan.work.clone());
            }
        }
        Self::of(names, Work { commands: Vec::new(), dynamic: Vec::new(), parts })
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dispatches = self.commands().count();
        f.debug_struct("Plan").field("label", &self.label).field("dispatches", &dispatches).finish()
    }
}
