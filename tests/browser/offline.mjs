// Usage: node offline.mjs FOLDER DAWN, or deno run offline.mjs FOLDER
//
// Compiles a folder of shaders with no browser: in Deno, or by the npm package `webgpu` at DAWN.

import { readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import { compiler } from "./page/compile.mjs";

const [folder, dawn] = process.argv.slice(2);
const gpu = dawn ? (await import(`${dawn}/index.js`)).create(["backend=null"]) : navigator.gpu;
const errorIn = await compiler(gpu);

const names = readdirSync(folder).filter((name) => name.endsWith(".wgsl"));
let compiled = 0;
for (const name of names) {
  const error = await errorIn(readFileSync(`${folder}/${name}`, "utf8"));
  if (error) console.log(`FAILED ${name}\n${error}`);
  else compiled++;
}
console.log(`${compiled} of ${names.length} shaders compile`);
process.exit(compiled > 0 && compiled === names.length ? 0 : 1);
