"use strict";

// The voter's keys and taps, and the step from one pair to the next.

const ACTION_BY_KEY = {
  a: "a",
  b: "b",
  t: "tie",
  n: "neither",
  s: "skip",
  backspace: "undo",
  m: "markup",
  c: "note",
};
const SAID = { a: "A", b: "B", tie: "tie", neither: "neither", skip: "skipped" };

let current = null; // the pair on the screen
let isBusy = true; // while the next pair is on its way
let wantsMarkup = false;
const putAside = []; // pairs that were on the screen when the voter went back

/** Counts the seconds for which the present pair has been in view. */
const stopwatch = {
  start(seconds) {
    this.earlier = seconds;
    this.since = performance.now();
  },
  read() {
    return this.earlier + (performance.now() - this.since) / 1000;
  },
};

/** Show a pair, or with null say why there is none. `earlier` holds its note and time so far. */
function present(pair, earlier = { note: "", seconds: 0 }) {
  current = pair;
  isBusy = false;
  refresh();
  if (pair) {
    byId("note").value = earlier.note;
    stopwatch.start(earlier.seconds);
    showPair(pair, wantsMarkup);
    slideIn();
    makeReady(PAIRS_KEPT_READY);
  } else {
    showNoPair(whyNoPair());
  }
  scrollToPair(!allAnswers().length || !byId("prompt").hidden);
  rememberCurrent();
}

function rememberCurrent() {
  if (!current) return memory.write("current", null);
  const { key, piece, swapped } = current;
  memory.write("current", { key, piece, swapped, note: byId("note").value, seconds: stopwatch.read() });
}

function whyNoPair() {
  if (!settings.pieces) return "There is nothing to vote on now. Pairs appear here when two systems have translated the same texts.";
  if (piecesLeft.length) return "The next pair could not be loaded. Please reload the page. Your answers are kept.";
  return "You have seen every pair that you can judge blind. Thank you! New pairs come with the next comparison.";
}

function refresh() {
  for (const button of document.querySelectorAll("[data-action]")) {
    button.disabled = button.dataset.action === "undo" ? !answerToUndo() : !current;
  }
  showSending(!current);
}

async function presentNext() {
  isBusy = true;
  const ready = readyPairs();
  while (putAside.length) {
    const pair = putAside.pop();
    if (ready.includes(pair)) return present(pair);
  }
  present(await drawPair());
}

function answer(choice) {
  const note = byId("note").value.replace(/\p{Cc}/gu, " ").trim();
  addAnswer(current, choice, stopwatch.read(), note);
  handedOver = null;
  say(`Pair ${allAnswers().length}: ${SAID[choice]}`);
  presentNext();
}

async function undo() {
  const last = answerToUndo();
  if (!last) return say(allAnswers().length ? "An answer that was sent cannot be undone." : "");
  isBusy = true;
  const pair = await findPair(last);
  isBusy = false;
  if (!pair || !isBlind(pair, revealedEntries())) return say("That pair cannot be shown again, so its answer stays.");
  removeAnswer(last.key);
  if (current) putAside.push(current);
  say(`Undone: ${SAID[last.choice]}`);
  present(pair, last);
}

function act(action) {
  if (isBusy) return;
  if (action === "undo") return undo();
  if (!current) return;
  if (action === "note") return byId("note").focus();
  if (action !== "markup") return answer(action);
  wantsMarkup = !wantsMarkup;
  showPair(current, wantsMarkup);
}

/** Return a key's name. On an Arabic or Russian keyboard, that is the Latin letter in its place. */
function keyName(event) {
  const isLatin = /^[ -~]+$/.test(event.key) && event.key !== "Process";
  return (isLatin ? event.key : event.code.replace("Key", "")).toLowerCase();
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea")) {
    const leavesNote = ["Enter", "Escape"].includes(event.key) && !event.isComposing;
    if (leavesNote) event.target.blur();
    return;
  }
  const action = ACTION_BY_KEY[keyName(event)];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) act(action);
});

for (const button of document.querySelectorAll("[data-action]")) {
  const action = button.dataset.action;
  button.addEventListener("click", (event) => {
    // The second click of a double click would answer a pair that nobody has read.
    const isDoubleAnswer = event.detail > 1 && action in SAID && stopwatch.read() < 0.4;
    if (!isDoubleAnswer) act(action);
    // After a click or tap, Space should scroll the next pair and not answer it.
    if (event.detail) document.activeElement.blur();
  });
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault(); // a held key is one answer
  });
}

/** Follow another tab, which may have answered this pair or shown its authors. */
function followOtherTabs() {
  if (isBusy) return;
  if (current && !readyPairs().includes(current)) presentNext();
  else refresh();
}
addEventListener("storage", followOtherTabs);
addEventListener("pageshow", followOtherTabs);

document.addEventListener("visibilitychange", () => {
  if (!current) return;
  if (document.hidden) {
    stopwatch.start(stopwatch.read());
    rememberCurrent();
  } else {
    stopwatch.start(stopwatch.earlier); // the time away does not count
  }
});

/** Go on with the pair that was on the screen when the page was last closed. */
async function start() {
  const last = memory.read("current", null);
  const pair = last && (await findPair(last));
  if (pair && readyPairs().includes(pair)) present(pair, last);
  else presentNext();
}
start();
