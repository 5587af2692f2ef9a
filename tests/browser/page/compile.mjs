// Has a WebGPU implementation judge shaders. Chrome's checks that barriers are in uniform control
// flow, which naga does not.

// What src/runtime/shader/module.rs puts before a shader that uses subgroups.
const DIRECTIVES = "enable subgroups; diagnostic(off, subgroup_uniformity); ";

// Returns a function from a shader's source to what is wrong with it, if anything.
export async function compiler(gpu) {
  const adapter = await gpu.requestAdapter();
  const requiredFeatures = ["subgroups"].filter((feature) => adapter.features.has(feature));
  const device = await adapter.requestDevice({ requiredFeatures });
  return async (source) => {
    const usesSubgroups = /\bsubgroup[A-Z]\w*\(|@builtin\(\w*subgroup/.test(source.replace(/\/\/.*/g, ""));
    device.pushErrorScope("validation");
    device.createShaderModule({ code: (usesSubgroups ? DIRECTIVES : "") + source });
    return (await device.popErrorScope())?.message;
  };
}
