// The menu of legal orders, and its keys.

import { byId, element, percent, spoken } from "./common.js";

const menu = byId("orders");
const buttonFor = (order) => menu.querySelector(`[value="${order}"]`);

export function showOrders(orders, give) {
  const buttons = orders.map(({ order, meaning }, place) => {
    const key = keyFor(order, place);
    return element(
      "button",
      // The second click of a double click would answer a question that nobody has read.
      { value: order, ariaKeyShortcuts: key, onclick: (click) => click.detail < 2 && give(order) },
      element("kbd", {}, key),
      element("b", {}, spoken(order)),
      element("small", {}, meaning),
      element("span", { className: "odds" }),
    );
  });
  menu.replaceChildren(...buttons);
  byId("advice").textContent = "";
}

/** A range's key is the range itself, since other digits would mislead. */
function keyFor(order, place) {
  const lettered = { DONE: "D", ESCAPE: "E", RANGE_10: "X", STRIKE: "S" };
  return lettered[order] ?? order.match(/^RANGE_(\d)$/)?.[1] ?? String((place + 1) % 10);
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
