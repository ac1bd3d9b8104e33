// The ship's log: each event in words, with its dice as they fell.

import { byId, element } from "./common.js";

const list = byId("events");
const MOST_DICE = 40;
let told = 0;
let round = 0;

const showLatest = () => (list.scrollTop = list.scrollHeight);
new ResizeObserver(showLatest).observe(list);

export function clearLog() {
  list.replaceChildren();
  told = round = 0;
}

export function extendLog(events) {
  const fresh = events.filter(({ number }) => number >= told);
  if (!fresh.length) return;
  for (const item of list.querySelectorAll(".fresh")) item.classList.remove("fresh");
  for (const event of fresh) {
    if (event.round > round) list.append(element("li", { className: "round" }, `Round ${event.round}`));
    round = event.round;
    told = event.number + 1;
    list.append(entry(event));
  }
  showLatest();
}

function entry({ side, what, text, dice }) {
  const shown = dice.length > MOST_DICE ? [] : dice;
  const faces = shown.map((die) => element("i", {}, String(die)));
  const whose = ["sighting", "range", "ending", "parted"].includes(what) ? "" : `side-${side}`;
  return element(
    "li",
    { className: `fresh ${whose}` },
    element("span", {}, text),
    element("span", { className: "dice", ariaHidden: "true" }, ...faces),
  );
}
