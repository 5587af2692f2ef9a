// Computes lengths, parameters and indirect arguments from scalars on the GPU. Each workgroup is one
// thread, so that none diverge. It runs postfix programs of (instruction, operand) pairs, each of
// which ends by storing its result.

//# use Formulas {}

const CONSTANT = {{ CONSTANT }}u;
const PARAM = {{ PARAM }}u;
const STORE = {{ STORE }}u;
const SOURCE = {{ SOURCE }}u;
const STACK = {{ STACK }}u;

fn fetch(instruction: u32, operand: u32) -> u32 {
    switch instruction {
        case SOURCE + {{ k }}u { return source{{ k }}[operand]; } //# for k in 0..sources.len()
        case PARAM { return params[operand]; }
        default { return operand; }
    }
}

// The operators are numbered as `Op` lists them.
fn apply(instruction: u32, a: u32, b: u32) -> u32 {
    switch instruction {
        case 0u { return formula_add(a, b); }
        case 1u { return formula_subtract(a, b); }
        case 2u { return formula_multiply(a, b); }
        case 3u { return formula_divideup(a, b); }
        case 4u { return formula_min(a, b); }
        case 5u { return formula_max(a, b); }
        default { return formula_shift(a, b); }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u) {
    for (var program = group.x; program < code[0]; program += code[1]) {
        var stack: array<u32, STACK>;
        var depth = 0u;
        var top = 0u;
        var at = code[2u + program];
        for (; code[at] != STORE; at += 2u) {
            if code[at] < CONSTANT {
                depth -= 1u;
                top = apply(code[at], stack[depth], top);
            } else {
                stack[depth] = top;
                depth += 1u;
                top = fetch(code[at], code[at + 1u]);
            }
        }
        params[code[at + 1u]] = top;
    }
}
