// Draws a figure: a spectrogram with the loudness, the pitch and the syllables over it.
// RATE and samplesOf come from sound.js, which the page puts before this file.
const FRAME_SECONDS = 0.01;
// A window of 6 ms and the bins up to 6 kHz give a wideband spectrogram.
const FFT_SIZE = 256, WINDOW_SIZE = 96, BINS = 96;
const MOST_COLUMNS = 420, SAMPLES_PER_COLUMN = 40;
const PRE_EMPHASIS = 0.95;
const SPECTROGRAM_RANGE_DB = 48, LOUDNESS_RANGE_DB = 45;
// These are heights in pixels, and match trials.css.
const PLOT_TOP = 20, PLOT_BOTTOM = 120, AXIS_BASELINE = 134;

function hann(size) {
  return Float32Array.from({ length: size }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / size) ** 2);
}

const SPECTRUM_WINDOW = hann(WINDOW_SIZE);
const LOUDNESS_WINDOW = hann(0.04 * RATE);
const ANGLES = Float64Array.from({ length: FFT_SIZE / 2 }, (_, i) => (-2 * Math.PI * i) / FFT_SIZE);
const COS = ANGLES.map(Math.cos), SIN = ANGLES.map(Math.sin);
const BIT_REVERSED = Uint8Array.from({ length: FFT_SIZE }, (_, i) =>
  parseInt([...i.toString(2).padStart(8, "0")].reverse().join(""), 2));

/** Take a Fourier transform in place, of input that is in bit-reversed order. */
function fft(real, imaginary) {
  for (let half = 1; half < FFT_SIZE; half *= 2) {
    for (let k = 0; k < half; k++) {
      const angle = (k * FFT_SIZE) / (2 * half);
      for (let a = k; a < FFT_SIZE; a += 2 * half) {
        const b = a + half;
        const x = real[b] * COS[angle] - imaginary[b] * SIN[angle];
        const y = real[b] * SIN[angle] + imaginary[b] * COS[angle];
        real[b] = real[a] - x;
        imaginary[b] = imaginary[a] - y;
        real[a] += x;
        imaginary[a] += y;
      }
    }
  }
}

/** Return the level in dB of each pixel of a spectrogram, row by row from the top. */
function spectrogramLevels(samples, width) {
  const levels = new Float32Array(width * BINS);
  const real = new Float32Array(FFT_SIZE), imaginary = new Float32Array(FFT_SIZE);
  for (let x = 0; x < width; x++) {
    const start = Math.round(((x + 0.5) * samples.length) / width - WINDOW_SIZE / 2);
    real.fill(0);
    imaginary.fill(0);
    for (let i = Math.max(0, 1 - start); i < Math.min(WINDOW_SIZE, samples.length - start); i++) {
      const emphasised = samples[start + i] - PRE_EMPHASIS * samples[start + i - 1];
      real[BIT_REVERSED[i]] = SPECTRUM_WINDOW[i] * emphasised;
    }
    fft(real, imaginary);
    for (let bin = 0; bin < BINS; bin++) {
      const power = real[bin] ** 2 + imaginary[bin] ** 2;
      levels[(BINS - 1 - bin) * width + x] = 10 * Math.log10(power + 1e-9);
    }
  }
  return levels;
}

function spectrogramCanvas(samples) {
  const width = Math.min(MOST_COLUMNS, Math.ceil(samples.length / SAMPLES_PER_COLUMN));
  const levels = spectrogramLevels(samples, width);
  const loudest = levels.reduce((a, b) => Math.max(a, b));
  const image = new ImageData(width, BINS), pixels = image.data;
  levels.forEach((level, i) => {
    const ink = Math.max(0, 1 + (level - loudest) / SPECTROGRAM_RANGE_DB);
    const grey = 255 - 215 * ink * Math.sqrt(ink);
    pixels[4 * i] = grey;
    pixels[4 * i + 1] = grey + 4;
    pixels[4 * i + 2] = grey + 10;
    pixels[4 * i + 3] = 255;
  });
  const canvas = Object.assign(document.createElement("canvas"), { width, height: BINS });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas;
}

/** Return the level in dB of each frame. */
function loudnessLevels(samples) {
  const hop = FRAME_SECONDS * RATE, size = LOUDNESS_WINDOW.length;
  return Array.from({ length: Math.ceil(samples.length / hop) }, (_, frame) => {
    const start = frame * hop + (hop - size) / 2;
    let energy = 1e-9;
    for (let i = Math.max(0, -start); i < Math.min(size, samples.length - start); i++) {
      energy += LOUDNESS_WINDOW[i] * samples[start + i] ** 2;
    }
    return 10 * Math.log10(energy);
  });
}

