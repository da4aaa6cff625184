"use strict";

// A document's outputs side by side, passage by passage. Stored text only ever becomes a text node.

/** `reveal` is null once the reader has asked for the authors. Until then it is the way to ask. */
function drawDocument(row, details, passages, chosenSystem, reveal) {
  const isRevealed = !reveal;
  const drawn = passages.map((each) => drawPassage(each, isRevealed));
  const note = element(
    "p",
    { className: "soft" },
    `${count(passages.length, "passage")}. Long code is left out. Highlights show what differs from the first translation.`,
  );
  if (!isRevealed) return [drawRevealButton(row, reveal), note, ...drawn];

  const outputs = details.texts.map((text, index) => drawWholeOutput(text, index, chosenSystem));
  return [
    element("p", { className: "soft" }, element("a", { href: `#entry=${row.id}` }, row.id), ` · ${row.domain} · ${row.difficulty}`),
    ...section("Distinct outputs", outputs.length ? [element("div", { className: "side-by-side" }, outputs)] : []),
    element("h2", {}, "Passages"),
    note,
    ...drawn,
  ];
}

function drawColumn(title, ...content) {
  return element("div", { className: "version" }, element("div", { className: "heading" }, element("b", {}, title)), content);
}

function drawFindings(findings) {
  return findings.length && element("ul", { className: "findings" }, findings.map(drawFinding));
}

function drawWarnings(warnings, draw) {
  return warnings.length && element("ul", { className: "findings warnings" }, warnings.map(draw));
}

function drawWholeOutput(text, index, chosenSystem) {
  const unlisted = text.fault_count - text.findings.length;
  const column = drawColumn(
    `Output ${index + 1}`,
    drawScores(text),
    element("ul", {}, text.by.map(drawAuthor)),
    drawFindings(text.findings),
    unlisted > 0 && soft(`And ${count(unlisted, "more fault")}.`),
    drawWarnings(text.warnings, drawWarning),
  );
  column.classList.toggle("chosen", text.by.some(([system]) => settings.systems[system].id === chosenSystem));
  return column;
}

function drawPassage(each, isRevealed) {
  const { source, target } = settings.languages;
  const reference = isRevealed && each.reference;
  const base = reference || each.texts.find(Boolean);
  const outputs = each.texts.map((text, index) => {
    const title = `Output ${index + 1}`;
    if (text === null) return drawColumn(title, soft("(joined to another passage)"));
    if (!text) return drawColumn(title, tag("lost", "bad"));
    const findings = isRevealed ? each.findings[index] : [];
    const errors = isRevealed ? each.errors[index] : [];
    const lines = findings.map(([, line]) => line);
    const marked = passage(target, markUp(text, base, lines));
    return drawColumn(title, marked, drawFindings(findings), drawWarnings(errors, drawJudgeError));
  });
  const people = each.people.map(([login, text]) => drawColumn(login, passage(target, markUp(text, base ?? text, []))));
  return element(
    "div",
    { className: "passage" },
    element(
      "div",
      { className: "side-by-side" },
      drawColumn(each.origin, passage(source, each.source)),
      reference && drawColumn("Reference", passage(target, reference)),
      outputs,
      isRevealed && people,
    ),
    isRevealed && each.votes.length && element("ul", { className: "feed" }, each.votes.map(drawVote)),
  );
}
