// Placing the edges of a trial: of one that is there, or of an attempt that was missed.

import { addTrial, setSpan } from "./decide.js";
import { clamp, toast } from "./dom.js";
import { play } from "./player.js";
import { freeSounds, middle, nearestTo, pictureOf, spanOf } from "./recording.js";
import { changed, currentTrial, state } from "./state.js";
import { markedAnswer, visitOf } from "./voices.js";
import { chooseWord } from "./words.js";

const SHORTEST = 0.15; // These are seconds.
const NUDGE = 0.05;
const NEW_LENGTH = 1.2;

export const canEdit = () => Boolean(pictureOf(currentTrial())?.peaks);
export const isWithoutSound = () => Boolean(pictureOf(currentTrial())?.problem);
const duration = () => pictureOf(currentTrial()).duration;
const offered = new Set();

export function moveEdges() {
  if (!canEdit()) return;
  const [start, end] = spanOf(currentTrial());
  // A sheet's times may lie outside the recording, and this is where they are mended.
  mark(start < end ? [start, end] : around(start), false);
}

/** Mark the sound that no trial holds within `reach` seconds of `time`, or else that very time. */
export function addAt(time, reach) {
  if (!canEdit()) return;
  mark(nearestTo(time, reach, freeSounds(currentTrial())) ?? around(time), true);
  play();
}

/** Offer each of the search's unclear answers once, and after those the sound next to this trial. */
export function addNext() {
  if (!canEdit()) return;
  const answer = visitOf(currentTrial())?.answers.find((answer) => !offered.has(answer));
  if (!answer) return addAt(spanOf(currentTrial())[1], Infinity);
  offered.add(answer);
  mark(answer.span, true);
  play();
}

/** Mark the next sound that no trial holds (1), or the one before (-1). */
export function stepSound(direction) {
  if (!state.marking.adding) return;
  const [start, end] = state.marking.span;
  const sounds = freeSounds(currentTrial());
  const next =
    direction > 0 ? sounds.find((s) => middle(s) > end) : sounds.findLast((s) => middle(s) < start);
  if (!next)
    return toast(`There is no ${direction > 0 ? "later" : "earlier"} sound outside the trials.`);
  mark(next, true);
  play();
}

/** Put the start (0) or the end (1) at a time. */
export function placeEdge(edge, time) {
  const [start, end] = state.marking.span;
  const span = edge
    ? [start, clamp(time, start + SHORTEST, duration())]
    : [clamp(time, 0, Math.max(0, end - SHORTEST)), end];
  mark(span, state.marking.adding);
}

export const nudge = (edge, direction) =>
  placeEdge(edge, state.marking.span[edge] + direction * NUDGE);

export function markBetween(first, second) {
  const start = clamp(Math.min(first, second), 0, Math.max(0, duration() - SHORTEST));
  mark([start, clamp(Math.max(first, second), start + SHORTEST, duration())], state.marking.adding);
}

export async function finishMarking() {
  const { span, adding } = state.marking;
  const choice = adding && (await chooseWord({ suggested: markedAnswer()?.word }));
  if (adding && !choice) return;
  state.marking = null;
  if (adding) return addTrial(choice, span);
  setSpan(span);
  changed();
  play();
}

export function cancel() {
  state.marking = null;
  changed();
}

function around(time) {
  const start = clamp(time - NEW_LENGTH / 2, 0, Math.max(0, duration() - NEW_LENGTH));
  return [start, Math.min(start + NEW_LENGTH, duration())];
}

function mark(span, adding) {
  state.marking = { span: span.map((time) => Math.round(1000 * time) / 1000), adding };
  changed();
}
