"use strict";

// Shows the two systems that the reader picks. The page holds a column for every system.

const pickers = document.querySelector(".pickers");
const voteSummary = document.getElementById("two-votes");
const { results, chances } = JSON.parse(voteSummary.dataset.votes);

function showColumns(table, names) {
  const systems = [...table.tHead.rows[0].cells].map((cell) => cell.dataset.system);
  for (const row of table.rows) {
    row.cells[0].after(...names.map((name) => row.cells[systems.indexOf(name)]));
  }
}

function describeResults(from, to) {
  const tally = results[to.index][from.index];
  if (!tally) return "No vote on the question's entries compares these two.";
  const [wins, ties, losses] = tally.map((count) => count.toLocaleString("en"));
  const total = tally[0] + tally[1] + tally[2];
  const votes = total === 1 ? "1 vote" : `${total.toLocaleString("en")} votes`;
  if (tally[1] === total) return `In ${votes} between these two, neither won.`;
  const rest = tally[1] ? `; ${ties} had no winner` : "";
  return `In ${votes} between these two, ${to.value} won ${wins} and ${from.value} won ${losses}${rest}.`;
}

function describeChance(from, to) {
  const [first, second] = from.index < to.index ? [from, to] : [to, from];
  const chanceOfFirst = chances[first.index][second.index];
  if (chanceOfFirst === undefined) return "";
  const leader = chanceOfFirst >= 0.5 ? first : second;
  const chance = Math.max(chanceOfFirst, 1 - chanceOfFirst);
  const likely = chance > 0.99 ? "over 99%" : `${Math.round(chance * 100)}%`;
  return `On all of today's evidence, ${leader.value} is ${likely} likely to be the better of the two.`;
}

function showTwoSystems() {
  const [from, to] = [...pickers.elements].map((menu) => menu.selectedOptions[0]);
  const isSame = from.value === to.value;
  const names = [from.value, to.value];
  voteSummary.textContent = isSame
    ? "Pick two different systems."
    : `${describeResults(from, to)} ${describeChance(from, to)}`;

  for (const table of document.querySelectorAll("table.two")) {
    table.hidden = isSame;
    if (!isSame) showColumns(table, names);
  }
  const paired = [...document.querySelectorAll(".paired")];
  for (const part of paired) {
    part.hidden = part.dataset.from !== from.value || part.dataset.to !== to.value;
  }
  document.querySelector(".unpaired").hidden = isSame || paired.some((part) => !part.hidden);
}

pickers.hidden = false;
pickers.addEventListener("change", showTwoSystems);
showTwoSystems();
