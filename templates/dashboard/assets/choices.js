"use strict";

// Keeps the first page's choices in its address, so that any view can be linked to.

const choices = document.querySelectorAll(".switch input, .pickers select");

function readChoices() {
  const lost = [];
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (!["type", "by", "from", "to"].includes(name)) continue;
    const fields = [...choices].filter((field) => field.name === name);
    const options = fields.flatMap((field) => [...(field.options ?? [field])]);
    const wanted = options.find((option) => option.value === value);
    if (!wanted) lost.push(`“${value}”`);
    else if (wanted.type === "radio") wanted.checked = true;
    else wanted.selected = true;
  }
  const notice = document.getElementById("lost-choice");
  notice.hidden = lost.length === 0;
  notice.textContent = `This link asks for ${lost.join(" and ")}, which the page does not offer now.`;
}

function writeChoice({ target: field }) {
  const address = new URL(location);
  // Both systems go into the address, because the default ones change with the votes.
  for (const each of field.form?.elements ?? [field]) address.searchParams.set(each.name, each.value);
  address.hash = field.closest("section").id;
  history.replaceState(null, "", address);
}

readChoices();
for (const field of choices) field.addEventListener("change", writeChoice);

// A link to a section of this page must not drop the choices.
for (const link of document.querySelectorAll('a[href^="index.html#"]')) link.setAttribute("href", link.hash);
