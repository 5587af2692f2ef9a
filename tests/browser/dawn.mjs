// Usage: node dawn.mjs [--dawn=FLAG]... checks [FILTER]
//        node dawn.mjs [--dawn=FLAG]... bench [ARGUMENT OF gpu_time]...
//
// Runs the wasm builds in Dawn, which is Chrome's WebGPU. `scripts/dawn` puts them beside this file.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import "./disguise.mjs";

const isFlag = (arg) => arg.startsWith("--dawn=");
const [command, ...args] = process.argv.slice(2).filter((arg) => !isFlag(arg));

function fail(message) {
  console.error(message);
  process.exit(1);
}

// Dawn keeps only the last value of a flag, so lists are joined. It would round timestamps to 65 µs.
const flags = new Map([["disable-dawn-features", "timestamp_quantization"]]);
for (const arg of process.argv.filter(isFlag)) {
  const [, name, value] = arg.split("=");
  flags.set(name, flags.has(name) ? `${flags.get(name)},${value}` : value);
}

const dawn = createRequire(import.meta.url)("./dawn.node");
const navigator = { gpu: dawn.create([...flags].map((flag) => flag.join("="))) };
// wgpu looks for a window.
Object.assign(globalThis, dawn.globals, { Window: class {} });
Object.defineProperty(globalThis, "navigator", { value: navigator });
GPUSupportedFeatures.prototype.values ??= function () {
  return [...this].values();
};

// The checks replace `adapterInfo` on the prototype, where a browser has it.
const infos = new WeakMap();
const devices = [];
const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = async function (descriptor) {
  const device = await requestDevice.call(this, descriptor);
  infos.set(device, device.adapterInfo);
  delete device.adapterInfo;
  devices.push(new WeakRef(device));
  return device;
};
Object.defineProperty(GPUDevice.prototype, "adapterInfo", {
  configurable: true,
  get() {
    return infos.get(this);
  },
});

// Only a collection frees a dropped buffer, and Node cannot see how much memory those hold.
setFlagsFromString("--expose-gc");
setInterval(runInNewContext("gc"), 1000).unref();

async function load(name) {
  const module = await import(`./${name}.js`);
  module.initSync({ module: readFileSync(new URL(`${name}_bg.wasm`, import.meta.url)) });
  return module;
}

async function checks() {
  const counts = { "/passed": 0, "/failed": 0 };
  globalThis.post = (url, body) => {
    if (url === "/crashed") fail(`the checks crashed: ${body}`);
    counts[url]++;
    console.log(url === "/passed" ? "ok    " : "FAILED", body);
  };
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) fail("Dawn found no adapter; install a Vulkan, Metal or DirectX 12 driver");
  console.log(`on ${adapter.info.device}, ${adapter.info.description}`);
  await (await load("checks")).run_checks(args.join(" "), true);
  console.log(`dawn: ${counts["/passed"]} passed, ${counts["/failed"]} failed`);
  return counts["/passed"] > 0 && counts["/failed"] === 0;
}

async function bench() {
  await (await load("bench")).run_bench(args);
  return true;
}

const run = { checks, bench }[command] ?? fail("the command must be `checks` or `bench`");
const passed = await run().catch((error) => fail(error.message));
// A driver may crash if the process ends while it still has work.
await Promise.allSettled(devices.map((device) => device.deref()?.queue.onSubmittedWorkDone()));
process.exit(passed ? 0 : 1);
