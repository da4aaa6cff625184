"use strict";

// The address holds the filters, so that any view can be linked to. The browser's history holds
// the reader's place in the list, so that Back returns to it.

const form = document.getElementById("filters");

function readForm() {
  return Object.fromEntries(new FormData(form));
}

/** Set the form from the address. Return the filters, and a sentence for each that is unknown. */
function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1) || location.search);
  const problems = [];
  for (const field of form.elements) {
    const value = wanted.get(field.name) ?? "";
    field.value = value;
    if (field.selectedIndex < 0) {
      field.value = "";
      const label = field.labels[0].firstChild.textContent;
      problems.push(`This link asks for “${label}: ${value}”, which is not in the benchmark now. That filter is left out.`);
    }
  }
  const filters = { ...readForm(), entry: wanted.get("entry") };
  return { filters, problems };
}

/** Put the form's filters in the address, and forget the place in the earlier list. */
function writeAddress() {
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", `${location.pathname}#${new URLSearchParams(chosen)}`);
}

/** Store how long the list is, which of its entries are open, and how far it is scrolled. */
function savePlace(list) {
  const open = [...list.querySelectorAll(".entry[open]")].map((card) => card.dataset.id);
  history.replaceState({ length: list.children.length, open, scroll: scrollY }, "");
}

// The list is drawn after the page has loaded, too late for the browser to scroll it by itself.
history.scrollRestoration = "manual";

// Following this link would put "#main" in the place of the filters.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  const main = document.getElementById("main");
  main.tabIndex = -1;
  main.focus();
});
