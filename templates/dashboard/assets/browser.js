"use strict";

// The list of entries.

const PAGE = 40;
const SAVE_DELAY_MS = 400; // browsers limit how often a page may change its history
const list = document.getElementById("list");
const counter = document.getElementById("count");
const notice = document.getElementById("link-notice");
const clear = document.getElementById("clear");
const more = document.getElementById("more");
const revealAll = document.getElementById("reveal-all");

let view = { rows: [] };
let latestUpdate = 0;
let isUpdating = false;
let saveTimer = 0;

/** Draw the list that the filters ask for, at the place where the reader left it. */
async function update({ filters, problems }, mustBeWhole = false) {
  const thisUpdate = ++latestUpdate;
  const place = history.state;
  isUpdating = true;
  if (filters.q.trim() && !arrived.has("words")) counter.textContent = "Searching…";

  // A place that the reader comes back to is in the whole list, so that has to be waited for.
  const mayBePartial = !place && !mustBeWhole;
  const found = await findEntries(filters, mayBePartial).catch((error) => ({ rows: [], error }));
  if (thisUpdate !== latestUpdate) return;
  view = found;
  counter.textContent = view.error ? view.error.message : describeCount(view);
  if (filters.entry && !view.error && !indexRows.some((row) => row.id === filters.entry)) {
    problems.push(`This link asks for the entry “${filters.entry}”, which is not in the benchmark now.`);
  }
  notice.textContent = problems.join(" ");
  clear.hidden = !Object.values(filters).some(Boolean);

  list.replaceChildren();
  const cards = showMore(Math.max(place?.length ?? 0, PAGE));
  const wasOpen = cards.filter((card) => place?.open.includes(card.dataset.id));
  const toOpen = cards.length === 1 && !place && !view.isPartial ? cards : wasOpen;
  await Promise.all(toOpen.map((card) => card.openAndFill()));
  if (thisUpdate !== latestUpdate) return;
  if (place) scrollTo(0, place.scroll);
  isUpdating = false;
  if (view.isPartial) await finishSearch({ filters, problems }, thisUpdate);
}

/** Draw the list again once the outputs' words have arrived, unless the reader has moved on. */
async function finishSearch(address, partialUpdate) {
  await load("words").catch(() => {}); // The update tries again, and shows any error.
  if (partialUpdate !== latestUpdate) return;
  if (list.querySelector(".entry[open]")) savePlaceNow();
  await update(address, true);
}

/** Add entries to the list, and return their cards. */
function showMore(number) {
  const shown = list.children.length;
  const rows = view.rows.slice(shown, shown + number);
  if (revealAll.checked) noteRevealed(rows.map((row) => row.id));
  const revealed = revealedEntries();
  const cards = rows.map((row) => drawCard(row, view, revealed.has(row.id)));
  list.append(...cards);
  more.hidden = list.children.length >= view.rows.length;
  return cards;
}

function drawCard(row, view, isRevealed) {
  const body = element("div", {});
  const summary = drawSummary(row, view, isRevealed);
  const card = element("details", { className: "entry card" }, summary, body);
  card.dataset.id = row.id;
  let filling = null;
  card.openAndFill = () => {
    card.open = true;
    filling ??= fill(summary, body, row, view).catch((error) => {
      filling = null;
      body.replaceChildren(element("p", {}, error.message));
    });
    return filling;
  };
  card.addEventListener("toggle", () => {
    if (card.open) card.openAndFill();
    savePlaceSoon();
  });
  return card;
}

async function fill(summary, body, row, view) {
  const details = await loadDetails(row);
  const show = (parts) => body.replaceChildren(element("div", {}, parts));
  const compareWith = (base, pressed) => {
    const place = [...body.querySelectorAll("button")].indexOf(pressed);
    show(drawDetails(row, details, view, base, compareWith));
    body.querySelectorAll("button")[place]?.focus();
  };
  const reveal = () => {
    noteRevealed([row.id]);
    summary.replaceChildren(...drawSummary(row, view, true).childNodes);
    if (details.passages) show(drawDocument(row, details, view, null));
    else compareWith(firstBase(row, details, view));
  };
  const revealAndKeepFocus = () => {
    reveal();
    summary.focus();
  };
  // A filter by system asks who wrote what, just as the button does.
  if (view.system >= 0 || revealedEntries().has(row.id)) reveal();
  else if (details.passages) show(drawDocument(row, details, view, revealAndKeepFocus));
  else show(drawBlind(row, details, revealAndKeepFocus));
}

function savePlaceNow() {
  clearTimeout(saveTimer);
  if (!isUpdating) savePlace(list);
}

function savePlaceSoon() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(savePlaceNow, SAVE_DELAY_MS);
}

form.addEventListener("input", () => {
  writeAddress();
  update({ filters: readForm(), problems: [] });
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  showMore(PAGE)[0].firstChild.focus();
  savePlaceSoon();
});
revealAll.addEventListener("change", () => {
  savePlaceNow();
  update(readAddress());
});
addEventListener("click", (event) => {
  if (event.target.closest("a")) savePlaceNow();
});
addEventListener("scroll", savePlaceSoon);
addEventListener("hashchange", () => {
  if (!history.state) scrollTo(0, 0);
  update(readAddress());
});
update(readAddress());
