// Draws and plays the trials. Each holds mu-law sound and its contours: see clips.py.
"use strict";
const RATE = 16000, STEP = 0.01;
const FFT = 256, WINDOW = 96, BINS = 96; // a wideband spectrogram up to 6 kHz
const DYNAMIC_DB = 48, LOUDNESS_DB = 45, MOST_COLUMNS = 420;

const LEVELS = Float32Array.from({ length: 256 }, (_, byte) => {
  const code = byte < 128 ? byte : byte - 256;
  return (Math.sign(code) * (256 ** (Math.abs(code) / 127) - 1)) / 255;
});
const HANN = Float32Array.from({ length: WINDOW }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / WINDOW) ** 2);
const COS = Float32Array.from({ length: FFT / 2 }, (_, i) => Math.cos((2 * Math.PI * i) / FFT));
const SIN = Float32Array.from({ length: FFT / 2 }, (_, i) => -Math.sin((2 * Math.PI * i) / FFT));
const REVERSED = Uint8Array.from({ length: FFT }, (_, i) =>
  parseInt([...i.toString(2).padStart(8, "0")].reverse().join(""), 2));

function samplesOf(figure) {
  const bytes = atob(figure.querySelector("script").textContent);
  const samples = new Float32Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) samples[i] = LEVELS[bytes.charCodeAt(i)];
  return samples;
}

// In place, on input in bit-reversed order.
function fft(re, im) {
  for (let half = 1; half < FFT; half *= 2) {
    for (let k = 0; k < half; k++) {
      const cos = COS[(k * FFT) / 2 / half], sin = SIN[(k * FFT) / 2 / half];
      for (let a = k; a < FFT; a += 2 * half) {
        const b = a + half, x = re[b] * cos - im[b] * sin, y = re[b] * sin + im[b] * cos;
        re[b] = re[a] - x; im[b] = im[a] - y;
        re[a] += x; im[a] += y;
      }
    }
  }
}

function spectrogram(samples) {
  const width = Math.min(MOST_COLUMNS, Math.ceil(samples.length / 40));
  const decibels = new Float32Array(width * BINS), re = new Float32Array(FFT), im = new Float32Array(FFT);
  let loudest = -Infinity;
  for (let x = 0; x < width; x++) {
    const start = Math.round(((x + 0.5) * samples.length) / width - WINDOW / 2);
    re.fill(0); im.fill(0);
    for (let i = Math.max(0, 1 - start); i < Math.min(WINDOW, samples.length - start); i++) {
      re[REVERSED[i]] = HANN[i] * (samples[start + i] - 0.95 * samples[start + i - 1]);
    }
    fft(re, im);
    for (let bin = 0; bin < BINS; bin++) {
      const level = 10 * Math.log10(re[bin] * re[bin] + im[bin] * im[bin] + 1e-9);
      decibels[(BINS - 1 - bin) * width + x] = level;
      if (level > loudest) loudest = level;
    }
  }
  const image = new ImageData(width, BINS), pixels = image.data;
  for (let i = 0; i < decibels.length; i++) {
    const ink = Math.max(0, 1 + (decibels[i] - loudest) / DYNAMIC_DB), grey = 255 - 215 * ink * Math.sqrt(ink);
    pixels[4 * i] = grey; pixels[4 * i + 1] = grey + 4; pixels[4 * i + 2] = grey + 10; pixels[4 * i + 3] = 255;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height: BINS });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas;
}

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function draw(figure) {
  const picture = figure.querySelector(".picture");
  if (picture.firstChild) return;
  const { start, db, syllables } = JSON.parse(figure.dataset.contours);
  const seconds = db.length * STEP, x = (time) => ((100 * time) / seconds).toFixed(2);
  picture.append(spectrogram(samplesOf(figure)));

  const lines = add(picture, "svg", { class: "lines", viewBox: "0 0 100 100", preserveAspectRatio: "none" });
  const labels = add(picture, "svg", { class: "labels", role: "img",
    "aria-label": "Spectrogram with pitch, loudness and the syllables' boundaries" });
  const peak = Math.max(...db);
  const loudness = "M" + db.map((level, i) =>
    `${x((i + 0.5) * STEP)} ${Math.min(99, 5 + (94 * (peak - level)) / LOUDNESS_DB).toFixed(1)}`).join("L");
  for (const name of ["halo", "loudness"]) add(lines, "path", { class: name, d: loudness });

  const voiced = syllables.flatMap((s) => s.hz.map((hz, i) => [s.edges[1] + (i + 0.5) * STEP, hz])).filter(([, hz]) => hz);
  if (voiced.length) {
    const low = Math.min(...voiced.map(([, hz]) => hz)) / 1.35, high = Math.max(...voiced.map(([, hz]) => hz)) * 1.35;
    const dots = voiced.map(([time, hz]) =>
      `M${x(time)} ${((100 * Math.log(high / hz)) / Math.log(high / low)).toFixed(1)}h.01`).join("");
    for (const name of ["pitch halo", "pitch"]) add(lines, "path", { class: name, d: dots });
    for (const [hz, y] of [[high, 32], [low, 115]]) {
      add(labels, "text", { class: "axis right hertz", x: "100%", dx: -4, y }, `${Math.round(hz)} Hz`);
    }
  }

  const letters = figure.dataset.letters.split(" ");
  for (const { index, edges: [from, vowelFrom, vowelTo, to] } of syllables) {
    for (const edge of [from, to]) add(labels, "line", { x1: `${x(edge)}%`, x2: `${x(edge)}%`, y1: 4, y2: 120 });
    add(labels, "text", { x: `${x((from + to) / 2)}%`, y: 13 }, letters[index]);
    add(labels, "rect", { x: `${x(vowelFrom)}%`, width: `${x(vowelTo - vowelFrom)}%`, y: 120, height: 3 });
    if (seconds < 2) {
      add(labels, "text", { class: "axis", x: `${x((vowelFrom + vowelTo) / 2)}%`, y: 134 },
        `${Math.round(1000 * (vowelTo - vowelFrom))} ms`);
    }
  }
  add(labels, "text", { class: "axis left", y: 134 }, `${start.toFixed(2)} s`);
  add(labels, "text", { class: "axis right", x: "100%", y: 134 }, `${(start + seconds).toFixed(2)} s`);
}

