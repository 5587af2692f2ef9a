//! Writes the functions that load from and store to each port.
//!
//! A port that is not plain memory is made of the ports `{name}_0` and `{name}_1`. So adaptors stack, and
//! a kernel reads them all alike.

use super::params::listed;
use super::{PortKind, PortShape, StorageShape, Variant};
use crate::data::bits_type;
use crate::runtime::memory::{Access, Reader};
use crate::wgpu::TextureViewDimension;

/// `users` is the text that may call them.
pub(super) fn wgsl(variant: &Variant, users: [&str; 2]) -> String {
    let mut text = String::new();
    for port in &variant.ports {
        let (load, store) = match &port.kind {
            &PortKind::Memory(number, item_bytes) => {
                let is_signed = variant.program.has_signed_atomics();
                let memory = Memory { port, number, storage: &variant.storage[number], is_signed };
                text += &memory.atomics(users);
                match item_bytes {
                    Some(bytes) => memory.packed(bytes, &mut text),
                    None => memory.whole(),
                }
            }
            PortKind::Computed(reader) => computed(port, reader, &variant.ports),
        };
        text.extend(load.map(|load| loads(port, &load)));
        let store = store.filter(|_| port.access != Access::Read);
        text.extend(store.map(|store| stores(port, &store)));
    }
    text
}

/// The statements that return item `i`, and those that store `bits` there, as far as a port can.
type Statements = (Option<String>, Option<String>);

/// Past the end, the clamped load gives the last item. An empty port gives garbage, which no map may see.
fn loads(PortShape { name, words, kind, .. }: &PortShape, load: &str) -> String {
    let bits = bits_type(*words);
    let guard = match kind {
        PortKind::Computed(Reader::Mapped(_)) => {
            format!("if !full_tile & (param_{name}_len() == 0u) {{ return {bits}(); }} ")
        }
        _ => String::new(),
    };
    format!(
        "fn load_{name}(i: u32) -> {bits} {{ {load} }}\n\
         fn load_{name}_clamped(i: u32) -> {bits} {{ {guard}\
         return load_{name}(select(min(i, max(param_{name}_len(), 1u) - 1u), i, full_tile)); }}\n"
    )
}

/// A driver may clamp a store that is out of range onto the last item, so the checked store drops it.
fn stores(PortShape { name, words, .. }: &PortShape, store: &str) -> String {
    let bits = bits_type(*words);
    format!(
        "fn store_{name}(i: u32, bits: {bits}) {{ if full_tile | (i < param_{name}_len()) {{ {store} }} }}\n\
         fn store_{name}_unchecked(i: u32, bits: {bits}) {{ {store} }}\n"
    )
}

/// A port that is plain memory, in the storage binding with this `number`.
struct Memory<'a> {
    port: &'a PortShape,
    number: usize,
    storage: &'a StorageShape,
    is_signed: bool,
}

