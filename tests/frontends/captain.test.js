// Run by test_javascript.py, which puts an export of the admiral in $EXPORTED.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as ort from "onnxruntime-web";
import { Captain, CaptainError } from "../../agents/js/captain.js";

const read = (name, encoding) => readFileSync(`${process.env.EXPORTED}/${name}`, encoding);
const text = read("captain.json", "utf8");
const captain = new Captain(text);
const { cases } = JSON.parse(read("cases.json", "utf8"));
const { situation, legal } = cases[0];

function assertClose(found, wanted) {
  assert.equal(found.length, wanted.length);
  wanted.forEach((chance, n) => assert.ok(Math.abs(found[n] - chance) < 1e-5, `${found[n]} ${chance}`));
}

function refuses(use, words) {
  assert.throws(use, (error) => error instanceof CaptainError && words.test(error.message));
}

test("it agrees with Python on every recorded decision", () => {
  assert.equal(cases.length, 10000);
  for (const each of cases) {
    assert.deepEqual([...captain.observe(each.situation)], each.observation);
    assert.deepEqual([...captain.mask(each.legal)], each.action_mask);
    assertClose(captain.run(each.observation, each.action_mask), each.probabilities);
    assert.equal(captain.decide(each.situation, each.legal.toReversed(), () => each.luck), each.order);
  }
});

test("onnxruntime-web runs the file as the manual specifies it", async () => {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(read("captain.onnx"));
  const some = cases.slice(0, 500);
  const tensor = (type, key) =>
    new ort.Tensor(type, some.flatMap((each) => each[key]), [some.length, some[0][key].length]);
  const { probabilities } = await session.run({
    observation: tensor("float32", "observation"),
    action_mask: tensor("int8", "action_mask"),
  });
  assertClose(probabilities.data, some.flatMap((each) => each.probabilities));
});

test("either end of the random numbers gives a legal order", () => {
  for (const each of cases.slice(0, 200)) {
    for (const luck of [0, 1 - 2 ** -53]) {
      assert.ok(each.legal.includes(captain.decide(each.situation, each.legal, () => luck)));
    }
  }
});

test("weights may be parsed, bytes or have a byte-order mark, and flags may be booleans", () => {
  const wanted = captain.probabilities(situation, legal);
  assert.deepEqual(Object.keys(wanted), legal);
  for (const weights of [JSON.parse(text), read("captain.json"), `\ufeff${text}`]) {
    const flagged = { ...situation, at_sea: Boolean(situation.at_sea) };
    assert.deepEqual(new Captain(weights).probabilities(flagged, legal), wanted);
  }
});

test("a bad question is an error that names the cause", () => {
  const { own_hull, ...lacking } = situation;
  refuses(() => captain.observe(lacking), /missing quantities: own_hull$/);
  refuses(() => captain.observe({ ...lacking, own_hul: own_hull }), /unknown quantities: own_hul;/);
  refuses(() => captain.observe(null), /missing quantities/);
  for (const range of [0.25, NaN, "3", null]) {
    refuses(() => captain.observe({ ...situation, range }), /range must be a whole number/);
  }
  refuses(() => captain.observe({ ...situation, at_sea: 2 }), /at_sea is a flag/);
  refuses(() => captain.observe({ ...situation, own_hull: -1 }), /own_hull must be at least 0/);
  refuses(() => captain.observe({ ...situation, own_sails: true }), /must be a whole number/);
  refuses(() => captain.probabilities(situation, [...legal, "WAIT"]), /WAIT is no answer to asked_/);
  const muddled = { ...situation, asked_stance: 1, asked_range: 1 };
  refuses(() => captain.probabilities(muddled, legal), /exactly one of asked_stance/);
  refuses(() => captain.decide(situation, [], Math.random), /at least one order/);
  refuses(() => captain.decide(situation, ["CLOZE"], Math.random), /unknown order "CLOZE"/);
  refuses(() => captain.decide(situation, legal), /source of random numbers/);
  refuses(() => captain.decide(situation, legal, () => 1), /from 0 to under 1/);
});

test("bad weights are an error that names the cause", () => {
  const plain = JSON.parse(text);
  refuses(() => new Captain(text.slice(0, 9999)), /not whole JSON/);
  refuses(() => new Captain(Promise.resolve(text)), /await it/);
  refuses(() => new Captain({ cases }), /not a captain's plain weights/);
  refuses(() => new Captain({ ...plain, format: 2 }), /format 2/);
  refuses(() => new Captain({ ...plain, layers: plain.layers.slice(1) }), /layer 0/);
  refuses(() => new Captain({ ...plain, layers: plain.layers.slice(0, -1) }), /last layer/);
  plain.layers[1].biases.fill(1);
  refuses(() => new Captain(plain), /fails its own test vectors/);
});
