//! WGSL text, and errors that quote it.

use std::error::Error as _;

use crate::error::{Error, Result};
use crate::naga;
use crate::ops::{Excerpt, unprefixed};

/// A whole shader, and which parts of it a user wrote.
#[derive(Clone, Debug)]
pub(crate) struct Wgsl {
    pub label: String,
    pub text: String,
    pub excerpts: Vec<Excerpt>,
    /// Whether the user's names have prefixes, which messages should not show.
    pub prefixed: bool,
    /// Whether a browser must be told that it uses subgroups. naga rejects the directive.
    pub subgroups: bool,
}

impl Wgsl {
    pub fn parse(&self) -> Result<naga::Module> {
        naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            let labels = error.labels().map(|(_, label)| label).filter(|label| !label.is_empty());
            let detail = labels.filter(|label| !error.message().contains(label));
            let message = std::iter::once(error.message()).chain(detail).collect::<Vec<_>>();
            self.error(&message.join(": "), error.labels().map(|(span, _)| span))
        })
    }

    /// Whether the device has the capabilities that the module needs is left to wgpu.
    pub fn validate(&self, module: &naga::Module) -> Result<naga::valid::ModuleInfo> {
        use naga::valid::{Capabilities, ValidationFlags, Validator};
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(
            |error| {
                let causes =
                    std::iter::successors(error.as_inner().source(), |&cause| cause.source());
                let causes: Vec<String> = causes.map(ToString::to_string).collect();
                let message = if causes.is_empty() { error.to_string() } else { causes.join(": ") };
                self.error(&message, error.spans().map(|(span, _)| *span))
            },
        )
    }

    /// An error that quotes the line of the narrowest span.
    pub fn error(&self, message: &str, spans: impl IntoIterator<Item = naga::Span>) -> Error {
        let ranges = spans.into_iter().filter_map(naga::Span::to_range);
        let quote = ranges.min_by_key(|range| (self.excerpt_at(range).is_none(), range.len()));
        let quote = quote.map(|range| self.quote(&range)).unwrap_or_default();
        let message = if self.prefixed { unprefixed(message) } else { message.into() };
        Error::Shader { what: self.label.clone(), message: message + &quote }
    }

    /// Whether a user wrote what `span` covers.
    pub fn is_users(&self, span: naga::Span) -> bool {
        span.to_range().is_some_and(|range| self.excerpt_at(&range).is_some())
    }

    fn excerpt_at(&self, range: &std::ops::Range<usize>) -> Option<&Excerpt> {
        self.excerpts.iter().find(|e| e.range.start < range.end && range.start <= e.range.end)
    }

    fn quote(&self, range: &std::ops::Range<usize>) -> String {
        // A missing brace or semicolon shows only in whatever follows the user's text.
        let before = || self.excerpts.iter().rfind(|excerpt| excerpt.range.start <= range.start);
        let Some(excerpt) = self.excerpt_at(range).or_else(before) else {
            let start = self.text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
            return format!("\n  {}", unprefixed(self.text[start..].lines().next().unwrap_or("")));
        };
        let at = range.start.clamp(excerpt.range.start, excerpt.range.end);
        let newlines = self.text[excerpt.range.start..at].matches('\n').count();
        let lines = excerpt.original.lines().zip(1..).take(newlines + 1);
        let written = lines.filter(|(line, _)| !line.trim().is_empty()).last();
        let first = || excerpt.original.lines().zip(1..).find(|(line, _)| !line.trim().is_empty());
        let (line, number) = written.or_else(first).unwrap_or(("", 1));
        format!("\n  line {number}: {}", line.trim())
    }
}
