"use strict";

// One entry, drawn from its row in the index and its details.

const COMPARED_WITH_FIRST = "Output 1 is compared with output 2, and each other output with output 1.";

const bold = (text) => element("b", {}, text);
const hint = (...children) => element("p", { className: "soft" }, ...children);
const columns = (items) => element("div", { className: "columns" }, items);
const section = (title, items) => items.length > 0 && [element("h2", {}, title), columns(items)];

function drawSummary(row, view, isRevealed) {
  const faults = faultsIn(row, view).map(kindName);
  const facts = [row.type];
  if (row.texts) facts.push(count(row.texts, "text"));
  const votes = VOTE_TAGS.includes(view.show) ? countIn(row, view) : row.votes;
  if (votes) facts.push(count(votes, "vote"));
  return element(
    "summary",
    {},
    drawText("source", row.source),
    isRevealed && row.reference && drawText("target", row.reference),
    soft(
      faults.length > 0 && tag(`fault: ${faults.join(", ")}`, "bad"),
      row.tags.includes("stale") && tag("stale outputs", "warn"),
      row.issue && tag("open pair", "warn"),
      element("span", { className: "facts" }, facts.join(" · ")),
    ),
  );
}

/** A box with one text in it. */
function drawVersion(heading, ...content) {
  return element("div", { className: "version" }, element("div", { className: "heading" }, heading), content);
}

function drawTranslation(text, marks) {
  return text.trim() ? drawText("target", text, marks) : soft("(empty)");
}

/** Say why an entry has no output, if it has none. */
function drawNoOutput(details) {
  if (details.texts.length) return null;
  if (!details.stale) return hint("No system has translated this entry yet.");
  const sentences = [
    `This entry has only stale outputs: its source has changed since ${count(details.stale, "output was", "outputs were")} made.`,
    "Stale outputs are not shown or scored. The next run on this entry translates the new source.",
  ];
  return element("p", { className: "caution" }, sentences.join(" "));
}

function isChosen(text, view) {
  return text.by.some(([system]) => system === view.system);
}

/** Return the positions of an entry's texts, with those of the chosen system first. */
function chosenFirst(texts, view) {
  const positions = [...texts.keys()];
  const chosen = positions.filter((position) => isChosen(texts[position], view));
  const others = positions.filter((position) => !chosen.includes(position));
  return [...chosen, ...others];
}

/** Return what a text is compared with where no reference is shown: the first other text. */
function firstOther(texts, position) {
  return texts.find((text, other) => text && other !== position) ?? null;
}

/** The source. That of an update has its change marked. */
function drawSource(row, details) {
  const source = drawText("source", row.source, { base: details.update?.source || null });
  const context = details.context && hint(details.update ? "Section: " : "In use: ", drawText("source", details.context));
  const isNew = details.update && !details.update.source;
  return drawVersion(bold("Source"), source, context, isNew && hint("This section is new."));
}

function drawOldSource(row, { update }) {
  return update?.source && drawVersion(bold("Old source"), drawText("source", update.source, { base: row.source }));
}

/** An entry without its authors, its reference, or the scores and votes that would hint at them. */
function drawBlind(row, details, reveal) {
  const texts = details.texts.map(({ text }) => text);
  const old = details.update?.translation;
  const outputs = texts.map((text, position) =>
    drawVersion(bold(`Output ${position + 1}`), drawTranslation(text, { base: old || firstOther(texts, position) })),
  );
  return [
    drawRevealButton(row, reveal),
    columns([drawOldSource(row, details), drawSource(row, details)]),
    old && drawVersion(bold("Old translation"), drawText("target", old)),
    drawNoOutput(details),
    columns(outputs),
    texts.length > 1 && hint(old ? "Each output is compared with the old translation." : COMPARED_WITH_FIRST),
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

/** The entry's id, as a link to it alone, and where it belongs. */
function drawFacts(row, details) {
  const link = element("a", { href: `#${new URLSearchParams({ entry: row.id })}` }, row.id);
  const facts = [row.domain, row.difficulty, details.origin].filter(Boolean);
  return hint(link, ` · ${facts.join(" · ")} `, details.model_written && tag("model-written", "warn"));
}

/** Return the text that differences are marked against, until the reader picks another. */
function firstBase(row, details, view) {
  const other = details.texts.find((text) => text.text && !isChosen(text, view));
  return details.update?.translation || row.reference || (other ?? details.texts[0])?.text || null;
}

/** An entry with all that is known of it. Differences are marked against `base`. */
function drawDetails(row, details, view, base, compareWith) {
  const comparable = (title, text, marks, ...rest) => {
    const button = element("button", { className: "quiet", ariaPressed: text === base });
    button.textContent = text === base ? "Basis of comparison" : "Compare with this";
    button.addEventListener("click", () => compareWith(text, button));
    return drawVersion([element("span", {}, title), button], drawTranslation(text, { base, ...marks }), rest);
  };

  const old = details.update?.translation;
  const oldTranslation = old && comparable(bold("Old translation"), old, {});
  const alternatives = details.alternatives.join(" / ");
  const accepted = alternatives && hint("Also accepted: ", drawText("target", alternatives));
  const reference = row.reference && comparable(bold("Reference"), row.reference, {}, accepted);

  const outputs = chosenFirst(details.texts, view).map((position) => {
    const text = details.texts[position];
    const output = comparable(
      [bold(`Output ${position + 1} `), drawScores(text)],
      text.text,
      { findings: text.findings, errors: text.errors },
      drawFindings(text.findings),
      drawWarnings(text.warnings),
      drawJudgeErrors(text.errors),
      drawList("authors", text.by.map(drawAuthor)),
    );
    output.classList.toggle("chosen", isChosen(text, view));
    return output;
  });
  const earlier = details.earlier.map((text, index) => comparable(bold(`Earlier text ${index + 1}`), text, {}));
  const people = details.people.map(([login, text, sawOthers]) =>
    comparable([bold(`${login} `), sawOthers && tag("made after seeing others")], text, {}),
  );
  return [
    drawFacts(row, details),
    columns([drawOldSource(row, details), drawSource(row, details), oldTranslation, reference]),
    drawNoOutput(details),
    section("Distinct outputs", outputs),
    section("Texts that were judged, and are no longer an output", earlier),
    section("Translations by people", people),
    details.votes.length > 0 && [element("h2", {}, "Votes"), drawVotes(details.votes, view)],
  ];
}
