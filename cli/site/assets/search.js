// Search by substring, since Chinese has no spaces to split words at.
addEventListener("DOMContentLoaded", () => {
  /** @typedef {{url: string, chapter: string, title: string, text: string}} Section */
  const MOST = 50;
  const box = /** @type {HTMLElement} */ (document.querySelector(".lb-search"));
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  const panel = /** @type {HTMLElement} */ (box.querySelector(".lb-results"));
  const [status, list] = panel.children;
  /** @type {Section[] | undefined} */
  let sections;
  const index = document.createElement("script");
  index.src = "assets/search-index.js";

  /** @param {string} word */
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  /**
   * The sections that hold every word: first those that have them in the title.
   * @param {Section[]} sections
   * @param {RegExp[]} words
   */
  function find(sections, words) {
    const scored = sections.map((section) => {
      const scores = words.map(
        (word) => (section.title.match(word) ? 100 : 0) + (section.text.match(word)?.length ?? 0),
      );
      return { section, score: scores.includes(0) ? 0 : scores.reduce((a, b) => a + b) };
    });
    const found = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    return found.map(({ section }) => section);
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {RegExp} [pattern] Captures what to mark.
   */
  function element(name, text, pattern) {
    const made = document.createElement(name);
    (pattern ? text.split(pattern) : [text]).forEach((piece, at) => {
      made.append(at % 2 ? element("mark", piece) : piece);
    });
    return made;
  }

  /**
   * @param {Section} section
   * @param {RegExp} pattern
   */
  function result({ url, chapter, title, text }, pattern) {
    const start = Math.max(0, text.search(pattern) - 20);
    const end = start + 76;
    const excerpt = (start ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
    const link = document.createElement("a");
    link.href = url;
    if (chapter !== title) link.append(element("small", chapter));
    link.append(element("strong", title, pattern), element("span", excerpt, pattern));
    const item = document.createElement("li");
    item.append(link);
    return item;
  }

  function search() {
    if (!index.isConnected) document.head.append(index);
    const words = input.value.split(/\s+/).filter(Boolean).map(literal);
    panel.hidden = words.length === 0;
    list.replaceChildren();
    if (panel.hidden) return;
    if (!sections) {
      status.textContent = "正在载入索引…";
      return;
    }
    const found = find(
      sections,
      words.map((word) => new RegExp(word, "gi")),
    );
    const pattern = new RegExp(`(${words.join("|")})`, "i");
    list.append(...found.slice(0, MOST).map((section) => result(section, pattern)));
    const cut = found.length > MOST ? `，下面是前 ${MOST} 处` : "";
    status.textContent = found.length
      ? `找到 ${found.length} 处${cut}`
      : "没有找到。换个短一些的词试试。";
    panel.scrollTop = 0;
  }

  document.addEventListener("logitbook-index", (event) => {
    sections = /** @type {CustomEvent<Section[]>} */ (event).detail;
    search();
  });
  input.addEventListener("focus", search);
  input.addEventListener("input", search);

  box.addEventListener("keydown", (event) => {
    // While pinyin is being typed, these keys choose characters. Safari says so only by the code.
    if (event.isComposing || event.keyCode === 229) return;
    const stops = [input, ...list.querySelectorAll("a")];
    const at = stops.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "Escape") {
      input.value = "";
      input.focus();
      search();
    } else return;
    event.preventDefault();
  });

  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, textarea");
    if (event.key === "/" && !typing) {
      event.preventDefault();
      input.focus();
    }
  });
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      if (!(target instanceof Element)) return;
      if (!box.contains(target) || (type === "click" && target.closest("a"))) panel.hidden = true;
    });
  }
});
