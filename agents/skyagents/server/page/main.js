// The address holds the battle's id, so a reload or a bookmark finds it again.

import { openBattle, leaveBattle } from "./battle.js";
import { byId, complain } from "./common.js";
import { openMuster } from "./muster.js";

async function follow() {
  const id = location.hash.slice(1);
  complain(null);
  leaveBattle();
  byId("muster").hidden = true;
  try {
    await (id ? openBattle(id) : openMuster());
  } catch (error) {
    complain(error);
    if (error.status === 404) await openMuster();
  }
}

addEventListener("hashchange", follow);
follow();
