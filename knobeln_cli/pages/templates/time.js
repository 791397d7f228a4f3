"use strict";
// Show a time by the reader's own clock. A bare day or month is the same everywhere.
const language = document.documentElement.lang;
const locales = [...navigator.languages.filter((each) => each.startsWith(`${language}-`)), language];
const [month, day, moment] = [
  { month: "long", year: "numeric", timeZone: "UTC" },
  { dateStyle: "medium", timeZone: "UTC" },
  { dateStyle: "long", timeStyle: "short" },
].map((style) => new Intl.DateTimeFormat(locales, style));
for (const time of document.querySelectorAll("time")) {
  const written = time.dateTime || time.textContent;
  const style = { ["2026-12".length]: month, ["2026-12-24".length]: day }[written.length] ?? moment;
  time.textContent = style.format(new Date(written));
}
