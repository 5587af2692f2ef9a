//! The build step that compiles templates into Rust.

#[path = "../../build/translate.rs"]
mod translate;

use translate::{to_rust, without_comments};

#[test]
fn a_statement_stays_on_its_line_and_comments_go() {
    let source = "// A header.\n\n//# if wide\nlet x = {{ width }}; // A remark.\n//# end\n";
    let rust = to_rust(source, None).unwrap();
    let line_of = |name: &str| rust.lines().position(|line| line.contains(name)).map(|k| k + 1);
    assert_eq!(["wide", "width", "header", "remark"].map(line_of), [Some(3), Some(4), None, None]);
    assert!(to_rust(source, Some("a.wgsl")).unwrap().contains("; // a.wgsl:4"));
    assert_eq!(without_comments("// A header.\r\n\r\nfn f() {} // A remark.\r\n"), "fn f() {}\n");
}

#[test]
fn a_statement_after_wgsl_governs_that_line_alone() {
    let rust = |source| to_rust(source, None).unwrap().replace('\n', "");
    assert_eq!(rust("f(); //# if wide\ng();"), rust("//# if wide\nf();\n//# end\ng();"));
}

#[test]
fn a_malformed_template_is_refused_with_its_line() {
    for (source, line, cause) in [
        ("\n//# if a\n//# for k in b\n//# end", 2, "no `end`"),
        ("//# if a\n//# end\n//# end", 3, "closes nothing"),
        ("f(); //# use launch", 1, "a line to itself"),
        ("//# endif", 1, "no statement `endif`"),
        ("//# unroll ITEMS\n//# end", 1, "`unroll k < COUNT`"),
        ("\nlet x = {{ y;", 2, "never closed"),
    ] {
        let (number, problem) = to_rust(source, None).unwrap_err();
        assert!(number == line && problem.contains(cause), "{source:?}: {number}: {problem}");
    }
}