function addShape(parent, tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

/** Add a line with a white edge. Its points are in percent of the plot. */
function addContour(lines, name, path) {
  addShape(lines, "path", { class: `${name} halo`, d: path });
  addShape(lines, "path", { class: name, d: path });
}

function drawLoudness(lines, samples) {
  const levels = loudnessLevels(samples), peak = Math.max(...levels);
  const points = levels.map((level, frame) => {
    const y = Math.min(99, 5 + (94 * (peak - level)) / LOUDNESS_RANGE_DB);
    return `${((100 * (frame + 0.5)) / levels.length).toFixed(2)} ${y.toFixed(1)}`;
  });
  addContour(lines, "loudness", `M${points.join("L")}`);
}

function drawPitch(lines, labels, syllables, percentAt) {
  const voiced = syllables
    .flatMap(({ edges: [, vowelStart], hz }) =>
      hz.map((hertz, frame) => ({ time: vowelStart + (frame + 0.5) * FRAME_SECONDS, hertz })))
    .filter(({ hertz }) => hertz > 0);
  if (!voiced.length) return;
  const pitches = voiced.map(({ hertz }) => hertz);
  const low = Math.min(...pitches) / 1.35, high = Math.max(...pitches) * 1.35;
  const heightOf = (hertz) => ((100 * Math.log(high / hertz)) / Math.log(high / low)).toFixed(1);
  const dots = voiced.map(({ time, hertz }) => `M${percentAt(time)} ${heightOf(hertz)}h.01`);
  addContour(lines, "pitch", dots.join(""));
  for (const [hertz, y] of [[high, PLOT_TOP + 12], [low, PLOT_BOTTOM - 5]]) {
    const place = { class: "small right hertz", x: "100%", dx: -4, y };
    addShape(labels, "text", place, `${Math.round(hertz)} Hz`);
  }
}

function drawSyllables(labels, syllables, percentAt, withDurations) {
  const x = (time) => `${percentAt(time)}%`;
  for (const { letters, edges: [start, vowelStart, vowelEnd, end] } of syllables) {
    for (const edge of [start, end]) {
      addShape(labels, "line", { x1: x(edge), x2: x(edge), y1: 4, y2: PLOT_BOTTOM });
    }
    addShape(labels, "text", { x: x((start + end) / 2), y: PLOT_TOP - 7 }, letters);
    const width = `${percentAt(vowelEnd) - percentAt(vowelStart)}%`;
    addShape(labels, "rect", { x: x(vowelStart), width, y: PLOT_BOTTOM, height: 3 });
    if (withDurations) {
      const place = { class: "small", x: x((vowelStart + vowelEnd) / 2), y: AXIS_BASELINE };
      const unit = syllables.length > 2 ? "" : " ms"; // More syllables leave no room for it.
      addShape(labels, "text", place, Math.round(1000 * (vowelEnd - vowelStart)) + unit);
    }
  }
}

function drawAddedSyllable(labels, [left, right]) {
  const band = { x: `${left}%`, width: `${right - left}%`, y: 0, height: PLOT_BOTTOM };
  addShape(labels, "rect", { class: "added", ...band });
  addShape(labels, "text", { class: "added", x: `${(left + right) / 2}%`, y: PLOT_TOP + 14 }, "extra");
}

/** Draw a figure's picture, unless it has one. Its times are seconds in the recording. */
function drawPicture(figure) {
  const picture = figure.querySelector(".picture");
  if (picture.firstChild) return;
  const { start, syllables, added } = JSON.parse(figure.dataset.picture);
  const samples = samplesOf(figure), seconds = samples.length / RATE;
  const percentAt = (time) => ((100 * (time - start)) / seconds).toFixed(2);

  picture.append(spectrogramCanvas(samples));
  const lines = addShape(picture, "svg", {
    class: "lines", viewBox: "0 0 100 100", preserveAspectRatio: "none",
  });
  const labels = addShape(picture, "svg", {
    class: "labels", role: "img", "aria-label": "Spectrogram with pitch, loudness and syllables",
  });
  drawLoudness(lines, samples);
  drawPitch(lines, labels, syllables, percentAt);
  drawSyllables(labels, syllables, percentAt, seconds < 2);
  for (const span of added) drawAddedSyllable(labels, span.map(percentAt).map(Number));
  addShape(labels, "text", { class: "small left", y: AXIS_BASELINE }, `${start.toFixed(2)} s`);
  const end = `${(start + seconds).toFixed(2)} s`;
  addShape(labels, "text", { class: "small right", x: "100%", y: AXIS_BASELINE }, end);
}
