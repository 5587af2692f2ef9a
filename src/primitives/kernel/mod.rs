//! The user's own compute shader, as a step in a chain.

mod launch;
mod overrides;
mod resources;

use std::sync::Arc;

use launch::{Extent, LAUNCH};

use crate::data::{Input, Scalar, Storable};
use crate::error::Result;
use crate::linker::{Excerpt, Frontend, Wgsl, plain_wgsl};
use crate::naga;
use crate::runtime::{
    Bound, Built, Call, Context, LayoutKey, Placeholders, Primitive, SUBGROUP_DIRECTIVES, Shader,
    ShaderSet, for_empty_inputs, primitive,
};
use crate::wgpu;

primitive! {
    "kernel.md", KernelCall;
    pub struct Kernel(Arc<Compiled>);
}

#[derive(Debug)]
pub(crate) struct Compiled {
    shader: Arc<Shader>,
    bindings: Vec<KernelBinding>,
    /// Also those that the entry point does not use, which may be bound to no effect.
    declared: Vec<String>,
}

/// A variable that a [`Kernel`] needs an argument for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelBinding {
    /// The variable's name.
    pub name: String,
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// What kind of resource it is. Whether a texture or sampler filters depends on what is bound.
    pub ty: wgpu::BindingType,
    /// Its length, if it is a `binding_array`.
    pub count: Option<std::num::NonZeroU32>,
}

impl Kernel {
    /// Compiles the compute entry point `entry_point` of `wgsl`.
    ///
    /// # Errors
    ///
    /// Bad WGSL, with the line quoted, a shader that passes a limit, or a lost device.
    pub fn new(cx: &Context, wgsl: &str, entry_point: &str) -> Result<Self> {
        Self::with_constants(cx, wgsl, entry_point, &[])
    }

    /// The same, with values for `override` declarations, each by its name or its `@id`.
    ///
    /// # Errors
    ///
    /// Also a name that the shader does not declare, or a value that its type cannot hold.
    pub fn with_constants(
        cx: &Context,
        wgsl: &str,
        entry_point: &str,
        constants: &[(&str, f64)],
    ) -> Result<Self> {
        let label = format!("kernel `{entry_point}`");
        let excerpt = Excerpt::new(&label, wgsl)?;
        let has_subgroups = cx.hardware().features.contains(wgpu::Features::SUBGROUP);
        let with_launch = |wgsl: &str, [group, binding]: [u32; 2]| Wgsl {
            label: label.clone(),
            text: format!(
                "{wgsl}\n@group({group}) @binding({binding}) {}",
                plain_wgsl!("runtime/user_launch.wgsl")
            ),
            excerpts: vec![Excerpt { range: 0..wgsl.len(), ..excerpt.clone() }],
            frontend: Some(Frontend::NAGA),
            own_start: usize::MAX,
            prefixed: false,
            subgroups: has_subgroups && wgsl.contains("subgroup"),
        };
        // A block has told a browser what naga cannot be told.
        let wgsl = &excerpt.original.replace(SUBGROUP_DIRECTIVES, "");
        // Parsing does not mind where the added uniform is, and shows where there is room for it.
        let draft = with_launch(wgsl, [0, 0]);
        let (wgsl, (declared, free)) = draft.with_stack(|| {
            let module = draft.parse()?;
            Ok((overrides::overridden((wgsl, entry_point), &module, constants)?, survey(&module)))
        })?;

        let _turn = cx.handle().take_turn();
        cx.handle().check_alive()?;
        let (shader, set) = (
            cx.shader(with_launch(&wgsl, free), entry_point, Vec::new())?,
            ShaderSet::new(cx, Self::NAME),
        );
        Shader::pipelines(cx.handle(), vec![(LayoutKey::default(), shader.clone())])?;
        set.compile(for_empty_inputs(cx.hardware()).steps())?;
        let variables =
            shader.interface.variables.iter().filter(|variable| variable.name != LAUNCH);
        let bindings = variables.map(|variable| {
            let wgpu::BindGroupLayoutEntry { binding, ty, count, .. } = variable.entry;
            KernelBinding { name: variable.name.clone(), group: variable.group, binding, ty, count }
        });
        let compiled = Compiled { bindings: bindings.collect(), shader, declared };
        Ok(Self::from_parts(set, Arc::new(compiled)))
    }

    /// The variables that the entry point uses, in order of group and binding.
    pub fn bindings(&self) -> &[KernelBinding] {
        &self.options.bindings
    }

    /// Starts a call. Give it an [`arg`](Bound::arg) for each variable, and then
    /// [`workgroups`](KernelCall#method.workgroups), [`over`](KernelCall#method.over) or [`indirect`](KernelCall#method.indirect).
    pub fn bind(&self) -> KernelCall<'_> {
        Bound::new(self, None)
    }
}

/// The names of the user's resources, and a free binding in a group that has no binding array.
fn survey(module: &naga::Module) -> (Vec<String>, [u32; 2]) {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let resources = globals.filter(|global| global.name.as_deref() != Some(LAUNCH));
    let resources: Vec<_> =
        resources.filter_map(|global| Some((global, global.binding?))).collect();
    let is_array = |global: &naga::GlobalVariable| {
        matches!(module.types[global.ty].inner, naga::TypeInner::BindingArray { .. })
    };
    let group = first_free(|group| {
        resources.iter().any(|(global, at)| at.group == group && is_array(global))
    });
    let binding = first_free(|binding| {
        resources.iter().any(|(_, at)| (at.group, at.binding) == (group, binding))
    });
    (resources.iter().filter_map(|(global, _)| global.name.clone()).collect(), [group, binding])
}

fn first_free(is_taken: impl Fn(u32) -> bool) -> u32 {
    (0..u32::MAX).find(|&number| !is_taken(number)).unwrap_or(u32::MAX)
}

impl KernelCall<'_> {
    /// Launches this grid of workgroups.
    pub fn workgroups(mut self, x: u32, y: u32, z: u32) -> Self {
        self.args = Some(Extent::Workgroups([x, y, z]));
        self
    }

    /// Launches an invocation for each item of `input`, however many and wherever its length is.
    ///
    /// This does not bind the input: pass it to [`arg`](Bound::arg) too if the shader reads it.
    pub fn over<T: Storable>(mut self, input: impl Into<Input<T>>) -> Self {
        self.args = Some(Extent::Over(input.into().source));
        self
    }

    /// Launches the grid that `arguments` holds when the plan runs. Its buffer needs the `INDIRECT`
    /// usage, and the kernel must not write to that buffer.
    pub fn indirect(mut self, arguments: &Scalar<[u32; 3]>) -> Self {
        self.args = Some(Extent::Indirect(arguments.region()));
        self
    }
}

impl Primitive for Kernel {
    const NAME: &str = "kernel";
    type Args = Option<Extent>;

    fn plan(&self, extent: &Option<Extent>, call: &mut Call) -> Result<()> {
        let Compiled { shader, declared, .. } = &*self.options;
        let variables =
            shader.interface.variables.iter().filter(|variable| variable.name != LAUNCH);
        call.named.declare(declared)?;
        let mut bindings = resources::bind(call, &Vec::from_iter(variables))?;
        let grid = launch::grid(call, extent.as_ref(), &shader.interface, &mut bindings)?;
        call.planner.launch(shader.clone(), bindings, grid);
        Ok(())
    }

    fn typical(&self, _: &Placeholders) -> Bound<'_, Self> {
        self.bind()
    }
}
