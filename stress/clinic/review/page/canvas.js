// Drawing sound on a canvas.

import { clock } from "./dom.js";

const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200]; // seconds
const TICK_PIXELS = 90;
const lastColumns = new Map(); // by canvas
export const [INK, SOFT, AMBER] = ["--ink", "--soft", "--amber"].map((name) =>
  getComputedStyle(document.documentElement).getPropertyValue(name),
);

/** A canvas that shows the seconds from `start` to `end`, cleared and sharp on any screen. */
export class Strip {
  constructor(canvas, [start, end]) {
    Object.assign(this, { start, end, width: canvas.clientWidth, height: canvas.clientHeight });
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  x(time) {
    return ((time - this.start) / (this.end - this.start)) * this.width;
  }

  timeAt(x) {
    return this.start + (x / this.width) * (this.end - this.start);
  }

  /** Fill a span between two heights, at least `narrowest` pixels wide. */
  box([start, end], top, bottom, colour, narrowest = 0) {
    const width = Math.max(this.x(end) - this.x(start), narrowest);
    this.pen.fillStyle = colour;
    this.pen.fillRect(this.x((start + end) / 2) - width / 2, top, width, bottom - top);
  }

  text(text, time, y, colour, font = "11px") {
    Object.assign(this.pen, {
      fillStyle: colour,
      font: `${font} system-ui, sans-serif`,
      textAlign: "center",
    });
    const half = this.pen.measureText(text).width / 2;
    if (this.x(time) > half && this.x(time) < this.width - half)
      this.pen.fillText(text, this.x(time), y);
  }

  /** Return the peak under each pixel. Every key press redraws the page, so the last are kept. */
  columns({ peaks, step }) {
    const view = [this.start, this.end, this.width].join();
    const last = lastColumns.get(this.pen);
    if (last?.peaks === peaks && last.view === view) return last.columns;
    const columns = Array.from({ length: this.width }, (_, x) => {
      const first = Math.max(0, Math.floor(this.timeAt(x) / step));
      const after = Math.max(first + 1, Math.floor(this.timeAt(x + 1) / step));
      return peaks.subarray(first, after).reduce((a, b) => Math.max(a, b), 0);
    });
    lastColumns.set(this.pen, { peaks, view, columns });
    return columns;
  }

  /** Draw the sound between two heights. `colourAt` gives the colour for a time. */
  wave(picture, top, bottom, colourAt) {
    const columns = this.columns(picture);
    const loudest = Math.max(...columns, 0.003);
    columns.forEach((peak, x) => {
      // The power keeps a quiet child visible beside a loud adult.
      const height = Math.max(1, (peak / loudest) ** 0.7 * (bottom - top));
      this.pen.fillStyle = colourAt(this.timeAt(x));
      this.pen.fillRect(x, (top + bottom - height) / 2, 1, height);
    });
  }

  /** Write the times along the bottom. */
  axis() {
    const tick =
      TICKS.find((seconds) => this.x(this.start + seconds) >= TICK_PIXELS) ?? TICKS.at(-1);
    for (let count = Math.ceil(this.start / tick); count * tick < this.end; count++) {
      this.text(clock(count * tick, tick < 1 ? 1 : 0), count * tick, this.height - 4, SOFT);
    }
  }
}

const tones = new Map();
/** Return the colour that the style sheet gives to a judgement. */
export function toneOf(name) {
  if (!tones.has(name)) {
    const probe = document.body.appendChild(
      Object.assign(document.createElement("i"), { className: name }),
    );
    tones.set(name, getComputedStyle(probe).getPropertyValue("--tone"));
    probe.remove();
  }
  return tones.get(name);
}
