//! Templates: the files of `wgsl/`, which the build script compiles, and the structs that fill them in.

use std::fmt::{Display, Write};

use super::Argument;
use crate::runtime::device::Hardware;
use crate::tuning::Tile;
use crate::wgpu::WasmNotSendSync;

/// A call's last kernel stores the parameter of this name in the port of this name, if it is given them.
pub(crate) const REPORTED: &str = "reported";

/// A struct with a file of `wgsl/`, in which its fields are in scope.
pub(crate) trait Template {
    fn write(&self, out: &mut Text<'_>);
}

/// A template whose fields are arguments of a dispatch. It may be rendered on another thread.
pub(crate) trait Part: Template + Argument + WasmNotSendSync {}

impl<T: Template + Argument + WasmNotSendSync> Part for T {}

/// A part that can be dispatched. Its template declares `fn process(group: u32)`.
pub(crate) trait Kernel: Part + 'static {
    fn label(&self) -> &'static str;
    fn launch(&self) -> &super::Groups;
}

/// Declares structs and enums for templates. Each has one of four roles, and all its fields are public.
///
/// | Role | Its fields are arguments | It has a template |
/// |---|---|---|
/// | `Kernel(file, label)`, which needs a field `launch` | yes | yes |
/// | `Part(file)`, to be a field of kernels | yes | yes |
/// | `Argument` | yes | no |
/// | `Block(file)`, for templates to make | no | yes |
///
/// docs/kernels.md says what a field of each type gives the shader.
macro_rules! wgsl {
    ($($(#[$doc:meta])* $vis:vis $kind:ident $name:ident $(<$a:lifetime>)?: $role:ident $(($($how:expr),+))? {
        $($body:tt)*
    })*) => {$(
        wgsl!(@declare $kind [$(#[$doc])* $vis] $name [$($a)?] $role [$($($how),+)?] $($body)*);
    )*};
    (@declare struct [$($head:tt)*] $name:ident [$($a:lifetime)?] $role:ident $how:tt
        $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)?) => {
        #[derive(Clone)]
        $($head)* struct $name $(<$a>)? { $($(#[$doc])* pub $field: $type,)* }

        wgsl!(@$role $name [$($a)?] $how [$($field)*] [Self { $($field),* } => stringify!($name), [$($field)*]]);
    };
    (@declare enum [$($head:tt)*] $name:ident [] $role:ident $how:tt
        $($(#[$doc:meta])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })?,)*) => {
        #[derive(Clone)]
        #[allow(clippy::large_enum_variant)]
        $($head)* enum $name { $($(#[$doc])* $variant $({ $($field: $type),* })?,)* }

        wgsl!(@$role $name [] $how [] [$(
            Self::$variant $({ $($field),* })? => stringify!($variant), [$($($field)*)?]
        )*]);
    };
    (@Kernel $name:ident [] [$file:expr, $label:expr] [$($field:ident)*] $cases:tt) => {
        wgsl!(@Part $name [] [$file] [$($field)*] $cases);

        impl $crate::runtime::Kernel for $name {
            #[allow(unused_variables)]
            fn label(&self) -> &'static str {
                let Self { $($field),* } = self;
                $label
            }

            fn launch(&self) -> &$crate::runtime::Groups {
                self.launch.groups()
            }
        }
    };
    (@Part $name:ident [] $how:tt $fields:tt $cases:tt) => {
        wgsl!(@Argument $name [] [] $fields $cases);
        wgsl!(@Block $name [] $how $fields $cases);
    };
    (@Argument $name:ident [] [] $fields:tt [$($case:pat => $choice:expr, [$($field:ident)*])*]) => {
        impl $crate::runtime::Argument for $name {
            fn declare(&self, _: &'static str, to: &mut $crate::runtime::Signature) {
                match self {$($case => {
                    to.choose($choice);
                    $($crate::runtime::Argument::declare($field, stringify!($field), to);)*
                })*}
            }
        }
    };
    (@Block $name:ident [$($a:lifetime)?] [$file:expr] [$($field:ident)*] $cases:tt) => {
        impl$(<$a>)? $crate::runtime::Template for $name $(<$a>)? {
            #[allow(unused, non_snake_case, clippy::all)]
            fn write(&self, out: &mut $crate::runtime::Text<'_>) {
                use $crate::runtime::Borrowed as _;
                $(let $field = $crate::runtime::Field(&self.$field).get();)*
                (include!(concat!(env!("OUT_DIR"), "/wgsl/", $file, ".rs")))(self, out)
            }
        }
    };
}
pub(crate) use wgsl;

/// A template gets a copy of a field that is `Copy`, and borrows any other. The inherent method wins if it applies.
pub(crate) struct Field<'a, T>(pub &'a T);

impl<T: Copy> Field<'_, T> {
    pub fn get(self) -> T {
        *self.0
    }
}

pub(crate) trait Borrowed<'a, T> {
    fn get(self) -> &'a T;
}

impl<'a, T> Borrowed<'a, T> for Field<'a, T> {
    fn get(self) -> &'a T {
        self.0
    }
}

/// What a template's `use` comes to.
macro_rules! include_all {
    ($out:ident, $($template:expr),+) => { $($out.include(&$template);)+ };
}
pub(crate) use include_all;

impl<T: Template> Template for &T {
    fn write(&self, out: &mut Text<'_>) {
        T::write(self, out);
    }
}

impl<T: Template> Template for Option<T> {
    fn write(&self, out: &mut Text<'_>) {
        if let Some(template) = self {
            template.write(out);
        }
    }
}

/// What every template knows. All but the last three are also constants of the shader.
#[derive(Clone, Copy)]
#[expect(non_snake_case, reason = "templates spell these as their WGSL does")]
pub(crate) struct Workgroup<'a> {
    pub THREADS: u32,
    pub ROUNDS: u32,
    pub CHUNK: u32,
    pub ITEMS: u32,
    pub TILE: u32,
    pub SUBGROUPS: bool,
    pub MIN_SUBGROUP: u32,
    pub MAX_SUBGROUP: u32,
    /// Whether threads are numbered by subgroup and lane, as a scan with subgroups needs.
    pub HAS_LANES: bool,
    /// Whether the kernel computes the formulas of those after it.
    pub PASSES_ON: bool,
    /// Whether it has the port and the parameter [`REPORTED`].
    pub REPORTS: bool,
    pub hardware: &'a Hardware,
}

impl<'a> Workgroup<'a> {
    pub fn new(hardware: &'a Hardware, tile: Tile, has_monoid: bool) -> Self {
        // Only a workgroup that divides into whole subgroups can count on their being full.
        let widths = hardware.subgroups.filter(|(_, widest)| tile.threads.is_multiple_of(*widest));
        let (narrowest, widest) = widths.unwrap_or((1, 1));
        Self {
            THREADS: tile.threads,
            ROUNDS: tile.rounds,
            CHUNK: tile.chunk,
            ITEMS: tile.items(),
            TILE: tile.size(),
            SUBGROUPS: widths.is_some(),
            MIN_SUBGROUP: narrowest,
            MAX_SUBGROUP: widest,
            HAS_LANES: widths.is_some() && has_monoid,
            PASSES_ON: false,
            REPORTS: false,
            hardware,
        }
    }
}

/// The WGSL that templates write.
pub(crate) struct Text<'a> {
    pub workgroup: Workgroup<'a>,
    /// That of the template which is being written.
    open: String,
    finished: Vec<String>,
}

/// The lines of an `unroll` or a `full_tile_if`, from the byte where they start.
pub(crate) enum Body {
    Plain,
    Unrolled { start: usize, index: &'static str, count: u32 },
    Nested { start: usize, index: &'static str, count: u32, condition: &'static str },
    Looped,
    Doubled { start: usize, condition: &'static str },
}

impl<'a> Text<'a> {
    /// The WGSL of `template`, and of all that it uses.
    pub fn of(workgroup: Workgroup<'a>, template: &dyn Template) -> String {
        let mut text = Self { workgroup, open: String::new(), finished: Vec::new() };
        text.include(template);
        text.finished.join("\n")
    }

    // Templates call these two hundreds of times, so copies of them would swell a web build.
    #[inline(never)]
    pub fn push(&mut self, wgsl: &str) {
        self.open += wgsl;
    }

    #[inline(never)]
    pub fn show(&mut self, value: &dyn Display) {
        _ = write!(self.open, "{value}");
    }

    /// Adds the declarations of `template` to the shader, unless it has those already.
    pub fn include(&mut self, template: &dyn Template) {
        let text = self.text_of(template);
        if !self.finished.contains(&text) {
            self.finished.push(text);
        }
    }

    /// The declarations of `template` itself. What it uses is added to the shader.
    pub fn text_of(&mut self, template: &dyn Template) -> String {
        let outer = std::mem::take(&mut self.open);
        template.write(self);
        std::mem::replace(&mut self.open, outer)
    }

    /// Opens lines that are repeated with `index` as a constant below `count`, or that loop if `rolled`.
    ///
    /// wgpu adds a counter to every loop, which stops drivers from keeping arrays in registers.
    pub fn unroll(&mut self, index: &'static str, count: u32, rolled: bool) -> Body {
        if rolled {
            self.open += &format!("for (var {index} = 0u; {index} < {count}u; {index}++) {{\n");
            return Body::Looped;
        }
        Body::Unrolled { start: self.open.len(), index, count }
    }

    /// The same until `condition` fails. Each copy lies within the one before, so that one jump skips all the rest.
    pub fn unroll_while(
        &mut self,
        index: &'static str,
        count: u32,
        condition: &'static str,
    ) -> Body {
        Body::Nested { start: self.open.len(), index, count, condition }
    }

    /// Opens lines that are compiled a second time, with no range checks, for where `condition` holds.
    ///
    /// A check around each store is a branch, which serialises the loads that feed it. Lines that would
    /// gain little are compiled `once`, with their checks.
    pub fn full_tile_if(&mut self, condition: &'static str, once: bool) -> Body {
        if once { Body::Plain } else { Body::Doubled { start: self.open.len(), condition } }
    }

    pub fn close(&mut self, body: Body) {
        match body {
            Body::Plain => {}
            Body::Looped => self.open += "}\n",
            Body::Unrolled { start, index, count } => {
                let lines = self.open.split_off(start);
                self.open
                    .extend((0..count).map(|k| format!("{{ const {index} = {k}u;\n{lines}}}\n")));
            }
            Body::Nested { start, index, count, condition } => {
                let lines = self.open.split_off(start);
                self.open.extend(
                    (0..count)
                        .map(|k| format!("{{ const {index} = {k}u; if {condition} {{\n{lines}")),
                );
                self.open.extend((0..count).map(|_| "}}\n"));
            }
            Body::Doubled { start, condition } => {
                let lines = self.open.split_off(start);
                self.open += &format!(
                    "if {condition} {{\nfull_tile = true;\n{lines}full_tile = false;\n}} else {{\n{lines}}}\n"
                );
            }
        }
    }
}

/// `yes` if `condition` holds, and else `no`.
pub(crate) fn either<T>(condition: bool, yes: T, no: T) -> T {
    if condition { yes } else { no }
}

/// The length of an array of so many `entries` whose indices go through WGSL's `padded`.
pub(crate) fn padded_len(entries: u32) -> u32 {
    entries + entries / 32
}
