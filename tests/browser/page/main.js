// Runs the Rust checks, compiles the shaders that the runner offers, and posts every result.

import init, { run_checks } from "./checks.js";

// What src/runtime/shader.rs puts before a shader that uses subgroups.
const DIRECTIVES = "enable subgroups; diagnostic(off, subgroup_uniformity); ";

const text = async (url) => (await fetch(url)).text();

// Synchronous, so that a panic's message is out before the module aborts.
globalThis.post = (url, body) => {
  const request = new XMLHttpRequest();
  request.open("POST", url, false);
  request.send(body);
};

// Browsers check that barriers are in uniform control flow, and naga does not.
async function compileShaders(names) {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });
  let compiled = 0;
  for (const [index, name] of names.entries()) {
    const source = await text(`/shaders/${index}`);
    const code = source.replace(/\/\/.*/g, "");
    // Arrays of buffers are an extension of native wgpu.
    if (code.includes("binding_array")) continue;
    const directives = /\bsubgroup[A-Z]\w*\(|@builtin\(\w*subgroup/.test(code) ? DIRECTIVES : "";
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code: directives + source });
    const [{ messages }, error] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
    if (error || messages.some(({ type }) => type === "error")) {
      post("/failed", `${name}\n${error?.message ?? messages[0].message}`);
    } else {
      compiled++;
    }
  }
  post("/passed", `${compiled} shaders of the native tests compile`);
}

try {
  await init({ module_or_path: "/checks.wasm" });
  const shaders = await text("/shaders");
  if (shaders) await compileShaders(shaders.split("\n"));
  await run_checks(await text("/filter"));
  post("/done");
} catch (error) {
  post("/crashed", error.stack ?? error);
}
