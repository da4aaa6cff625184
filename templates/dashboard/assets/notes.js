"use strict";

// What is said about a text: its scores, findings, authors and votes.

const tag = (text, tone = "") => [element("span", { className: `tag ${tone}` }, text), " "];
const soft = (...children) => element("span", { className: "soft" }, ...children);
const percent = (share) => `${Math.round(share * 100)}%`;
const kindName = (kind) => kind.replaceAll("_", " ");

function issueLink(number, text) {
  if (!settings.repository) return text;
  return element("a", { href: `${settings.repository}/issues/${number}` }, text);
}

function drawList(className, items) {
  return items.length > 0 && element("ul", { className }, items);
}

/** A tag with the value of each main metric, and one for every other check that the text missed. */
function drawScores(text) {
  const tags = [];
  const missed = new Set(text.missed);
  settings.metrics.forEach(([name, label, isShare], position) => {
    const value = text.metrics[position];
    if (typeof value !== "number") return; // it does not apply, or it is a yes or no
    const figure = isShare ? percent(value) : value.toFixed(0);
    tags.push(tag(`${label} ${figure}`, missed.has(name) ? "warn" : ""));
    missed.delete(name);
  });
  if (text.judge !== null) tags.push(tag(`model-judged ${text.judge}`));
  for (const name of missed) tags.push(tag(settings.checks[name]));
  return tags;
}

function drawFindings(findings) {
  return drawList("findings", findings.map(drawFinding));
}

function drawWarnings(warnings) {
  const items = warnings.map(([kind, line, message]) => drawFinding([`${kind} (warning)`, line, message]));
  return drawList("findings warnings", items);
}

function drawFinding([kind, line, message]) {
  // Splitting at a captured pattern puts the quoted excerpts at the odd positions.
  const parts = message.split(/(?<=“)(.+?)(?=”(?:, found “|$))/s);
  const drawn = parts.map((part, position) => (position % 2 ? drawExcerpt(part) : part));
  return element("li", {}, element("b", {}, kindName(kind)), line ? `, line ${line}: ` : ": ", drawn);
}

/** The errors that the judge model listed. They may be wrong, so they are named as the judge's. */
function drawJudgeErrors(errors) {
  const items = errors.map(([severity, span, reason]) => {
    const quoted = span && element("q", { className: `error ${severity}` }, drawExcerpt(span));
    return element("li", {}, element("b", {}, `judge: ${severity} error`), " ", quoted, " ", element("bdi", {}, reason));
  });
  return drawList("findings judged", items);
}

function drawAuthor([index, repeat, status, cost, latency, sawAnswer]) {
  const system = settings.systems[index];
  const facts = [];
  if (repeat) facts.push(`repeat ${repeat + 1}`);
  if (latency !== null) facts.push(`${(latency / 1000).toFixed(1)} s`);
  if (!system.floor) facts.push(cost === null ? "cost unknown" : `$${Number(cost.toPrecision(2))}`);
  return element(
    "li",
    {},
    element("a", { href: system.page }, system.name),
    " ",
    system.floor && tag("floor"),
    sawAnswer && tag("its prompt showed the answer", "warn"),
    status !== "ok" && tag(status, "bad"),
    soft(facts.join(" · ")),
  );
}

/** Return the votes that the view counts. With a system's votes chosen, the others are left out. */
function votesInView(votes, view) {
  if (view.system < 0 || !VOTE_TAGS.includes(view.show)) return votes;
  return votes.filter((vote) => vote.systems[view.show].includes(view.system));
}

function drawVotes(votes, view) {
  const shown = votesInView(votes, view);
  const others = votes.length - shown.length;
  return [
    drawList("feed", shown.map(drawVote)),
    others > 0 && element("p", { className: "soft" }, `The filter leaves out ${count(others, "other vote")}.`),
  ];
}

function describeSide([label, accuracy, fluency]) {
  const marks = Object.entries({ accuracy, fluency }).filter(([, mark]) => mark !== null);
  return marks.length ? `${label} (${marks.map((mark) => mark.join(" ")).join(", ")})` : label;
}

function drawVote(vote) {
  const [a, b] = vote.sides.map(describeSide);
  const outcome = {
    a: [" preferred ", element("b", {}, a), ` to ${b}`],
    b: [" preferred ", element("b", {}, b), ` to ${a}`],
    tie: [` called a tie between ${a} and ${b}`],
    neither: [` accepted neither ${a} nor ${b}`],
    consensus: [` rated a text that ${a} and ${b} shared`],
  }[vote.outcome];
  const issue = vote.issue && [" (", issueLink(vote.issue, `#${vote.issue}`), ")"];
  const note = vote.note && soft(" — ", element("bdi", { className: "note" }, vote.note));
  return element("li", {}, element("time", {}, vote.day), element("span", {}, vote.voter, outcome, issue, note));
}
