"use strict";

// Search and filters. Data arrives as scripts, because a page opened from disk may not fetch.

const PAGE = 40;
const form = document.getElementById("filters");
const [list, counter, clear, more] = ["list", "count", "clear", "more"].map((id) =>
  document.getElementById(id),
);
const revealAll = document.getElementById("reveal-all");
const loads = new Map();
const arrived = new Map();
let matches = [];
let latest = 0;

/** Called by each data file. One from another build would put outputs under the wrong entry. */
function receive(build, name, data) {
  if (build === settings.build) arrived.set(name, data);
}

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

const fold = (text) => text.normalize("NFKC").toLowerCase();

const everyRow = load("index").then((rows) =>
  rows.map((cells, position) => {
    const row = { position };
    settings.columns.forEach((column, index) => (row[column] = cells[index]));
    row.words = fold([row.id, row.source, row.reference].join("\n"));
    return row;
  }),
);

async function filter(wanted) {
  const words = fold(wanted.q).split(/\s+/).filter(Boolean);
  const system = settings.systems.findIndex(({ id }) => id === wanted.system);
  const tagged = system >= 0 && new Map(await load(`system-${system}`));
  const ofSystem = tagged && new Set(tagged.get(wanted.show || "output"));
  return (await everyRow).filter(
    (row) =>
      (!wanted.entry || row.id === wanted.entry) &&
      ["type", "domain", "difficulty"].every((key) => !wanted[key] || row[key] === wanted[key]) &&
      (ofSystem ? ofSystem.has(row.position) : !wanted.show || row.tags.includes(wanted.show)) &&
      words.every((word) => row.words.includes(word)),
  );
}

async function update(entry) {
  const turn = ++latest;
  try {
    const found = await filter({ ...Object.fromEntries(new FormData(form)), entry });
    const all = await everyRow;
    if (turn !== latest) return;
    clear.hidden = found.length === all.length;
    matches = found;
    counter.textContent = matches.length ? count(matches.length, "entry", "entries") : "No entry matches.";
  } catch (error) {
    matches = [];
    counter.textContent = error.message;
  }
  list.replaceChildren();
  const first = showMore();
  if (matches.length === 1) first.open = true;
}

function showMore() {
  const shown = list.children.length;
  const rows = matches.slice(shown, shown + PAGE);
  if (revealAll.checked) noteRevealed(rows.map((row) => row.id));
  const revealed = revealedEntries();
  const cards = rows.map((row) => drawEntry(row, revealed.has(row.id)));
  list.append(...cards);
  more.hidden = list.children.length >= matches.length;
  return cards[0];
}

function drawEntry(row, isRevealed) {
  const body = element("div", {});
  const card = element("details", { className: "entry card" }, drawSummary(row, isRevealed), body);
  card.addEventListener("toggle", () => {
    if (card.open) fill(body, row).catch((error) => body.replaceChildren(element("p", {}, error.message)));
  });
  return card;
}

async function fill(body, row) {
  const part = await load(`part-${Math.floor(row.position / settings.part_size)}`);
  const details = part[row.position % settings.part_size];
  const passages = details.has_passages && (await load(`document-${row.position}`));
  const drawPassages = (reveal) =>
    body.replaceChildren(...drawDocument(row, details, passages, form.elements.system.value, reveal));
  const buttons = () => [...body.querySelectorAll("button")];
  const draw = (base, pressed) => {
    const place = buttons().indexOf(pressed);
    body.replaceChildren(...drawDetails(row, details, form.elements.system.value, base, draw));
    buttons()[place]?.focus();
  };
  const reveal = () => {
    noteRevealed([row.id]);
    if (passages) drawPassages(null);
    else draw(row.reference || details.texts[0]?.text || "");
  };
  // A filter by system asks who wrote what, just as the button does.
  if (form.elements.system.value || revealedEntries().has(row.id)) return reveal();
  const revealAndKeepFocus = () => {
    reveal();
    body.previousSibling.focus();
  };
  if (passages) drawPassages(revealAndKeepFocus);
  else body.replaceChildren(...drawBlind(row, details, revealAndKeepFocus));
}

/** The address holds the filters, so that any view can be linked to. */
function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1) || location.search);
  for (const field of form.elements) {
    field.value = wanted.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  update(wanted.get("entry"));
}

form.addEventListener("input", () => {
  const wanted = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  update();
  history.replaceState(null, "", `${location.pathname}#${wanted}`);
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => showMore().firstChild.focus());
revealAll.addEventListener("change", readAddress);
addEventListener("hashchange", readAddress);
readAddress();
