// Declares the storage bindings, and the functions that load from and store to each port.

//# from "runtime/sources.wgsl" import computed, stored, storing

//# for slot in slots
@group(0) @binding({{ loop.index }})
var<storage, {{ "read_write" if slot.writable else "read" }}>
slot{{ loop.index0 }}: array<{{ "atomic<u32>" if slot.atomic else slot.element }}>;
//# endfor

//# macro in_memory(name, port, slot)
//#   set parts = port.words // slot.vector
//#   set first = "params." ~ name ~ "_at + i" ~ (" * " ~ parts ~ "u" if parts > 1 else "")
//#   set array = "slot" ~ port.slot
//#   set load = ["atomicLoad(&" ~ array ~ "[", "])"] if slot.atomic else [array ~ "[", "]"]
//#   set store = ["atomicStore(&" ~ array ~ "[", "], ", ");"] if slot.atomic else [array ~ "[", "] = ", ";"]
fn load_{{ name }}(i: u32) -> {{ port.bits }} {
//#   if port.packed
    let byte = params.{{ name }}_skipped + i * {{ port.packed }}u;
    return ({{ load | around("params." ~ name ~ "_at + (byte >> 2u)") }} >> (8u * (byte & 3u))) << {{ 32 - 8 * port.packed }}u;
//#   else
//#     for k in range(parts)
    let part{{ k }} = {{ load | around(first ~ (" + " ~ k if k else "")) }};
//#     endfor
//#     if parts == 1
    return part0;
//#     else
    return {{ port.bits }}({% for k in range(port.words) %}part{{ k // slot.vector }}{{ "[" ~ k % slot.vector ~ "]" if slot.vector > 1 else "" }}, {% endfor %});
//#     endif
//#   endif
}
//#   if port.writable

//#     set stores
//#       if port.packed
    // Each atomic changes only this item's bits, and only to what they must be. So two threads may
    // store the same value.
    let byte = params.{{ name }}_skipped + i * {{ port.packed }}u;
    let word = &{{ array }}[params.{{ name }}_at + (byte >> 2u)];
    let item = (vec2(bits, ~bits) >> vec2({{ 32 - 8 * port.packed }}u)) << vec2(8u * (byte & 3u));
    atomicOr(word, item.x);
    atomicAnd(word, ~item.y);
//#       else
//#         for k in range(parts)
//#           set words = "bits[" ~ range(k * slot.vector, (k + 1) * slot.vector) | join("], bits[") ~ "]"
    {{ store | around(first ~ (" + " ~ k if k else ""), slot.element ~ "(" ~ words ~ ")" if parts > 1 else "bits") }}
//#         endfor
//#       endif
//#     endset
{{ storing(name, port, stores) }}
//#     if port.packed
// How many items come before item `i` in its word.
fn {{ name }}_place_in_word(i: u32) -> u32 {
    return (params.{{ name }}_skipped / {{ port.packed }}u + i) % {{ 4 // port.packed }}u;
}

// Stores all the items of the word that starts with item `i`. They must be in range.
fn store_{{ name }}_word(i: u32, items: vec{{ 4 // port.packed }}u) {
    let parts = (items >> vec{{ 4 // port.packed }}({{ 32 - 8 * port.packed }}u)) << {{ "vec4(0u, 8u, 16u, 24u)" if port.packed == 1 else "vec2(0u, 16u)" }};
    let word = parts.x | parts.y{{ " | parts.z | parts.w" if port.packed == 1 else "" }};
    atomicStore(&{{ array }}[params.{{ name }}_at + ((params.{{ name }}_skipped + i * {{ port.packed }}u) >> 2u)], word);
}
//#     endif
//#   endif
//#   if port.atomic

// Returns the sum before. `i` must be in range.
fn add_{{ name }}(i: u32, n: u32) -> u32 {
    return atomicAdd(&{{ array }}[{{ first }}], n);
}
//#   endif
//# endmacro

//# for name in ports
//#   set port = ports[name]
//#   if port.texture
@group(0) @binding({{ slot_count + loop.index }}) var {{ name }}_texture: {{ port.texture }};
//#   endif
//#   if port.reader == "stored"
{{ stored(name, port) }}
//#   else
{{ in_memory(name, port, slots[port.slot]) if port.reader == "memory" else computed(name, port) }}

// Past the end, the last item. An empty port gives garbage, which no map gets to see.
fn load_{{ name }}_clamped(i: u32) -> {{ port.bits }} {
//#     if port.reader == "mapped"
    if !full_tile & (param_{{ name }}_len() == 0u) {
        return {{ port.bits }}();
    }
//#     endif
    return load_{{ name }}(select(min(i, max(param_{{ name }}_len(), 1u) - 1u), i, full_tile));
}
//#   endif
//# endfor
