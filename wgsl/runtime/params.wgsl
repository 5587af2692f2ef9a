// Declares `param_{name}()` for each value. It reads the uniform block, or computes a formula that
// has been inlined.

//# from "runtime/fan_out.wgsl" import fan_out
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
//#   if value.words > LONG_WORDS
//#     call fan_out("fill_" ~ name, value.words, "bits: ptr<function, " ~ value.bits ~ ">", "bits")
    (*bits)[word] = params.{{ name }}[word >> 2u][word & 3u];
//#     endcall
//#   endif
fn param_{{ name }}() -> {{ value.bits }} {
//#   if value.formulas
    return {{ value.bits }}({{ value.formulas | join(", ") }});
//#   elif value.words > LONG_WORDS
    var bits: {{ value.bits }};
    fill_{{ name }}(&bits);
    return bits;
//#   else
    return {{ value.bits }}(params.{{ name }}{% for k in range(1, value.words) %}, params.{{ name }}_{{ k }}{% endfor %});
//#   endif
}
//# endfor
