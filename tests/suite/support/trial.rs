//! One submission, with its arguments and what they must hold afterwards.

use bytemuck::cast_slice;
use upsweep::{Element, Indices, Plan, Result, Scalar, Slice, wgpu};

use super::arena::{Arena, Request, Role};
use super::{Case, Layout, Length, Rig, Rng};

/// Binds a primitive to arguments from a trial, and states its results there.
///
/// Arguments take the names that the crate's errors use. Their capacities must be read from the
/// slices, since a hostile layout changes them.
pub type Exercise = Box<dyn Fn(&mut Trial<'_>) -> Result<Plan> + Send + Sync>;

pub struct Trial<'a> {
    pub rig: &'a Rig,
    pub case: Case,
    pub rng: Rng,
    arena: Arena<'a>,
    plans: Vec<Plan>,
    /// Whether some item lies where no primitive could read or write it.
    unworkable: bool,
    /// What the current step leaves, and what the one before it left.
    leaves: Product,
    left: Product,
}

/// A step's last output and its counts, for the next step to read.
#[derive(Default)]
struct Product {
    output: Option<Output>,
    counts: Vec<(u32, Scalar<u32>)>,
}

struct Output {
    buffer: wgpu::Buffer,
    offset: u64,
    capacity: u32,
    item_bytes: usize,
    words: Vec<u32>,
}

