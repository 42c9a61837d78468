"use strict";
const runbooks = [...document.querySelectorAll(".runbook")];
const texts = runbooks.map((each) => each.textContent.toLowerCase());
const [search, clear, shown] = ["search", "clear", "shown"].map((id) => document.getElementById(id));
let passes = () => true;

function show() {
  const wanted = search.value.trim().toLowerCase();
  runbooks.forEach((each, place) => (each.hidden = !(passes(each) && texts[place].includes(wanted))));
  const count = runbooks.filter((each) => !each.hidden).length;
  shown.textContent = count < runbooks.length ? `${count} of ${runbooks.length}` : "";
}

function filter(name, test) {
  [passes, search.value, clear.hidden, clear.textContent] = [test, "", !name, `${name} ×`];
  show();
}

function reveal(id) {
  const runbook = document.getElementById(id);
  if (!runbooks.includes(runbook)) return;
  if (runbook.hidden) filter("", () => true);
  runbook.open = true;
  runbook.scrollIntoView();
}

search.addEventListener("input", show);
clear.addEventListener("click", () => filter("", () => true));
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  if (link) reveal(link.getAttribute("href").slice(1));
  const button = target.closest("button[data-name]");
  if (!button) return;
  const { name, verdict, code, blocked } = button.dataset;
  const ids = new Set(blocked?.split(" "));
  filter(name, ({ id, dataset }) => ids.has(id) || dataset.verdict === verdict || dataset.codes.split(" ").includes(code));
  document.getElementById("runbooks").scrollIntoView();
});
for (const drawing of document.querySelectorAll(".drawings svg")) {
  drawing.addEventListener("mouseover", ({ target }) => {
    const id = target.closest("a[href]")?.getAttribute("href").slice(1);
    for (const call of drawing.querySelectorAll(".call")) call.classList.toggle("lit", call.dataset.ends.split(" ").includes(id));
  });
}
reveal(location.hash.slice(1));