let speaker, playing;
function play(figure) {
  const wasPlaying = figure.classList.contains("playing");
  playing?.stop();
  if (wasPlaying) return;
  speaker ??= new AudioContext();
  const samples = samplesOf(figure), buffer = speaker.createBuffer(1, samples.length, RATE);
  buffer.copyToChannel(samples.map((sample) => 0.8 * sample), 0);
  playing = new AudioBufferSourceNode(speaker, { buffer });
  playing.onended = () => figure.classList.remove("playing");
  playing.connect(speaker.destination);
  playing.start();
  figure.style.setProperty("--seconds", `${buffer.duration}s`);
  figure.classList.add("playing");
}

const section = document.getElementById("trials");
const cards = [...section.querySelectorAll(".trial")];
const buttons = [...section.querySelectorAll("[data-show]")];
const search = section.querySelector("input");

function show(chosen) {
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
  const kind = chosen.dataset.show, terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const card of cards) {
    // From the start of a word, so that "treated" does not find "untreated".
    const text = () => ` ${card.querySelector("h3").textContent} ${card.querySelector(".about").textContent}`.toLowerCase();
    card.hidden = Boolean(kind && !card.classList.contains(kind)) || !terms.every((term) => text().includes(` ${term}`));
  }
  const shown = cards.filter((card) => !card.hidden).length;
  document.getElementById("showing").textContent = shown < cards.length ? `Showing ${shown} of ${cards.length}.` : "";
  if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
}

for (const button of buttons) button.onclick = () => show(button);
search.oninput = () => show(section.querySelector('[aria-pressed="true"]'));
document.getElementById("to-doubtful")?.addEventListener("click", () => show(section.querySelector('[data-show="doubtful"]')));
section.addEventListener("click", ({ target }) => {
  if (target.closest("figure")) play(target.closest("figure"));
});

const nearby = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    if (isIntersecting) target.querySelectorAll("figure").forEach(draw);
  }
}, { rootMargin: "600px" });
cards.forEach((card) => nearby.observe(card));
addEventListener("beforeprint", () => {
  document.querySelector("details").open = true;
  section.querySelectorAll(".trial:not([hidden]) figure").forEach(draw);
});
