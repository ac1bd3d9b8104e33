// The form that starts a battle.

import { byId, call, complain, element, spoken } from "./common.js";

const form = byId("muster");
const CAPTAINS = {
  midshipman: "A novice",
  lieutenant: "A sound officer",
  admiral: "The best in the fleet",
  privateer: "Takes prizes by boarding",
  marksman: "Shoots away sails",
  ironprow: "Rams",
  search: "Looks ahead",
  "search+admiral": "The admiral, looking ahead",
  boarder: "Scripted to board",
  gunner: "Scripted to stand off",
  rammer: "Scripted to ram",
  runner: "Scripted to run",
  random: "Any legal order",
};
let scenarios = null;

export async function openMuster() {
  if (!scenarios) {
    const [offered, captains] = await Promise.all([call("scenarios"), call("captains")]);
    scenarios = offered;
    const rank = ({ name }) => Object.keys(CAPTAINS).indexOf(name);
    captains.sort((first, second) => rank(first) - rank(second));
    fill("scenarios", "scenario", scenarios.map((s) => [s.name, spoken(s.name), s.summary]), "raid");
    fill("captains", "opponent", captains.map((c) => [c.name, spoken(c.name), CAPTAINS[c.name]]), "midshipman");
    offerSides();
  }
  form.hidden = false;
}

function fill(id, name, choices, chosen) {
  const labels = choices.map(([value, title, note]) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name, value, checked: value === chosen }),
      element("b", {}, title),
      element("small", {}, note ?? ""),
    ),
  );
  byId(id).replaceChildren(...labels);
}

function offerSides() {
  const { sides } = scenarios.find(({ name }) => name === form.scenario.value);
  const choices = [0, 1].map((side) => [
    String(side),
    sides?.[side] ?? `Side ${side}`,
    sides ? null : "Drawn when you set sail",
  ]);
  fill("sides", "side", choices, form.side?.value ?? "0");
}

export async function setSail({ scenario, side, opponent }, button) {
  button.disabled = true;
  try {
    location.hash = (await call("battles", { scenario, side: Number(side), opponent })).id;
  } catch (error) {
    complain(error);
  } finally {
    button.disabled = false;
  }
}

byId("scenarios").onchange = offerSides;
form.onsubmit = (event) => {
  event.preventDefault();
  setSail(Object.fromEntries(new FormData(form)), form.querySelector("button"));
};
