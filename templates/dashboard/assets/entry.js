"use strict";

// One entry, drawn from its row in the index and its details. Stored text only ever becomes a
// text node.

const tag = (text, tone = "") => [element("span", { className: `tag ${tone}` }, text), " "];
const soft = (...children) => element("span", { className: "soft" }, ...children);
const passage = (lang, ...children) => element("span", { className: "text", lang }, ...children);
const percent = (share) => `${Math.round(share * 100)}%`;
const section = (title, items) => (items.length ? [element("h2", {}, title), ...items] : []);
const issueLink = (number, text) =>
  number && settings.repository
    ? element("a", { href: `${settings.repository}/issues/${number}` }, text)
    : text;

function drawSummary(row, isRevealed) {
  const { source, target } = settings.languages;
  return element(
    "summary",
    {},
    passage(source, row.source),
    passage(target, isRevealed && row.reference),
    soft(
      row.tags.includes("fault") && tag("fault", "bad"),
      row.issue && tag("open pair", "warn"),
      [row.type, row.texts && count(row.texts, "text"), row.votes && count(row.votes, "vote")]
        .filter(Boolean)
        .join(" · "),
    ),
  );
}

/** An entry without its authors, its reference, or the scores and votes that would hint at them. */
function drawBlind(row, details, reveal) {
  const { source, target } = settings.languages;
  const version = (title, text) =>
    element("div", { className: "version" }, element("div", { className: "heading" }, element("b", {}, title)), text);
  const outputs = details.texts.map(({ text }, index) =>
    version(`Output ${index + 1}`, text.trim() ? passage(target, markUp(text, details.texts[0].text, [])) : soft("(empty)")),
  );
  return [
    drawRevealButton(row, reveal),
    version("Source", passage(source, row.source)),
    element("div", { className: "columns" }, outputs),
  ];
}

function drawRevealButton(row, reveal) {
  return element(
    "div",
    { className: "actions" },
    element("button", { onclick: reveal }, "Show authors, reference and scores"),
    soft(
      "The voting page will then skip this entry in this browser. ",
      row.issue && ["It is being judged now. ", issueLink(row.issue, "Vote on the pair first.")],
    ),
  );
}

/** `base` is the text that differences are marked against. */
function drawDetails(row, details, chosenSystem, base, compareWith) {
  const { source, target } = settings.languages;
  const version = (text, heading, { chosen, lines } = {}, ...rest) => {
    const button = element("button", { className: "quiet", ariaPressed: text === base });
    button.textContent = text === base ? "Basis of comparison" : "Compare with this";
    button.addEventListener("click", () => compareWith(text, button));
    return element(
      "div",
      { className: chosen ? "version chosen" : "version" },
      element("div", { className: "heading" }, element("span", {}, ...heading), button),
      text.trim() ? passage(target, markUp(text, base, lines ?? [])) : soft("(empty)"),
      ...rest,
    );
  };
  const outputs = details.texts.map((text, index) =>
    version(
      text.text,
      [element("b", {}, `Output ${index + 1} `), ...drawScores(text)],
      {
        chosen: text.by.some(([system]) => settings.systems[system].id === chosenSystem),
        lines: text.findings.map(([, line]) => line),
      },
      text.findings.length && element("ul", { className: "findings" }, text.findings.map(drawFinding)),
      text.warnings.length && element("ul", { className: "findings warnings" }, text.warnings.map(drawWarning)),
      text.errors.length && element("ul", { className: "findings warnings" }, text.errors.map(drawJudgeError)),
      element("ul", {}, text.by.map(drawAuthor)),
    ),
  );
  const people = details.people.map(([login, text, sawOthers]) =>
    version(text, [element("b", {}, `${login} `), sawOthers && tag("made after seeing others")]),
  );
  const earlier = details.earlier.map((text, index) =>
    version(text, [element("b", {}, `Earlier text ${index + 1}`)]),
  );
  const grid = (items) => (items.length ? [element("div", { className: "columns" }, items)] : []);
  const list = (items) => (items.length ? [element("ul", { className: "feed" }, items)] : []);
  return [
    element(
      "p",
      { className: "soft" },
      element("a", { href: `#entry=${row.id}` }, row.id),
      ["", row.domain, row.difficulty, details.origin].join(" · ").replace(/ · $/, " "),
      " ",
      details.model_written && tag("model-written", "warn"),
    ),
    ...grid([
      element(
        "div",
        { className: "version" },
        element("div", { className: "heading" }, element("b", {}, "Source")),
        passage(source, row.source),
        details.context && element("p", { className: "soft" }, "In use: ", passage(source, details.context)),
      ),
      row.reference && version(
        row.reference,
        [element("b", {}, "Reference")],
        {},
        details.alternatives.length &&
          element("p", { className: "soft" }, "Also accepted: ", passage(target, details.alternatives.join(" / "))),
      ),
    ]),
    ...section("Distinct outputs", grid(outputs)),
    ...section("Texts that were judged, and are no longer an output", grid(earlier)),
    ...section("Translations by people", grid(people)),
    ...section("Votes", list(details.votes.map(drawVote))),
  ];
}

