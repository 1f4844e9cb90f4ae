// What the page knows: the server's trials, with the changes still on their way laid over them.

export const BEATS = {
  correct: { name: "Correct", mark: "✓", key: "1" },
  equal: { name: "Equal", mark: "=", key: "2" },
  misplaced: { name: "Misplaced", mark: "⇄", key: "3" },
  dropped: { name: "Dropped", mark: "−", key: "4" },
  added: { name: "Added", mark: "+", key: "5" },
  wrong: { name: "Wrong", mark: "×", key: "6" },
  unscorable: { name: "Can't tell", mark: "?", key: "0" },
};

const ASPECTS = ["beats", "sounds", "smooth"];

export const state = {
  server: null, // the last answer
  connected: true,
  refusal: "", // why the server cannot save just now
  saved: new Map(), // the trials as the server has them, by id
  trials: new Map(), // the same with the waiting changes
  waiting: 0,
  totals: {},
  doubtful: [], // These two hold ids, in the order of the list.
  rest: [],
  current: null,
  position: 0, // which word of the current trial
  marking: null, // {span, adding} while edges are being placed
  formOpen: false,
  upload: null, // the share of the recording that has been copied
  history: [], // for each step, the changes that undo it
};

const listeners = [];
export const onChange = (listener) => listeners.push(listener);
export const changed = () => listeners.forEach((listener) => listener());

export const order = () => [...state.doubtful, ...state.rest];
export const currentTrial = () => state.trials.get(state.current);
export const currentWord = () => currentTrial()?.words?.[state.position];
export const earOf = (trial, word) => trial.ears[word.index] ?? {};
export const finalOf = (trial, word) => earOf(trial, word).beats ?? word.unreviewed.beats;
export const doubtsOf = (trial) => trial.words?.flatMap((word) => word.doubts) ?? [];
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function isDecided(trial) {
  const open = (word) => word.can_be_judged && !earOf(trial, word).beats;
  return trial.discarded || Boolean(trial.words && !trial.words.some(open));
}

/** Return one word for the whole trial: its first error, else its first judgement. */
export function statusOf(trial) {
  if (trial.discarded) return "discarded";
  const finals = trial.words?.map((word) => finalOf(trial, word)) ?? ["waiting"];
  return finals.find((final) => final !== "correct") ?? finals[0];
}

/** Take in an answer of the server's. A new epoch means that the folder was scored again. */
export function receive(answer) {
  const isNew = answer.epoch !== state.server?.epoch;
  const wasOvertaken = isNew ? !answer.is_complete : answer.revision < state.server.revision;
  if (wasOvertaken) return;
  if (isNew) Object.assign(state, { saved: new Map(), totals: {}, doubtful: [], rest: [] });
  state.server = { ...(isNew ? {} : state.server), ...answer };
  for (const trial of answer.trials) state.saved.set(trial.id, trial);
  Object.assign(state.totals, answer.totals);
}

/** Work out the trials from the server's and the changes that it has yet to answer. */
export function layOver(changes) {
  const before = state.trials;
  state.trials = new Map(state.saved);
  for (const change of changes) {
    const trial = state.trials.get(change.trial) ?? newTrial(change);
    if (trial) state.trials.set(change.trial, withChange(trial, change));
  }
  state.waiting = changes.length;
  keepOrder(before);
}

function newTrial({ trial: id, beside }) {
  const neighbour = state.trials.get(beside);
  const fresh = {
    id,
    row: state.trials.size + 1,
    added: true,
    discarded: false,
    ears: {},
    words: null,
  };
  return neighbour && { ...neighbour, ...fresh };
}

function withChange(trial, change) {
  const { word_index: index = 0, word, span, discarded } = change;
  const ear = Object.fromEntries(ASPECTS.filter((a) => a in change).map((a) => [a, change[a]]));
  const next = { ...trial, discarded: discarded ?? trial.discarded };
  if (word && !same(word, trial.word)) Object.assign(next, { word, ears: {}, words: null });
  if (span && !same(span, trial.span)) Object.assign(next, { span, words: null });
  return { ...next, ears: { ...next.ears, [index]: { ...next.ears[index], ...ear } } };
}

/** A trial keeps its place once it has one, so that the list never jumps under her hand. */
function keepOrder(before) {
  const exists = (id) => state.trials.has(id);
  state.doubtful = state.doubtful.filter(exists);
  state.rest = state.rest.filter(exists);
  const placed = new Set(order());
  for (const trial of state.trials.values()) {
    if (placed.has(trial.id)) continue;
    state[trial.added || doubtsOf(trial).length ? "doubtful" : "rest"].push(trial.id);
  }
  if (!placed.size) {
    // After a visit was added, its trials are the ones to start with.
    const open = order().filter((id) => !isDecided(state.trials.get(id)));
    const arrived = open.find((id) => !before.has(id));
    if (arrived) Object.assign(state, { current: arrived, position: 0, marking: null });
  }
  if (!exists(state.current))
    Object.assign(state, { current: order()[0], position: 0, marking: null });
  const words = currentTrial()?.words;
  if (words && state.position >= words.length) state.position = 0;
}
