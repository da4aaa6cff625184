"use strict";

// Answers as a ballot, which `parsing/ballots.py` reads. docs/formats.md describes the line.

// A longer address may not survive the way through GitHub's sign-in page.
const LONGEST_LINK = 1999;
const MOST_SECONDS = 36 * 36 - 1;

/** Return one line for each deck that the answers come from. */
function ballotLines(answers) {
  const lines = [];
  for (const deck of new Set(answers.map((answer) => answer.deck))) {
    const ofDeck = answers.filter((answer) => answer.deck === deck);
    const choices = ofDeck.map(writeAnswer).join("");
    const start = `ballot1.${deck}.${browserId()}.${choices}.${writeNotes(ofDeck)}.`;
    lines.push(start + checksum(start));
  }
  return lines.join("\n");
}

function fencedBallot(answers) {
  return "```\n" + ballotLines(answers) + "\n```";
}

/** Return the address of a new issue that holds the ballot. */
function ballotLink(answers) {
  const body = `Press Create to send your votes.\n\n${fencedBallot(answers)}`;
  return `${settings.repository}/issues/new?title=Ballot&body=${encodeURIComponent(body)}`;
}

/** Return as many of the first answers as fit in one link. */
function answersThatFit(answers) {
  let fitting = 0;
  let tooMany = answers.length + 1;
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (ballotLink(answers.slice(0, middle)).length <= LONGEST_LINK) fitting = middle;
    else tooMany = middle;
  }
  return answers.slice(0, fitting);
}

function writeAnswer(answer) {
  const letter = answer.swapped ? answer.choice[0].toUpperCase() : answer.choice[0];
  const seconds = Math.min(Math.round(answer.seconds), MOST_SECONDS);
  return twoDigits(answer.number) + letter + twoDigits(seconds);
}

function twoDigits(number) {
  return number.toString(36).padStart(2, "0");
}

/** Return the notes as JSON in base64url. */
function writeNotes(answers) {
  const notes = answers.filter((answer) => answer.note).map((answer) => [answer.number, answer.note]);
  if (!notes.length) return "";
  const bytes = new TextEncoder().encode(JSON.stringify(Object.fromEntries(notes)));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Return the CRC-32 of ASCII text, as zlib computes it. Browsers offer none. */
function checksum(text) {
  let remainder = ~0;
  for (const character of text) {
    remainder ^= character.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) {
      remainder = remainder & 1 ? (remainder >>> 1) ^ 0xedb88320 : remainder >>> 1;
    }
  }
  return (~remainder >>> 0).toString(16).padStart(8, "0");
}
