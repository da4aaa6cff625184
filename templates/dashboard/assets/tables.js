"use strict";

// Keeps wide tables readable on a narrow screen.

// On a phone, front.css lays these tables out row by row, and each figure shows its own label.
for (const table of document.querySelectorAll("table.stack")) {
  const labels = [...table.tHead.rows[0].cells].map((cell) => cell.dataset.label ?? cell.textContent);
  for (const cell of table.querySelectorAll("tbody td")) {
    if (cell.colSpan === 1) cell.dataset.label = labels[cell.cellIndex];
  }
  table.classList.add("labelled");
}

// A table that is still too wide says so.
const widths = new ResizeObserver((changes) => {
  for (const { target: box } of changes) {
    box.previousElementSibling.hidden = box.scrollWidth <= box.clientWidth + 1;
  }
});
for (const box of document.querySelectorAll(".scroll")) {
  const hint = document.createElement("p");
  Object.assign(hint, { className: "soft sideways", textContent: "Scroll sideways for more →", hidden: true });
  box.before(hint);
  widths.observe(box);
}
