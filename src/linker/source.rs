//! WGSL text, and errors that quote it.

use super::frontend::Complaint;
use super::{Excerpt, Frontend, unprefixed};
use crate::bridge::features_to_naga_capabilities;
use crate::error::{Error, Result};
use crate::naga;
use crate::naga::valid::Capabilities;
use crate::wgpu::{DownlevelFlags, Features};

/// A shader or the start of one, and which parts of it a user wrote.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wgsl {
    pub label: String,
    pub text: String,
    pub excerpts: Vec<Excerpt>,
    /// What can parse it. Without one, it must not be parsed.
    pub frontend: Option<Frontend>,
    /// Where the kernel starts, after the operators.
    pub own_start: usize,
    /// Whether the user's names have prefixes, which messages should not show.
    pub prefixed: bool,
    /// Whether a browser must be told that it uses subgroups. naga rejects the directive.
    pub subgroups: bool,
}

impl Wgsl {
    /// Runs `work`, which compiles the text, on a stack that is deep enough for it.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_stack<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // naga recurses for each level of the syntax tree, in frames that are huge unless it is
        // optimised, and in small ones along a chain of declarations.
        let depth = self.excerpts.iter().map(|excerpt| excerpt.depth).max().unwrap_or(0);
        let bytes: usize = self.excerpts.iter().map(|excerpt| excerpt.range.len()).sum();
        let stack = depth * (64 << 10) + bytes * 64;
        if stack <= 1 << 20 {
            return work();
        }
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(stack + (8 << 20));
            let thread = thread.spawn_scoped(scope, work).map_err(|error| {
                self.error(&format!("it is so deep that no thread can compile it ({error})"), [])
            })?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    #[cfg(target_family = "wasm")]
    pub fn with_stack<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        work()
    }

    pub fn parse(&self) -> Result<naga::Module> {
        self.parse_with(Capabilities::all())
    }

    /// Whether the device has the capabilities that the module needs is left to wgpu.
    pub fn validate(&self, module: &naga::Module) -> Result<naga::valid::ModuleInfo> {
        self.validate_with(module, Capabilities::all())
    }

    /// Why a device with these `features` refuses the text, if that is for want of an ability.
    pub fn lack(&self, features: Features) -> Option<Error> {
        (self.frontend?.lack)(self, features)
    }

    pub(super) fn find_lack(&self, features: Features) -> Option<Error> {
        let complaint = |capabilities| {
            let module = self.parse_with(capabilities);
            module.and_then(|module| self.validate_with(&module, capabilities)).err()
        };
        let with = |features| features_to_naga_capabilities(features, DownlevelFlags::all());
        let Some(error) = complaint(with(features)) else {
            return complaint(features_to_naga_capabilities(features, DownlevelFlags::empty()));
        };
        let cures = |&(_, feature): &(&str, Features)| {
            let more = with(features | feature);
            more != with(features) && complaint(more).as_ref() != Some(&error)
        };
        Some(match (Features::all().iter_names().find(cures), error) {
            (Some((feature, _)), Error::Shader { what, message }) => {
                let message = format!("the device lacks `Features::{feature}`: {message}");
                Error::Shader { what, message }
            }
            (_, error) => error,
        })
    }

    fn parse_with(&self, capabilities: Capabilities) -> Result<naga::Module> {
        (self.frontend().parse)(&self.text, capabilities).map_err(|it| self.refusal(it))
    }

    fn validate_with(
        &self,
        module: &naga::Module,
        capabilities: Capabilities,
    ) -> Result<naga::valid::ModuleInfo> {
        (self.frontend().validate)(module, capabilities).map_err(|it| self.refusal(it))
    }

    pub(super) fn refusal(&self, Complaint { message, labels, spans, remedy }: Complaint) -> Error {
        let detail = labels.iter().filter(|label| !message.contains(label.as_str()));
        let detail = detail.chain(&remedy);
        let message = match message.split_once(", found ") {
            // What it found is ours, and follows the user's text.
            Some((wanted, _)) if spans.iter().all(|&span| self.follows_users(span)) => {
                format!("{wanted}, but the text ends")
            }
            _ => Vec::from_iter([&message].into_iter().chain(detail).cloned()).join(": "),
        };
        self.error(&message, spans)
    }

    pub(super) fn frontend(&self) -> Frontend {
        self.frontend.expect("only text that has a frontend is parsed")
    }

    /// An error that quotes the line of the narrowest span.
    pub fn error(&self, message: &str, spans: impl IntoIterator<Item = naga::Span>) -> Error {
        let ranges = spans.into_iter().filter_map(naga::Span::to_range);
        let quote = ranges.min_by_key(|range| (self.excerpt_at(range).is_none(), range.len()));
        let quote = quote.map(|range| self.quote(&range)).unwrap_or_default();
        let message = if self.prefixed { unprefixed(message) } else { message.into() };
        Error::Shader { what: self.label.clone(), message: message + &quote }
    }

    /// Puts `text` before all the rest.
    pub(super) fn prepend(&mut self, text: &str) {
        self.text.insert_str(0, text);
        for Excerpt { range, .. } in &mut self.excerpts {
            *range = range.start + text.len()..range.end + text.len();
        }
    }

    /// Whether a user wrote what `span` covers.
    pub fn is_users(&self, span: naga::Span) -> bool {
        span.to_range().is_some_and(|range| self.excerpt_at(&range).is_some())
    }

    fn follows_users(&self, span: naga::Span) -> bool {
        !self.is_users(span) && span.to_range().is_none_or(|range| range.start < self.own_start)
    }

    fn excerpt_at(&self, range: &std::ops::Range<usize>) -> Option<&Excerpt> {
        self.excerpts.iter().find(|e| e.range.start < range.end && range.start <= e.range.end)
    }

    fn quote(&self, range: &std::ops::Range<usize>) -> String {
        // A missing brace or semicolon shows only in whatever follows the user's text.
        let before = || self.excerpts.iter().rfind(|excerpt| excerpt.range.start <= range.start);
        let Some(excerpt) =
            self.excerpt_at(range).or_else(before).filter(|_| range.start < self.own_start)
        else {
            let start = self.text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
            return format!("\n  {}", unprefixed(self.text[start..].lines().next().unwrap_or("")));
        };
        let at = range.start.clamp(excerpt.range.start, excerpt.range.end);
        excerpt.quote(self.text.get(excerpt.range.start..at).unwrap_or(""))
    }
}
