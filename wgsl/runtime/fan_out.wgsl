// Declares `name(arguments)`, which runs the caller's statement for each `word` below `words`.
//
// Calls that fan out by four keep the text short for any size. Unlike a loop, they leave constant
// indices once inlined, so a driver drops the words that nothing uses.
//# macro fan_out(name, words, parameters, arguments)
fn {{ name }}_1({{ parameters }}, word: u32) {
{{ caller() }}
}
//#   for n in [4, 16, 64, 256, 1024, 4096] if n <= words
fn {{ name }}_{{ n }}({{ parameters }}, word: u32) {
//#     for k in range(4)
    {{ name }}_{{ n // 4 }}({{ arguments }}, word + {{ k * n // 4 }}u);
//#     endfor
}
//#   endfor
fn {{ name }}({{ parameters }}) {
//#   for n in [4096, 1024, 256, 64, 16, 4, 1]
//#     for first in range(0 if n == 4096 else words - words % (4 * n), words - n + 1, n)
    {{ name }}_{{ n }}({{ arguments }}, {{ first }}u);
//#     endfor
//#   endfor
}
//# endmacro
