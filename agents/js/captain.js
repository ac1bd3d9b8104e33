// Runs a Skyenv captain from its plain weights. Every name and scale comes from that file.

const FORMAT = 1;
const TOLERANCE = 1e-3; // far above what processors differ by

export class CaptainError extends Error {
  name = "CaptainError";
}

export class Captain {
  #layers;
  #names;
  #questions;
  #signed;

  constructor(weights) {
    const plain = parse(weights);
    if (plain?.kind !== "skyenv captain") {
      fail("this is not a captain's plain weights; `skyenv export` writes them as captain.json");
    }
    if (plain.format !== FORMAT) {
      fail(`this is captain format ${plain.format}, and this loader reads ${FORMAT}; upgrade it`);
    }
    for (const key of ["features", "actions", "signed", "layers", "test_vectors"]) {
      if (!Array.isArray(plain[key]) || !plain[key].length) fail(`this captain is damaged: it has no list of ${key}`);
    }
    this.features = plain.features;
    this.actions = plain.actions;
    this.#names = new Set(this.features.map((feature) => feature?.name));
    this.#questions = Object.entries(plain.questions ?? fail("this captain has no questions"));
    this.#signed = new Set(plain.signed);
    this.#layers = readLayers(plain.layers, this.features.length, this.actions.length);
    for (const vector of plain.test_vectors) {
      const found = this.run(vector?.observation, vector?.action_mask);
      if (!found.every((chance, n) => Math.abs(chance - vector.probabilities?.[n]) <= TOLERANCE)) {
        fail("this captain is damaged: it fails its own test vectors");
      }
    }
  }

  observe(situation) {
    const unknown = Object.keys(situation ?? {}).filter((name) => !this.#names.has(name));
    const missing = [...this.#names].filter((name) => situation?.[name] === undefined);
    if (unknown.length || missing.length) {
      fail(`the situation has ${[listed("unknown", unknown), listed("missing", missing)]
        .filter(Boolean).join("; and ")}`);
    }
    return Float32Array.from(this.features, ({ name, scale }) => {
      const quantity = situation[name];
      if (!Number.isSafeInteger(quantity) && !(scale === 1 && typeof quantity === "boolean")) {
        fail(`${name} must be a whole number, not yet scaled, and is ${shown(quantity)}`);
      }
      if (scale === 1 && Number(quantity) !== 0 && Number(quantity) !== 1) {
        fail(`${name} is a flag, so it must be 0, 1, true or false, and is ${quantity}`);
      }
      if (quantity < 0 && !this.#signed.has(name)) fail(`${name} must be at least 0, not ${quantity}`);
      return quantity / scale;
    });
  }

  mask(legal) {
    if (!Array.isArray(legal)) fail("the legal orders must be a list of names");
    const mask = new Int8Array(this.actions.length);
    for (const order of legal) {
      const action = this.actions.indexOf(order);
      if (action < 0) fail(`unknown order ${shown(order)}; choose from ${this.actions.join(", ")}`);
      mask[action] = 1;
    }
    return mask;
  }

  run(observation, mask) {
    if (observation?.length !== this.features.length || mask?.length !== this.actions.length) {
      fail(`expected ${this.features.length} features and a mask of ${this.actions.length}`);
    }
    if (!mask.some(Boolean)) fail("at least one order must be legal");
    const last = this.#layers.at(-1);
    let flowing = Float64Array.from(observation);
    for (const layer of this.#layers) flowing = apply(layer, flowing, layer === last ? -Infinity : 0);
    const best = Math.max(...flowing.filter((_, action) => mask[action]));
    const shares = flowing.map((logit, action) => (mask[action] ? Math.exp(logit - best) : 0));
    const total = shares.reduce((sum, share) => sum + share);
    if (!Number.isFinite(total)) fail("the observation and the weights must be finite numbers");
    return shares.map((share) => share / total);
  }

  probabilities(situation, legal) {
    const mask = this.mask(legal);
    const chances = this.run(this.observe(situation), mask);
    this.#checkQuestion(situation, legal);
    const pairs = this.actions.map((order, action) => [order, chances[action]]);
    return Object.fromEntries(pairs.filter((_, action) => mask[action]));
  }

  decide(situation, legal, random) {
    if (typeof random !== "function") fail("give a source of random numbers, such as Math.random");
    const chances = Object.entries(this.probabilities(situation, legal));
    let left = random();
    if (!(typeof left === "number" && left >= 0 && left < 1)) {
      fail(`the random source must give a number from 0 to under 1, not ${shown(left)}`);
    }
    const possible = chances.filter(([, chance]) => chance > 0);
    return (possible.find(([, chance]) => (left -= chance) < 0) ?? possible.at(-1))[0];
  }

  // A network would answer a muddled question without complaint.
  #checkQuestion(situation, legal) {
    const asked = this.#questions.filter(([flag]) => situation[flag]);
    if (asked.length !== 1) {
      fail(`exactly one of ${this.#questions.map(([flag]) => flag).join(", ")} must be 1`);
    }
    const [[flag, answers]] = asked;
    const stray = legal.find((order) => !answers.includes(order));
    if (stray) fail(`${stray} is no answer to ${flag}`);
  }
}

function parse(weights) {
  if (weights instanceof Promise) fail("these weights are a promise; await it first");
  const isBytes = weights instanceof ArrayBuffer || ArrayBuffer.isView(weights);
  const text = isBytes ? new TextDecoder().decode(weights) : weights;
  if (typeof text !== "string") return text;
  try {
    return JSON.parse(text.trimStart()); // which also drops a byte-order mark
  } catch (error) {
    fail(`this is not whole JSON: ${error.message}`);
  }
}

function readLayers(layers, inputs, outputs) {
  const read = layers.map((layer, depth) => {
    const { weights, biases } = layer ?? {};
    const width = inputs;
    inputs = biases?.length;
    const fits = Array.isArray(weights) && Array.isArray(biases) && weights.length === inputs;
    if (!fits || weights.some((row) => row?.length !== width)) {
      fail(`this captain is damaged: layer ${depth} has the wrong shape`);
    }
    return { weights: Float32Array.from(weights.flat()), biases: Float32Array.from(biases) };
  });
  if (inputs !== outputs) fail("this captain is damaged: its last layer does not fit its actions");
  return read;
}

function apply({ weights, biases }, inputs, floor) {
  const outputs = new Float64Array(biases.length);
  for (let row = 0, at = 0; row < outputs.length; row++) {
    let sum = biases[row];
    for (let column = 0; column < inputs.length; column++) sum += weights[at++] * inputs[column];
    outputs[row] = Math.max(floor, sum);
  }
  return outputs;
}

function listed(fault, names) {
  const more = names.length > 8 ? ` and ${names.length - 8} more` : "";
  return names.length ? `${fault} quantities: ${names.slice(0, 8).join(", ")}${more}` : "";
}

function shown(value) {
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

function fail(message) {
  throw new CaptainError(message);
}
