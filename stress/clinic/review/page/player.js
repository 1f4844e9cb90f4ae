// Playing a stretch of the recording.

import { toast } from "./dom.js";
import { listeningSpan, savedIdOf } from "./recording.js";
import { ask } from "./server.js";
import { changed, currentTrial, currentWord, state } from "./state.js";

const LONGEST = 120; // seconds, as the server has it
let context;
let playing = null;
let requests = 0;

/** Play a span of the current recording: by default what is marked, or else the current word. */
export async function play(
  span = state.marking?.span ?? listeningSpan(currentTrial(), currentWord()),
) {
  const request = ++requests;
  playing?.source.stop();
  playing = null;
  // A browser lets sound start only from a key press or a touch, so this comes before any waiting.
  context ??= new AudioContext();
  context.resume();
  const [start, end] = [span[0], Math.min(span[1], span[0] + LONGEST)];
  try {
    const response = await ask("/api/sound", { trial: savedIdOf(currentTrial()), start, end });
    if (response.status === 204) return; // The card says why there is no sound.
    const buffer = await context.decodeAudioData(await response.arrayBuffer());
    if (request !== requests) return;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start();
    playing = { source, start, began: context.currentTime };
    changed();
  } catch (error) {
    if (request === requests && error.status) toast(`It cannot be played: ${error.message}`);
  }
}

/** Return the second of the recording that is sounding, or null. */
export function playingAt() {
  const elapsed = playing && context.currentTime - playing.began;
  return playing && elapsed < playing.source.buffer.duration ? playing.start + elapsed : null;
}
