//! Buffers with a model of every word in them, before and after the work.

use std::ops::Range;
use std::sync::mpsc;

use upsweep::wgpu::{self, BufferUsages};

use super::rig::buffer;
use super::{Case, Layout, Rig, Rng};

/// What an argument is for, which limits the flaws that a hostile layout may give it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its capacity is part of the question.
    Input,
    Companion,
    Output,
}

/// What is asked of the arena.
#[derive(Clone, Copy)]
pub struct Request {
    pub name: &'static str,
    pub role: Role,
    pub item_words: u32,
    /// `None` for a scalar.
    pub capacity: Option<u32>,
}

/// Where an argument lies.
#[derive(Clone)]
pub struct Spot {
    pub name: &'static str,
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub capacity: u32,
}

struct Block {
    buffer: wgpu::Buffer,
    before: Vec<u32>,
    after: Vec<u32>,
    /// Words from here on belong to no argument.
    used: u32,
}

pub struct Arena<'a> {
    rig: &'a Rig,
    rng: Rng,
    blocks: Vec<Block>,
    /// The block that arguments share, in the layouts that have one.
    pool: Option<usize>,
    unspecified: Vec<(usize, Range<usize>)>,
    pub spots: Vec<Spot>,
    /// Whether slices start at the binding alignment, whatever the layout.
    pub aligned: bool,
    /// What the hostile layout has done to which argument.
    pub flaws: Vec<(&'static str, Flaw)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    Usage(BufferUsages),
    Misaligned,
    PastTheEnd,
    FarAway,
    Short,
    Destroyed,
    Foreign,
    /// Straight after another argument.
    Beside,
    /// So many words into another argument.
    Over(u32),
}

const FLAWS: [Flaw; 14] = [
    Flaw::Usage(BufferUsages::VERTEX),
    Flaw::Usage(BufferUsages::UNIFORM),
    Flaw::Usage(BufferUsages::STORAGE.union(BufferUsages::UNIFORM).union(BufferUsages::INDIRECT)),
    Flaw::Misaligned,
    Flaw::PastTheEnd,
    Flaw::FarAway,
    Flaw::Short,
    Flaw::Destroyed,
    Flaw::Foreign,
    Flaw::Beside,
    Flaw::Over(0),
    Flaw::Over(0),
    Flaw::Over(1),
    Flaw::Over(64),
];

/// The guard words after an argument.
const MARGIN: u32 = 19;

impl Request {
    fn words(self) -> u32 {
        self.item_words * self.capacity.unwrap_or(1)
    }
}

impl<'a> Arena<'a> {
    pub fn new(rig: &'a Rig, seed: u64) -> Self {
        let (blocks, pool, unspecified, spots, flaws) = Default::default();
        Self { rig, rng: Rng(!seed), blocks, pool, unspecified, spots, aligned: false, flaws }
    }

    pub fn place(&mut self, case: &Case, request: Request) -> Spot {
        let is_scalar = request.capacity.is_none();
        let lead = self.rng.pick(&[0, 1, 3, 7, 64, 67]);
        let binding = self.rig.context().alignment() as u32 / 4;
        let aligned = self.aligned && !is_scalar;
        let aligned_lead = if aligned { lead % 3 * binding } else { lead * request.item_words };
        let pool_words = 40 * case.len + 100_000;
        let spot = match case.layout {
            Layout::Counters if is_scalar => self.in_pool(request, 1, 256),
            Layout::Apart | Layout::Counters => self.alone(request, aligned_lead, MARGIN),
            Layout::Unaligned if aligned => self.alone(request, aligned_lead, MARGIN),
            Layout::Packed if aligned => self.in_pool(request, binding, pool_words),
            Layout::Unaligned => self.alone(request, lead | 1, MARGIN),
            Layout::Pooled if !is_scalar => self.in_pool(request, binding, pool_words),
            Layout::Pooled | Layout::Packed => self.in_pool(request, 1, pool_words),
            Layout::Hostile if self.rng.one_in(4) => self.flawed(request),
            Layout::Hostile => self.alone(request, aligned_lead, 2 * request.words() + 100),
        };
        self.spots.push(spot.clone());
        spot
    }

    fn alone(&mut self, request: Request, lead: u32, margin: u32) -> Spot {
        let block = self.block(lead + request.words() + margin, BufferUsages::STORAGE);
        self.at(block, lead, request)
    }

    fn in_pool(&mut self, request: Request, alignment: u32, pool_words: u32) -> Spot {
        let start = |block: &Block| block.used.next_multiple_of(alignment);
        let fits = |block: &Block| start(block) + request.words() <= block.before.len() as u32;
        let pool = match self.pool.filter(|&pool| fits(&self.blocks[pool])) {
            Some(pool) => pool,
            None => self.block(pool_words + request.words(), BufferUsages::STORAGE),
        };
        self.pool = Some(pool);
        self.at(pool, start(&self.blocks[pool]), request)
    }

