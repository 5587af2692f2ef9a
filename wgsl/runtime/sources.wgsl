// Declares `load_{name}` for a port that is not plain memory. What it is made of are the ports
// `{name}_0` and `{name}_1`, so adaptors stack, and a kernel reads them all alike.

//# macro computed(name, port)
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
//#   elif port.reader == "strided"
    return load_{{ name }}_0(i * {{ port.step }}u);
//#   elif port.reader == "unpacked"
    const WIDTH = {{ port.width }}u;
    return extractBits(load_{{ name }}_0(i / (32u / WIDTH)), i * WIDTH % 32u, WIDTH);
//#   elif port.reader == "zipped"
    return {{ port.bits }}(load_{{ name }}_0(i), load_{{ name }}_1(i));
//#   endif
}
//# endmacro
