// The picture of one trial, with its syllables and the two edges that can be dragged.

import { INK, SOFT, Strip, toneOf } from "./canvas.js";
import { $, say } from "./dom.js";
import { canEdit, finishMarking, markBetween, moveEdges, placeEdge } from "./marking.js";
import { play, playingAt } from "./player.js";
import { listeningSpan, pictureOf, spanOf, trialsBeside } from "./recording.js";
import { changed, currentTrial, currentWord, state, statusOf } from "./state.js";

const CONTEXT = 0.7; // seconds on either side
const LABELS = 24; // pixels at the top
const AXIS = 18;
const DRAG_PIXELS = 4;
const frame = $("#close-up");
const edges = [...frame.querySelectorAll(".edge")];
let strip = null;
let drag = null;

export function drawCloseUp() {
  const [trial, word] = [currentTrial(), currentWord()];
  const picture = pictureOf(trial);
  say("#no-picture", picture ? picture.problem : "Reading the recording…");
  strip =
    picture?.peaks &&
    new Strip(frame.querySelector("canvas"), drag?.view ?? viewOf(trial, word, picture));
  const span = state.marking?.span ?? spanOf(trial);
  edges.forEach((edge, index) => {
    const share = strip ? strip.x(span[index]) / strip.width : NaN;
    edge.hidden = !(share > -0.01 && share < 1.01);
    edge.style.left = `${100 * share}%`;
  });
  if (!strip) return;
  const bottom = strip.height - AXIS;
  strip.box([strip.start, strip.end], 0, strip.height, "#f0f2f4");
  strip.box(span, 0, strip.height, "#fff");
  drawNeighbours(trial);
  if (word && !state.marking?.adding) drawSyllables(word, bottom);
  strip.wave(picture, LABELS + 6, bottom - 4, (time) =>
    span[0] <= time && time < span[1] ? "#2c6f92" : "#aab4bd",
  );
  strip.axis();
  movePlayhead();
}

function viewOf(trial, word, { duration }) {
  const [start, end] = state.marking?.span ?? listeningSpan(trial, word);
  const view = [Math.max(0, start - CONTEXT), Math.min(duration, end + CONTEXT)];
  return view[0] < view[1] ? view : [0, duration];
}

function drawNeighbours(trial) {
  for (const other of trialsBeside(trial)) {
    const [start, end] = spanOf(other);
    const isMarked = other.id === trial.id && !state.marking?.adding;
    if (isMarked || other.discarded || end < strip.start || start > strip.end) continue;
    const shown = [Math.max(start, strip.start), Math.min(end, strip.end)];
    strip.box(shown, 0, 3, toneOf(statusOf(other)));
    strip.text(`trial ${other.row}`, (shown[0] + shown[1]) / 2, 17, SOFT);
  }
}

function drawSyllables(word, bottom) {
  // Where the aligner put a word that it doubts says nothing about the child.
  for (const [index, start, end] of word.verdict === "unscorable" ? [] : word.syllables) {
    const isStrong = word.heard[index] === "S";
    const letters = word.letters[index] ?? "";
    strip.box([start + 0.002, end - 0.002], 0, bottom, isStrong ? "#d5e7f1" : "#eef4f8");
    strip.text(
      isStrong ? letters.toUpperCase() : letters,
      (start + end) / 2,
      18,
      INK,
      isStrong ? "700 15px" : "14px",
    );
  }
}

let nextFrame;
function movePlayhead() {
  cancelAnimationFrame(nextFrame);
  const time = strip ? playingAt() : null;
  $("#playhead").hidden = time === null || time < strip.start || time > strip.end;
  if (time === null) return;
  $("#playhead").style.left = `${strip.x(time)}px`;
  nextFrame = requestAnimationFrame(movePlayhead);
}

const timeOf = (event) => strip.timeAt(event.clientX - frame.getBoundingClientRect().left);

frame.addEventListener("pointerdown", (event) => {
  if (!strip || !canEdit()) return;
  frame.setPointerCapture(event.pointerId);
  // The view holds still under the pointer. An edge dragged outside of marking is saved at once.
  const [edge, view] = [edges.indexOf(event.target), [strip.start, strip.end]];
  drag = { edge, view, x: event.clientX, from: timeOf(event), saves: !state.marking, moved: false };
});

frame.addEventListener("pointermove", (event) => {
  if (!drag || (drag.edge < 0 && drag.saves)) return;
  if (!drag.moved && Math.abs(event.clientX - drag.x) < DRAG_PIXELS) return;
  drag.moved = true;
  if (!state.marking) moveEdges();
  if (drag.edge < 0) markBetween(drag.from, timeOf(event));
  else placeEdge(drag.edge, timeOf(event));
});

frame.addEventListener("lostpointercapture", () => {
  const ended = drag;
  drag = null;
  if (ended?.moved && ended.saves && state.marking) return finishMarking();
  changed();
  play();
});
