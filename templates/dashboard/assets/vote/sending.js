"use strict";

// Send, Copy and Save, and the prompt that asks for them.

const ASK_AFTER = 25; // answers
const NEARLY_FULL_LINK = 1500; // characters
const NEXT_STEP = {
  send: "GitHub opened in another tab. Press Create there, or your answers do not count. Is that done?",
  copy: "Paste this ballot as a comment on any issue of the repository, or give it to the maintainer. Is that done?",
  save: "Give ballot.txt to the maintainer, who counts it with “transjury import votes”. Is that done?",
};

// The answers that last left the page, and how. The voter is asked about them until the next answer.
let handedOver = null;
let inLink = [];

/** Return the answers for the next ballot, most urgent first. If all were sent, return them again. */
function answersToSend() {
  const waiting = [...answersIn("new"), ...answersIn("handed")];
  return waiting.length ? waiting : answersIn("sent").reverse();
}

function showSending(isFinished) {
  const votes = answersIn("new", "handed", "sent");
  const fresh = answersIn("new");
  const isAllSent = votes.length === answersIn("sent").length;
  byId("tally").textContent = `You: ${count(votes.length, "answer")}`;
  byId("copy").disabled = byId("save").disabled = !votes.length;
  byId("unstored").hidden = !(votes.length && memory.unstored.size);

  inLink = settings.repository ? answersThatFit(answersToSend()) : [];
  byId("send").hidden = !inLink.length;
  byId("send").textContent = isAllSent ? "Send again" : `Send ${inLink.length}`;
  byId("send").classList.toggle("quiet", isAllSent);
  if (inLink.length) byId("send").href = byId("prompt-send").href = ballotLink(inLink);

  const text = handedOver ? NEXT_STEP[handedOver.how] : reasonToSend(fresh, isFinished);
  byId("prompt").hidden = !text;
  if (byId("prompt-text").textContent !== text) byId("prompt-text").textContent = text;
  byId("prompt-send").hidden = Boolean(handedOver) || !inLink.length;
  byId("confirm").hidden = !handedOver;
  byId("copied").hidden = handedOver?.how !== "copy";
}

/** Return why the voter should send their new answers now, or "" if they can wait. */
function reasonToSend(fresh, isFinished) {
  if (!fresh.length) return "";
  if (settings.repository && ballotLink(fresh).length > NEARLY_FULL_LINK) {
    return "Your answers and notes nearly fill one ballot. Please send it, and then go on.";
  }
  if (fresh.length < ASK_AFTER && !isFinished) return "";
  const verb = settings.repository ? "send" : "save";
  return `You have ${count(fresh.length, "new answer")}. Please ${verb} your ballot, so that it counts.`;
}

function handOver(answers, how) {
  const notYetSent = answers.filter((answer) => answer.state !== "sent");
  handedOver = { keys: notYetSent.map((answer) => answer.key), how };
  setState(handedOver.keys, "handed");
  refresh();
  // Not the button: a stray Enter or Space must not say that the ballot arrived.
  byId("prompt").focus();
}

function send(event) {
  if (event.button > 1) return; // the right button only opens a menu
  const answers = inLink;
  // The browser follows the link after this handler, so the link must not change until then.
  setTimeout(() => handOver(answers, "send"));
}

function copy() {
  const answers = answersToSend();
  byId("copied").value = fencedBallot(answers);
  handOver(answers, "copy");
  const askToCopy = () => {
    byId("copied").select();
    say("Copy the selected ballot by hand.");
  };
  if (!navigator.clipboard) return askToCopy();
  navigator.clipboard.writeText(byId("copied").value).then(() => say("Copied."), askToCopy);
}

function save() {
  const answers = answersIn("new", "handed", "sent");
  const file = new Blob([ballotLines(answers), "\n"], { type: "text/plain" });
  element("a", { href: URL.createObjectURL(file), download: "ballot.txt" }).click();
  handOver(answers, "save");
}

function confirmSent() {
  setState(handedOver.keys, "sent");
  handedOver = null;
  say("Thank you.");
  refresh();
}

function markAllAsNew() {
  setState(answersIn("handed", "sent").map((answer) => answer.key), "new");
  handedOver = null;
  refresh();
}

function startAsNewVoter() {
  const atRisk = count(answersIn("new", "handed").length, "answer");
  if (!confirm(`Forget all answers in this browser? ${atRisk} may not have been sent.`)) return;
  forgetVoter();
  location.reload();
}

for (const link of [byId("send"), byId("prompt-send")]) {
  link.addEventListener("click", send);
  link.addEventListener("auxclick", send);
}
byId("copy").addEventListener("click", copy);
byId("save").addEventListener("click", save);
byId("confirm").addEventListener("click", confirmSent);
byId("resend").addEventListener("click", markAllAsNew);
byId("forget").addEventListener("click", startAsNewVoter);
