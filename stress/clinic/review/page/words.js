// The dialog that asks which word a trial is.

import { $, element, markCurrent } from "./dom.js";
import { currentTrial, state } from "./state.js";
import { visitOf } from "./voices.js";

const MOST_SHOWN = 100;
const dialog = $("#word-dialog");
const form = dialog.querySelector("form");
let shown = [];
let chosen = -1;
let usualSet = "";
let answer = null;

export const labelOf = (word) => [word.text, word.pattern].filter(Boolean).join(" ");

/**
 * Resolve to {word, is_typed}, or to null if she cancels. The server reads a word that `is_typed`
 * as it reads a word list, so a pattern may follow it.
 */
export function chooseWord({ old, suggested }) {
  form.reset();
  form.text.value = suggested?.text ?? "";
  usualSet = old?.set ?? "";
  answer = null;
  filter();
  dialog.showModal();
  form.text.select();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(answer), { once: true }),
  );
}

/** The words that were not found come first, as a missed attempt is most likely one of them. */
function knownWords() {
  const visit = visitOf(currentTrial());
  const scored = [...state.trials.values()]
    .map((trial) => trial.word)
    .filter((word) => word.pattern !== "?");
  const words = [...(visit?.missing ?? []), ...(visit?.words ?? []), ...scored];
  const first = new Map();
  for (const word of words)
    if (word.text && !first.has(labelOf(word))) first.set(labelOf(word), word);
  return [...first.values()];
}

function filter() {
  const typed = form.text.value.trim();
  shown = knownWords().filter((word) => labelOf(word).toLowerCase().includes(typed.toLowerCase()));
  shown.splice(MOST_SHOWN);
  // Capitals set the target, so what is typed in full is never swapped for another spelling.
  const completes = (word) =>
    word.text.length > typed.length && word.text.toLowerCase().startsWith(typed);
  chosen = shown.findIndex((word) => [word.text, labelOf(word)].includes(typed));
  if (chosen < 0 && typed) chosen = shown.findIndex(completes);
  if (typed) shown.push({ text: typed, pattern: "", phones: "", set: usualSet, isNew: true });
  if (typed && chosen < 0) chosen = shown.length - 1;
  draw();
}

function draw() {
  const buttons = shown.map((word, index) => {
    const properties = { type: "button", tabIndex: -1, onclick: () => finish(word) };
    const label = word.isNew ? `“${word.text}”, as typed` : labelOf(word);
    return markCurrent(element("button", properties, label), index === chosen);
  });
  $("#known-words").replaceChildren(...buttons.map((button) => element("li", {}, button)));
  buttons[chosen]?.scrollIntoView({ block: "nearest" });
}

function finish({ text, pattern, phones, set, isNew = false }) {
  const word = {
    text: text.replace(/\s+/g, " "),
    pattern: form.pattern.value.trim() || pattern,
    phones,
    set,
  };
  answer = { word, is_typed: isNew };
  dialog.close();
}

form.text.addEventListener("input", filter);
form.addEventListener("keydown", (event) => {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!direction || !shown.length) return;
  event.preventDefault();
  chosen = (Math.max(chosen, -direction) + direction + shown.length) % shown.length;
  draw();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  // With only a pattern typed, it is the target of the same word that changes.
  const word =
    shown[chosen] ?? (form.pattern.value.trim() && !state.marking && currentTrial().word);
  if (word) finish(word);
});
