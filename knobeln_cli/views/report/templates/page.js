"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => document.querySelectorAll(selector);
const replay = JSON.parse(byId("frames").textContent);
const last = replay.length - 1;
let step = last;

function show(wanted) {
  step = Math.max(0, Math.min(wanted, last));
  const frame = replay[step];
  byId("round").textContent = frame.title;
  byId("told").textContent = frame.text;
  byId("slider").value = step;
  byId("slider").setAttribute("aria-valuetext", `${frame.title} ${frame.text}`);
  all("#dice figure").forEach((figure, at) => {
    const [face, mark] = frame.dice[at];
    figure.className = mark ? "marked" : face ? "" : "blank";
    figure.querySelector("use").setAttribute("href", `#face-${face}`);
    figure.querySelector("figcaption").textContent = mark;
  });
  for (const cell of all("#card [data-step]")) {
    const filledAt = Number(cell.dataset.step);
    cell.className = filledAt > step ? "open" : filledAt === step ? "current" : "";
  }
  for (const row of ["bonus", "total"]) {
    all(`#${row} td`).forEach((cell, seat) => (cell.textContent = frame[row][seat]));
  }
  for (const turn of all("#turns li")) turn.classList.toggle("current", turn.id === frame.turn);
  for (const end of ["x1", "x2"]) byId("now").setAttribute(end, (100 * step) / Math.max(last, 1));
}

// A link names a turn, as in #round-3-seat-2, or a single step, as in #step-40.
function follow() {
  const name = location.hash.slice(1);
  const target = /^step-(\d+)$/.exec(name)?.[1] ?? byId(name)?.dataset.step;
  if (target === undefined) return;
  show(Number(target));
  byId("table").scrollIntoView();
}

byId("first").onclick = () => show(0);
byId("back").onclick = () => show(step - 1);
byId("forward").onclick = () => show(step + 1);
byId("last").onclick = () => show(last);
byId("slider").oninput = (event) => show(Number(event.target.value));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(step + by);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  location.hash = link.getAttribute("href");
  follow();
});
addEventListener("hashchange", follow);
// After the browser's own jump to the turn's place in the list.
addEventListener("load", () => requestAnimationFrame(follow));

byId("replay").hidden = false;
show(last);
follow();
