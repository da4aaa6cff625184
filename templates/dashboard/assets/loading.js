"use strict";

// The entry browser's data. It arrives as scripts, because a page opened from disk may not fetch.

const loads = new Map();
const arrived = new Map();

/** Called by each data file. One from another build would put outputs under the wrong entry. */
function receive(build, name, data) {
  if (build === settings.build) arrived.set(name, data);
}

/** Return a promise of the list in one data file. Each file is requested once. */
function load(name) {
  if (!loads.has(name)) {
    const script = element("script", { src: `entries/${name}.js?${settings.build}` });
    const loading = new Promise((resolve, reject) => {
      script.onload = script.onerror = () => {
        if (arrived.has(name)) return resolve(arrived.get(name));
        loads.delete(name);
        reject(new Error("This could not be loaded. The site may have been rebuilt: reload the page."));
      };
    });
    loads.set(name, loading);
    document.head.append(script);
  }
  return loads.get(name);
}

let indexRows = null;

/** Return every entry's row in the index, as an object. */
async function loadRows() {
  const index = await load("index");
  indexRows ??= index.map((cells, position) => {
    const row = { position };
    settings.columns.forEach((column, number) => (row[column] = cells[number]));
    return row;
  });
  return indexRows;
}

/** Return an entry's details. Those of a document include its passages. */
async function loadDetails(row) {
  const part = await load(`part-${Math.floor(row.position / settings.part_size)}`);
  const details = part[row.position % settings.part_size];
  if (details.has_passages) details.passages = await load(`document-${row.position}`);
  return details;
}

/** Return a map from each tag to a map of how often the system earned it, by entry position. */
async function loadSystemTags(system) {
  const tags = new Map();
  for (const [tag, positions] of await load(`system-${system}`)) {
    const times = new Map();
    for (const position of positions) times.set(position, (times.get(position) ?? 0) + 1);
    tags.set(tag, times);
  }
  return tags;
}
