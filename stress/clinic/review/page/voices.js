// For a visit whose attempts lexstress found: whose voice it took, and the words that it missed.

import { $, element, say } from "./dom.js";
import { play } from "./player.js";
import { countedBeside, holds, spanOf } from "./recording.js";
import { startTask } from "./start.js";
import { currentTrial, state } from "./state.js";
import { labelOf } from "./words.js";

/** Return the visit of a trial's recording, with the words and the unclear answers that still have no trial. */
export function visitOf(trial) {
  const visit = state.server.visits?.[trial.recording];
  if (!visit) return null;
  const counted = countedBeside(trial);
  const found = new Set(counted.map((other) => labelOf(other.word)));
  const spans = counted.map(spanOf);
  return {
    ...visit,
    missing: visit.words.filter((word) => !found.has(labelOf(word))),
    answers: visit.answers.filter((answer) => !spans.some((span) => holds(span, answer.span))),
  };
}

const missingText = ({ missing }) =>
  missing.length
    ? `No attempt found: ${missing.map(labelOf).join(", ")}`
    : "Every listed word has an attempt.";

/** Return the unclear answer that is being marked as a missed attempt, if it is one. */
export function markedAnswer() {
  const answers = state.marking?.adding && visitOf(currentTrial())?.answers;
  return answers && answers.find((answer) => holds(state.marking.span, answer.span));
}

export function drawVisit() {
  const visit = visitOf(currentTrial());
  const unclear = visit?.answers.length;
  const answers =
    unclear && `${unclear} unclear ${unclear > 1 ? "answers" : "answer"} to hear with A`;
  $("#missing").textContent = $("#missing").title = visit
    ? [answers, missingText(visit)].filter(Boolean).join(" · ")
    : "";
  $("#voices-button").hidden = !visit;
  const voice = visit?.child === "all" ? "every voice" : `the ${visit?.child} voice`;
  say("#voices-button span", visit && `Child: ${voice}${visit.sure ? "" : ", please check"}`);
  $("#voices-button").classList.toggle("unsure", !visit?.sure);
}

export function openVoices() {
  const visit = visitOf(currentTrial());
  if (!visit) return;
  say("#voices-summary", visit.why);
  say("#voices-missing", missingText(visit));
  $("#voices").replaceChildren(...choices(visit).map((voice) => row(visit, voice)));
  $("#voices-dialog").showModal();
}

/** Where one voice was heard, she can have it searched again as two. */
function choices({ voices }) {
  const choice = (name, description) => ({ name, description, examples: [] });
  if (voices.length > 1)
    return [...voices, choice("all", "Only the child speaks in this recording.")];
  const two = ["higher", "lower"].map((name) =>
    choice(name, `Two people speak, and the child has the ${name} voice.`),
  );
  return [{ ...voices[0], name: "all" }, ...two];
}

function row(visit, { name, description, examples }) {
  let heard = 0;
  const listen = () => play(examples[heard++ % examples.length]);
  const swap = () => {
    $("#voices-dialog").close();
    startTask("/api/voice", { trial: state.current, voice: name });
  };
  const isChild = name === visit.child;
  return element(
    "div",
    {},
    element("p", {}, description),
    examples.length && element("button", { onclick: listen }, "Listen"),
    element(
      "button",
      { onclick: swap, disabled: isChild },
      isChild ? "Taken for the child" : "Choose this",
    ),
  );
}
