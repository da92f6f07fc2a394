// The theme, and tables that sort and filter. A page reads without any of it. Nothing here writes markup.
"use strict";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const THEME = "skillscan-theme";

// A sandboxed frame has no storage, and the theme then lasts until the page is closed.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme(button) {
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
  const show = () => button.setAttribute("aria-pressed", isDark());
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME, root.dataset.theme));
    show();
  });
  systemIsDark.addEventListener("change", show);
  show();
}

function setUpSorting(table) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const { compare } = new Intl.Collator("en", { numeric: true });
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const was = heading.getAttribute("aria-sort");
      const descends = was ? was === "ascending" : heading.classList.contains("number");
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
      const keyed = rows.map((row) => [row.cells[column].dataset.key ?? row.cells[column].textContent, row]);
      keyed.sort(([first], [second]) => (descends ? compare(second, first) : compare(first, second)));
      body.replaceChildren();
      keyed.forEach(([, row]) => body.append(row));
    });
  });
}

function setUpFilter(filter) {
  const input = filter.querySelector("input");
  const chips = [...filter.querySelectorAll(".chip")];
  const rows = [...document.getElementById(filter.dataset.table).tBodies[0].rows];
  const texts = rows.map((row) => `${row.textContent} ${row.dataset.words ?? ""} `.toLowerCase());
  const isPressed = (chip) => chip.getAttribute("aria-pressed") === "true";
  const apply = () => {
    // A term in quotes must be a whole word, so that "T1059" leaves out T1059.004.
    const terms = input.value.toLowerCase().split(/\s+/).map((term) => term.replaceAll('"', " "));
    const groups = chips.filter(isPressed).map((chip) => chip.value);
    rows.forEach((row, at) => {
      const isInGroup = !groups.length || groups.includes(row.dataset.group);
      row.hidden = !(isInGroup && terms.every((term) => texts[at].includes(term)));
    });
    filter.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  };
  input.addEventListener("input", apply);
  for (const chip of chips) {
    chip.addEventListener("click", () => {
      chip.setAttribute("aria-pressed", !isPressed(chip));
      apply();
    });
  }
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, textarea") && input.offsetParent) {
      event.preventDefault();
      input.focus();
    }
  });
  apply();
}

// Before the first paint, so that the other theme never flashes.
root.classList.add("scripted");
const savedTheme = withStorage((storage) => storage.getItem(THEME));
if (savedTheme === "light" || savedTheme === "dark") root.dataset.theme = savedTheme;

addEventListener("DOMContentLoaded", () => {
  setUpTheme(document.querySelector(".theme"));
  document.querySelectorAll("table.sortable").forEach(setUpSorting);
  document.querySelectorAll(".filter").forEach(setUpFilter);
});
