// Opens every kernel: declares the parameters and ports of its dispatch, and calls its
// `fn run(group: u32)` once for each of `params.groups` workgroups.
//
// Workgroup memory starts as garbage. No index may be out of range, even if what it loads goes
// unused: WGSL lets that end the thread, and FXC lets it spoil the load beside it.

struct Params {
//# for value in values if not value.formulas
//#   for k in range(value.words)
    {{ value.name }}{{ "_" ~ k if k else "" }}: u32,
//#   endfor
//# endfor
}
@group(0) @binding(0) var<uniform> params: Params;

//# if ALONE
//#   include "runtime/words.wgsl"
//# endif
//# for value in values
fn param_{{ value.name }}() -> {{ value.bits }} {
    return {{ value.bits }}(
//#   for formula in value.formulas
        {{ formula }},
//#   else
//#     for k in range(value.words)
        params.{{ value.name }}{{ "_" ~ k if k else "" }},
//#     endfor
//#   endfor
    );
}
//# endfor

// Set inside a `whole_if` block, where every index is known to be in range.
var<private> whole: bool;

//# for slot in slots
@group(0) @binding({{ loop.index }})
var<storage, {{ "read_write" if slot.writable else "read" }}>
slot{{ loop.index0 }}: array<{{ "atomic<u32>" if slot.atomic else slot.element }}>;
//# endfor

//# for name, port in ports | items
//#   if port.indices
fn load_{{ name }}(i: u32) -> u32 {
    return i;
}
//#   elif port.texture
@group(0) @binding({{ slots | length + loop.index }}) var {{ name }}_texture: {{ port.texture }};

fn load_{{ name }}(i: u32) -> vec4u {
    let row = i / params.{{ name }}_width;
    let layer = row / params.{{ name }}_height;
    let at = vec3(i - row * params.{{ name }}_width, row - layer * params.{{ name }}_height, layer);
//#     set place = {"D1": "at.x", "D2": "at.xy", "D2Array": "at.xy, at.z", "D3": "at"}[port.shape]
    return bitcast<vec4u>(textureLoad({{ name }}_texture, {{ place }}, 0));
}
//#   else
//#     set slot = slots[port.slot]
//#     set parts = port.words // slot.vector
//#     set part = "slot" ~ port.slot ~ "[params." ~ name ~ "_at + i" ~ (" * " ~ parts ~ "u" if parts > 1 else "")
fn load_{{ name }}(i: u32) -> {{ port.bits }} {
    return {{ port.bits }}(
//#     for k in range(parts)
        {{ "atomicLoad(&" if slot.atomic else "(" }}{{ part }}{{ " + " ~ k if k else "" }}]),
//#     endfor
    );
}
//#     if parts > 4 and not slot.atomic

fn load_{{ name }}_word(i: u32, word: u32) -> u32 {
    return {{ part }} + word];
}
//#       if port.writable

fn store_{{ name }}_word(i: u32, word: u32, bits: u32) {
    if i < params.{{ name }}_len {
        {{ part }} + word] = bits;
    }
}
//#       endif
//#     endif
//#     if port.writable
//#       set store
//#         for k in range(parts)
//#           set target = part ~ (" + " ~ k if k else "") ~ "]"
//#           set value = "bits" if parts == 1 else "bits[" ~ k ~ "]"
    {{ "atomicStore(&" ~ target ~ ", " ~ value ~ ")" if slot.atomic else target ~ " = " ~ value }};
//#         endfor
//#       endset

// A driver may clamp a store that is out of range onto the last item, so this drops it.
fn store_{{ name }}(i: u32, bits: {{ port.bits }}) {
    if whole | (i < params.{{ name }}_len) {
{{ store }}
    }
}

fn store_{{ name }}_unchecked(i: u32, bits: {{ port.bits }}) {
{{ store }}
}
//#     endif
//#     if port.atomic

// Returns the sum before. `i` must be in range.
fn add_{{ name }}(i: u32, n: u32) -> u32 {
    return atomicAdd(&{{ part }}], n);
}
//#     endif
//#   endif

// Past the end, the last item. An empty port gives garbage.
fn load_{{ name }}_clamped(i: u32) -> {{ port.bits }} {
    return load_{{ name }}(select(min(i, max(params.{{ name }}_len, 1u) - 1u), i, whole));
}
//# endfor

// The thread's place in its workgroup. A kernel that scans with subgroups counts it by subgroup and
// lane, since nothing ties those to the invocation index.
//# set has_lanes = SUBGROUPS and ACC_WORDS is defined
var<private> thread: u32;
//# if has_lanes
var<private> lane: u32;
var<private> lanes: u32;
var<private> subgroup: u32;
//#   if BROWSER

var<workgroup> subgroups_numbered: atomic<u32>;

// Chrome before 144 has no `subgroup_id`. Any numbering gives the same results.
fn number_subgroups(index: u32) -> u32 {
    if index == 0u {
        atomicStore(&subgroups_numbered, 0u);
    }
    workgroupBarrier();
    var number = 0u;
    if lane == 0u {
        number = atomicAdd(&subgroups_numbered, 1u);
    }
    return subgroupShuffle(number, 0u);
}
//#   endif
//# endif

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(local_invocation_index) index: u32,
//# if has_lanes
    @builtin(subgroup_invocation_id) my_lane: u32,
    @builtin(subgroup_size) my_lanes: u32,
//#   if not BROWSER
    @builtin(subgroup_id) my_subgroup: u32,
//#   endif
) {
    lanes = select(my_lanes, MAX_SUBGROUP, MIN_SUBGROUP == MAX_SUBGROUP);
    lane = my_lane;
    subgroup = {{ "number_subgroups(index)" if BROWSER else "my_subgroup" }};
    thread = subgroup * lanes + lane;
//# else
) {
    thread = index;
//# endif
    let group = id.y * params.grid_width + id.x;
    if group < params.groups {
        run(group);
    }
}
//# if values | selectattr("name", "eq", "len") | list

// How many of the `params.len` items lie in `tile`.
fn items_in(tile: u32) -> u32 {
    return min(params.len - tile * TILE, TILE);
}

fn is_full(tile: u32) -> bool {
    return tile < params.len / TILE;
}

fn exists(i: u32) -> bool {
    return whole | (i < params.len);
}

// An item to load in place of `i`, which operators can safely see. Loading in any case lets all of
// a thread's loads be in flight at once. The input is not empty.
fn nearest(i: u32) -> u32 {
    return select(min(i, params.len - 1u), i, whole);
}
//# endif
