//! Lays a dispatch's ports out as bindings and parameters.
//!
//! wgpu tracks usage by buffer, and browsers refuse writable bindings that overlap. So a buffer
//! that any port writes is writable for all, and ports whose bindings would then overlap share one.

use super::alone::Sources;
use super::planner::Planner;
use super::ports::Access;
use super::program::{PortKind, PortShape, Signature, SlotShape};
use super::view::{Content, Name, Place, Window};
use super::{Binding, Ports, Program, Resource, Role, Word};
use crate::error::{Error, Result};

/// What a program is run with.
#[derive(Clone)]
pub(super) struct Dispatch {
    ports: Ports,
    /// The textures and samplers of its operators.
    bindings: Vec<Binding>,
    groups: Word,
}

/// One storage binding.
struct Slot {
    window: Window,
    access: Access,
    /// Indices of the ports that go through it.
    ports: Vec<usize>,
}

impl Planner<'_> {
    /// Runs `program` in so many workgroups, of which only the GPU may count none.
    pub fn dispatch(
        &mut self,
        program: &Program,
        ports: Ports,
        groups: impl Into<Word>,
    ) -> Result<()> {
        let groups = groups.into();
        let (ports, bindings) = self.supply(program.needs(), ports)?;
        let dispatch = Dispatch { ports, bindings, groups };
        if self.steps.is_empty() && dispatch.groups.most() == 1 {
            self.first = Some((program.clone(), dispatch.clone()));
        }
        self.lay_out(program, dispatch, None)
    }

    /// If the plan is one workgroup and its setup, lays that out again to do without.
    pub(super) fn drop_setup(&mut self) -> Result<()> {
        let hardware = self.cx.hardware();
        let is_alone =
            self.steps.len() == 1 && self.prologue.is_empty() && hardware.tuned("alone", 1) == 1;
        let Some((program, mut only)) =
            self.first.take().filter(|_| is_alone && !self.jobs.is_empty())
        else {
            return Ok(());
        };
        let bindings = hardware.limits.max_storage_buffers_per_shader_stage;
        let Some(sources) = Sources::of(&only.ports, &only.groups, bindings) else { return Ok(()) };
        (self.steps, self.jobs, self.params) = Default::default();
        only.ports = only.ports.and(sources.ports());
        self.lay_out(&program, only, Some(&sources))
    }

    fn lay_out(
        &mut self,
        program: &Program,
        dispatch: Dispatch,
        sources: Option<&Sources>,
    ) -> Result<()> {
        let Dispatch { mut ports, mut bindings, groups } = dispatch;
        let (grid, width) = self.folded(program.label(), &groups)?;
        let slots = self.slots(&mut ports)?;

        let Ports { views, mut values, flags } =
            ports.value("groups", groups).value("grid_width", width);
        let mut signature = Signature { flags, ..Signature::default() };
        for (slot, index) in slots.iter().zip(0..) {
            // Whole vectors move faster than their words, where every item is aligned as one.
            let fits = |&words: &u32| {
                slot.access != Access::Atomic
                    && slot.ports.iter().all(|&port| {
                        let (view, bytes) = (&views[port].2, u64::from(words) * 4);
                        view.item_words == words
                            && view.memory().is_some_and(|m| m.bytes.start % bytes == 0)
                    })
            };
            let vector = [4, 2].into_iter().find(fits).unwrap_or(1);
            signature.slots.push(SlotShape { access: slot.access, vector });
            bindings.push(Binding {
                variable: format!("slot{index}").into(),
                argument: views[slot.ports[0]].2.name.clone(),
                resource: Resource::Buffer(slot.window.clone()),
            });
        }
        for (port, (name, access, view)) in views.into_iter().enumerate() {
            let mut value = |suffix: &str, word: Word| {
                values.push((Name::from(format!("{name}_{suffix}")), vec![word]))
            };
            value("len", view.len.clone());
            let kind = match view.content {
                Content::Indices => PortKind::Indices,
                Content::Memory { offset, .. } => {
                    let slot = slots
                        .iter()
                        .position(|slot| slot.ports.contains(&port))
                        .expect("it is memory");
                    let unit = u64::from(signature.slots[slot].vector) * 4;
                    value("at", (((offset - slots[slot].window.bytes.start) / unit) as u32).into());
                    PortKind::Slot(slot)
                }
                Content::Texels(texels) => {
                    value("width", texels.size.width.into());
                    value("height", texels.size.height.into());
                    let resource = Resource::Texture(texels.view);
                    bindings.push(Binding {
                        variable: format!("{name}_texture").into(),
                        argument: view.name,
                        resource,
                    });
                    PortKind::Texels(texels.component, texels.shape)
                }
            };
            signature.ports.push(PortShape { name, access, words: view.item_words, kind });
        }

        signature.formulas = sources.map_or_else(Vec::new, |sources| sources.inline(&mut values));
        signature.values =
            values.iter().map(|(name, words)| (name.clone(), words.len() as u32)).collect();
        let params =
            self.params(program.label(), values.into_iter().flat_map(|(_, words)| words))?;
        bindings.push(Binding {
            variable: "params".into(),
            argument: "parameters".into(),
            resource: Resource::Buffer(params),
        });
        let shader = program.shader(self.cx, signature)?;
        self.push(shader, bindings, grid);
        Ok(())
    }

    fn slots(&mut self, ports: &mut Ports) -> Result<Vec<Slot>> {
        let hardware = self.cx.hardware();
        let mut slots: Vec<Slot> = Vec::new();
        for (port, (_, access, view)) in ports.views.iter_mut().enumerate() {
            if view.len.most() == 0 && view.memory().is_some() {
                let role = if *access == Access::Read { Role::Nothing } else { Role::Scalars };
                *view = self.scratch(role, view.item_words, 0);
            }
            let Some(Window { place, bytes }) = view.memory() else { continue };
            let end = bytes.end.max(bytes.start + u64::from(view.item_words) * 4);
            let is_tiles = place == Place::Scratch(Role::Tiles);
            slots.push(Slot {
                window: Window { place, bytes: hardware.binding_start(bytes.start)..end },
                access: if is_tiles { Access::Write.max(*access) } else { *access },
                ports: vec![port],
            });
        }

        let written: Vec<Place> = slots
            .iter()
            .filter(|slot| slot.access != Access::Read)
            .map(|slot| slot.window.place.clone())
            .collect();
        for slot in slots.iter_mut().filter(|slot| written.contains(&slot.window.place)) {
            slot.access = slot.access.max(Access::Write);
        }
        merge(&mut slots, |a, b| a.access != Access::Read && a.window.overlaps(&b.window));
        if slots.len() > hardware.limits.max_storage_buffers_per_shader_stage as usize {
            merge(&mut slots, |a, b| {
                a.window.place == b.window.place && matches!(a.window.place, Place::Scratch(_))
            });
        }

        for slot in slots.iter().filter(|_| !self.rehearsal) {
            let names = || slot.ports.iter().map(|&port| format!("`{}`", ports.views[port].2.name));
            let what = || names().collect::<Vec<_>>().join(" with ");
            Error::check_limit(
                what,
                "max_storage_buffer_binding_size",
                slot.window.size(),
                hardware.max_binding_bytes(),
            )?;
        }
        Ok(slots)
    }
}

/// Joins slots until no two of them `belong` together.
fn merge(slots: &mut Vec<Slot>, belong: impl Fn(&Slot, &Slot) -> bool) {
    let pair = |slots: &[Slot]| {
        (0..slots.len())
            .find_map(|b| (0..b).find(|&a| belong(&slots[a], &slots[b])).map(|a| (a, b)))
    };
    while let Some((a, b)) = pair(slots) {
        let (other, slot) = (slots.remove(b), &mut slots[a]);
        let (mine, theirs) = (&slot.window.bytes, other.window.bytes);
        slot.window.bytes = mine.start.min(theirs.start)..mine.end.max(theirs.end);
        slot.access = slot.access.max(other.access);
        slot.ports.extend(other.ports);
    }
}
