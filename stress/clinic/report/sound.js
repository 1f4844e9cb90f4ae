// Decodes and plays a figure's sound, which clips.py stores as a mu-law WAV file.
"use strict";
const RATE = 16000;
const STORED_HEADER_BYTES = 58;

// The sample, from -1 to 1, that each byte stands for in G.711.
const MU_LAW = Float32Array.from({ length: 256 }, (_, byte) => {
  const code = ~byte;
  const size = ((2 * (code & 15) + 33) << ((code >> 4) & 7)) - 33;
  return (code & 128 ? -size : size) / 8192;
});

/** Return a figure's samples. Where scripts run, the <noscript> that holds them is plain text. */
function samplesOf(figure) {
  const file = atob(figure.querySelector("noscript").textContent.match(/base64,([^"]*)/)[1]);
  const sizeField = file.slice(STORED_HEADER_BYTES - 4, STORED_HEADER_BYTES);
  const length = [...sizeField].reduceRight((size, byte) => 256 * size + byte.charCodeAt(0), 0);
  const samples = new Float32Array(length);
  for (let i = 0; i < length; i++) samples[i] = MU_LAW[file.charCodeAt(STORED_HEADER_BYTES + i)];
  return samples;
}

/** Return the samples as a 16-bit WAV file, which is the form that Apple documents for Safari. */
function wavFile(samples) {
  const bytes = 2 * samples.length;
  const pcm = 1, channels = 1;
  return new Blob([
    "RIFF", Uint32Array.of(36 + bytes), "WAVE",
    "fmt ", Uint32Array.of(16), Uint16Array.of(pcm, channels),
    Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16),
    "data", Uint32Array.of(bytes), Int16Array.from(samples, (sample) => 32767 * sample),
  ], { type: "audio/wav" });
}

// An iPad in silent mode mutes the Web Audio API, but not an audio element.
const player = document.getElementById("player");
let playingFigure = null;

function stopPlaying() {
  player.pause();
  playingFigure?.classList.remove("playing");
  playingFigure = null;
}

/** Play a figure's sound, or stop it if it is playing. */
function togglePlaying(figure) {
  const wasPlaying = figure === playingFigure;
  stopPlaying();
  if (wasPlaying) return;
  const samples = samplesOf(figure);
  playingFigure = figure;
  figure.style.setProperty("--seconds", `${samples.length / RATE}s`);
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(wavFile(samples));
  player.play().catch((error) => {
    if (error.name === "AbortError") return; // Another figure was pressed before this one began.
    stopPlaying();
    alert(`This browser could not play the sound: ${error.message}`);
  });
}

player.onplaying = () => playingFigure?.classList.add("playing");
player.onended = stopPlaying;
