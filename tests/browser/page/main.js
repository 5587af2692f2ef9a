// Runs the Rust checks, compiles the shaders that the runner offers, and posts every result.

import init, { run_checks } from "./checks.js";
import "./disguise.mjs";
import { compiler } from "./compile.mjs";

const text = async (url) => (await fetch(url)).text();

// Synchronous, so that a panic's message is out before the module aborts.
globalThis.post = (url, body) => {
  const request = new XMLHttpRequest();
  request.open("POST", url, false);
  request.send(body);
};

// wgpu 31 names limits that Firefox 147 does not know, which would refuse it any device.
const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = function (descriptor = {}) {
  const known = Object.entries(descriptor.requiredLimits ?? {}).filter(([name]) => name in this.limits);
  return requestDevice.call(this, { ...descriptor, requiredLimits: Object.fromEntries(known) });
};

async function compileShaders(names) {
  const errorIn = await compiler(navigator.gpu);
  let compiled = 0;
  for (const [index, name] of names.entries()) {
    const source = await text(`/shaders/${index}`);
    // Extensions of native wgpu.
    if (/binding_array|\b[uif]64\b|\bf16\b/.test(source.replace(/\/\/.*/g, ""))) continue;
    const error = await errorIn(source);
    if (error) post("/failed", `${name}\n${error}`);
    else compiled++;
  }
  post("/passed", `${compiled} shaders of the native tests compile`);
}

try {
  await init({ module_or_path: "/checks.wasm" });
  const shaders = await text("/shaders");
  if (shaders) await compileShaders(shaders.split("\n"));
  await run_checks(await text("/filter"), navigator.userAgent.includes("Chrome"));
  post("/done");
} catch (error) {
  post("/crashed", `${error}\n${error.stack}`);
}
