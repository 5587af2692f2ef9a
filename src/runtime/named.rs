//! Matches what operators declare with what the user bound by name.

use std::collections::BTreeSet;

use super::planner::Planner;
use super::texels::check_texture;
use super::{Binding, Ports, Resource, Role, View, Word};
use crate::data::{ArgKind, Source};
use crate::error::{Error, Result};
use crate::ops::{Need, NeedKind};

/// A need that has been met. All dispatches of a plan share it.
#[derive(Clone)]
pub(super) enum Supply {
    Value(Vec<Word>),
    Table(View),
    /// Missing in a rehearsal.
    Resource(Option<Resource>),
}

impl<'a> Planner<'a> {
    /// What is bound as `name`, which is one of `declared`.
    pub fn named(&self, name: &str, wanted: &str, declared: &[&str]) -> Result<&'a ArgKind> {
        self.named.get(name).map(|arg| &arg.0).ok_or_else(|| {
            let declared = listed(declared);
            Error::argument(name, format!("is not bound: pass {wanted} to `.arg`; {declared}"))
        })
    }

    /// Has the primitive look the `declared` names up itself, and refuses any other.
    pub fn take_named(&mut self, declared: &[&str]) -> Result<()> {
        self.supplies.extend(declared.iter().map(|&name| (name.into(), Supply::Resource(None))));
        self.check_names(declared)
    }

    /// Refuses any name that is bound and not `declared`.
    pub(super) fn check_names(&self, declared: &[&str]) -> Result<()> {
        let known = BTreeSet::from_iter(declared);
        match self.named.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(Error::argument(name, format!("is unknown; {}", listed(declared)))),
            None => Ok(()),
        }
    }

    /// Adds what a program's operators read to its `ports`.
    pub(super) fn supply(
        &mut self,
        needs: &[Need],
        mut ports: Ports,
    ) -> Result<(Ports, Vec<Binding>)> {
        let mut bindings = Vec::new();
        let declared: Vec<&str> = needs.iter().map(|need| need.name.as_str()).collect();
        for (k, need) in needs.iter().enumerate() {
            let supply = match self.supplies.get(&need.name) {
                Some(supply) => supply.clone(),
                None => {
                    let supply = if self.rehearsal {
                        self.stand_in(need)
                    } else {
                        self.meet(need, &declared)?
                    };
                    self.supplies.insert(need.name.clone(), supply.clone());
                    supply
                }
            };
            match supply {
                Supply::Value(words) => ports = ports.words(format!("arg{k}"), words),
                Supply::Table(view) => ports = ports.read(format!("arg{k}"), &view),
                Supply::Resource(resource) => bindings.extend(resource.map(|resource| Binding {
                    variable: need.variable().into(),
                    argument: need.name.clone().into(),
                    resource,
                })),
            }
        }
        Ok((ports, bindings))
    }

    fn meet(&mut self, Need { name, kind }: &Need, declared: &[&str]) -> Result<Supply> {
        Ok(match (kind, self.named(name, &kind.describe(), declared)?) {
            (NeedKind::Param(wanted), ArgKind::Value(layout, words)) if wanted == layout => {
                Supply::Value(words.iter().map(|&word| word.into()).collect())
            }
            (NeedKind::Param(wanted), ArgKind::Scalar(layout, region)) if wanted == layout => {
                Supply::Value(self.scalar(name.clone(), region)?)
            }
            (NeedKind::Table(wanted), ArgKind::Slice(layout, region)) if wanted == layout => {
                Supply::Table(self.input(name.clone(), &Source::Buffer(region.clone()))?)
            }
            (NeedKind::Texture(component, _), ArgKind::Texture(view)) => {
                check_texture(name, view.texture(), *component, None)?;
                Supply::Resource(Some(Resource::Texture(view.clone())))
            }
            (NeedKind::Sampler, ArgKind::Sampler(sampler)) => {
                Supply::Resource(Some(Resource::Sampler(sampler.clone())))
            }
            (_, given) => {
                let (given, wanted) = (given.describe(), kind.describe());
                return Err(Error::argument(name, format!("is bound to {given}: pass {wanted}")));
            }
        })
    }

    fn stand_in(&mut self, need: &Need) -> Supply {
        match &need.kind {
            NeedKind::Param(layout) => Supply::Value(vec![0.into(); layout.words() as usize]),
            NeedKind::Table(layout) => {
                Supply::Table(self.scratch(Role::Nothing, layout.words(), 1))
            }
            NeedKind::Texture(..) | NeedKind::Sampler => Supply::Resource(None),
        }
    }
}

fn listed(declared: &[&str]) -> String {
    match declared {
        [] => "the shader declares no names".into(),
        names => format!("the shader declares `{}`", names.join("`, `")),
    }
}
