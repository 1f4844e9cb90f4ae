// Starting from a recording and a word list, and watching the search.

import { $, element, say, toast } from "./dom.js";
import { refresh } from "./outbox.js";
import { ask } from "./server.js";
import { changed, currentTrial, state } from "./state.js";

const form = $("#visit-form");
let startedHere = false;
let dateWasTyped = false;

export const isWorking = () => state.upload !== null || Boolean(state.server.task?.stage);

export function openForm() {
  const children = new Set([...state.trials.values()].map((trial) => trial.speaker));
  $("#children").replaceChildren(...[...children].map((value) => element("option", { value })));
  form.speaker.value ||= currentTrial()?.speaker ?? "";
  say("#visit-error", "");
  state.formOpen = true;
  changed();
}

export function leaveForm() {
  state.formOpen = false;
  changed();
}

export function drawStart() {
  const { task, folder } = state.server;
  if (startedHere && !isWorking()) finished(task?.error);
  form.hidden = isWorking();
  $("#working").hidden = !isWorking();
  $("#leave-form").hidden = !state.trials.size;
  say("#kept-in", `The results and a copy of the recording go in the folder “${folder}”.`);
  const isCopying = state.upload !== null;
  say("#stage", isCopying ? "Copying the recording…" : `${task?.stage}…`);
  say("#stage-note", isCopying ? "" : "It goes on if you close this page. Keep the terminal open.");
  const share = isCopying ? state.upload : task?.share;
  if (share) $("#progress").value = share;
  else $("#progress").removeAttribute("value");
}

/** Ask the server for slow work, which the page then watches. */
export async function startTask(path, query) {
  try {
    await ask(path, query, { method: "POST" });
    await refresh();
    startedHere = true;
  } catch (error) {
    finished(error.message);
  }
  state.upload = null;
  changed();
}

function finished(error) {
  startedHere = false;
  if (error)
    return state.formOpen || !state.trials.size ? say("#visit-error", error) : toast(error);
  state.formOpen = false;
  // The child and the words may well be the next visit's too, and these never are.
  form.recording.value = form.date.value = "";
  form.voice.value = "auto";
  dateWasTyped = false;
}

/** Resolve to the name under which the server keeps the file. Only this API reports progress. */
function upload(file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("PUT", `/api/files?${new URLSearchParams({ name: file.name })}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onload = () =>
      request.response.name
        ? resolve(request.response.name)
        : reject(new Error(request.response.error));
    request.onerror = () =>
      reject(new Error(`${file.name} could not be copied. Is lexstress review still running?`));
    request.send(file);
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = form.typed.value.trim();
  const list = typed ? new File([typed], "words.txt") : form.words.files[0];
  say("#visit-error", list ? "" : "Type the words, or choose a file of them.");
  if (!list) return;
  const showShare = (share) => {
    state.upload = share;
    changed();
  };
  try {
    showShare(0);
    const words = await upload(list);
    const recording = await upload(form.recording.files[0], showShare);
    const [speaker, date, voice] = [form.speaker, form.date, form.voice].map(
      (field) => field.value,
    );
    await startTask("/api/visits", { recording, words, speaker, date, voice });
  } catch (error) {
    finished(error.message);
    showShare(null);
  }
});

// The words come from one place, so that she is never left guessing which was used.
form.words.addEventListener("change", () => {
  form.typed.value = "";
});
form.typed.addEventListener("input", () => {
  form.words.value = "";
});

// The day of the recording is a better guess than today, and she sees it before it is used.
form.date.addEventListener("input", () => {
  dateWasTyped = true;
});
form.recording.addEventListener("change", () => {
  const [file] = form.recording.files;
  if (!file || dateWasTyped) return;
  // Copying a file from a phone gives it a new time, so a date in its name is surer.
  const named = /(?<!\d)(20\d\d)[-_. ]?([01]\d)[-_. ]?([0-3]\d)(?!\d)/.exec(file.name);
  form.date.value = named?.slice(1).join("-") ?? "";
  if (form.date.value) return; // The box empties itself if there is no such day.
  const made = new Date(file.lastModified);
  form.date.valueAsDate = new Date(Date.UTC(made.getFullYear(), made.getMonth(), made.getDate()));
});
