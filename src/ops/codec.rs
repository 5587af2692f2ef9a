//! The WGSL that turns an element's bits into the value that operators see, and back.
//!
//! A short element is spelt out word by word. A long one takes a function for each type in it, so
//! the text follows its declaration and not its size. Once inlined, the two are the same.

use crate::data::{LONG_WORDS, Layout, Number, Owner, Shape, bits_type};

/// From this length, an array is not spelt out.
const LONG_ARRAY: u32 = 17;

/// The long elements of a module.
#[derive(Default)]
pub(super) struct Codecs(Vec<Layout>);

impl Codecs {
    /// The expression for the value of the variable `bits`.
    pub fn decoded(&mut self, layout: &Layout) -> String {
        let word = |k| if layout.words() == 1 { "bits".into() } else { format!("bits[{k}]") };
        match self.number(layout) {
            Some(number) => format!("decode{number}(bits)"),
            None => decoded(layout, 0, &word, &mut |_, _| None),
        }
    }

    /// The expression for the bits of the variable `x`.
    pub fn encoded(&mut self, layout: &Layout) -> String {
        if let Some(number) = self.number(layout) {
            return format!("encode{number}(x)");
        }
        let mut words = vec![String::from("0u"); layout.words() as usize];
        encode(layout, "x", 0, &mut |k, word| words[k as usize] = word, &mut |_, _, _| false);
        format!("{}({})", bits_type(layout.words()), words.join(", "))
    }

    /// What those expressions call.
    pub fn functions(&self) -> String {
        self.0.iter().enumerate().map(|(number, layout)| functions(number, layout)).collect()
    }

    fn number(&mut self, layout: &Layout) -> Option<usize> {
        (layout.words() > LONG_WORDS).then(|| position_or_push(&mut self.0, layout))
    }
}

/// Statements that declare `bits` as these words.
pub(super) fn literal(words: &[u32]) -> String {
    let bits = bits_type(words.len() as u32);
    if words.len() <= LONG_WORDS as usize {
        let words = Vec::from_iter(words.iter().map(|word| format!("{word:#x}u")));
        return format!("let bits = {bits}({});", words.join(", "));
    }
    let set = words.iter().enumerate().filter(|(_, word)| **word != 0);
    let set = String::from_iter(set.map(|(k, word)| format!(" bits[{k}] = {word:#x}u;")));
    format!("var bits: {bits};{set}")
}

fn functions(number: usize, whole: &Layout) -> String {
    let (bits, wgsl) = (bits_type(whole.words()), whole.wgsl());
    let mut text = format!(
        "fn decode{number}(bits: {bits}) -> {wgsl} {{ \
         var words = bits; return decode{number}_0(&words, 0u); }}\n\
         fn encode{number}(x: {wgsl}) -> {bits} {{ \
         var words: {bits}; encode{number}_0(&words, 0u, x); return words; }}\n"
    );
    let (mut types, mut next) = (vec![whole.clone()], 0);
    while let Some(layout) = types.get(next).cloned() {
        let mut part = |it: &Layout| (it.words() > 4).then(|| position_or_push(&mut types, it));
        // The value at a word `at`, and the statements that store a `value` there.
        let mut load_and_store = |layout: &Layout, value: &str, is_whole: bool| {
            let word = |k| format!("(*words)[at + {k}u]");
            let mut part =
                |it: &Layout| if is_whole && std::ptr::eq(it, layout) { None } else { part(it) };
            let loaded = decoded(layout, 0, &word, &mut |it, k| {
                Some(format!("decode{number}_{}(words, at + {k}u)", part(it)?))
            });
            let (mut stores, mut calls) = (String::new(), String::new());
            let mut call = |it: &Layout, value: &str, k| {
                let call = |part| format!(" encode{number}_{part}(words, at + {k}u, {value});");
                part(it).inspect(|&part| calls += &call(part)).is_some()
            };
            encode(
                layout,
                value,
                0,
                &mut |k, it| stores += &format!(" {} = {it};", word(k)),
                &mut call,
            );
            (loaded, stores + &calls)
        };
        let wgsl = layout.wgsl();
        let (load, store) = match &layout.shape {
            Shape::Array(item, count @ LONG_ARRAY..) => {
                let (loaded, stores) = load_and_store(item, "(*all)[k]", false);
                let mut for_each = |verb: &str, statements: String| {
                    let name = format!("{verb}{number}_{next}_items");
                    let arrays =
                        format!("words: ptr<function, {bits}>, all: ptr<function, {wgsl}>");
                    let body = format!("let at = first + k * {}u; {statements}", item.words());
                    fan_out(&mut text, &name, &arrays, &body, *count)
                };
                (
                    format!(
                        "var all: {wgsl};{} return all;",
                        for_each("decode", format!("(*all)[k] = {loaded};"))
                    ),
                    format!("var all = x;{}", for_each("encode", stores)),
                )
            }
            _ => {
                let (loaded, stores) = load_and_store(&layout, "x", true);
                (format!("let at = first; return {loaded};"), format!("let at = first;{stores}"))
            }
        };
        let place = format!("words: ptr<function, {bits}>, first: u32");
        text += &format!(
            "fn decode{number}_{next}({place}) -> {wgsl} {{ {load} }}\n\
             fn encode{number}_{next}({place}, x: {wgsl}) {{ {store} }}\n"
        );
        next += 1;
    }
    text
}

