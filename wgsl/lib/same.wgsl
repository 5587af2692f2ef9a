// Declares `name(a, b)`: whether the bits of two items of `port` are the same.

//# from "runtime/fan_out.wgsl" import fan_out

//# macro same(name, port)
//#   if port.words > LONG_WORDS
//#     set pointers = "a: ptr<function, " ~ port.bits ~ ">, b: ptr<function, " ~ port.bits ~ ">"
//#     call fan_out(name ~ "_words", port.words, pointers ~ ", same: ptr<function, bool>", "a, b, same")
    *same &= (*a)[word] == (*b)[word];
//#     endcall
//#   endif
fn {{ name }}(a: {{ port.bits }}, b: {{ port.bits }}) -> bool {
    var same = true;
//#   if port.words > LONG_WORDS
    var left = a;
    var right = b;
    {{ name }}_words(&left, &right, &same);
//#   elif port.words > 1
//#     filter unroll("word", port.words)
    same &= a[word] == b[word];
//#     endfilter
//#   else
    same = a == b;
//#   endif
    return same;
}
//# endmacro
