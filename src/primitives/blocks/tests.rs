//! Blocks as a kernel's author meets them.

use crate::data::{Region, Source};
use crate::error::Result;
use crate::host::Gpu;
use crate::ops::Monoid;
use crate::runtime::{
    Bound, Built, Call, Ports, Primitive, Program, ShaderSet, Template, primitive,
};
use crate::tuning::Tile;

primitive! {
    /// Runs a template in one workgroup, with a sum and a maximum.
    pub struct Probe(Template);
}

impl Primitive for Probe {
    const NAME: &str = "probe";
    type Args = (Source, Region);

    fn plan(&self, (input, output): &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let input = call.input("input", input)?;
        let ports = Ports::new().read("input", &input);
        let ports = ports.write("output", &call.output("output", output, &input.len)?);
        let program = Program::new(Self::NAME, self.options, Tile { threads: 128, ..Tile::ONE })
            .monoid("Sum", &Monoid::<u32>::sum().raw)
            .monoid("Peak", &Monoid::<[f32; 2]>::max().raw);
        call.planner.dispatch(&program, ports, 1);
        Ok(())
    }
}

fn run(text: &'static str, items: &[u32]) -> Result<Vec<[u32; 2]>> {
    let gpu = Gpu::new_blocking()?;
    let probe = Probe::from_parts(
        ShaderSet::new(gpu.context(), Probe::NAME),
        Template { path: "probe.wgsl", text },
    );
    let (input, output) = (gpu.upload(items)?, gpu.zeroed(128)?);
    gpu.run(&Bound::new(&probe, (input.source(), output.region())).plan()?)?;
    gpu.read_blocking(&output)
}

#[test]
fn one_shader_holds_two_scans() {
    let text = r#"//# include "runtime/entry.wgsl"
//# from "lib/workgroup_scan.wgsl" import workgroup_scan
{{ workgroup_scan(Sum, prefix="sum_") }}
{{ workgroup_scan(Peak, prefix="peak_") }}
fn run(group: u32) {
    let x = load_input(thread);
    let peak = peak_workgroup_scan(vec2(f32(x), 0.0)).total.x;
    store_output(thread, vec2(sum_workgroup_scan(x).before, u32(peak)));
}"#;
    let expected = Vec::from_iter((0..128).map(|k| [(0..k).sum(), 127]));
    assert_eq!(run(text, &Vec::from_iter(0..128)), Ok(expected));
}

#[test]
fn a_fault_in_a_template_quotes_its_file_and_line() {
    let text = "//# include \"runtime/entry.wgsl\"\nfn run(group: u32) {\n    misspelt();\n}";
    let message = run(text, &[0]).unwrap_err().to_string();
    assert!(message.ends_with("misspelt(); // wgsl/probe.wgsl:3"), "{message}");

    let text = r#"//# include "runtime/entry.wgsl"
//# from "lib/runs.wgsl" import runs
{{ runs(Sum, "missing") }}
fn run(group: u32) {}
fn clamped(i: u32) -> u32 { return i; }"#;
    let message = run(text, &[0]).unwrap_err().to_string();
    assert!(message.contains("missing(") && message.contains("wgsl/lib/runs.wgsl:"), "{message}");
}
