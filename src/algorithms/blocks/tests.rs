//! Templates as a kernel's author meets them.

use super::{Bits, Instance, WorkgroupScan};
use crate::linker::{RawMonoid, declared};
use crate::runtime::{Context, Template, Text, Workgroup};
use crate::tuning::Tile;
use crate::wgpu;

struct Uses<'a>(&'a [&'a dyn Template]);

impl Template for Uses<'_> {
    fn write(&self, out: &mut Text<'_>) {
        for block in self.0 {
            out.include(*block);
        }
    }
}

fn text_of(blocks: &[&dyn Template]) -> String {
    let cx = Context::new(&wgpu::Device::noop(&Default::default()).0);
    Text::of(Workgroup::new(cx.hardware(), Tile { threads: 64, ..Tile::ONE }, true), &Uses(blocks))
}

#[test]
fn a_block_is_declared_once_and_has_no_comments() {
    let text = text_of(&[&Bits {}, &Bits {}]);
    assert_eq!((declared(&text), text.contains("//")), (vec!["bits_below"], false));
}

#[test]
fn a_second_instance_shares_no_name_with_the_first() {
    let block = &WorkgroupScan { acc: &RawMonoid::count() };
    let second = text_of(&[&Instance { prefix: "peak_", monoid: "Peak", block }]);
    let names =
        Vec::from_iter(declared(&text_of(&[block])).iter().map(|name| format!("peak_{name}")));
    assert_eq!(declared(&second), names);
    assert!(second.contains("Peak_combine(") && !second.contains("Acc"), "{second}");
}
