//! wgpu's arguments of indirect draws and dispatches, as items.

use crate::element;
use crate::wgpu::util::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs};

element!(DrawIndirectArgs { vertex_count, instance_count, first_vertex, first_instance });
element!(DrawIndexedIndirectArgs {
    index_count,
    instance_count,
    first_index,
    base_vertex,
    first_instance
});
element!(DispatchIndirectArgs { x, y, z });
