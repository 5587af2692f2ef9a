//! Finds every shader that a call can need as its inputs shrink.

use std::collections::HashSet;

use super::Primitive;
use super::bound::Bound;
use crate::error::Result;
use crate::runtime::lower::Step;
use crate::runtime::planner::Mode;

#[expect(private_bounds)]
impl<P: Primitive> Bound<'_, P> {
    /// Compiles all that this call needs, with inputs of any capacity up to theirs. After it, such
    /// a call is planned without waiting for a compiler.
    ///
    /// That includes narrower segments, and smaller arrays along the same axis. Other options, or
    /// arguments that share buffers in another way, may still need other shaders.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan). What only a browser rejects comes from
    /// [`Context::compiled`](crate::Context::compiled).
    pub fn prepare(self) -> Result<()> {
        let _turn = self.shaders().context().handle().take_turn();
        self.shaders().compile(&self.steps_at_any_length()?).map(drop)
    }

    /// A step for each shader. Inputs shrink all together, and each by itself.
    pub(super) fn steps_at_any_length(&self) -> Result<Vec<Step>> {
        let whole = self.lower(Mode::WHOLE)?;
        let inputs = if whole.inputs > 1 { whole.inputs } else { 0 };
        let mut steps = whole.launches.into_steps();
        for only in (0..inputs).map(Some).chain([None]) {
            // A shorter input may be refused, and then needs nothing.
            let at = |most| {
                self.lower(Mode::Real { most, only })
                    .map_or(Vec::new(), |it| it.launches.into_steps())
            };
            let (mut low, mut at_low) = (0, at(0));
            // Doubles the length, and bisects wherever that changes the shaders.
            let mut pending = Vec::from_iter((0..32).map(|shift| u32::MAX >> shift));
            while let Some(high) = pending.pop() {
                let at_high = at(high);
                if at_high.iter().map(Step::variant).eq(at_low.iter().map(Step::variant)) {
                    low = high;
                } else if high - low > 1 {
                    pending.extend([high, low.midpoint(high)]);
                } else {
                    steps.extend(std::mem::replace(&mut at_low, at_high));
                    low = high;
                }
            }
            steps.extend(at_low);
        }
        let mut seen = HashSet::new();
        steps.retain(|step| seen.insert(step.variant().cloned()));
        Ok(steps)
    }
}
