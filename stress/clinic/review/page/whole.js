// The picture of the whole recording, with a mark for each trial.

import { AMBER, Strip, toneOf } from "./canvas.js";
import { goTo } from "./decide.js";
import { $ } from "./dom.js";
import { addAt } from "./marking.js";
import { LONGEST_WHOLE, countedBeside, middle, nearestTo, pictureOf, spanOf } from "./recording.js";
import { currentTrial, state, statusOf } from "./state.js";
import { visitOf } from "./voices.js";

const NARROWEST = 4; // These are pixels.
const REACH = 12;
const canvas = $("#whole canvas");
let strip = null;

export function drawWhole() {
  const trial = currentTrial();
  const picture = pictureOf(trial);
  // A file that is just this trial is all in the close-up.
  const isAllShown = trial.span.every((time) => time === null) && spanOf(trial)[1] <= LONGEST_WHOLE;
  $("#whole").hidden = !visitOf(trial) && Boolean(isAllShown || picture?.problem);
  strip = new Strip(canvas, [0, picture?.duration ?? 1]);
  if (!picture?.peaks || !strip.width) return;
  const bottom = strip.height - 16;
  strip.wave(picture, 11, bottom - 1, () => "#8f9ba6");
  strip.box(state.marking?.span ?? spanOf(trial), 0, bottom, "#ffb80080", 3 * NARROWEST);
  for (const other of countedBeside(trial))
    strip.box(spanOf(other), 1, 9, toneOf(statusOf(other)), NARROWEST);
  for (const { span } of visitOf(trial)?.answers ?? [])
    strip.text("?", middle(span), 10, AMBER, "700 13px");
  strip.axis();
}

canvas.addEventListener("click", ({ offsetX }) => {
  const [time, trials] = [strip.timeAt(offsetX), countedBeside(currentTrial())];
  const clicked = nearestTo(time, strip.timeAt(NARROWEST / 2), trials, spanOf);
  if (clicked && !state.marking?.adding) goTo(clicked.id);
  else addAt(time, strip.timeAt(REACH));
});
