// Links and forms work without this. It adds live updates, verdicts, keys and the theme; all HTML is the server's.

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isAtEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 40;
const main = one("main");

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

async function load(url, options) {
  const response = await fetch(url, { redirect: "error", ...options });
  if (!response.ok) throw new Error(`${response.status} ${url}`);
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return template.content;
}

const verdict = (url, options) =>
  load(url, options).catch(() =>
    Object.assign(document.createElement("p"), { className: "body soft", textContent: "The server did not check this text." }),
  );

// Calls `step` until it returns false. A slow answer earns the server a longer rest.
async function repeat(pause, step) {
  for (let took = 0, more = true; more !== false; ) {
    await new Promise((wake) => setTimeout(wake, Math.max(pause, Math.min(took * 4, 10_000))));
    if (document.hidden) continue;
    const began = performance.now();
    try {
      more = await step();
      one("#offline").hidden = true;
    } catch {
      one("#offline").hidden = false;
    }
    took = performance.now() - began;
  }
}

// Live regions

const served = new Map(all("[data-live]").map((region) => [region.id, region.innerHTML]));

// Returns whether all are now current: one that someone is using is left alone.
async function refresh() {
  const page = await load(main.dataset.address);
  return all("[data-live]").map((region) => replace(region, page.getElementById(region.id))).every(Boolean);
}

function replace(region, fresh) {
  if (!fresh || fresh.innerHTML === served.get(region.id)) return true;
  const selected = getSelection();
  if (one(":popover-open, input:checked", region)) return false;
  if (!selected.isCollapsed && region.contains(selected.anchorNode)) return false;
  const controls = "a, button, input, [tabindex]";
  const focused = region.contains(document.activeElement) && document.activeElement;
  const scrolled = all("[data-scrolls]", region).map((box) => (box.matches(".timeline") && isAtEnd(box) ? null : box.scrollTop));
  served.set(region.id, fresh.innerHTML);
  region.replaceChildren(...fresh.childNodes);
  all("[data-scrolls]", region).forEach((box, place) => (box.scrollTop = scrolled[place] ?? box.scrollHeight));
  if (focused) all(controls, region).find((each) => each.outerHTML === focused.outerHTML)?.focus({ preventScroll: true });
  reveal(region);
  return true;
}

function reveal(root) {
  for (const box of all(".source", root)) {
    const line = one(".marked.bad", box) ?? one(".marked", box);
    if (line) box.scrollTop = line.offsetTop - box.clientHeight / 2;
  }
}

// A job's output

const SCREENFUL = 50;
const MOST_LINES = 5000;
const log = one("#log");

async function readOutput(parameters) {
  return one("#log", await load(`${log.dataset.address}&${new URLSearchParams(parameters)}`));
}

// A rare stream comes a few lines at a time, as the server's search is bounded.
async function showEarlier(wanted) {
  for (let link; log.children.length < wanted && (link = one(".earlier", log)); ) {
    const part = await readOutput({ before: link.dataset.before });
    const fromEnd = log.scrollHeight - log.scrollTop;
    link.replaceWith(...part.children);
    log.scrollTop = log.scrollHeight - fromEnd;
  }
}

async function follow() {
  let part = await readOutput({ since: log.dataset.records });
  const isNewAttempt = part.dataset.attempt !== log.dataset.attempt; // It may have superseded lines that are shown.
  if (isNewAttempt) part = await readOutput({});
  const pinned = isAtEnd(log);
  const startsOver = isNewAttempt || one(".earlier", part) || log.children.length > MOST_LINES;
  if (pinned || !startsOver) {
    if (startsOver) log.replaceChildren(...(await readOutput({ before: part.dataset.records })).children);
    else log.append(...all(":scope > div", part));
    Object.assign(log.dataset, { records: part.dataset.records, attempt: part.dataset.attempt });
    if (pinned) log.scrollTop = log.scrollHeight;
    await showEarlier(SCREENFUL);
  }
  if (part.dataset.stamp !== log.dataset.stamp && (await refresh())) log.dataset.stamp = part.dataset.stamp;
  return !("ended" in part.dataset && ["stamp", "records"].every((key) => part.dataset[key] === log.dataset[key]));
}

on("click", ".earlier", (link, event) => {
  event.preventDefault();
  showEarlier(log.children.length + SCREENFUL);
});

// Choosing jobs

function countChosen() {
  const count = all("input[name=job]:checked").length;
  one("#chosen").textContent = count ? `${count} chosen` : "";
  for (const button of all("[data-bulk]")) button.disabled = !count;
}

