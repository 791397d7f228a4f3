"use strict";
// The page is written with the time in UTC. Show it by the reader's own clock.
for (const time of document.querySelectorAll("time")) {
  const language = document.documentElement.lang;
  const regional = navigator.languages.filter((each) => each.startsWith(`${language}-`));
  const style = { dateStyle: "long", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString([...regional, language], style);
}
