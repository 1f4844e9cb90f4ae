// Going through the trials, deciding, and taking a decision back.

import { toast } from "./dom.js";
import { send } from "./outbox.js";
import { play } from "./player.js";
import {
  changed,
  currentTrial,
  currentWord,
  earOf,
  finalOf,
  isDecided,
  order,
  same,
  state,
} from "./state.js";

export function goTo(id, position = 0) {
  Object.assign(state, { current: id, position, marking: null });
  changed();
  play();
}

/** Go to the next word (1) or the one before (-1), and return whether there was one. */
export function step(direction) {
  const position = state.position + direction;
  const inTrial = Boolean(currentTrial().words?.[position]);
  const id = inTrial ? state.current : order()[order().indexOf(state.current) + direction];
  if (id) goTo(id, inTrial ? position : 0);
  return Boolean(id);
}

/** Make the judgement on show her own, and move on. */
export function accept() {
  const [trial, word] = [currentTrial(), currentWord()];
  if (!word) return;
  judge("beats", finalOf(trial, word));
  moveOn();
}

/** Set the current word's `beats`, `sounds` or `smooth`. Null takes the judgement back. */
export function judge(aspect, value) {
  const [trial, word] = [currentTrial(), currentWord()];
  if (!word?.can_be_judged || trial.discarded) return;
  const before = earOf(trial, word)[aspect] ?? null;
  const of = { word_index: word.index };
  if (value !== before) decide({ ...of, [aspect]: value }, [{ ...of, [aspect]: before }]);
}

/** Turn `sounds` or `smooth` to the opposite of what is on show. With nothing on show, to yes. */
export function flip(aspect) {
  const word = currentWord();
  if (word) judge(aspect, !(earOf(currentTrial(), word)[aspect] ?? word.unreviewed[aspect]));
}

export function clearJudgement() {
  const word = currentWord();
  if (!word) return;
  const nothing = { word_index: word.index, beats: null, sounds: null, smooth: null };
  decide(nothing, [{ ...nothing, ...earOf(currentTrial(), word) }]);
}

export function discard() {
  const { discarded, row } = currentTrial();
  decide({ discarded: !discarded }, [{ discarded }]);
  if (discarded) return;
  toast(`Trial ${row} is discarded. U brings it back.`);
  state.position = (currentTrial().words?.length ?? 1) - 1;
  moveOn();
}

/** Give the current trial the word that `chooseWord` resolved to. */
export function setWord(choice) {
  const trial = currentTrial();
  const ears = Object.entries(trial.ears).map(([index, ear]) => ({
    word_index: Number(index),
    ...ear,
  }));
  if (!same(choice.word, trial.word)) decide(choice, [{ word: trial.word }, ...ears]);
}

export function setSpan(span) {
  const before = currentTrial().span;
  if (!same(span, before)) decide({ span }, [{ span: before }]);
}

export function addTrial(choice, span) {
  const trial = crypto.randomUUID();
  decide({ trial, beside: state.current, ...choice, span }, [{ discarded: true }]);
  goTo(trial);
}

export function undo() {
  const last = state.history.pop();
  if (!last || !state.trials.has(last.trial)) return toast("There is nothing to undo.");
  for (const change of last.changes) send({ trial: last.trial, ...change });
  goTo(last.trial, last.position);
  toast(`Undone, in trial ${currentTrial().row}.`);
}

function decide(change, undoing) {
  const trial = change.trial ?? state.current;
  state.history.push({ trial, position: change.beside ? 0 : state.position, changes: undoing });
  send({ trial, ...change });
}

function moveOn() {
  if (step(1)) return;
  const open = order().find((id) => !isDecided(state.trials.get(id)));
  if (open) goTo(open);
  else toast("Every trial is decided. You can save the report.");
}
