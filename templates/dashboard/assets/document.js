"use strict";

// A document's outputs side by side, passage by passage.

/** `reveal` is null once the reader has asked for the authors. Until then it is the way to ask. */
function drawDocument(row, details, view, reveal) {
  const passages = drawPassages(details, view, !reveal);
  if (reveal) return [drawRevealButton(row, reveal), drawNoOutput(details), passages];

  const outputs = chosenFirst(details.texts, view).map((position) => drawWholeOutput(details.texts[position], position, view));
  return [
    drawFacts(row, details),
    drawNoOutput(details),
    outputs.length > 0 && [element("h2", {}, "Distinct outputs"), element("div", { className: "side-by-side" }, outputs)],
    element("h2", {}, "Passages"),
    passages,
  ];
}

function drawWholeOutput(text, position, view) {
  const unlisted = text.fault_count - text.findings.length;
  const column = drawVersion(
    bold(`Output ${position + 1}`),
    drawScores(text),
    drawList("authors", text.by.map(drawAuthor)),
    drawFindings(text.findings),
    unlisted > 0 && soft(`And ${count(unlisted, "more fault")}.`),
    drawWarnings(text.warnings),
  );
  column.classList.toggle("chosen", isChosen(text, view));
  return column;
}

/** Draw the passages that the reader looks for, with a button that shows the rest. */
function drawPassages(details, view, isRevealed) {
  const all = details.passages;
  const box = element("div", { tabIndex: -1 });
  const comparison = isRevealed ? "Each output is compared with the reference if there is one, or else with another output." : COMPARED_WITH_FIRST;
  const draw = (passages) => {
    const button = element("button", { className: "quiet" }, "Show every passage");
    button.addEventListener("click", () => {
      draw(all);
      box.focus();
    });
    const isPart = passages.length < all.length;
    const note = isPart
      ? hint(`Matching passages: ${passages.length} of ${all.length}. `, button)
      : hint(`${count(all.length, "passage")}. Long code is left out. ${comparison}`);
    box.replaceChildren(note, ...passages.map((passage) => drawPassage(passage, details, view, isRevealed)));
  };
  const matching = all.filter((passage) => isWanted(passage, view, isRevealed));
  draw(matching.length ? matching : all);
  return box;
}

/** Say whether a passage holds the searched words, and a vote if the view is about votes. */
function isWanted(passage, view, isRevealed) {
  if (isRevealed && VOTE_TAGS.includes(view.show) && !votesInView(passage.votes, view).length) return false;
  if (!view.words.length) return true;
  const texts = [passage.source, isRevealed ? passage.reference : "", ...passage.texts];
  return holdsWords(fold(texts.join("\n")), view.words);
}

function drawPassage(passage, details, view, isRevealed) {
  const reference = isRevealed && passage.reference;
  const outputs = chosenFirst(details.texts, view).map((position) => {
    const base = reference || firstOther(passage.texts, position);
    const column = drawVersion(bold(`Output ${position + 1}`), drawPassageOutput(passage, position, base, isRevealed));
    column.classList.toggle("chosen", isChosen(details.texts[position], view));
    return column;
  });
  const people = passage.people.map(([login, text]) =>
    drawVersion(bold(login), drawTranslation(text, { base: reference || firstOther(passage.texts) })),
  );
  const sideBySide = element(
    "div",
    { className: "side-by-side" },
    drawVersion(bold(passage.origin), drawText("source", passage.source)),
    reference && drawVersion(bold("Reference"), drawText("target", reference)),
    outputs,
    isRevealed && people,
  );
  return element("div", { className: "passage" }, sideBySide, isRevealed && drawVotes(passage.votes, view));
}

function drawPassageOutput(passage, position, base, isRevealed) {
  const text = passage.texts[position];
  if (text === null) return soft("(joined to another passage)");
  if (!text) return tag("lost", "bad");
  if (!isRevealed) return drawText("target", text, { base });
  const findings = passage.findings[position];
  const errors = passage.errors[position];
  return [drawText("target", text, { base, findings, errors }), drawFindings(findings), drawJudgeErrors(errors)];
}
