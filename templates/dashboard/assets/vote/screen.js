"use strict";

// Putting a pair on the screen. Its HTML was made, and made safe, when the site was built.

const LONG_SOURCE = 250; // characters; such a pair seldom fits, and measuring it twice is slow
const byId = (id) => document.getElementById(id);

function showPair(pair, wantsMarkup) {
  const looksAlike = pair.rendered[1] === pair.rendered[2];
  const showsMarkup = wantsMarkup || looksAlike;
  const [source, first, second] = showsMarkup ? pair.markup : pair.rendered;
  const texts = { source, a: pair.swapped ? second : first, b: pair.swapped ? first : second };
  for (const [id, html] of Object.entries(texts)) {
    byId(id).innerHTML = html;
    byId(id).classList.toggle("markup", showsMarkup);
  }
  byId("contexts").replaceChildren(...pair.contexts.map(drawContext));
  byId("look-alike").hidden = !looksAlike;
  byId("markup").ariaPressed = showsMarkup;
  byId("pair").hidden = false;
  byId("no-pair").hidden = true;
  // A pair that does not fit gets smaller type, and three columns on a wide screen.
  byId("texts").classList.toggle("long", pair.markup[0].length > LONG_SOURCE);
  if (hiddenHeight() > 0) byId("texts").classList.add("long");
  letKeyboardScroll();
}

/** Return how much of the pair is behind or below the buttons, with the page at its top. */
function hiddenHeight() {
  const bottom = byId("texts").getBoundingClientRect().bottom + scrollY;
  return bottom - (innerHeight - byId("choices").offsetHeight);
}

/** Go to the top. On a phone the header gives way to a long pair, unless there is news in it. */
function scrollToPair(keepsHeader) {
  const masthead = document.querySelector(".masthead");
  const mayScroll = !keepsHeader && getComputedStyle(masthead).position === "static";
  const pairTop = byId("pair").getBoundingClientRect().top + scrollY;
  scrollTo(0, mayScroll ? Math.min(pairTop, hiddenHeight() + 8) : 0);
}

function showNoPair(message) {
  byId("pair").hidden = true;
  byId("no-pair").hidden = false;
  byId("no-pair").textContent = message;
}

function drawContext([label, html, showsOnlyEnd]) {
  const { lang, dir } = byId("source");
  const text = element("div", { className: "reading", lang, dir, translate: false, innerHTML: html });
  const box = element("div", { className: showsOnlyEnd ? "only-end" : "" }, text);
  return element("div", { className: "context" }, element("b", {}, label), box);
}

/** A wide formula or a long context scrolls, so the keyboard must be able to reach it. */
function letKeyboardScroll() {
  const boxes = byId("pair").querySelectorAll(".formula, p:has(math), .only-end");
  for (const box of boxes) {
    const isTall = box.matches(".only-end") && box.scrollHeight > box.clientHeight;
    box.classList.toggle("clipped", isTall);
    if (isTall || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

/** Say what the last key did. Screen readers read it out. */
function say(text) {
  byId("said").textContent = text;
}

/** Show that a new pair has come, even if it looks much like the last. */
function slideIn() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  byId("texts").animate({ translate: ["0 6px", "0 0"] }, { duration: 140, easing: "ease-out" });
}
