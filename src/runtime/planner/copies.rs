//! The kernels that only move data.

use std::sync::Arc;

use super::Planner;
use crate::data::LONG_WORDS;
use crate::runtime::memory::{Binding, Content, Formula, Reader, Resource, View, Window, Words};
use crate::runtime::shader::{Buffer, Groups, Param, Read, Tiles, Write, args, wgsl};
use crate::tuning::Kind;
use crate::wgpu::BufferBindingType;

const READ_ONLY: BufferBindingType = BufferBindingType::Storage { read_only: true };

wgsl! {
    /// Copies the items of `input`, or else stores the `item` or zeros. The output may be where they come from.
    struct Copy: Kernel("runtime/copy.wgsl", label) {
        launch: Tiles,
        label: &'static str,
        input: Option<Read>,
        item: Option<Param>,
        limit: Option<Limit>,
        output: Write,
    }

    /// A copy stops after `count` items of `item_words` each.
    struct Limit: Argument { count: Read, item_words: Param }

    /// The same for an output whose items share words. The launch is over those words.
    struct Pack: Kernel("runtime/pack.wgsl", "pack") { launch: Tiles, input: Read, output: Write }

    /// Fills the words of `output` with the `period` words of `pattern`, again and again.
    struct Fill: Kernel("runtime/fill.wgsl", "fill") {
        launch: Groups,
        pattern: Buffer,
        period: Param,
        output: Write,
    }

    /// Copies the words of `head` and then of `tail`, but for the first that are `skipped`. The tail has
    /// a binding that ends where the scalar does, because its buffer may end there too.
    struct FetchScalar: Kernel("runtime/fetch_scalar.wgsl", "scalar argument") {
        launch: Groups,
        head: Option<Buffer>,
        head_vectors: u32,
        tail: Buffer,
        tail_words: u32,
        skipped: Param,
        output: Write,
    }
}

impl Planner<'_> {
    /// Sets every word of `view` to zero.
    pub fn clear(&mut self, view: &View) {
        self.copy_items("clear", Kind::Copy, None, None, &view.words());
    }

    /// Gives each item of `view` these `words`, by a shader that every build compiles.
    pub fn fill(&mut self, view: &View, words: Words) {
        let (output, tile) = (view.words(), self.tile(Kind::Copy, 1, &u32::MAX.into()));
        let (launch, period) =
            (Groups::new(tile, output.len.tiles(tile.size())), words.len() as u32);
        let binding = Binding::new("pattern", "parameters", Resource::Values(words));
        let pattern = Buffer { space: READ_ONLY, wgsl_type: "array<u32>", binding };
        self.dispatch(args!(Fill { launch, pattern, period, output }));
    }

    /// As [`fill`](Self::fill). If the words are on the GPU, the kernel can read them itself.
    pub fn fill_from_anywhere(&mut self, output: &View, words: Words) {
        if !words.iter().any(Formula::is_on_gpu) || output.item_words > LONG_WORDS {
            return self.fill(output, words);
        }
        let tile = self.tile(Kind::Transform, output.item_words, &output.len);
        let (launch, input, limit) = (Tiles::each(tile, &output.len), None::<View>, None::<Limit>);
        self.dispatch(args!(Copy {
            launch,
            label: "fill",
            input,
            item: Some(words),
            limit,
            output
        }));
    }

    /// A copy of `view` in scratch memory. A map may round differently in each shader that has it,
    /// so what several of them must agree on is stored first.
    pub fn stored(&mut self, view: &View) -> View {
        let copy = self.scratch(view.item_words, &view.len);
        self.copy(view, &copy);
        copy
    }

    /// Stores the items of `from` in `to`, which may be where they come from.
    pub fn copy(&mut self, from: &View, to: &View) {
        let output = to.take(&from.len);
        if to.packing().is_some() && output.len.bound() > 0 {
            let words = output.whole_words().len;
            let launch = Tiles::each(self.tile(Kind::Pack, 1, &words), &words);
            self.dispatch(args!(Pack { launch, input: from, output }));
        } else if from.has_words() && to.has_words() {
            let (input, output) = (from.words(), to.words());
            self.copy_items("copy", Kind::Copy, Some(&input), None, &output.take(&input.len));
        } else {
            self.copy_items("transform", Kind::Transform, Some(from), None, &output);
        }
    }

    /// As [`copy`](Self::copy), from a zip of more slices than a dispatch can bind.
    pub fn copy_in_parts(&mut self, from: &View, to: &View) {
        match &from.content {
            Content::Computed { reader: Reader::Zipped, parts, .. }
                if !self.can_bind(from.arrays() + 1) =>
            {
                for (first, words) in
                    [(0, parts[0].item_words), (parts[0].item_words, parts[1].item_words)]
                {
                    self.copy_in_parts(&from.field(first, words), &to.field(first, words));
                }
            }
            _ => self.copy(from, to),
        }
    }

    /// As [`copy`](Self::copy), for only as many items as `count` holds by then.
    pub fn copy_counted(&mut self, from: &View, to: &View, count: &View) {
        let (kind, item_words, [from, to]) = match from.has_words() {
            true => (Kind::Copy, to.item_words, [from, to].map(View::words)),
            false => (Kind::Transform, 1, [from, to].map(View::clone)),
        };
        self.copy_items("copy", kind, Some(&from), Some(args!(Limit { count, item_words })), &to);
    }

    fn copy_items(
        &mut self,
        label: &'static str,
        kind: Kind,
        input: Option<&View>,
        limit: Option<Limit>,
        output: &View,
    ) {
        let items = input.unwrap_or(output);
        let tile = self.tile(kind, items.tiled_as(items.source().item_words), &items.len);
        self.dispatch(args! { Copy {
            launch: Tiles::each(tile, &output.len), label, input, item: None::<Words>, limit, output,
        } });
    }

    /// A copy, made before all else, of a `scalar` that no kernel can read where it is: in a uniform
    /// buffer, or at a dynamic offset.
    pub(super) fn copy_ahead(
        &mut self,
        name: &str,
        scalar: Window,
        is_uniform: bool,
        is_dynamic: bool,
    ) -> View {
        let limits = &self.hardware().limits;
        let (space, alignment) = match is_uniform {
            true => (BufferBindingType::Uniform, limits.min_uniform_buffer_offset_alignment),
            false => (READ_ONLY, limits.min_storage_buffer_offset_alignment),
        };
        let (first, end) = (scalar.bytes.start, scalar.bytes.end);
        let [start, middle] = [first, end - 4].map(|byte| byte - byte % u64::from(alignment));
        let buffer = |variable, wgsl_type, bytes| {
            let binding =
                Binding::new(variable, name, Resource::Buffer(Window { bytes, ..scalar.clone() }));
            Buffer { space, wgsl_type, binding: Binding { is_dynamic, ..binding } }
        };
        let head = || buffer("head", "array<vec4u, HEAD_VECTORS>", start..middle);
        let copy = self.small_scratch(1, scalar.size() as u32 / 4);
        let step = self.step(Arc::new(args!(FetchScalar {
            launch: Groups::one(),
            head: (start < middle).then(head),
            head_vectors: (middle - start) as u32 / 16,
            tail: buffer("tail", "Tail", middle..end),
            tail_words: (end - middle) as u32 / 4,
            skipped: (first - start) as u32 / 4,
            output: copy,
        })));
        self.prologue.push(step);
        copy
    }
}
