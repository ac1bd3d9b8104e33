// One battle: keeps the page in step with the server's view of it.

import { byId, call, complain, element, spoken } from "./common.js";
import { clearLog, extendLog } from "./log.js";
import { setSail } from "./muster.js";
import { showHint, showOdds, showOrders } from "./orders.js";

let view = null;
const helm = byId("helm");
const isBusy = () => helm.ariaBusy === "true";

const path = (id, tail = "") => `battles/${encodeURIComponent(id)}${tail}`;

export function leaveBattle() {
  view = helm.ariaBusy = null;
  byId("battle").hidden = true;
  clearLog();
}

export async function openBattle(id) {
  await show(await call(path(id)));
}

async function show(next) {
  const drawing = await call(path(next.id, "/drawing"));
  if (location.hash.slice(1) !== next.id) return; // the player has left meanwhile
  view = next;
  const { question, result, scene, side } = view;
  byId("battle").hidden = false;
  showDrawing(drawing);
  extendLog(view.events);
  byId("summary").replaceChildren(...scene.ships.map(summary));
  byId("command").textContent =
    `You command ${scene.ships[side].name} against ${spoken(view.opponent)}`;
  byId("question").textContent = question
    ? question.text.replace("This weapon", () => `Your ${question.weapon}`)
    : `${verdict(result, side)} ${result.text}`;
  byId("counsel").hidden = !question;
  byId("afterwards").hidden = !result;
  byId("save").href = path(view.id, "/save");
  showOrders(question?.orders ?? [], give);
  byId("question").focus({ preventScroll: true });
  if (view.events.length && byId("sky").getBoundingClientRect().bottom < 0) scrollTo(0, 0);
  byId("battle").dataset.turn = view.turn;
  if (question) consult("/odds", showOdds);
}

/** For a phone, where the ships' cards are below the orders. */
function summary({ name, hull, sails, speed, facing }) {
  const figures = `hull ${Math.max(0, hull.left)} · sails ${sails.left} · speed ${speed.left}`;
  return element("p", {}, element("b", {}, name), ` ${figures} · ${facing} bears`);
}

function verdict({ winner }, side) {
  return winner === null ? "Honors even." : winner === side ? "Victory!" : "Defeat.";
}

/** The drawing's panels are laid out apart, so that they stay legible on a phone. */
function showDrawing(svg) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml");
  const panel = (name) => drawing.querySelector(`[data-panel="${name}"]`);
  const [heading, ...ships] = drawing.querySelector("desc").textContent.split("\n");
  byId("sky").replaceChildren(panel("sky"));
  byId("sky").ariaLabel = heading;
  byId("ships").replaceChildren(panel("ship-0"), panel("ship-1"));
  byId("ships").ariaLabel = ships.join(". ");
}

async function give(order) {
  if (isBusy()) return;
  const { id, turn } = view;
  helm.ariaBusy = "true";
  try {
    await show(await call(path(id, "/orders"), { turn, order }));
    complain(null);
  } catch (error) {
    complain(error);
    // Another tab has given an order.
    if (error.status === 409) await call(path(id)).then(show).catch(complain);
  } finally {
    if (view?.id === id) helm.ariaBusy = null;
  }
}

/** An answer that comes after the next order is dropped. */
async function consult(tail, showAnswer) {
  const asked = view;
  try {
    const answer = await call(path(asked.id, tail));
    if (view === asked && answer.turn === asked.turn) showAnswer(answer);
  } catch (error) {
    if (view === asked && !isBusy()) complain(error);
  }
}

byId("again").onclick = ({ target }) => setSail(view, target);
byId("hint").onclick = () => consult("/hint", showHint);
