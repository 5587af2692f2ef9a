//! naga's parser and validator, and all that reads their results, behind pointers.
//!
//! Only the calls that take WGSL from a user name [`Frontend::NAGA`]. So a web build that makes none
//! leaves naga out. Native wgpu has it anyway, and there it checks the crate's own shaders too.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::chain::Chains;
use super::interface::{Interface, Variable};
use super::{Wgsl, review, wording};
use crate::error::{Error, Result};
use crate::naga::front::wgsl::{self, Options, ParseError};
use crate::naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use crate::naga::{Module, Span, WithSpan};
use crate::wgpu::Features;

/// What is wrong, what its places are labelled, where they are, and what to do.
pub(super) struct Complaint {
    pub message: String,
    pub labels: Vec<String>,
    pub spans: Vec<Span>,
    pub remedy: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Frontend {
    pub(super) parse: fn(&str, Capabilities) -> Result<Module, Complaint>,
    pub(super) validate: fn(&Module, Capabilities) -> Result<ModuleInfo, Complaint>,
    /// Checks a module of nothing but these operators.
    pub(super) review: fn(&Wgsl, &Chains<'_>) -> Result<()>,
    pub(super) reflect: fn(&Wgsl, &str, Vec<Variable>, bool) -> Result<Interface>,
    pub(super) lack: fn(&Wgsl, Features) -> Option<Error>,
}

impl Frontend {
    pub const NAGA: Self = Self {
        parse: |text, capabilities| {
            let options = Options { capabilities, ..Options::new() };
            wgsl::Frontend::new_with_options(options).parse(text).map_err(|it| unparsed(&it))
        },
        validate: |module, capabilities| {
            let mut validator = Validator::new(ValidationFlags::all(), capabilities);
            validator.validate(module).map_err(|it| invalid(&it, module))
        },
        review: review::review,
        reflect: Interface::reflect,
        lack: Wgsl::find_lack,
    };

    /// For the crate's own WGSL.
    pub const OWN: Option<Self> =
        if cfg!(target_family = "wasm") { None } else { Some(Self::NAGA) };
}

fn unparsed(error: &ParseError) -> Complaint {
    let (spans, labels) = error.labels().map(|(span, label)| (span, label.to_owned())).unzip();
    let (message, remedy) = wording::of_parser(error.message());
    Complaint { message, labels, spans, remedy }
}

fn invalid(error: &WithSpan<ValidationError>, module: &Module) -> Complaint {
    let (message, remedy) = wording::of_validator(error.as_inner(), module);
    let spans = error.spans().map(|(span, _)| *span).collect();
    Complaint { message, labels: Vec::new(), spans, remedy }
}

// There is only one.
impl PartialEq for Frontend {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Frontend {}

impl Hash for Frontend {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Frontend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("naga")
    }
}
