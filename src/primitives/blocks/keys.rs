//! Which neighbours are equal: the host side of `lib/keys.wgsl`.

use super::{Column, gather};
use crate::data::{LONG_WORDS, Layout, Number, Shape};
use crate::error::{Error, Result};
use crate::runtime::{Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// A kernel gets a rule for each word of a key among its parameters.
const MOST_BYTES: u32 = 4 * 2047;

/// The rule of a word that is compared bit for bit.
const WHOLE: u32 = 32;

/// Keys, as a kernel finds their runs.
pub(crate) struct Keys {
    /// What it loads: the keys, or if they are long, the index of each that starts a run and else 0.
    pub loaded: View,
    /// There are none if all words are [`WHOLE`].
    rules: Vec<u32>,
    long: Option<View>,
}

impl Keys {
    /// Keys that are equal only if their bits are.
    pub fn of_bits(keys: &View) -> Self {
        Self { loaded: keys.clone(), rules: Vec::new(), long: None }
    }

    /// Keys with this `layout`. Long ones are compared at once, a word to a thread, so that no other
    /// kernel holds them.
    pub fn new(plan: &mut Planner<'_>, keys: &View, layout: &Layout) -> Result<Self> {
        Error::check_limit(
            || format!("the key `{layout}`"),
            "bytes",
            4 * layout.words(),
            MOST_BYTES,
        )?;
        let mut rules = vec![0; layout.words() as usize];
        set_rules(&mut rules, layout);
        if layout.words() <= LONG_WORDS {
            let are_bits = rules.iter().all(|&rule| rule == WHOLE);
            return Ok(Self {
                rules: if are_bits { Vec::new() } else { rules },
                ..Self::of_bits(keys)
            });
        }
        let keys = if keys.has_words() { keys.clone() } else { plan.stored(keys) };
        let (heads, words) = (plan.scratch(1, &keys.len), keys.words());
        let tile = plan.tile(Kind::Gather, 1, &words.len);
        let ports = Ports::new().read("words", &words).atomic("heads", &heads);
        let ports = ports.value("item_words", keys.item_words).words("rules", rules);
        plan.clear(&heads);
        plan.for_each_tile(
            &Program::new("heads of runs", wgsl!("keyed/heads"), tile),
            ports,
            &words.len,
        );
        Ok(Self { long: Some(keys), ..Self::of_bits(&heads) })
    }

    /// What `lib/keys.wgsl` needs.
    pub fn ports(&self) -> Ports {
        let ports = Ports::new().read("keys", &self.loaded).words("rules", &self.rules);
        ports.flag("ARE_HEADS", self.long.is_some())
    }

    /// Leaves the first key of each run in any `output`. `find` gets the view to store those in as it
    /// loads them, and writes their `count`.
    pub fn write_firsts(
        &self,
        plan: &mut Planner<'_>,
        output: Option<&View>,
        count: &View,
        find: impl FnOnce(&mut Planner<'_>, Option<&View>),
    ) {
        let (Some(keys), Some(output)) = (&self.long, output) else { return find(plan, output) };
        let firsts = plan.scratch(1, &output.len);
        find(plan, Some(&firsts));
        let [firsts, to] = [&firsts, output].map(|view| view.take(plan.load(count)));
        gather::append(plan, &[Column { from: keys.clone(), to }], Some(&firsts))
    }
}

/// Gives the last word of each number in `layout` its rule, as `lib/same.wgsl` reads it.
fn set_rules(rules: &mut [u32], layout: &Layout) {
    let of = |number: Number| number.bits() | if number.is_float() { number.infinity() } else { 0 };
    match layout.shape {
        Shape::Number(Number::U64 | Number::I64) => rules[..2].fill(WHOLE),
        Shape::Number(number) => rules[number.words() as usize - 1] = of(number),
        Shape::Vector(number, width) => rules[..width as usize].fill(of(number)),
        _ => layout
            .parts()
            .iter()
            .for_each(|(_, at, part)| set_rules(&mut rules[*at as usize..], part)),
    }
}
