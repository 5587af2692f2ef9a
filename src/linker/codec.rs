//! The WGSL that turns an element's bits into the value that operators see, and back.
//!
//! Every word is spelt out, in an expression with no variables. NVIDIA's compiler takes some fifty times
//! as long over a long element that goes through a variable, even if most of its words go unused.

use crate::data::{Layout, Number, Owner, Shape, bits_type};

/// The expression for the value of the variable `bits`.
pub(super) fn decoded(layout: &Layout) -> String {
    let word = |k| if layout.words() == 1 { "bits".into() } else { format!("bits[{k}]") };
    value_at(layout, 0, &word)
}

/// The expression for the bits of the variable `x`.
pub(super) fn encoded(layout: &Layout) -> String {
    let mut words = vec![String::from("0u"); layout.words() as usize];
    set_words(&mut words, layout, "x");
    format!("{}({})", bits_type(layout.words()), words.join(", "))
}

/// The statement that declares `bits` as these words.
pub(super) fn literal(words: &[u32]) -> String {
    let listed = Vec::from_iter(words.iter().map(|word| format!("{word:#x}u")));
    format!("let bits = {}({});", bits_type(words.len() as u32), listed.join(", "))
}

/// The value whose words start at `first`.
fn value_at(layout: &Layout, first: u32, word: &dyn Fn(u32) -> String) -> String {
    if let Some(number) = layout.small() {
        return widened(number, &word(first));
    }
    let (component, count) = components(layout);
    let components = (0..count).map(|k| format!("bitcast<{component}>({})", word(first + k)));
    let parts = layout.parts().into_iter().map(|(_, k, part)| value_at(part, first + k, word));
    format!("{}({})", layout.wgsl(), Vec::from_iter(components.chain(parts)).join(", "))
}

/// Gives the first of `words` the expressions for those of `value`. Padding is left as it is.
fn set_words(words: &mut [String], layout: &Layout, value: &str) {
    if let Some(number) = layout.small() {
        words[0] = narrowed(number, value);
        return;
    }
    let (_, count) = components(layout);
    for k in 0..count {
        let index = if count == 1 { String::new() } else { format!("[{k}]") };
        words[k as usize] = format!("bitcast<u32>({value}{index})");
    }
    for (accessor, k, part) in layout.parts() {
        set_words(&mut words[k as usize..], part, &format!("{value}{accessor}"));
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
        let layout = pair("P", f32::layout(), i32::layout());
        let value = "user_P(i32(bitcast<i32>(bits[1])), f32(bitcast<f32>(bits[0])))";
        assert_eq!(decoded(&layout), value);
        assert_eq!(encoded(&layout), "vec2<u32>(bitcast<u32>(x.a), bitcast<u32>(x.b))");
    }
}