/// Declares functions that run `body` for 1, 2, 4 and so on values of `k`, and returns the calls for
/// `count` of them. A loop would leave indices that vary, over which a driver can take minutes.
fn fan_out(text: &mut String, name: &str, arrays: &str, body: &str, count: u32) -> String {
    let mut body = body.to_owned();
    for level in 0..=count.ilog2() {
        *text += &format!("fn {name}{level}({arrays}, first: u32, k: u32) {{ {body} }}\n");
        let call = format!("{name}{level}(words, all, first, k");
        body = format!("{call}); {call} + {}u);", 1 << level);
    }
    let call =
        |level: u32| format!(" {name}{level}(words, &all, first, {}u);", count % (1u32 << level));
    (0..=count.ilog2()).filter(|level| count >> level & 1 == 1).map(call).collect()
}

/// The value whose words start at `first`. `call` may have an expression for it or a part instead.
fn decoded(
    layout: &Layout,
    first: u32,
    word: &dyn Fn(u32) -> String,
    call: &mut dyn FnMut(&Layout, u32) -> Option<String>,
) -> String {
    if let Some(number) = layout.small() {
        return widened(number, &word(first));
    }
    call(layout, first).unwrap_or_else(|| {
        let (component, count) = components(layout);
        let components = (0..count).map(|k| format!("bitcast<{component}>({})", word(first + k)));
        let parts = layout.parts().into_iter().map(|(_, k, it)| decoded(it, first + k, word, call));
        format!("{}({})", layout.wgsl(), Vec::from_iter(components.chain(parts)).join(", "))
    })
}

/// Passes each word of `value` to `store` with its index, but for what `call` takes and for padding.
fn encode(
    layout: &Layout,
    value: &str,
    first: u32,
    store: &mut dyn FnMut(u32, String),
    call: &mut dyn FnMut(&Layout, &str, u32) -> bool,
) {
    if let Some(number) = layout.small() {
        return store(first, narrowed(number, value));
    }
    if call(layout, value, first) {
        return;
    }
    let (_, count) = components(layout);
    for k in 0..count {
        let index = if count == 1 { String::new() } else { format!("[{k}]") };
        store(first + k, format!("bitcast<u32>({value}{index})"));
    }
    for (accessor, k, part) in layout.parts() {
        encode(part, &format!("{value}{accessor}"), first + k, store, call);
    }
}

/// The value of the small number at the top of `word`.
fn widened(number: Number, word: &str) -> String {
    match number {
        Number::F16 => format!("{}({word})", Owner::Library.prefixed("float_of_half")),
        Number::BF16 => format!("bitcast<f32>({word})"),
        _ => format!("(bitcast<{}>({word}) >> {}u)", number.wgsl(), number.spare_bits()),
    }
}

fn narrowed(number: Number, value: &str) -> String {
    match number {
        Number::F16 => format!("{}({value})", Owner::Library.prefixed("half_of")),
        Number::BF16 => format!("{}({value})", Owner::Library.prefixed("bfloat_of")),
        _ => format!("(bitcast<u32>({value}) << {}u)", number.spare_bits()),
    }
}

/// The type and number of the words of a number or a vector. Anything else has parts instead.
fn components(layout: &Layout) -> (&'static str, u32) {
    match layout.shape {
        Shape::Number(number) if number.words() == 1 => (number.wgsl(), 1),
        Shape::Number(number) => ("u32", number.words()),
        Shape::Vector(number, width) => (number.wgsl(), width),
        _ => ("", 0),
    }
}

fn position_or_push(all: &mut Vec<Layout>, layout: &Layout) -> usize {
    all.iter().position(|other| other == layout).unwrap_or_else(|| {
        all.push(layout.clone());
        all.len() - 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Element, Field};

    fn pair(name: &'static str, a: Layout, b: Layout) -> Layout {
        // Listed against their order in memory.
        let b = Field { name: Some("b"), first_word: a.words(), layout: b };
        Layout::of(Shape::Struct(
            name,
            vec![b, Field { name: Some("a"), first_word: 0, layout: a }],
        ))
    }

    #[test]
    fn fields_come_from_their_rust_offsets() {
        let (layout, mut codecs) = (pair("P", f32::layout(), i32::layout()), Codecs::default());
        let decoded = "user_P(i32(bitcast<i32>(bits[1])), f32(bitcast<f32>(bits[0])))";
        assert_eq!(codecs.decoded(&layout), decoded);
        assert_eq!(codecs.encoded(&layout), "vec2<u32>(bitcast<u32>(x.a), bitcast<u32>(x.b))");
    }

    #[test]
    fn a_long_element_has_two_functions_for_each_type() {
        let double = |half: Layout, name| pair(name, half.clone(), half);
        let layout = ["A", "B", "C"].into_iter().fold(<[[f32; 4]; 4]>::layout(), double);
        let mut codecs = Codecs::default();
        assert_eq!(
            [codecs.decoded(&layout), codecs.encoded(&layout)],
            ["decode0(bits)", "encode0(x)"]
        );
        assert_eq!(codecs.functions().matches("fn ").count(), 2 + 2 * 4);
    }
}
