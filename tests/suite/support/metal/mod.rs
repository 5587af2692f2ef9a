//! A model of Metal, which runs a kernel's MSL on the CPU.
//!
//! wgpu's `noop` back end validates the work and holds the buffers, and clang stands in for Apple's
//! compiler. Workgroups run one at a time, in any order, with 32 lanes and no textures.

mod compile;

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;

use upsweep::Plan;
use upsweep::wgpu::hal::Device as _;
use upsweep::wgpu::hal::api::Noop;
use upsweep::wgpu::{self, Buffer};

use self::compile::Kernel;
use super::Rng;

/// The order in which a dispatch's workgroups run, and the subgroups of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Forward,
    Backward,
    Shuffled,
}

/// What thread 0 did, over all the workgroups of a dispatch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Cost {
    pub barriers: u64,
    pub atomic_loads: u64,
}

#[repr(C)]
struct Workgroup {
    kernel: *const c_void,
    buffers: *const *mut u8,
    id: [u32; 3],
    threads: u32,
    last_subgroup_first: bool,
}

type RunWorkgroup = unsafe extern "C" fn(&Workgroup, &mut Cost) -> *const c_char;

/// A group and a binding, with the buffer and the bytes that they stand for.
type Binding = ([u32; 2], Buffer, std::ops::Range<u64>);

pub struct Metal {
    device: wgpu::Device,
    /// Browsers zero the workgroup memory of every kernel.
    is_browser: bool,
    order: Mutex<Order>,
    costs: Mutex<Vec<(String, Cost)>>,
}

impl Metal {
    pub(super) fn new(device: &wgpu::Device, is_browser: bool) -> Self {
        let is_backward = std::env::var_os("UPSWEEP_BACKWARD").is_some();
        let order = if is_backward { Order::Backward } else { Order::Forward };
        let (order, costs) = (Mutex::new(order), Mutex::default());
        Self { device: device.clone(), is_browser, order, costs }
    }

    pub fn set_order(&self, order: Order) {
        *self.order.lock().unwrap() = order;
    }

    /// The label and the cost of each dispatch since the last call.
    pub fn take_costs(&self) -> Vec<(String, Cost)> {
        std::mem::take(&mut self.costs.lock().unwrap())
    }

    /// Does the work of a plan that has just been submitted to the device.
    pub(super) fn run(&self, plan: &Plan) {
        for (step, inside) in plan.steps().zip(plan.insides()) {
            let grid = step.workgroups.unwrap_or_else(|| {
                let (buffer, at) = inside.indirect.unwrap();
                // SAFETY: wgpu has checked that three aligned words lie there.
                unsafe { *self.address(buffer, at).cast() }
            });
            let kernel = Kernel::of(inside.source, inside.needs_zeros || self.is_browser);
            self.dispatch(&step.label, kernel, &inside.buffers, grid);
        }
    }

    /// The same for a shader that plain wgpu has dispatched, on bindings 0, 1 and so on of group 0.
    pub(super) fn run_wgsl(&self, source: &str, buffers: &[&Buffer], groups: u32) {
        let bind = |(k, &buffer): (u32, &&Buffer)| ([0, k], buffer.clone(), 0..buffer.size());
        let bindings = Vec::from_iter((0..).zip(buffers).map(bind));
        self.dispatch("a test's shader", Kernel::of(source, true), &bindings, [groups, 1, 1]);
    }

    fn dispatch(&self, label: &str, kernel: &Kernel, bindings: &[Binding], [x, y, z]: [u32; 3]) {
        let Kernel { library, module } = kernel;
        let (mut buffers, mut sizes) = (Vec::new(), Vec::new());
        for (_, global) in module.global_variables.iter() {
            let place = global.binding.map(|at| [at.group, at.binding]);
            let bound = bindings.iter().find(|(at, ..)| Some(*at) == place);
            let address = bound.map(|(_, buffer, bytes)| self.address(buffer, bytes.start));
            buffers.push(address.unwrap_or_default());
            if module.types[global.ty].inner.is_dynamically_sized(&module.types) {
                sizes.push(bound.map_or(0, |(.., bytes)| (bytes.end - bytes.start) as u32));
            }
        }
        buffers.push(sizes.as_mut_ptr().cast());

        let [threads, 1, 1] = module.entry_points[0].workgroup_size else {
            panic!("the workgroups of {label} have more than one dimension")
        };
        let (order, mut rng, mut cost) = (*self.order.lock().unwrap(), Rng(1), Cost::default());
        let mut ids = Vec::from_iter((0..x * y * z).map(|k| [k % x, k / x % y, k / x / y]));
        match order {
            Order::Forward => {}
            Order::Backward => ids.reverse(),
            Order::Shuffled => ids.sort_by_cached_key(|_| rng.word()),
        }
        // SAFETY: The types are those of `threads.cpp`, and naga keeps each index within its binding.
        unsafe {
            let run = library.get::<RunWorkgroup>(b"run_workgroup").unwrap();
            let (kernel, buffers) = (*library.get(b"run_thread").unwrap(), buffers.as_ptr());
            for id in ids {
                let last_subgroup_first =
                    order == Order::Backward || (order == Order::Shuffled && rng.one_in(2));
                let group = Workgroup { kernel, buffers, id, threads, last_subgroup_first };
                let fault = run(&group, &mut cost);
                assert!(fault.is_null(), "{label}, {order:?}, {id:?}: {:?}", CStr::from_ptr(fault));
            }
        }
        self.costs.lock().unwrap().push((label.into(), cost));
    }

    /// Where the `noop` back end keeps a byte of `buffer`.
    fn address(&self, buffer: &Buffer, byte: u64) -> *mut u8 {
        // SAFETY: That back end's buffers are plain memory, which mapping leaves as it is.
        unsafe {
            let device = self.device.as_hal::<Noop>().unwrap();
            let mapped = device.map_buffer(&buffer.as_hal::<Noop>().unwrap(), byte..buffer.size());
            mapped.unwrap().ptr.as_ptr()
        }
    }
}
