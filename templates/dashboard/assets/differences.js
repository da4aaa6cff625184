"use strict";

// Marking in the browser keeps the build fast, and lets the reader choose what to compare with.

const MAX_COMPARISONS = 25_000_000;

/** `text` in [piece, isMissingFromBase] pairs, word by word; null if the texts are too long. */
function differences(base, text, language) {
  const segmenter = new Intl.Segmenter(language, { granularity: "word" });
  const [left, right] = [base, text].map((whole) =>
    Array.from(segmenter.segment(whole), (part) => part.segment),
  );
  const width = right.length + 1;
  if (left.length * width > MAX_COMPARISONS) return null;

  // shared[i * width + j]: the longest common subsequence of left[i:] and right[j:].
  const shared = new Uint16Array((left.length + 1) * width);
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      const at = i * width + j;
      shared[at] =
        left[i] === right[j]
          ? shared[at + width + 1] + 1
          : Math.max(shared[at + width], shared[at + 1]);
    }
  }

  const pieces = [];
  for (let i = 0, j = 0; j < right.length; ) {
    const same = left[i] === right[j];
    if (!same && i < left.length && shared[(i + 1) * width + j] >= shared[i * width + j + 1]) {
      i++;
      continue;
    }
    const last = pieces.at(-1);
    if (last?.[1] === !same) last[0] += right[j];
    else pieces.push([right[j], !same]);
    if (same) i++;
    j++;
  }
  return pieces;
}