/// For exercises.
impl Trial<'_> {
    /// `len` items of the case's shape.
    pub fn items<T: Element>(&mut self, len: u32) -> Vec<T> {
        self.rng.items(self.case.shape, len)
    }

    /// Any value.
    pub fn value<T: Element>(&mut self) -> T {
        self.rng.items(super::Shape::Uniform, 1)[0]
    }

    /// Makes this step's slices start at the binding alignment, as a `Kernel` needs.
    pub fn align_slices(&mut self) {
        (self.arena.aligned, self.left.output) = (true, None);
    }

    /// An input and its live items: what the previous step wrote, if that fits, or else new ones.
    pub fn input<T: Element>(&mut self, name: &'static str) -> (Slice<T>, Vec<T>) {
        let Some(output) = self.left.output.take_if(|left| left.item_bytes == size_of::<T>())
        else {
            let items = self.items(self.case.len);
            return (self.given(name, &items), items);
        };
        let items: Vec<T> = bytemuck::pod_collect_to_vec(&output.words);
        let slice = Slice::at(&output.buffer, output.offset, output.capacity);
        match self.left.counts.iter().find(|(count, _)| *count as usize == items.len()) {
            Some((_, count)) => (slice.with_len(count), items),
            None => (slice.take(items.len() as u32), items),
        }
    }

    /// An input of these items, with the case's kind of length.
    pub fn given<T: Element>(&mut self, name: &'static str, items: &[T]) -> Slice<T> {
        let (capacity, count) = self.extent(name, items.len() as u32);
        let slice = self.filled(name, Role::Input, capacity, items);
        count.map_or(slice.clone(), |count| slice.with_len(&count))
    }

    /// The numbers below the case's length, with its kind of length.
    pub fn indices(&mut self, name: &'static str) -> Indices {
        let (capacity, count) = self.extent(name, self.case.len);
        count.map_or(Indices::new(capacity), |count| Indices::new(capacity).with_len(&count))
    }

    /// An input of these items, with a host length.
    pub fn exactly<T: Element>(&mut self, name: &'static str, items: &[T]) -> Slice<T> {
        self.filled(name, Role::Input, items.len() as u32, items)
    }

    /// An input that goes with another of this capacity.
    pub fn companion<T: Element>(&mut self, name: &'static str, items: &[T], of: u32) -> Slice<T> {
        let slice = self.directions(name, items, of);
        self.with_idle_length(name, slice)
    }

    /// A companion that never has a GPU length, since a scatter would refuse that on its indices alone.
    pub fn directions<T: Element>(&mut self, name: &'static str, items: &[T], of: u32) -> Slice<T> {
        let capacity = of + self.slack();
        self.filled(name, Role::Companion, capacity, items)
    }

    /// An output with room for at least `needed` items. It must not change unless expected to.
    pub fn output<T: Element>(&mut self, name: &'static str, needed: u32) -> Slice<T> {
        let capacity = needed + self.slack();
        self.sized_output(name, capacity)
    }

    /// An output whose capacity matters.
    pub fn sized_output<T: Element>(&mut self, name: &'static str, capacity: u32) -> Slice<T> {
        let slice = self.filled(name, Role::Output, capacity, &[]);
        self.with_idle_length(name, slice)
    }

    /// An output that holds `items` beforehand.
    pub fn used_output<T: Element>(&mut self, name: &'static str, items: &[T]) -> Slice<T> {
        let slice = self.filled(name, Role::Input, items.len() as u32, items);
        self.with_idle_length(name, slice)
    }

    /// An output for `count` items, which is sometimes too small for them.
    pub fn short_output<T: Element>(&mut self, name: &'static str, count: usize) -> Slice<T> {
        let count = count as u32;
        let short = [0, count / 2, count.saturating_sub(1)];
        let ample = [count, count + 1, count + self.case.len];
        let capacities = if self.rng.one_in(5) { short } else { ample };
        let capacity = self.rng.pick(&capacities);
        self.sized_output(name, capacity)
    }

    /// A scalar that holds `value`.
    pub fn scalar<T: Element>(&mut self, name: &'static str, value: T) -> Scalar<T> {
        let scalar = self.place_scalar(name, Role::Input);
        self.unworkable |=
            !self.arena.store(scalar.buffer(), scalar.offset(), cast_slice(&[value]));
        scalar
    }

    /// A count that the primitive clamps to `most`, and so need not read if that is 0.
    pub fn at_most(&mut self, name: &'static str, count: u32, most: u32) -> Scalar<u32> {
        if most == 0 { self.place_scalar(name, Role::Input) } else { self.scalar(name, count) }
    }

    /// A scalar that must come to hold `expected`.
    pub fn result<T: Element>(&mut self, name: &'static str, expected: T) -> Scalar<T> {
        let scalar = self.place_scalar(name, Role::Output);
        self.expect_scalar(&scalar, expected);
        scalar
    }

    /// A result that counts an output's items, and may serve the next step as its length.
    pub fn count(&mut self, name: &'static str, expected: usize) -> Scalar<u32> {
        let scalar = self.result(name, expected as u32);
        self.leaves.counts.push((expected as u32, scalar.clone()));
        scalar
    }

    /// `slice` must come to start with `items`.
    pub fn expect<T: Element>(&mut self, slice: &Slice<T>, items: &[T]) {
        let (buffer, offset, capacity) = (slice.buffer().clone(), slice.offset(), slice.capacity());
        let (item_bytes, words) = (size_of::<T>(), cast_slice(items).to_vec());
        let fits = items.len() <= capacity as usize && self.arena.expect(&buffer, offset, &words);
        self.unworkable |= !fits && !items.is_empty();
        self.leaves.output = Some(Output { buffer, offset, capacity, item_bytes, words });
    }

    pub fn expect_scalar<T: Element>(&mut self, scalar: &Scalar<T>, value: T) {
        self.unworkable |=
            !self.arena.expect(scalar.buffer(), scalar.offset(), cast_slice(&[value]));
    }

    /// `slice` may come to hold anything.
    pub fn unspecified<T: Element>(&mut self, slice: &Slice<T>) {
        let words = slice.capacity() as usize * size_of::<T>() / 4;
        self.arena.excuse(slice.buffer(), slice.offset(), words);
    }

    /// A capacity and perhaps a GPU length, which come to `len` together.
    fn extent(&mut self, name: &'static str, len: u32) -> (u32, Option<Scalar<u32>>) {
        let (capacity, count) = match self.case.length {
            Length::Host => return (len, None),
            Length::Gpu(spare) => (len + spare, len),
            Length::Above(excess) => (len, len.saturating_add(excess)),
        };
        (capacity, Some(self.at_most(name, count, capacity)))
    }

    fn slack(&mut self) -> u32 {
        self.rng.pick(&[0, 0, 1, 5])
    }

    fn filled<T: Element>(
        &mut self,
        name: &'static str,
        role: Role,
        capacity: u32,
        items: &[T],
    ) -> Slice<T> {
        let item_words = size_of::<T>() as u32 / 4;
        let request = Request { name, role, item_words, capacity: Some(capacity) };
        let spot = self.arena.place(&self.case, request);
        let fits = items.len() <= spot.capacity as usize
            && self.arena.store(&spot.buffer, spot.offset, cast_slice(items));
        self.unworkable |= !fits && !items.is_empty();
        Slice::at(&spot.buffer, spot.offset, spot.capacity)
    }

    fn place_scalar<T: Element>(&mut self, name: &'static str, role: Role) -> Scalar<T> {
        let request = Request { name, role, item_words: size_of::<T>() as u32 / 4, capacity: None };
        let spot = self.arena.place(&self.case, request);
        Scalar::at(&spot.buffer, spot.offset)
    }

    /// Sometimes adds a GPU length, which outputs and companions ignore.
    fn with_idle_length<T: Element>(&mut self, name: &'static str, slice: Slice<T>) -> Slice<T> {
        let wanted = self.case.layout != Layout::Hostile && self.rng.one_in(4);
        if wanted { slice.with_len(&self.scalar(name, 1)) } else { slice }
    }
}

