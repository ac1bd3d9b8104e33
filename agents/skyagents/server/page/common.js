// What the page's parts share. Text reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function spoken(name) {
  const words = name.replaceAll(/[_-]/g, " ").replace("+", " + ").toLowerCase();
  return words[0].toUpperCase() + words.slice(1);
}

export function percent(chance) {
  const rounded = Math.round(100 * chance);
  if (rounded === 0 && chance > 1e-9) return "<1%";
  return rounded === 100 && chance < 1 - 1e-9 ? ">99%" : `${rounded}%`;
}

/** GETs a path, or POSTs a body to it. A refusal throws, with its `status`. */
export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const post = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const answer = await fetch(path, { cache: "no-store", ...post }).catch(() => {
    throw new Error("the server does not answer; try again once it is running");
  });
  const isJson = answer.headers.get("Content-Type") === "application/json";
  const content = await (isJson ? answer.json() : answer.text());
  if (answer.ok) return content;
  const message = isJson ? content.detail.map((fault) => fault.msg).join("; ") : content;
  throw Object.assign(new Error(message), { status: answer.status });
}

export function complain(error) {
  byId("trouble").textContent = error ? `Sorry: ${error.message}.` : "";
}
