// Declares `param_{name}()` for each value. It reads the uniform block, or computes a formula that
// has been inlined.

//# include "runtime/formulas.wgsl"

struct Params {
//# for value in uniforms
//#   if value.words > LONG_WORDS
    {{ value.name }}: array<vec4u, {{ (value.words + 3) // 4 }}>,
//#   else
//#     for k in range(value.words)
    {{ value.name }}{{ "_" ~ k if k else "" }}: u32,
//#     endfor
//#   endif
//# endfor
}
@group(0) @binding(0) var<uniform> params: Params;

//# for name in values
//#   set value = values[name]
fn param_{{ name }}() -> {{ value.bits }} {
//#   if value.formulas
    return {{ value.bits }}({{ value.formulas | join(", ") }});
//#   elif value.words > LONG_WORDS
    return {{ value.bits }}({% for k in range(value.words) %}params.{{ name }}[{{ k // 4 }}][{{ k % 4 }}], {% endfor %});
//#   else
    return {{ value.bits }}(params.{{ name }}{% for k in range(1, value.words) %}, params.{{ name }}_{{ k }}{% endfor %});
//#   endif
}
//# endfor
