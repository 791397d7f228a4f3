"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const replay = byId("replay");
const steps = JSON.parse(byId("frames").textContent);
// A field that is as in the step before is left out.
for (let at = 1; at < steps.length; at++) steps[at] = steps[at].map((field, n) => field ?? steps[at - 1][n]);
const last = steps.length - 1;
let step = last;

function show(wanted) {
  step = Math.max(0, Math.min(wanted, last));
  const [turnId, title, text, note, dice, bonuses, extras, totals, chances] = steps[step];
  const turn = turnId ? byId(turnId) : null;
  replay.classList.toggle("faulty", step === Number(replay.dataset.fault));
  byId("round").textContent = title;
  byId("told").textContent = text;
  byId("note").textContent = note;
  byId("slider").value = step;
  byId("slider").setAttribute("aria-valuetext", `${title} ${text}`);
  fill("#bonus td", bonuses);
  fill("#extra td", extras);
  fill("#total td", totals);
  fill("#scores b", totals);
  fill("#scores small", chances.map((text) => (text.endsWith("%") ? byId("scores").dataset.chance.replace("#", text) : text)));
  showDice(dice);
  showTurn(turn);
  showCard();
  showButtons();
  const now = byId("now");
  now?.setAttribute("d", step < last ? `M${JSON.parse(now.dataset.places)[step]} 0V100` : "");
}

function fill(selector, values) {
  all(selector).forEach((element, seat) => (element.textContent = values[seat]));
}

function showDice(dice) {
  const inWords = typeof dice === "string";
  byId("dice").hidden = inWords;
  byId("plate").textContent = inWords ? dice : "";
  if (inWords) return;
  all("#dice figure").forEach((figure, at) => {
    const [face, mark] = [Number(dice[at][0]), dice[at].slice(1)];
    figure.className = mark ? "marked" : face ? "" : "blank";
    figure.querySelector("use").setAttribute("href", `#face-${face}`);
    figure.querySelector("figcaption").textContent = mark;
  });
}

function showTurn(turn) {
  const copies = (selector) => (turn ? all(selector, turn) : []).map((part) => part.cloneNode(true));
  byId("throws").replaceChildren(...copies(".throws > *").filter((part) => part.dataset.step <= step));
  byId("remarks").replaceChildren(...copies(".remark"));
  for (const each of all("#turns li")) each.classList.toggle("current", each === turn);
  all("#scores li").forEach((score, seat) => {
    score.classList.toggle("current", Boolean(turn?.id.endsWith(`-seat-${seat + 1}`)));
  });
}

// A box that is filled later stays as a faint link, so that it can be chosen next.
function showCard() {
  for (const cell of all("#card [data-changes]")) {
    const changes = JSON.parse(cell.dataset.changes);
    const [since, points = null] = changes.filter(([at]) => at <= step).pop() ?? [];
    cell.className = points === null ? "later" : since === step ? "current" : "";
    cell.querySelector("span").textContent = points ?? changes[changes.length - 1][1] ?? "·";
  }
  byId("later").hidden = step === last;
}

// Not `disabled`, which would drop the keyboard's focus from a button as it is pressed.
function showButtons() {
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
  byId("last").setAttribute("aria-disabled", step === last);
  byId("forward").textContent = byId("forward").dataset[step < last ? "next" : "again"];
}

// An address names a turn, as in #round-3-seat-2, or one step, as in #step-40.
function stepAt(hash) {
  const name = hash.slice(1);
  return /^step-(\d+)$/.exec(name)?.[1] ?? (name ? byId(name)?.dataset.step : undefined);
}

// Only a new address leads to the replay. After Back or a reload, the browser restores the reader's place.
function follow() {
  const wanted = stepAt(location.hash);
  if (wanted === undefined || history.state) return show(Number(wanted ?? last));
  land(wanted);
  setAddress("replaceState", location.hash);
  // Once more, after the browser's own jump to the turn's place in the list.
  addEventListener("load", () => requestAnimationFrame(() => byId("table").scrollIntoView()));
}

function land(wanted) {
  show(Number(wanted));
  goTo(byId("table"));
}

function goTo(part) {
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  part.scrollIntoView();
}

function setAddress(method, hash) {
  try {
    history[method]("visited", "", hash);
  } catch {
    // Some previews of a message forbid it. The replay works all the same.
  }
}

const remember = () => setAddress("replaceState", `#step-${step}`);
const buttons = { first: () => 0, back: () => step - 1, forward: () => (step % last) + 1, last: () => last };
for (const [id, wanted] of Object.entries(buttons)) {
  byId(id).addEventListener("click", () => {
    show(wanted());
    remember();
  });
}

// Browsers limit how often the address may change, so it waits until the slider or the key is let go.
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
byId("slider").addEventListener("change", remember);
const arrow = (event) =>
  !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
addEventListener("keyup", (event) => arrow(event) && remember());
addEventListener("keydown", (event) => {
  if (!arrow(event)) return;
  event.preventDefault();
  show(step + arrow(event));
});

for (const link of all("a[data-step]")) link.setAttribute("href", `#step-${link.dataset.step}`);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey) return;
  if (stepAt(link.hash) !== undefined) {
    event.preventDefault();
    setAddress("pushState", link.hash);
    land(stepAt(link.hash));
  } else if (link.closest("nav") && step !== last) {
    // The links at the top only scroll, so the address keeps its step.
    event.preventDefault();
    setAddress("pushState", `#step-${step}`);
    goTo(byId(link.hash.slice(1)));
  }
});
addEventListener("hashchange", follow);

let beforePrint;
addEventListener("beforeprint", () => {
  beforePrint = step;
  show(last);
});
addEventListener("afterprint", () => show(beforePrint));

document.documentElement.className = "with-script";
follow();