/** The text with what `base` lacks highlighted, and a bar beside each line that has a finding. */
function markUp(text, base, faultyLines) {
  const lines = [[]];
  for (const [piece, differs] of differences(base, text) ?? [[text]]) {
    for (const part of piece.split(/(?<=\n)/)) {
      lines.at(-1).push(differs && part.trim() ? element("mark", {}, part) : part);
      if (part.endsWith("\n")) lines.push([]);
    }
  }
  return lines.flatMap((parts, index) =>
    faultyLines.includes(index + 1) ? element("span", { className: "faulty" }, parts) : parts,
  );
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

function drawFinding([kind, line, message]) {
  return element("li", {}, element("b", {}, kind.replaceAll("_", " ")), line ? `, line ${line}: ` : ": ", message);
}

/** An error that the judge model listed. It may be wrong, so it is named as the judge's. */
function drawJudgeError([severity, span, reason]) {
  const quoted = element("q", {}, element("bdi", {}, span));
  return element("li", {}, element("b", {}, `judge: ${severity} error`), " ", quoted, " ", reason);
}

function drawWarning([kind, line, message]) {
  return drawFinding([`${kind} (warning)`, line, message]);
}

function drawAuthor([index, repeat, status, cost, latency, sawAnswer]) {
  const system = settings.systems[index];
  const facts = [
    repeat && `repeat ${repeat + 1}`,
    latency !== null && `${(latency / 1000).toFixed(1)} s`,
    system.floor ? null : cost === null ? "cost unknown" : `$${Number(cost.toPrecision(2))}`,
  ];
  return element(
    "li",
    {},
    element("a", { href: system.page }, system.name),
    " ",
    system.floor && tag("floor"),
    sawAnswer && tag("its prompt showed the answer", "warn"),
    status !== "ok" && tag(status, "bad"),
    soft(facts.filter(Boolean).join(" · ")),
  );
}

function describeSide([label, accuracy, fluency]) {
  const marks = Object.entries({ accuracy, fluency }).filter(([, mark]) => mark !== null);
  return marks.length ? `${label} (${marks.map((mark) => mark.join(" ")).join(", ")})` : label;
}

function drawVote([day, login, sideA, sideB, winner, note, issue]) {
  const [a, b] = [sideA, sideB].map(describeSide);
  const outcome = {
    a: [" preferred ", element("b", {}, a), ` to ${b}`],
    b: [" preferred ", element("b", {}, b), ` to ${a}`],
    tie: [` called a tie between ${a} and ${b}`],
    neither: [` accepted neither ${a} nor ${b}`],
    consensus: [` rated a text that ${a} and ${b} shared`],
  }[winner];
  return element(
    "li",
    {},
    element("time", {}, day),
    element("span", {}, login, outcome, issue && [" (", issueLink(issue, `#${issue}`), ")"], note && soft(" — ", passage("", note))),
  );
}
