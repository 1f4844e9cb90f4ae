// The practice page: ties the controls to the other modules, which each do one job.

import { bounce } from "./beats.js";
import { childFor } from "./child.js";
import { Courier } from "./courier.js";
import { demonstrationOf, replaceDemonstration } from "./demonstrations.js";
import { listenToKeys } from "./keys.js";
import { addStar, memory, remember, starsOf } from "./memory.js";
import { prepareMicrophone } from "./microphone.js";
import * as outbox from "./outbox.js";
import { Recorder } from "./recorder.js";
import { ask, promptOf } from "./server.js";
import * as sound from "./sound.js";
import * as view from "./view.js";

const { $ } = view;
const ANSWER_MS = 4000; // After this the child may go on, and the take waits in the outbox.
const DOUBLE_PRESS_MS = 700;

let words = [];
let recorder = null;
let lastTake = null; // { id, wav } of the attempt that the page is showing
let lastPress = -Infinity;
const currentWord = () => words[memory.place];
const showStars = () => view.showStars(starsOf(memory.run.folder, memory.child));

function showWord(place) {
  sound.hush();
  remember({ place: (place + words.length) % words.length });
  lastTake = null;
  view.showWord(currentWord(), memory.place);
  view.clearHeard();
  view.setState("ready");
  demonstrationOf(currentWord()); // Fetched now, so that it plays at once.
}

function goTo(place) {
  showWord(place);
  sayWord();
}

function sayWord() {
  const word = currentWord();
  sound.play(demonstrationOf(word)).catch(() => word === currentWord() && !recorder && drumWord());
}

function drumWord() {
  sound.drum(currentWord().beats).forEach((delay, index) => bounce($("target").children[index], delay));
}

function setChild(child) {
  remember({ child });
  $("speaker").value = child;
  showStars();
}

/** Return the feedback on a take without saving it. It is empty if the server does not answer. */
function feedbackOn(wav) {
  const options = { method: "POST", body: wav, seconds: 3 };
  return ask("/api/feedback", promptOf(currentWord()), options).catch(() => ({}));
}

/** Return a take with someone's voice in it. With none, show why and return null. */
async function recordTake(detail = "") {
  sound.hush(); // The page's own voice must not win the star.
  lastTake = null;
  view.clearHeard();
  view.setState("opening");
  recorder = new Recorder({
    holdsWord: async (wav) => (await feedbackOn(wav)).finished,
    onAsking: (advice) => view.setState("asking", advice),
    onLevel(level) {
      if (view.state() !== "listening") view.setState("listening", detail);
      $("record").style.setProperty("--level", Math.min(1, 4 * Math.sqrt(level)));
    },
  });
  try {
    const take = await recorder.record();
    view.setState(take ? "thinking" : "ready");
    // A voice may be too faint for the page's meter, so the scorer has the last word.
    if (!take || take.speech || (await feedbackOn(take.wav())).outcome !== "silence") return take;
    view.setState("silence");
  } catch (error) {
    view.setState("error", error.message);
  } finally {
    recorder = null;
  }
  return null;
}

async function recordAttempt() {
  const word = currentWord();
  const take = await recordTake();
  if (!take) return;
  const id = crypto.randomUUID();
  lastTake = { id, wav: take.trimmedWav() };
  $("replay").disabled = false;
  const query = {
    ...promptOf(word), set: word.set, id, time: new Date().toISOString(),
    speaker: memory.child, folder: memory.run.folder,
  };
  await outbox.put({ query, wav: take.wav() });
  courier.hurry();
  setTimeout(() => lastTake?.id === id && stopWaiting(), ANSWER_MS);
}

function stopWaiting() {
  if (lastTake && view.state() === "thinking") view.setState("kept", "lexstress serve has not answered yet.");
}

async function recordDemonstration() {
  // The question also keeps a child from replacing the voice by accident.
  if (!confirm(`Record your own voice saying “${currentWord().text}”? The child will hear it from now on.`)) return;
  const take = await recordTake("Say the word as the child should. This is not saved as an attempt.");
  if (take) await changeVoice(take.trimmedWav());
}

async function changeVoice(wav) {
  view.setState("thinking");
  try {
    await replaceDemonstration(currentWord(), wav);
    goTo(memory.place);
  } catch (error) {
    view.setState("error", `The voice was not changed. ${error.message}`);
  }
}

function pressRecord() {
  const isDouble = performance.now() - lastPress < DOUBLE_PRESS_MS;
  if (isDouble || ["loading", "thinking"].includes(view.state())) return;
  lastPress = performance.now();
  if (recorder) recorder.stop();
  else recordAttempt();
}

/** Take up the list and the child of a server that this page has not met before. */
async function onRun(listing) {
  const { started, speaker, folder } = listing;
  const before = { ...memory };
  const child = await childFor(listing, before.run, before.child);
  if (before.run && before.run.started !== started) {
    // A take made since the new start, before this page knew of it, is the new child's.
    const late = outbox.waiting().filter(({ query }) => query.time >= started && query.speaker === before.child);
    await Promise.all(late.map((entry) => outbox.readdress(entry, { speaker: child, folder })));
  }
  const sameChild = child === before.child && folder === before.run?.folder;
  const sameWords = JSON.stringify(words) === JSON.stringify(listing.words);
  remember({ run: { started, speaker, folder } });
  setChild(child);
  if (!sameChild || !sameWords) {
    words = listing.words;
    view.showListing(listing);
    showWord(sameChild && before.place < words.length ? before.place : 0);
  }
  prepareMicrophone();
}

function onAnswer({ id, folder, speaker }, feedback) {
  if (feedback.outcome === "correct") addStar(folder, speaker);
  showStars();
  if (id !== lastTake?.id) return;
  view.showFeedback(feedback);
  if (feedback.outcome === "correct") sound.chime();
}

function onRound(trouble) {
  view.showNotice(trouble, outbox.waiting(), memory.run?.folder);
  if (trouble) stopWaiting();
}

async function saveHere() {
  await Promise.all(outbox.waiting().map((entry) => outbox.readdress(entry, { folder: memory.run.folder })));
  courier.hurry();
}

// On each key and not on leaving the box, which a touch of the red button need not do.
$("speaker").oninput = () => {
  remember({ child: $("speaker").value.trim() });
  showStars();
  showWord(memory.place);
};
$("speaker").onkeydown = ({ key }) => {
  if (key === "Enter") $("speaker").blur();
};
$("list").onchange = () => goTo($("list").selectedIndex);
$("previous").onclick = () => goTo(memory.place - 1);
$("next").onclick = () => goTo(memory.place + 1);
$("say").onclick = sayWord;
$("beat").onclick = drumWord;
$("replay").onclick = () => sound.play(lastTake.wav);
$("record").onclick = pressRecord;
$("record-voice").onclick = recordDemonstration;
$("forget-voice").onclick = () => confirm("Delete your recording of this word?") && changeVoice(null);
$("save-here").onclick = saveHere;
listenToKeys();
view.setState("loading");

const courier = new Courier({ isRecording: () => Boolean(recorder), onRun, onAnswer, onRound });
courier.start();