on("change", "#choose-all", (box) => all("input[name=job]").forEach((each) => (each.checked = box.checked)));
on("change", "#choose-all, input[name=job]", countChosen);
on("change", "[data-submits]", (control) => control.form.requestSubmit());

// The editor

function edit(text) {
  const gutter = one(".gutter");
  let timer;
  let leaving = false;

  function numberLines() {
    const faulty = new Set(all("#findings [data-fault]").map((link) => Number(link.dataset.line)));
    const numbers = text.value.split("\n").map((_, place) => (faulty.has(place + 1) ? `<mark>${place + 1}</mark>` : place + 1));
    gutter.innerHTML = numbers.join("\n");
    gutter.scrollTop = text.scrollTop;
  }

  async function check() {
    const sent = text.value;
    const findings = await verdict(text.dataset.check, { method: "POST", body: new URLSearchParams(new FormData(text.form)) });
    if (sent !== text.value) return;
    one("#findings").replaceChildren(findings);
    numberLines();
  }

  text.addEventListener("input", () => {
    numberLines();
    clearTimeout(timer);
    timer = setTimeout(check, 500);
  });
  text.addEventListener("scroll", () => (gutter.scrollTop = text.scrollTop));
  on("click", "#findings [data-line]", (link) => {
    const before = text.value.split("\n").slice(0, link.dataset.line - 1);
    const offset = before.reduce((sum, line) => sum + line.length + 1, link.dataset.column - 1);
    text.focus();
    text.setSelectionRange(offset, offset);
    text.scrollTop = before.length * parseFloat(getComputedStyle(text).lineHeight) - text.clientHeight / 2;
  });
  on("keydown", "body", (body, event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    one("#save").click();
  });
  // If the session has ended, saving leads to the sign-in page. The text is then still here afterwards.
  const version = `${main.dataset.address} ${text.form.digest.value}`;
  const kept = JSON.parse(sessionStorage.getItem("draft"));
  if (kept?.version === version) text.value = kept.text;
  sessionStorage.removeItem("draft");
  on("submit", "form", (form) => {
    leaving = true;
    if (form === text.form) sessionStorage.setItem("draft", JSON.stringify({ version, text: text.value }));
  });
  addEventListener("beforeunload", (event) => {
    if (!leaving && (text.value !== text.defaultValue || "unsaved" in text.dataset)) event.preventDefault();
  });
  numberLines();
  check();
}

on("click", "#findings [data-line]", (link, event) => {
  event.preventDefault();
  const box = one(".source");
  if (!box) return;
  one(".marked", box)?.removeAttribute("class");
  one(`li:nth-child(${link.dataset.line})`, box).className = "marked busy";
  box.scrollIntoView({ block: "nearest" });
  reveal(main);
});

// Keys and the theme

function step(by) {
  const links = all("main [data-row]");
  const place = links.findIndex((link) => link.closest("tr, li").contains(document.activeElement));
  links[place < 0 ? 0 : place + by]?.focus();
}

const KEYS = {
  "/": () => one("#search")?.focus(),
  "?": () => one("#keys")?.togglePopover(),
  j: () => step(1),
  k: () => step(-1),
  x: () => document.activeElement.closest("tr")?.querySelector("input[name=job]")?.click(),
};
let lastKey;

on("keydown", "body", (body, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  const link = lastKey === "g" && all("nav [data-key]").find((each) => each.dataset.key === event.key);
  lastKey = event.key;
  if (!link && !KEYS[event.key]) return;
  event.preventDefault();
  if (link) link.click();
  else KEYS[event.key]();
});

on("click", "#theme", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
});

// A second click must not start a second job.
on("submit", "form[method=post]", (form, event) => {
  if (event.timeStamp - (form.dataset.sent ?? -Infinity) < 3000) event.preventDefault();
  else form.dataset.sent = event.timeStamp;
});

// After a refusal the address is the form's, which could not be loaded again.
if (main.dataset.address) history.replaceState(null, "", main.dataset.address);
reveal(document);
for (const box of all(".timeline, #log")) box.scrollTop = box.scrollHeight;
if (one("#chosen")) countChosen();
if (one("#text")) edit(one("#text"));
for (const part of all("[data-load]")) verdict(part.dataset.load).then((loaded) => part.replaceChildren(loaded));
if (log) {
  showEarlier(SCREENFUL);
  if (!("ended" in log.dataset || "paged" in log.dataset)) repeat(500, follow);
} else if (served.size) {
  repeat(4000, async () => {
    await refresh();
    if (one("#chosen")) countChosen();
  });
}
