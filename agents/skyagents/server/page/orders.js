// The menu of legal orders, and its keys.

import { byId, element, percent, spoken } from "./common.js";

const menu = byId("orders");
const buttonFor = (order) => menu.querySelector(`[value="${order}"]`);

// Each order keeps its key, whichever others are legal. A range's key is the range itself.
const NUMBERED = [
  "CLOSE TRACK WITHDRAW",
  "ACCELERATE CLIMB TURN_PORT TURN_STARBOARD DIVE EVADE HEAVE_TO POSITION RAM ROLL",
  "HOLD_FIRE FIRE AIM_SAILS AIM_WEAPON AIM_RUDDERS",
  "HOLD GRAPPLE LAUNCH BOARD CUT",
].flatMap((stage) => stage.split(" ").map((order, place) => [order, String((place + 1) % 10)]));
const KEYS = { ...Object.fromEntries(NUMBERED), DONE: "D", ESCAPE: "E", RANGE_10: "X", STRIKE: "S" };
const SETTLING_MS = 250; // or a double click would answer a question that nobody has read

export function showOrders(orders, give) {
  const settled = performance.now() + SETTLING_MS;
  const buttons = orders.map(({ order, meaning }) => {
    const key = KEYS[order] ?? order.replace("RANGE_", "");
    const onclick = ({ detail, timeStamp }) => (!detail || timeStamp > settled) && give(order);
    return element(
      "button",
      { value: order, ariaKeyShortcuts: key, onclick },
      element("kbd", {}, key),
      element("b", {}, spoken(order)),
      element("small", {}, meaning),
      element("span", { className: "odds" }),
    );
  });
  menu.replaceChildren(...buttons);
  byId("advice").textContent = "";
}

export function showOdds({ odds }) {
  for (const [order, chances] of Object.entries(odds)) {
    const parts = Object.entries(chances).map(([what, chance]) =>
      element("span", {}, element("em", {}, percent(chance)), ` ${what}`),
    );
    buttonFor(order).querySelector(".odds").replaceChildren(...parts);
  }
}

export function showHint({ order, probabilities }) {
  const mix = Object.entries(probabilities)
    .filter(([, chance]) => chance >= 0.05)
    .sort(([, first], [, second]) => second - first)
    .map(([each, chance]) => `${spoken(each)} ${percent(chance)}`);
  byId("advice").textContent = `The admiral would order: ${mix.join(", ")}`;
  buttonFor(order).classList.add("hinted");
  buttonFor(order).focus();
}

addEventListener("keydown", (event) => {
  if (byId("battle").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  const buttons = [...menu.children];
  if (step && buttons.length && byId("helm").contains(event.target)) {
    event.preventDefault();
    const place = buttons.indexOf(event.target);
    buttons.at(place < 0 ? Math.min(0, step) : (place + step) % buttons.length).focus();
  } else if (!event.repeat && buttons.length) {
    const key = event.key.toUpperCase();
    [...buttons, byId("hint")].find((button) => button.ariaKeyShortcuts === key)?.click();
  }
});
