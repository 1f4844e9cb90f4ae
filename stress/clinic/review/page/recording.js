// What the page knows of a recording's sound: its level through time, and where something is said.

import { ask } from "./server.js";
import { changed, state } from "./state.js";

const SHORTEST_PAUSE = 0.25; // These are seconds.
const SHORTEST_SOUND = 0.12;
const MARGIN = 0.15;
// A trial up to this long is played whole, and of a longer one only the word.
export const LONGEST_WHOLE = 6;
const AROUND_WORD = 0.3;
const pictures = new Map();

/** Return {peaks, step, duration} or {problem}, and nothing until the server has drawn it. */
export function pictureOf(trial) {
  const key = `${state.server.epoch} ${trial.recording}`;
  if (!pictures.has(key) && state.connected) {
    pictures.set(key, null);
    load(trial).then(
      (picture) => {
        pictures.set(key, picture);
        changed();
      },
      (error) =>
        error.status ? pictures.set(key, { problem: error.message }) : pictures.delete(key),
    );
  }
  return pictures.get(key);
}

async function load(trial) {
  const { levels, step, problem } = await (
    await ask("/api/picture", { trial: savedIdOf(trial) })
  ).json();
  if (problem) return { problem };
  // Each byte is half a decibel under full scale.
  const peaks = Float32Array.from(atob(levels), (byte) => 10 ** (-byte.charCodeAt(0) / 40));
  return { peaks, step, duration: peaks.length * step };
}

/** A trial that was just added may not have reached the server, but another of its recording has. */
export function savedIdOf(trial) {
  return state.saved.has(trial.id) ? trial.id : trialsBeside(trial)[0].id;
}

export const trialsBeside = (trial) =>
  [...state.trials.values()].filter((other) => other.recording === trial.recording);

export const countedBeside = (trial) => trialsBeside(trial).filter((other) => !other.discarded);

/** Return a trial's start and end in seconds, also where the sheet gave none. */
export function spanOf(trial) {
  const duration = trial.duration ?? pictureOf(trial)?.duration ?? Infinity;
  return [trial.span[0] ?? 0, Math.min(trial.span[1] ?? Infinity, duration)];
}

export const middle = ([start, end]) => (start + end) / 2;
export const holds = (span, sound) => span[0] < middle(sound) && middle(sound) < span[1];

/** Return the item whose span is nearest to a time, if any is within `reach` seconds of it. */
export function nearestTo(time, reach, items, spanOfItem = (span) => span) {
  const distance = (item) => Math.max(spanOfItem(item)[0] - time, time - spanOfItem(item)[1], 0);
  const near = items.filter((item) => distance(item) <= reach);
  return near.sort((a, b) => distance(a) - distance(b))[0];
}

/** Return the seconds to hear in order to judge a word. */
export function listeningSpan(trial, word) {
  const [start, end] = spanOf(trial);
  const isShort = end - start <= LONGEST_WHOLE && trial.words?.length === 1;
  const isLost = word?.verdict === "unscorable" && trial.words.length === 1;
  if (isShort || isLost || !word?.syllables.length) return [start, end];
  const [first, last] = [word.syllables[0][1], word.syllables.at(-1)[2]];
  return [Math.max(start, first - AROUND_WORD), Math.min(end, last + AROUND_WORD)];
}

/** Return the spans of the recording's sounds that no trial holds. */
export function freeSounds(trial) {
  const picture = pictureOf(trial);
  picture.sounds ??= findSounds(picture);
  const taken = countedBeside(trial).map(spanOf);
  return picture.sounds.filter((sound) => !taken.some((span) => holds(span, sound)));
}

function findSounds({ peaks, step, duration }) {
  const sorted = peaks.slice().sort();
  const [quiet, loud] = [0.15, 0.99].map((share) => sorted[Math.floor(share * sorted.length)]);
  const threshold = Math.max(2.5 * quiet, loud / 30);
  const sounds = [];
  peaks.forEach((peak, frame) => {
    if (peak <= threshold) return;
    const [time, last] = [frame * step, sounds.at(-1)];
    if (last && time - last[1] < SHORTEST_PAUSE) last[1] = time;
    else sounds.push([time, time]);
  });
  return sounds
    .filter(([start, end]) => end - start >= SHORTEST_SOUND)
    .map(([start, end]) => [Math.max(0, start - MARGIN), Math.min(duration, end + MARGIN)]);
}
