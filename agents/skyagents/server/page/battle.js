// One battle: keeps the page in step with the server's view of it.

import { byId, call, complain, spoken } from "./common.js";
import { clearLog, extendLog } from "./log.js";
import { showHint, showOdds, showOrders } from "./orders.js";

let view = null;
let busy = false;

const path = (id, tail = "") => `battles/${encodeURIComponent(id)}${tail}`;

export function leaveBattle() {
  view = null;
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
  byId("command").textContent =
    `You command ${scene.ships[side].name} against ${spoken(view.opponent)}` +
    (question?.weapon ? ` · your ${question.weapon}` : "");
  byId("question").textContent = question?.text ?? `${verdict(result, side)} ${result.text}`;
  byId("counsel").hidden = !question;
  byId("afterwards").hidden = !result;
  byId("save").href = path(view.id, "/save");
  showOrders(question?.orders ?? [], give);
  byId("question").focus({ preventScroll: true });
  if (view.events.length && byId("log").getBoundingClientRect().top < 0) scrollTo(0, 0);
  byId("battle").dataset.turn = view.turn;
  if (question) consult("/odds", showOdds);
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
  if (busy) return;
  const { id, turn } = view;
  busy = true;
  try {
    await show(await call(path(id, "/orders"), { turn, order }));
    complain(null);
  } catch (error) {
    complain(error);
    // Another tab has given an order.
    if (error.status === 409) await call(path(id)).then(show).catch(complain);
  } finally {
    busy = false;
  }
}

/** An answer that comes after the next order is dropped. */
async function consult(tail, showAnswer) {
  const asked = view;
  try {
    const answer = await call(path(asked.id, tail));
    if (view === asked && answer.turn === asked.turn) showAnswer(answer);
  } catch (error) {
    if (view === asked && !busy) complain(error);
  }
}

byId("hint").onclick = () => consult("/hint", showHint);
