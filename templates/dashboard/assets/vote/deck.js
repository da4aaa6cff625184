"use strict";

// Drawing pairs at random from the deck. Its pieces are loaded a little before they are needed.

const PAIRS_KEPT_READY = 6;
const piecesLeft = shuffled([...Array(settings.pieces).keys()]);
const loadedPairs = new Map(); // by key
let loading = null;

function shuffled(items) {
  const ranked = items.map((item) => ({ item, rank: Math.random() }));
  ranked.sort((first, second) => first.rank - second.rank);
  return ranked.map(({ item }) => item);
}

/** Called by each piece. The site may have been rebuilt meanwhile, so every pair names its deck. */
function receivePiece(piece, pairs) {
  for (const pair of shuffled(pairs)) {
    if (!loadedPairs.has(pair.key)) {
      loadedPairs.set(pair.key, { ...pair, piece, swapped: Math.random() < 0.5 });
    }
  }
}

/** Load one piece, and say whether it came. One that did not is tried again after the others. */
function loadPiece(piece) {
  piecesLeft.splice(piecesLeft.indexOf(piece), 1);
  return new Promise((resolve) => {
    const script = element("script", { src: `vote/${piece}.js?${settings.build}` });
    script.onload = () => resolve(true);
    script.onerror = () => {
      piecesLeft.push(piece);
      resolve(false);
    };
    document.head.append(script);
  });
}

/** Load pieces until this many pairs are ready, the deck ends, or a piece does not come. */
async function makeReady(wanted) {
  while (piecesLeft.length && readyPairs().length < wanted) {
    loading ??= loadPiece(piecesLeft[0]).finally(() => (loading = null));
    if (!(await loading)) return;
  }
}

/** Return the loaded pairs that this browser has not answered, and whose authors it has not shown. */
function readyPairs() {
  const done = new Set(allAnswers().map((answer) => answer.key));
  const revealed = revealedEntries();
  return [...loadedPairs.values()].filter((pair) => !done.has(pair.key) && isBlind(pair, revealed));
}

function isBlind(pair, revealed) {
  return !pair.revealedBy.some((entry) => revealed.has(entry));
}

/** Return a pair to show, or null. A source that this voter has not yet read goes first. */
async function drawPair() {
  await makeReady(1);
  const read = new Set(allAnswers().map((answer) => answer.item));
  const ready = readyPairs();
  return ready.find((pair) => !read.has(pair.item)) ?? ready[0] ?? null;
}

/** Return a pair that was shown before, with the same sides, or null if the deck has lost it. */
async function findPair({ key, piece, swapped }) {
  if (!loadedPairs.has(key) && piecesLeft.includes(piece)) await loadPiece(piece);
  const pair = loadedPairs.get(key);
  if (!pair) return null;
  pair.swapped = swapped;
  return pair;
}
