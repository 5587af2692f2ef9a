// Declares `load_{name}` for a port that is not plain memory. What it is made of are the ports
// `{name}_0` and `{name}_1`, so adaptors stack, and a kernel reads them all alike. A joined
// port can be stored to as well, and a stored one can only be stored to.

//# macro storing(name, port, stores)
// A driver may clamp a store that is out of range onto the last item, so this drops it.
fn store_{{ name }}(i: u32, bits: {{ port.bits }}) {
    if full_tile | (i < param_{{ name }}_len()) {
{{ stores }}
    }
}

fn store_{{ name }}_unchecked(i: u32, bits: {{ port.bits }}) {
{{ stores }}
}
//# endmacro

//# macro stored(name, port)
{{ storing(name, port, "store_" ~ name ~ "_0_unchecked(i, " ~ name ~ "_map(bits, i));") }}
//# endmacro

//# macro computed(name, port)
//#   if port.writable
//#     set stores
    if i < param_{{ name }}_0_len() {
        store_{{ name }}_0_unchecked(i, bits);
    } else {
        store_{{ name }}_1_unchecked(i - param_{{ name }}_0_len(), bits);
    }
//#     endset
{{ storing(name, port, stores) }}
//#   endif
fn load_{{ name }}(i: u32) -> {{ port.bits }} {
//#   if port.reader == "indices"
    return i;
//#   elif port.reader == "texels"
    let row = i / params.{{ name }}_width;
    let layer = row / params.{{ name }}_height;
    let at = vec3(i - row * params.{{ name }}_width, row - layer * params.{{ name }}_height, layer);
//#     set place = {"D1": "at.x", "D2": "at.xy", "D2Array": "at.xy, at.z", "D3": "at"}[port.shape]
    return bitcast<vec4u>(textureLoad({{ name }}_texture, {{ place }}, 0));
//#   elif port.reader == "mapped"
    return {{ name }}_map(load_{{ name }}_0(i), i);
//#   elif port.reader == "words"
    const WORDS = {{ ports[name ~ "_0"].words }}u;
    var bits = load_{{ name }}_0(i / WORDS);
    return bits[i % WORDS];
//#   elif port.reader == "clamped"
    return min(load_{{ name }}_0(i), params.{{ name }}_most);
//#   elif port.reader == "gathered"
    return load_{{ name }}_0(load_{{ name }}_1(i));
//#   elif port.reader == "joined"
    if i < param_{{ name }}_0_len() {
        return load_{{ name }}_0(i);
    }
    return load_{{ name }}_1(i - param_{{ name }}_0_len());
//#   elif port.reader == "zipped"
    let first = load_{{ name }}_0(i);
    let second = load_{{ name }}_1(i);
    return {{ port.bits }}(
//#     for side in ["first", "second"]
//#       set words = ports[name ~ "_" ~ loop.index0].words
        {% for k in range(words) %}{{ side }}{{ "[" ~ k ~ "]" if words > 1 else "" }}, {% endfor %}
//#     endfor
    );
//#   endif
}
//# endmacro
