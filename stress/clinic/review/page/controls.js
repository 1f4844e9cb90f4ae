// Every key and button, and what it does.

import { accept, clearJudgement, discard, flip, judge, setWord, step, undo } from "./decide.js";
import { $, element, toast } from "./dom.js";
import {
  addNext,
  cancel,
  finishMarking,
  isWithoutSound,
  moveEdges,
  nudge,
  stepSound,
} from "./marking.js";
import { play } from "./player.js";
import { ask } from "./server.js";
import { leaveForm, openForm } from "./start.js";
import { BEATS, currentTrial, state } from "./state.js";
import { openVoices } from "./voices.js";
import { chooseWord } from "./words.js";

// A button names its action in `data-do`.
const ACTIONS = {
  accept,
  cancel,
  changeWord,
  discard,
  finishMarking,
  leaveForm,
  moveEdges,
  saveReport,
  undo,
  add: addNext,
  close: () => $("dialog[open]").close(),
  earlierSound: () => stepSound(-1),
  help: () => $("#help-dialog").showModal(),
  laterSound: () => stepSound(1),
  newVisit: openForm,
  play: () => play(),
  voices: openVoices,
};

const BEATS_BY_KEY = Object.fromEntries(
  Object.entries(BEATS).map(([beats, { key }]) => [key, beats]),
);
const JUDGING_KEYS = [
  [["Space"], "Listen", ACTIONS.play],
  [["Enter"], "Accept the judgement on show, and go on", accept],
  [
    Object.keys(BEATS_BY_KEY),
    "Judge the beats yourself",
    (key) => judge("beats", BEATS_BY_KEY[key]),
  ],
  [["S"], "Sounds right, or wrong", () => flip("sounds")],
  [["G"], "A gap, or smooth", () => flip("smooth")],
  [["Backspace"], "Take back your judgement of this word", clearJudgement],
  [["↓", "→"], "The next trial", () => step(1)],
  [["↑", "←"], "The trial before", () => step(-1)],
  [["X"], "Discard the trial, or bring it back", discard],
  [["W"], "Change its word or its target", changeWord],
  [["E"], "Move its edges", moveEdges],
  [["A"], "Add an attempt that was missed", addNext],
  [["V"], "Check which voice is the child's", openVoices],
  [["U"], "Undo", undo],
  [["?"], "Show these keys", ACTIONS.help],
];
const MARKING_KEYS = [
  [["Space"], "", ACTIONS.play],
  [["Enter"], "", finishMarking],
  [["Escape"], "", cancel],
  [["A"], "", addNext],
  [["←", "→"], "", (key, event) => nudge(event.shiftKey ? 1 : 0, key === "←" ? -1 : 1)],
  [["↑", "↓"], "", (key) => stepSound(key === "↑" ? -1 : 1)],
];
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

async function changeWord() {
  const choice = !isWithoutSound() && (await chooseWord({ old: currentTrial().word }));
  if (choice) setWord(choice);
}

async function saveReport() {
  const { speaker } = currentTrial();
  if (state.waiting) return toast("Some decisions are not saved yet. Try again in a moment.");
  try {
    const report = await (await ask("/api/report", { trial: state.current })).blob();
    const download = `${["report", speaker].filter(Boolean).join(" ")}.html`;
    element("a", { href: URL.createObjectURL(report), download }).click();
    toast(`“${download}” is with your downloads.`);
  } catch (error) {
    toast(`The report could not be saved: ${error.message}`);
  }
}

function nameOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key === "z" && "U";
  // On a French keyboard the digits need Shift, so their place counts too.
  const name = /^Digit(\d)$/.exec(event.code)?.[1] ?? KEY_NAMES[event.key] ?? event.key;
  return !event.altKey && (name.length === 1 ? name.toUpperCase() : name);
}

document.addEventListener("keydown", (event) => {
  if ($("#review").hidden || $("dialog[open]")) return;
  const key = nameOf(event);
  // A button that she has reached with Tab keeps its own keys.
  if (["Space", "Enter"].includes(key) && event.target.matches("#review button, nav button")) return;
  const found = (state.marking ? MARKING_KEYS : JUDGING_KEYS).find(([keys]) => keys.includes(key));
  if (!found) return;
  event.preventDefault();
  // A key that is held down must not judge trials that nobody has heard.
  if (!event.repeat || "←→↑↓".includes(key)) found[2](key, event);
});

document.addEventListener("click", (event) =>
  ACTIONS[event.target.closest("[data-do]")?.dataset.do]?.(),
);

// A click leaves the focus where it was, so that Enter and Space go on accepting and playing.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest("#review button, nav button")) event.preventDefault();
});

for (const [keys, meaning] of JUDGING_KEYS) {
  const caps = keys.map((key) => element("kbd", {}, key));
  $("#keys").append(element("dt", {}, ...caps), element("dd", {}, meaning));
}