impl Memory<'_> {
    /// The element of the binding's array that lies `index` after the port's first.
    fn element(&self, index: &str) -> String {
        format!("storage{}[params.{}_at + {index}]", self.number, self.port.name)
    }

    /// The atomic `operation` on that element, with any `operand`. That and its result are `u32`.
    fn atomic(&self, operation: &str, index: &str, operand: Option<&str>) -> String {
        let [to, from] = if self.is_signed { ["i32", "u32"] } else { [""; 2] };
        let operand = operand.map_or(String::new(), |operand| format!(", {to}({operand})"));
        let call = format!("atomic{operation}(&{}{operand})", self.element(index));
        if operation == "Store" { call } else { format!("{from}({call})") }
    }

    fn load(&self, index: &str) -> String {
        match self.storage.access {
            Access::Atomic => self.atomic("Load", index, None),
            _ => self.element(index),
        }
    }

    fn store(&self, index: &str, value: &str) -> String {
        match self.storage.access {
            Access::Atomic => self.atomic("Store", index, Some(value)) + "; ",
            _ => format!("{} = {value}; ", self.element(index)),
        }
    }

    /// For items of whole words, each of which is one or more elements of the array.
    fn whole(&self) -> Statements {
        let (words, vector) = (self.port.words, self.storage.vector);
        if words == vector {
            let load = format!("let part0 = {}; return part0;", self.load("i"));
            return (Some(load), Some(self.store("i", "bits")));
        }
        let (parts, mut load, mut store) = (words / vector, String::new(), String::new());
        for k in 0..parts {
            let index =
                if k == 0 { format!("i * {parts}u") } else { format!("i * {parts}u + {k}") };
            let part = listed(vector, |word| format!("bits[{}]", k * vector + word));
            load += &format!("let part{k} = {}; ", self.load(&index));
            store += &self.store(&index, &format!("{}({part})", bits_type(vector)));
        }
        let all = listed(words, |k| word_of(&format!("part{}", k / vector), vector, k % vector));
        (Some(format!("{load}return {}({all});", bits_type(words))), Some(store))
    }

    /// For items of so many `bytes`, which share words. A kernel has each in the high bits of a `u32`.
    ///
    /// A store takes two atomics, which change only the item's own bits, and only to what they must be.
    /// For an output, `more` gets `{name}_place_in_word(i)`, the number of items before item `i` in its
    /// word, and `store_{name}_word(i, items)`, which stores the whole word that starts with item `i`.
    fn packed(&self, bytes: u32, more: &mut String) -> Statements {
        let (name, spare, per_word) = (&self.port.name, 32 - 8 * bytes, 4 / bytes);
        let byte = format!("params.{name}_skipped + i * {bytes}u");
        if self.port.access != Access::Read {
            let shifts = listed(per_word, |k| format!("{}u", 8 * bytes * k));
            let joined =
                ["parts.x", "parts.y", "parts.z", "parts.w"][..per_word as usize].join(" | ");
            let store = self.store(&format!("(({byte}) >> 2u)"), "word");
            *more += &format!(
                "fn {name}_place_in_word(i: u32) -> u32 {{ \
                 return (params.{name}_skipped / {bytes}u + i) % {per_word}u; }}\n\
                 fn store_{name}_word(i: u32, items: vec{per_word}u) {{ \
                 let parts = (items >> vec{per_word}({spare}u)) << vec{per_word}({shifts}); \
                 let word = {joined}; {store}}}\n"
            );
        }
        let (loaded, word) = (self.load("(byte >> 2u)"), self.element("(byte >> 2u)"));
        let load =
            format!("let byte = {byte}; return ({loaded} >> (8u * (byte & 3u))) << {spare}u;");
        let store = format!(
            "let byte = {byte}; let word = &{word}; \
             let item = (vec2(bits, ~bits) >> vec2({spare}u)) << vec2(8u * (byte & 3u)); \
             atomicOr(word, item.x); atomicAnd(word, ~item.y);"
        );
        (Some(load), Some(store))
    }

    /// Those that their `users` name. Each returns the word from before, and needs an `i` that is in range.
    fn atomics(&self, users: [&str; 2]) -> String {
        if self.port.access != Access::Atomic {
            return String::new();
        }
        let (name, word) = (&self.port.name, self.element("i"));
        let plain = ["Add", "Min", "Max", "And", "Or", "Xor", "Exchange"].map(|operation| {
            let rest = format!(
                "i: u32, n: u32) -> u32 {{ return {}; }}",
                self.atomic(operation, "i", Some("n"))
            );
            (format!("{}_{name}(", operation.to_ascii_lowercase()), rest)
        });
        let conditional = format!(
            "i: u32, expected: u32, n: u32) -> u32 {{ var seen = expected; loop {{ \
             let tried = atomicCompareExchangeWeak(&{word}, expected, n); seen = tried.old_value; \
             if tried.exchanged | (seen != expected) {{ break; }} }} return seen; }}"
        );
        let all = plain.into_iter().chain([(format!("compare_exchange_{name}("), conditional)]);
        let called = all.filter(|(call, _)| users.iter().any(|text| text.contains(call)));
        called.map(|(call, rest)| format!("fn {call}{rest}\n")).collect()
    }
}

