// The JavaScript loader's size, agreement with Python and speed.
// Usage: skyenv export admiral --cases 10000 && node benchmarks/javascript.mjs export

import { readFileSync, statSync } from "node:fs";
import { Captain } from "../agents/js/captain.js";

const read = (name) => readFileSync(`${process.argv[2]}/${name}`, "utf8");
const began = performance.now();
const captain = new Captain(read("captain.json"));
const loaded = performance.now() - began;
const { cases } = JSON.parse(read("cases.json"));

const times = cases.map(({ situation, legal }) => {
  const start = performance.now();
  captain.decide(situation, legal, Math.random);
  return performance.now() - start;
});
times.sort((first, second) => first - second);

let worst = 0;
for (const { situation, legal, probabilities } of cases) {
  const found = captain.run(captain.observe(situation), captain.mask(legal));
  worst = Math.max(worst, ...found.map((chance, n) => Math.abs(chance - probabilities[n])));
}

const at = (share) => times[Math.floor(share * times.length)].toFixed(3);
console.log(`${statSync(new URL("../agents/js/captain.js", import.meta.url)).size} bytes`);
console.log(`Loads in ${loaded.toFixed(0)} ms; decides in ${at(0.5)} ms, and 99% in ${at(0.99)} ms`);
console.log(`Greatest difference from Python in ${cases.length} cases: ${worst.toExponential(1)}`);
