"use strict";

// What this browser has answered or skipped, oldest first. An answer holds its pair's `deck`,
// `number`, `key`, `item`, `piece` and `swapped`, and also its `choice`, `seconds`, `note` and `state`.
//
// The page cannot know that a ballot arrived, so an answer is in one of these states:
//   "new"      it has not left the page
//   "handed"   it was sent, copied or saved, and goes into later ballots too
//   "sent"     the voter said that it arrived
//   "skipped"  it is no vote, and is kept so that its pair does not come again

function allAnswers() {
  return memory.read("answers", []);
}

function answersIn(...states) {
  return allAnswers().filter((answer) => states.includes(answer.state));
}

function addAnswer(pair, choice, seconds, note) {
  const { deck, number, key, item, piece, swapped } = pair;
  const state = choice === "skip" ? "skipped" : "new";
  const answer = { deck, number, key, item, piece, swapped, choice, seconds, note, state };
  memory.write("answers", [...allAnswers(), answer]);
}

/** Return the last answer, unless it has left the page: the bot would keep the first version. */
function answerToUndo() {
  const last = allAnswers().at(-1);
  return last && ["new", "skipped"].includes(last.state) ? last : null;
}

function removeAnswer(key) {
  memory.write("answers", allAnswers().filter((answer) => answer.key !== key));
}

function setState(keys, state) {
  const changed = new Set(keys);
  const answers = allAnswers();
  for (const answer of answers) {
    if (changed.has(answer.key)) answer.state = state;
  }
  memory.write("answers", answers);
}

/** Return the random word by which the bot tells this browser's answers from a copy of them. */
function browserId() {
  let id = memory.read("browser", null);
  if (!id) {
    const randomBytes = crypto.getRandomValues(new Uint8Array(8));
    id = Array.from(randomBytes, (byte) => (byte % 36).toString(36)).join("");
    memory.write("browser", id);
  }
  return id;
}

function forgetVoter() {
  memory.write("answers", []);
  memory.write("browser", null);
}