    fn flawed(&mut self, request: Request) -> Spot {
        let flaw = self.rng.pick(&FLAWS);
        self.flaws.push((request.name, flaw));
        let other = (!self.spots.is_empty()).then(|| self.rng.pick(&self.spots));
        let other = other.and_then(|spot| self.find(&spot.buffer, spot.offset, 0));
        let mut spot = self.alone(request, 0, MARGIN);
        let size = spot.buffer.size();
        match (flaw, other) {
            (Flaw::Usage(usage), _) => {
                let block = self.block(request.words() + MARGIN, usage);
                spot = self.at(block, 0, request);
            }
            (Flaw::Misaligned, _) => spot.offset = self.rng.pick(&[1, 2, 3, 6]),
            (Flaw::PastTheEnd, _) => spot.offset = u64::from(MARGIN + self.rng.below(3)) * 4,
            (Flaw::FarAway, _) => spot.offset = self.rng.pick(&[size + 4, 1 << 32, u64::MAX - 3]),
            (Flaw::Short, _) if request.role != Role::Input => {
                spot.capacity = self.rng.pick(&[0, spot.capacity / 2, spot.capacity.max(1) - 1]);
            }
            (Flaw::Destroyed, _) => {
                spot.buffer = buffer(self.rig.device(), size, BufferUsages::STORAGE);
                spot.buffer.destroy();
            }
            (Flaw::Foreign, _) => {
                spot.buffer = buffer(self.rig.stranger(), size, BufferUsages::STORAGE);
            }
            // Inputs never lie over each other, since each must hold its own items.
            (Flaw::Over(words), Some((block, other))) if request.role == Role::Output => {
                spot = self.at(block, other.start as u32 + words, request);
            }
            (Flaw::Over(_) | Flaw::Beside, Some((block, _))) => {
                spot = self.at(block, self.blocks[block].used, request);
            }
            _ => {}
        }
        spot
    }

    /// A new buffer full of one random guard word.
    fn block(&mut self, words: u32, usage: BufferUsages) -> usize {
        let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let buffer = buffer(self.rig.device(), u64::from(words) * 4, usage);
        let before = [self.rng.word()].repeat(words as usize);
        self.blocks.push(Block { buffer, after: before.clone(), before, used: 0 });
        self.blocks.len() - 1
    }

    fn at(&mut self, block: usize, word: u32, request: Request) -> Spot {
        let Block { buffer, used, .. } = &mut self.blocks[block];
        *used = (word + request.words()).max(*used);
        let (offset, capacity) = (u64::from(word) * 4, request.capacity.unwrap_or(1));
        Spot { name: request.name, buffer: buffer.clone(), offset, capacity }
    }

    /// The block and the words in it, if they exist.
    fn find(&self, buffer: &wgpu::Buffer, at: u64, words: usize) -> Option<(usize, Range<usize>)> {
        let block = self.blocks.iter().rposition(|block| block.buffer == *buffer)?;
        let start = usize::try_from(at / 4).ok().filter(|_| at.is_multiple_of(4))?;
        (start + words <= self.blocks[block].before.len()).then_some((block, start..start + words))
    }

    /// Has `words` there before the work and after it. Returns whether the place exists.
    pub fn store(&mut self, buffer: &wgpu::Buffer, offset: u64, words: &[u32]) -> bool {
        let Some((block, range)) = self.find(buffer, offset, words.len()) else { return false };
        self.blocks[block].before[range].copy_from_slice(words);
        self.expect(buffer, offset, words)
    }

    /// Expects `words` there after the work. Returns whether the place exists.
    pub fn expect(&mut self, buffer: &wgpu::Buffer, offset: u64, words: &[u32]) -> bool {
        let Some((block, range)) = self.find(buffer, offset, words.len()) else { return false };
        self.blocks[block].after[range].copy_from_slice(words);
        true
    }

    /// Accepts anything in these words after the work.
    pub fn excuse(&mut self, buffer: &wgpu::Buffer, offset: u64, words: usize) {
        self.unspecified.extend(self.find(buffer, offset, words));
    }

    /// Fills every buffer with what it holds before the work.
    pub fn upload(&self) {
        for Block { buffer, before, .. } in &self.blocks {
            self.rig.queue().write_buffer(buffer, 0, bytemuck::cast_slice(before));
        }
    }

    /// Submits `encoder`, and describes the first word that is not as expected.
    pub fn run(&mut self, mut encoder: wgpu::CommandEncoder) -> Result<(), String> {
        let (device, queue) = (self.rig.device(), self.rig.queue());
        let size = self.blocks.iter().map(|block| block.buffer.size()).sum();
        let staging = buffer(device, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut end = 0;
        for Block { buffer, .. } in &self.blocks {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, end, buffer.size());
            end += buffer.size();
        }
        queue.submit([encoder.finish()]);
        let (sender, receiver) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |mapped| sender.send(mapped).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap().unwrap();

        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).unwrap());
        let mut rest = &words[..];
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let actual = rest.split_off(..block.after.len()).unwrap();
            for (_, range) in self.unspecified.iter().filter(|(block, _)| *block == index) {
                block.after[range.clone()].copy_from_slice(&actual[range.clone()]);
            }
            if actual != block.after {
                return Err(difference(block, actual, &self.spots));
            }
        }
        Ok(())
    }
}

fn difference(block: &Block, actual: &[u32], spots: &[Spot]) -> String {
    let wrong: Vec<usize> = (0..actual.len()).filter(|&k| actual[k] != block.after[k]).collect();
    let (first, shown) = (wrong[0], wrong[0]..actual.len().min(wrong[0] + 6));
    let distance = |spot: &Spot| first as i64 - (spot.offset / 4) as i64;
    let here = spots.iter().filter(|spot| spot.buffer == block.buffer);
    let place = here
        .min_by_key(|spot| (distance(spot) < 0, distance(spot).abs()))
        .map(|spot| format!("{} of `{}` ({} items)", distance(spot), spot.name, spot.capacity));
    format!(
        "{} words are wrong, from word {}\n   found {:08x?}\nexpected {:08x?}\n  before {:08x?}",
        wrong.len(),
        place.unwrap_or_else(|| format!("{first} of a buffer that is no argument")),
        &actual[shown.clone()],
        &block.after[shown.clone()],
        &block.before[shown],
    )
}
