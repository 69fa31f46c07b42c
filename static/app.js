// Comforts only: every page works without this script.
"use strict";

const ARROWS = { ArrowDown: 1, ArrowUp: -1 };
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Suggestions, for each input that says which part of a suggestion it takes.

function offerSuggestions(input, number) {
  const list = Object.assign(document.createElement("ul"), { id: `suggestions-${number}`, className: "suggestions" });
  const aria = { autocomplete: "list", controls: list.id };
  let suggestions = [];
  let current = -1;
  let asking;
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Suggestions");
  input.setAttribute("role", "combobox");
  for (const [name, value] of Object.entries(aria)) input.setAttribute(`aria-${name}`, value);
  input.after(list);

  function show(found) {
    suggestions = found;
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    point(-1);
  }

  function option(suggestion, place) {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${place}` });
    item.setAttribute("role", "option");
    item.append(suggestion.label, Object.assign(document.createElement("small"), { textContent: suggestion.kind }));
    item.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
    item.addEventListener("click", (event) => choose(suggestion, event));
    return item;
  }

  function point(place) {
    current = place;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === place));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[place].id);
  }

  function choose(suggestion, event) {
    event.preventDefault();
    input.value = suggestion[input.dataset.takes];
    close();
    if ("submits" in input.dataset) input.form.requestSubmit();
  }

  function close() {
    asking?.abort();
    show([]);
  }

  input.addEventListener("input", async () => {
    if (input.value.trim().length < 2) return close();
    asking?.abort();
    asking = new AbortController();
    try {
      const address = `${input.form.dataset.suggest}?${new URLSearchParams({ q: input.value })}`;
      const answer = await fetch(address, { signal: asking.signal });
      show(answer.ok ? await answer.json() : []);
    } catch {
      // Overtaken by the next key, or offline: searching still works.
    }
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    const step = ARROWS[event.key];
    const places = suggestions.length + 1; // one is the input itself
    if (step) point(((current + 1 + step + places) % places) - 1);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && current >= 0) choose(suggestions[current], event);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  close();
}

all("[data-takes]").forEach(offerSuggestions);

// Opening, regrouping and explaining change the page in place, so that the reader keeps their spot.

const withoutFragment = (address) => address.split("#")[0];
let shownAddress = withoutFragment(location.href);
let latestChange = 0;

async function changeInPlace(address, from) {
  const change = ++latestChange;
  let page;
  try {
    const answer = await fetch(address);
    if (answer.ok && !answer.redirected) page = new DOMParser().parseFromString(await answer.text(), "text/html");
  } catch {
    // The browser will say what is wrong.
  }
  if (change !== latestChange) return;
  if (!page) return location.assign(address);

  const area = from.closest("[id^=facet-]:not(.toolbar), main").id;
  const name = (element) => element.getAttribute("aria-label") ?? element.textContent;
  const row = from.closest("li")?.querySelector(".label")?.textContent;
  const foldKey = (fold) => fold.id || fold.closest("[id]").id + name(fold.querySelector("summary"));
  const folds = new Map(all("main details:not(.menu)").map((fold) => [foldKey(fold), fold.open]));
  for (const fold of all("main details:not(.menu)", page)) fold.open = folds.get(foldKey(fold)) ?? fold.open;

  history.pushState(null, "", withoutFragment(address));
  shownAddress = location.href;
  document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
  for (const kept of all(".search-box [type=hidden]")) kept.remove();
  document.querySelector(".search-box").append(...all(".search-box [type=hidden]", page));

  const within = document.getElementById(area) ?? document;
  const next =
    document.querySelector("#why .actions a") ??
    all("a, input[type=search]", within).find((one) => name(one) === name(from)) ??
    all(".label", within).find((one) => one.textContent === row) ??
    within.querySelector("input[type=search], summary");
  next?.focus({ preventScroll: !document.getElementById("why") });
  if (next?.type === "search") next.setSelectionRange(next.value.length, next.value.length);
}

addEventListener("popstate", () => withoutFragment(location.href) !== shownAddress && location.reload());

document.addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
  const link = event.target.closest("a[data-stay]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    changeInPlace(link.href, link);
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("stay" in form.dataset)) return;
  event.preventDefault();
  changeInPlace(`${withoutFragment(form.action)}?${new URLSearchParams(new FormData(form))}`, form.elements.find);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest(".menu[open]")?.querySelector("summary").focus();
    for (const menu of all(".menu[open]")) menu.open = false;
  } else if (event.key in ARROWS && event.target.closest(".row") && !event.altKey) {
    const labels = all(".row .label").filter((label) => label.checkVisibility());
    labels[labels.indexOf(event.target.closest(".row").querySelector(".label")) + ARROWS[event.key]]?.focus();
    event.preventDefault();
  } else if (event.key === "/" && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    document.querySelector(".search-box input")?.select();
    document.querySelector(".search-box input")?.focus();
  }
});

// A document's page: copy its path, and step from match to match.

for (const button of all("[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(document.getElementById(button.dataset.copies));
    // The newer clipboard interface is missing on an intranet without HTTPS.
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

for (const stepper of all(".stepper")) {
  const marks = all(".prose mark:not(.continued)");
  let current = null;
  stepper.hidden = false;
  stepper.addEventListener("click", (event) => {
    const step = Number(event.target.dataset.step);
    if (!step) return;
    const inView = Math.max(0, marks.findIndex((mark) => mark.getBoundingClientRect().top > 0));
    current = ((current ?? inView - (step > 0)) + step + marks.length) % marks.length;
    marks.forEach((mark, place) => mark.classList.toggle("current", place === current));
    marks[current].scrollIntoView({ block: "center" });
    stepper.firstElementChild.textContent = `${current + 1} of ${marks.length}`;
  });
}

setTimeout(() => document.querySelector(".toast:not(:focus-within, :hover)")?.remove(), 15000);