fn computed(port: &PortShape, reader: &Reader, all: &[PortShape]) -> Statements {
    let name = &port.name;
    let words_of = |part: u32| {
        let name = format!("{name}_{part}");
        all.iter().find(|port| port.name == name).expect("a view's parts are ports").words
    };
    let load = match reader {
        Reader::Indices => "return i;".into(),
        Reader::Mapped(_) => format!("return {name}_map(load_{name}_0(i), i);"),
        Reader::Clamped => format!("return min(load_{name}_0(i), param_{name}_most());"),
        Reader::Gathered => format!("return load_{name}_0(load_{name}_1(i));"),
        Reader::Words => format!(
            "const WORDS = {}u; var bits = load_{name}_0(i / WORDS); return bits[i % WORDS];",
            words_of(0)
        ),
        Reader::Zipped => {
            let [first, second] = [0, 1].map(words_of);
            let [a, b] = [("first", first), ("second", second)]
                .map(|(side, words)| listed(words, |k| word_of(side, words, k)));
            let load = format!(
                "let first = load_{name}_0(i); let second = load_{name}_1(i); return {}({a}, {b});",
                bits_type(port.words)
            );
            let store = [(0, 0, first), (1, first, second)].map(|(part, skipped, words)| {
                let list = listed(words, |k| format!("bits[{}]", skipped + k));
                format!("store_{name}_{part}_unchecked(i, {}({list}));", bits_type(words))
            });
            return (Some(load), Some(store.join(" ")));
        }
        Reader::Field(first) => {
            let own = listed(port.words, |k| format!("item[{}]", first + k));
            let load =
                format!("let item = load_{name}_0(i); return {}({own});", bits_type(port.words));
            let stores = (0..port.words)
                .map(|k| format!("item[{}] = {}; ", first + k, word_of("bits", port.words, k)));
            let store = format!(
                "var item = load_{name}_0(i); {}store_{name}_0_unchecked(i, item);",
                String::from_iter(stores)
            );
            return (Some(load), Some(store));
        }
        Reader::Reversed { in_blocks } => {
            let (end, span) = (format!("param_{name}_end()"), format!("params.{name}_span"));
            let at = match in_blocks {
                true => format!(
                    "let skipped = i % {span}; let start = i - skipped; \
                                 let at = start + min({span}, {end} - start) - 1u - skipped;"
                ),
                false => format!("let at = {end} - 1u - i;"),
            };
            let load = format!("{at} return load_{name}_0_clamped(at);");
            let store = format!("{at} store_{name}_0_unchecked(at, bits);");
            return (Some(load).filter(|_| port.access == Access::Read), Some(store));
        }
        Reader::Texels(_, shape) => {
            let (samples, texel) = match shape {
                None => (format!("params.{name}_samples"), "at.xy, i % samples"),
                Some(TextureViewDimension::D1) => ("1u".into(), "at.x, 0"),
                Some(TextureViewDimension::D2) => ("1u".into(), "at.xy, 0"),
                Some(TextureViewDimension::D2Array) => ("1u".into(), "at.xy, at.z, 0"),
                Some(_) => ("1u".into(), "at, 0"),
            };
            let (width, height) = (format!("params.{name}_width"), format!("params.{name}_height"));
            format!(
                "let samples = {samples}; let line = i / samples / {width}; let layer = line / {height}; \
                 let at = vec3(i / samples - line * {width}, line - layer * {height}, layer); \
                 return bitcast<vec4u>(textureLoad({name}_texture, {texel}));"
            )
        }
        Reader::Stored(_) => {
            return (None, Some(format!("store_{name}_0_unchecked(i, {name}_map(bits, i));")));
        }
        Reader::Echoed => {
            let store = format!(
                "store_{name}_0_unchecked(i, bits); \
                 store_{name}_1_unchecked(i, min(bits, param_{name}_most()));"
            );
            return (Some(format!("return load_{name}_0(i);")), Some(store));
        }
        Reader::Joined => {
            let first = format!("param_{name}_0_len()");
            let load = format!(
                "if i < {first} {{ return load_{name}_0(i); }} return load_{name}_1(i - {first});"
            );
            let store = format!(
                "if i < {first} {{ store_{name}_0_unchecked(i, bits); }} \
                 else {{ store_{name}_1_unchecked(i - {first}, bits); }}"
            );
            return (Some(load), Some(store));
        }
    };
    (Some(load), None)
}

/// Word `k` of a `variable` that has so many `words`.
fn word_of(variable: &str, words: u32, k: u32) -> String {
    if words == 1 { variable.into() } else { format!("{variable}[{k}]") }
}
