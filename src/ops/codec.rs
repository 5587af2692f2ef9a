//! The WGSL that turns an element's bits into the value that operators see, and back.
//!
//! A short element is spelt out word by word. A long one takes a function for each type in it, so
//! the text follows its declaration and not its size. Once inlined, the two are the same.

use crate::data::{LONG_WORDS, Layout, Shape, bits_type};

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
        let mut words = vec![String::new(); layout.words() as usize];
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
        let word = |k| format!("(*words)[at + {k}u]");
        let value = decoded(&layout, 0, &word, &mut |field, k| {
            Some(format!("decode{number}_{}(words, at + {k}u)", part(field)?))
        });
        let (mut stores, mut calls) = (String::new(), String::new());
        let mut call = |field: &Layout, value: &str, k| {
            let call = |part| format!(" encode{number}_{part}(words, at + {k}u, {value});");
            part(field).inspect(|&part| calls += &call(part)).is_some()
        };
        encode(&layout, "x", 0, &mut |k, it| stores += &format!(" {} = {it};", word(k)), &mut call);
        let (at, wgsl) = (format!("words: ptr<function, {bits}>, at: u32"), layout.wgsl());
        text += &format!(
            "fn decode{number}_{next}({at}) -> {wgsl} {{ return {value}; }}\n\
             fn encode{number}_{next}({at}, x: {wgsl}) {{{stores}{calls} }}\n"
        );
        next += 1;
    }
    text
}

/// The value whose words start at `first`. `call` may have an expression for a field instead.
fn decoded(
    layout: &Layout,
    first: u32,
    word: &dyn Fn(u32) -> String,
    call: &mut dyn FnMut(&Layout, u32) -> Option<String>,
) -> String {
    let parts = match &layout.0 {
        Shape::Struct(_, fields) => Vec::from_iter(fields.iter().map(|field| {
            let (layout, first) = (&field.layout, first + field.first_word);
            call(layout, first).unwrap_or_else(|| decoded(layout, first, word, call))
        })),
        _ => {
            let number = layout.number();
            let component = if number.words() == 1 { number.wgsl() } else { "u32" };
            (0..layout.words())
                .map(|k| format!("bitcast<{component}>({})", word(first + k)))
                .collect()
        }
    };
    format!("{}({})", layout.wgsl(), parts.join(", "))
}

/// Passes each word of `value` to `store` with its index, but for the fields that `call` takes.
fn encode(
    layout: &Layout,
    value: &str,
    first: u32,
    store: &mut dyn FnMut(u32, String),
    call: &mut dyn FnMut(&Layout, &str, u32) -> bool,
) {
    let Shape::Struct(_, fields) = &layout.0 else {
        let component = |k| match layout.0 {
            Shape::Matrix => format!("{value}[{}][{}]", k / 4, k % 4),
            _ if layout.words() == 1 => value.into(),
            _ => format!("{value}[{k}]"),
        };
        return (0..layout.words())
            .for_each(|k| store(first + k, format!("bitcast<u32>({})", component(k))));
    };
    for field in fields {
        let (value, first) =
            (format!("{value}.{}", field.member(fields)), first + field.first_word);
        if !call(&field.layout, &value, first) {
            encode(&field.layout, &value, first, store, call);
        }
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
        let b = Field { name: "b", first_word: a.words(), layout: b };
        Layout::of_struct(name, vec![b, Field { name: "a", first_word: 0, layout: a }])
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
