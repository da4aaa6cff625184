"use strict";

// The reader may compare any two texts of an entry. Marking all those pairs beforehand would nearly
// double the time of a build, so the browser marks them. It follows the rules of
// transjury_scoring.documents.differences, and a test holds the two to the same marks.

const MAX_COMPARISONS = 25_000_000;
const wordBreaker = new Intl.Segmenter("en", { granularity: "word" });

/**
 * Return `text` as [piece, isMissingFromBase, wordsOfBase] lists, or null if the texts are too long.
 * An empty piece stands where only `base` has words.
 */
function differences(base, text) {
  const baseWords = splitWords(base);
  const words = splitWords(text);
  if (baseWords.length * words.length > MAX_COMPARISONS) return null;

  const composed = (word) => word.normalize("NFC");
  const shared = sharedPositions(baseWords.map(composed), words.map(composed));
  const pieces = [];
  let baseStart = 0;
  let start = 0;
  // The last pair stands for the ends of both texts.
  for (const [basePosition, position] of [...shared, [baseWords.length, words.length]]) {
    const onlyInBase = baseWords.slice(baseStart, basePosition).join("");
    const onlyInText = words.slice(start, position).join("");
    // A missing space is no omission.
    if (onlyInText || onlyInBase.trim()) pieces.push([onlyInText, true, onlyInBase]);
    if (position === words.length) break;
    const last = pieces.at(-1);
    if (last && !last[1]) last[0] += words[position];
    else pieces.push([words[position], false, ""]);
    baseStart = basePosition + 1;
    start = position + 1;
  }
  return pieces;
}

/** Split a text into addresses, words, and the spaces and marks between them. */
function splitWords(text) {
  const plainWords = (part) => Array.from(wordBreaker.segment(part), (word) => word.segment);
  // Splitting at a captured pattern puts the addresses at the odd positions.
  const parts = text.split(new RegExp(`(${settings.address_pattern})`));
  return parts.flatMap((part, position) => (position % 2 ? [part] : plainWords(part)));
}

/** Return a longest common subsequence of two lists, as [left position, right position] pairs. */
function sharedPositions(left, right) {
  const shared = [];
  let start = 0;
  let leftEnd = left.length;
  let rightEnd = right.length;
  while (start < leftEnd && start < rightEnd && left[start] === right[start]) {
    shared.push([start, start]);
    start++;
  }
  while (start < leftEnd && start < rightEnd && left[leftEnd - 1] === right[rightEnd - 1]) {
    leftEnd--;
    rightEnd--;
    shared.push([leftEnd, rightEnd]);
  }

  // Walk back through the rest. Of equally long subsequences, this takes the one that Python does.
  const lengths = commonLengths(left.slice(start, leftEnd), right.slice(start, rightEnd));
  const addsNothing = (i, j) => lengths[i][j] === lengths[i - 1][j];
  let i = leftEnd - start;
  let j = rightEnd - start;
  while (i > 0 && j > 0) {
    if (addsNothing(i, j)) {
      i--;
      continue;
    }
    j--;
    if (addsNothing(i, j)) {
      i--;
      shared.push([start + i, start + j]);
    }
  }
  return shared.sort((one, other) => one[0] - other[0]);
}

/** Return a table whose [i][j] is the length of the longest subsequence of both lists' starts. */
function commonLengths(left, right) {
  const lengths = [new Uint16Array(right.length + 1)];
  for (const word of left) {
    const above = lengths.at(-1);
    const row = new Uint16Array(right.length + 1);
    for (let j = 0; j < right.length; j++) {
      row[j + 1] = word === right[j] ? above[j] + 1 : Math.max(above[j + 1], row[j]);
    }
    lengths.push(row);
  }
  return lengths;
}
