// Keeping the page and the server in step. A change waits in the browser's storage until the
// server has saved it, so neither a stopped server nor a closed tab loses it.

import { toast } from "./dom.js";
import { ask } from "./server.js";
import { changed, layOver, receive, state } from "./state.js";

const PREFIX = "lexstress-review ";
const SLOW_POLL = 1000; // ms
const QUICK_POLL = 200;
const PATIENCE = 30000; // A server that is silent for this long counts as stopped.
let sent = 0;
let sending = false;

export function send(change) {
  // The keys sort by time, and never clash between tabs.
  const key = `${PREFIX}${Date.now()} ${String(sent++).padStart(9, "0")} ${Math.random()}`;
  localStorage.setItem(key, JSON.stringify(change));
  show();
  flush();
}

export async function refresh() {
  try {
    await exchange("/api/state");
  } catch {
    state.connected = false;
  }
  show();
}

export async function keepInTouch() {
  for (;;) {
    await refresh();
    flush();
    const busy = state.connected && (state.server.task?.stage || !state.server.up_to_date);
    await new Promise((resume) => setTimeout(resume, busy ? QUICK_POLL : SLOW_POLL));
  }
}

/** Make a request that is answered with whatever the page lacks, and take that in. */
async function exchange(path, options = {}) {
  const since = { epoch: state.server?.epoch ?? "", revision: state.server?.revision ?? 0 };
  const response = await ask(path, since, { ...options, signal: AbortSignal.timeout(PATIENCE) });
  receive(await response.json());
  state.connected = true;
}

function show() {
  layOver(waiting().map(({ change }) => change));
  changed();
}

/** Return the changes that wait, oldest first. Those for another folder go on waiting for it. */
function waiting() {
  const added = new Set();
  const isKnown = (id) => state.saved.has(id) || added.has(id);
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .sort()
    .map((key) => ({ key, change: JSON.parse(localStorage.getItem(key)) }))
    .filter(
      ({ change }) => change && isKnown(change.beside ?? change.trial) && added.add(change.trial),
    );
}

async function flush() {
  if (sending || !state.connected || !waiting().length) return;
  sending = true;
  // Tabs share the storage, and only one of them sends at a time, which keeps the order.
  await navigator.locks.request(PREFIX, async () => {
    try {
      while (waiting().length && (await deliver(waiting()[0])));
    } finally {
      sending = false;
    }
  });
}

/** Return whether the change is done with: saved, or refused for good. */
async function deliver({ key, change }) {
  let done = true;
  try {
    await exchange("/api/decisions", { method: "POST", body: JSON.stringify(change) });
    state.refusal = "";
  } catch (error) {
    done = error.status === 400 || error.status === 422;
    if (done) toast(`Not done: ${error.message}`);
    else if (error.status) state.refusal = error.message;
    else state.connected = false;
  }
  if (done) localStorage.removeItem(key);
  show();
  return done;
}
