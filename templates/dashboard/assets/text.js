"use strict";

// One stored text, with its direction and its marks. Stored text only ever becomes a text node.

const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// Formulas, code and addresses run from left to right in any language.
const LEFT_TO_RIGHT_SPAN = new RegExp(
  ["\\$\\$[^$]+\\$\\$", "\\$[^$\\s](?:[^$]*[^$\\s])?\\$", "(?:\\{[\\w:-]+\\})?`[^`]+`", settings.address_pattern].join("|"),
  "g",
);

/**
 * Draw a text of the "source" or "target" side. Each of the marks is optional:
 * `base` is a text to show differences from, `findings` are the checker's, and `errors` a judge's.
 */
function drawText(side, text, { base = null, findings = [], errors = [] } = {}) {
  const direction = settings.directions[side];
  const marks = [...differenceMarks(base, text), ...errorMarks(errors, text)];
  const faultyLines = findings.map(([, line]) => line);
  const drawn = element("span", { className: "text", lang: settings.languages[side], dir: direction });
  let start = 0;
  text.split(/(?<=\n)/).forEach((content, index) => {
    const end = start + content.length;
    const line = element("span", { className: faultyLines.includes(index + 1) ? "line faulty" : "line" });
    if (direction === "ltr") {
      line.append(...drawRange(text, start, end, marks));
    } else if (RIGHT_TO_LEFT_LETTER.test(content)) {
      line.append(...drawRightToLeft(text, start, end, marks));
    } else {
      // It is code, a formula, or a line that was not translated.
      line.dir = "ltr";
      line.append(...drawRange(text, start, end, marks));
    }
    drawn.append(line);
    start = end;
  });
  for (const mark of marks) {
    if (mark.start === text.length) drawn.lastChild.append(mark.draw());
  }
  return drawn;
}

/** Return a mark for each piece that `base` lacks, and an empty one wherever only it has words. */
function differenceMarks(base, text) {
  if (base === null || base === text) return [];
  const marks = [];
  let start = 0;
  for (const [piece, differs, wordsOfBase] of differences(base, text) ?? []) {
    if (differs && piece.trim()) {
      const title = wordsOfBase.trim() ? `Instead of: ${wordsOfBase.trim()}` : "Added";
      marks.push({ start, end: start + piece.length, draw: (part) => element("mark", { title }, part) });
    } else if (wordsOfBase.trim()) {
      marks.push({ start, end: start, draw: () => drawOmission(wordsOfBase.trim()) });
    }
    start += piece.length;
  }
  return marks;
}

function drawOmission(words) {
  const label = `Left out: ${words}`;
  return element("mark", { className: "gap", role: "img", ariaLabel: label, title: label });
}

/** Return a mark wherever the text has words that a judge quoted. A judge gives no position. */
function errorMarks(errors, text) {
  const marks = [];
  for (const [severity, span, reason] of errors) {
    const properties = { className: `error ${severity}`, title: `Judge, ${severity} error: ${reason}` };
    let start = span ? text.indexOf(span) : -1;
    while (start >= 0) {
      marks.push({ start, end: start + span.length, draw: (part) => element("span", properties, part) });
      start = text.indexOf(span, start + span.length);
    }
  }
  return marks;
}

/** Return the nodes of one line, with its formulas, code and addresses kept in their own order. */
function drawRightToLeft(text, start, end, marks) {
  const nodes = [];
  let position = start;
  for (const match of text.slice(start, end).matchAll(LEFT_TO_RIGHT_SPAN)) {
    const spanStart = start + match.index;
    const spanEnd = spanStart + match[0].length;
    nodes.push(...drawRange(text, position, spanStart, marks));
    nodes.push(element("bdi", { dir: "ltr" }, drawRange(text, spanStart, spanEnd, marks)));
    position = spanEnd;
  }
  return [...nodes, ...drawRange(text, position, end, marks)];
}

/** Return the nodes of a part of a text. It is cut wherever a mark starts or ends. */
function drawRange(text, start, end, allMarks) {
  const marks = allMarks.filter((mark) => mark.start < end && mark.end >= start);
  const edges = marks.flatMap((mark) => [mark.start, mark.end]).filter((edge) => start < edge && edge < end);
  const cuts = [...new Set([start, ...edges, end])].sort((one, other) => one - other);
  const nodes = [];
  for (let number = 0; number + 1 < cuts.length; number++) {
    const from = cuts[number];
    let node = text.slice(from, cuts[number + 1]);
    const isBlank = !node.trim();
    for (const mark of marks) {
      const isOmission = mark.start === mark.end;
      if (isOmission && mark.start === from) nodes.push(mark.draw());
      else if (mark.start <= from && from < mark.end && !isBlank) node = mark.draw(node);
    }
    nodes.push(node);
  }
  return nodes;
}

/** Draw an excerpt from either side, so that it does not reorder the sentence around it. */
function drawExcerpt(text) {
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return element("bdi", { dir: "ltr" }, text);
  return element("bdi", { dir: "rtl" }, drawRightToLeft(text, 0, text.length, []));
}
