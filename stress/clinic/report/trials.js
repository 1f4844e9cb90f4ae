// Filters, searches and prints the cards. Only those in use are laid out and drawn.
const CARDS_AT_A_TIME = 200;
const trials = document.getElementById("trials");
const cards = [...trials.querySelectorAll(".trial")];
const filters = [...trials.querySelectorAll("[data-show]")];
const search = trials.querySelector("input");
const moreButton = document.getElementById("more");
const printTrials = document.getElementById("print-trials");
let found = cards;
let listedCount = 0;

/** Return a text's runs of letters or of digits, without case or accents, as privacy.py does. */
function wordsOf(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return (plain.match(/\p{Nd}+|\p{L}+/gu) ?? []).join(" ");
}

function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

const searchTexts = new Map();

/** Return what a search looks in. The bars keep a term from running over two facts. */
function searchTextOf(card) {
  if (!searchTexts.has(card)) {
    const about = card.querySelector(".about").textContent.split(" · ");
    const facts = [card.querySelector("h3").textContent, ...about];
    searchTexts.set(card, facts.map((fact) => ` ${wordsOf(fact)} |`).join(""));
  }
  return searchTexts.get(card);
}

/** Return the cards that have what was typed as one phrase, or else those with all its parts. */
function searchFor(typed) {
  // A path may have been pasted from the sheet, but a card knows only the file's own name.
  const query = typed.trim().replace(/^.*[/\\](?=.*\.[a-z]\w*$)/i, "");
  if (!query) return cards;
  const fileKey = String(crc32(wordsOf(query.replace(/\.[a-z]\w*$/i, ""))));
  // Terms start a word, so "treated" does not find "untreated". Nor does "week 1" find "week 12".
  const phrase = ` ${wordsOf(query)}${/\d$/.test(query) ? " " : ""}`;
  const whole = cards.filter((card) =>
    card.dataset.file === fileKey || searchTextOf(card).includes(phrase));
  if (whole.length) return whole;
  const terms = query.split(/\s+/).map((term) => ` ${wordsOf(term)}`);
  return cards.filter((card) => terms.every((term) => searchTextOf(card).includes(term)));
}

const pictureWatcher = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    const figure = target.querySelector("figure");
    if (figure && isIntersecting) drawPicture(figure);
    // Thousands of canvases would fill a tablet's memory, but a printout needs them all.
    else if (figure && !printTrials.checked) figure.querySelector(".picture").replaceChildren();
  }
}, { rootMargin: "600px" });

const endWatcher = new IntersectionObserver((entries) => {
  if (entries.some(({ isIntersecting }) => isIntersecting)) listMore();
}, { rootMargin: "600px" });

function listMore() {
  const next = found.slice(listedCount, listedCount + CARDS_AT_A_TIME);
  for (const card of next) {
    card.classList.add("listed");
    pictureWatcher.observe(card);
  }
  listedCount += next.length;
  moreButton.hidden = listedCount === found.length;
  // Watching afresh notices a reader who is still at the end.
  endWatcher.disconnect();
  endWatcher.observe(moreButton);
}

function applyFilter(chosen) {
  for (const filter of filters) filter.setAttribute("aria-pressed", filter === chosen);
  for (const card of found.slice(0, listedCount)) card.classList.remove("listed");
  found = searchFor(search.value).filter((card) => card.classList.contains(chosen.dataset.show));
  const shown = new Set(found);
  for (const card of cards) card.hidden = !shown.has(card);
  listedCount = 0;
  listMore();
  const showing = found.length < cards.length ? `Showing ${found.length} of ${cards.length}.` : "";
  document.getElementById("showing").textContent = showing;
  if (trials.getBoundingClientRect().top < 0) trials.scrollIntoView();
}

function prepareToPrint() {
  for (const details of document.querySelectorAll("details")) {
    if (printTrials.checked || !details.closest(".detail")) details.open = true;
  }
  if (!printTrials.checked) return;
  for (const card of found) card.querySelectorAll("figure").forEach(drawPicture);
}

for (const filter of filters) filter.onclick = () => applyFilter(filter);
search.oninput = () => applyFilter(trials.querySelector('[aria-pressed="true"]'));
document.getElementById("to-doubtful")?.addEventListener("click", () => {
  search.value = "";
  applyFilter(trials.querySelector('[data-show="doubtful"]'));
});
trials.addEventListener("click", ({ target }) => {
  const figure = target.closest("figure");
  if (figure) togglePlaying(figure);
});

moreButton.onclick = listMore;
listMore();

printTrials.onchange = () => document.body.classList.toggle("with-trials", printTrials.checked);
document.getElementById("print").onclick = () => print();
addEventListener("beforeprint", prepareToPrint);
