"use strict";

// Which entries the filters and the search leave, and what is counted in them.

// Accents, and the vowel marks of Hebrew and Arabic, which people leave out when they type.
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u0670]/g;
const VOTE_TAGS = ["votes", "voted"];
const LONGEST_WAIT_MS = 300;

/** Return a text without the differences that a search should ignore. */
function fold(text) {
  return text
    .normalize("NFKD")
    .replace(OPTIONAL_MARKS, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

function holdsWords(foldedText, words) {
  return words.every((word) => foldedText.includes(word));
}

/** Return the words of each entry's outputs, or null if they are slow to arrive. */
function loadWordsIfQuick() {
  const tooSlow = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS, null));
  return Promise.race([load("words"), tooSlow]);
}

/**
 * Return the matching rows, and what is needed to draw them. `system` is a position, or -1.
 * With `mayBePartial`, a slow download is not waited for, and only the rows' own words are searched.
 */
async function findEntries(filters, mayBePartial) {
  const system = settings.systems.findIndex(({ id }) => id === filters.system);
  const words = fold(filters.q).split(/\s+/).filter(Boolean);
  // The outputs' words are most of the data, so only a search loads them.
  const loadWords = mayBePartial ? loadWordsIfQuick : () => load("words");
  const [all, systemTags, otherWords] = await Promise.all([
    loadRows(),
    system >= 0 ? loadSystemTags(system) : null,
    words.length ? loadWords() : null,
  ]);
  const isPartial = words.length > 0 && !otherWords;
  const view = { system, systemTags, words, isPartial, show: filters.show, total: all.length };

  let rows = all;
  if (filters.entry) rows = rows.filter((row) => row.id === filters.entry);
  for (const name of ["type", "domain", "difficulty"]) {
    if (filters[name]) rows = rows.filter((row) => row[name] === filters[name]);
  }
  rows = rows.filter((row) => countIn(row, view) > 0);
  if (words.length) {
    rows = rows.filter((row) => {
      row.ownWords ??= fold([row.id, row.source, row.reference].join("\n"));
      if (isPartial) return holdsWords(row.ownWords, words);
      row.words ??= `${row.ownWords}\n${fold(otherWords[row.position])}`;
      return holdsWords(row.words, words);
    });
  }
  return { ...view, rows };
}

/** Return how many of an entry's outputs or votes the view asks for, or 1 for the entry itself. */
function countIn(row, view) {
  if (view.systemTags) return view.systemTags.get(view.show || "output")?.get(row.position) ?? 0;
  if (VOTE_TAGS.includes(view.show)) return row.votes;
  return !view.show || row.tags.includes(view.show) ? 1 : 0;
}

/** Say what was found, in the unit of the figure that may have led here. */
function describeCount(view) {
  const entries = count(view.rows.length, "entry", "entries");
  if (view.isPartial) return `${entries} so far. Searching the outputs…`;
  if (!view.rows.length) return "No entry matches.";
  let total = 0;
  for (const row of view.rows) total += countIn(row, view);
  if (VOTE_TAGS.includes(view.show)) return `${count(total, "vote")} on ${entries}`;
  if (view.systemTags && view.show !== "people") return `${count(total, "output")} in ${entries}`;
  return entries;
}

/** Return the kinds of fault in an entry. With a system chosen, only that system's count. */
function faultsIn(row, view) {
  let tags = row.tags.filter((tag) => tag.startsWith("fault:"));
  if (view.systemTags) tags = tags.filter((tag) => view.systemTags.get(tag)?.has(row.position));
  return tags.map((tag) => tag.slice("fault:".length));
}
