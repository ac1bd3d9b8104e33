// Plays a whole battle against `skyenv serve`, knowing none of the rules.
// Usage: node examples/client.mjs [ADDRESS] [SCENARIO] [OPPONENT]

const [address = "http://127.0.0.1:8000", scenario = "raid", opponent = "midshipman"] =
  process.argv.slice(2);

async function post(path, body) {
  const answer = await fetch(new URL(path, address), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!answer.ok) throw new Error(`${answer.status} from ${path}: ${await answer.text()}`);
  return answer.json();
}

// Your game would ask its player here. This one asks the admiral.
async function choose({ situation, orders }) {
  const legal = orders.map(({ order }) => order);
  return (await post("/captains/admiral/decide", { situation, legal })).order;
}

function tell({ events }) {
  for (const { text, dice } of events) console.log(dice.length ? `${text} [${dice}]` : text);
}

let view = await post("/battles", { scenario, side: 0, opponent });
tell(view);
while (view.question) {
  const order = await choose(view.question);
  view = await post(`/battles/${view.id}/orders`, { turn: view.turn, order });
  tell(view);
}
console.log(`Over after ${view.turn} orders. The seed was ${view.result.seed}.`);