/// For whatever runs exercises.
impl<'a> Trial<'a> {
    pub fn new(rig: &'a Rig, case: Case) -> Self {
        let (plans, unworkable, leaves, left) = Default::default();
        let (rng, arena) = (Rng(case.seed), Arena::new(rig, case.seed));
        Self { rig, case, rng, arena, plans, unworkable, leaves, left }
    }

    /// Adds `exercise` to the submission, on dirty scratch memory, and returns its plan.
    ///
    /// If an argument is flawed, it may be refused by name instead. Nothing else is run then.
    pub fn step(&mut self, exercise: &Exercise) -> Option<Plan> {
        self.left = std::mem::take(&mut self.leaves);
        self.arena.aligned = false;
        match exercise(self) {
            Ok(plan) => {
                assert!(!self.unworkable, "accepted what cannot work\n{}", self.describe());
                self.plans.extend(self.rig.dirty_scratch(self.rng.word()));
                self.plans.push(plan.clone());
                Some(plan)
            }
            Err(error) => {
                let names = |name: &str| error.to_string().contains(&format!("`{name}"));
                let flawed = !self.arena.flaws.is_empty();
                let blamed = flawed && self.arena.spots.iter().any(|spot| names(spot.name));
                assert!(
                    blamed,
                    "refused for no flaw, or not by name: {error}\n{}",
                    self.describe()
                );
                self.plans.clear();
                None
            }
        }
    }

    /// Makes the next step start from new items, as `case` describes them.
    pub fn start_chain(&mut self, case: Case) {
        (self.case, self.leaves) = (case, Product::default());
    }

    /// Runs the steps, and compares every word of every buffer with what is expected.
    pub fn finish(mut self) {
        if self.plans.is_empty() {
            return;
        }
        self.arena.upload();
        let mut encoder = self.rig.encoder();
        if self.rig.metal.is_some() {
            self.rig.run(&Plan::from_iter(&self.plans)).unwrap();
        } else if self.rng.one_in(2) {
            self.plans.iter().for_each(|plan| plan.record(&mut encoder));
        } else {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            self.plans.iter().for_each(|plan| plan.record(&mut pass));
        }
        if let Err(difference) = self.arena.run(encoder) {
            panic!("{difference}\n{}", self.describe());
        }
    }

    fn describe(&self) -> String {
        format!("{:?}\n{:?}\nflaws: {:?}", self.case, self.rig.path, self.arena.flaws)
    }
}

/// Fills one item more than the output that it declares.
#[test]
#[should_panic(expected = "1 words are wrong, from word 10 of `output`")]
fn a_stray_write_fails_the_trial() {
    let rig = super::Path::PLAIN.rig();
    let fill =
        upsweep::Transform::<u32>::new(rig.context(), upsweep::Map::wgsl("return x;")).unwrap();
    let stray: Exercise = Box::new(move |t| {
        let output = t.sized_output::<u32>("output", 10);
        t.expect(&output, &Vec::from_iter(0..10));
        fill.bind(Indices::new(11), &Slice::at(output.buffer(), output.offset(), 11)).plan()
    });
    rig.check(Case::of(0), &stray);
}
