// The derivation exercises: an input for each line, answered by the checker's WebAssembly module.
addEventListener("DOMContentLoaded", () => {
  /** @typedef {{memory: WebAssembly.Memory, reserve: (length: number) => number, mark: () => number}} Checker */
  /** How long the keys must rest before a line is answered without Enter, in milliseconds. */
  const PAUSE = 700;
  /** What a phone's keyboard hides or lacks. */
  const SYMBOLS = "()+-/^_='θαλΣ∇";
  const chapters = new Set(
    [...document.querySelectorAll(".lb-chapters a")].map((link) => link.getAttribute("href")),
  );
  /** @type {Promise<Checker> | undefined} */
  let checker;

  /** A script and not a fetch, because a page opened from a file may not fetch another. */
  async function load() {
    const script = document.createElement("script");
    script.src = "assets/checker.js";
    /** @type {CustomEvent<string>} */
    const { detail } = await new Promise((resolve, reject) => {
      script.addEventListener("logitbook-checker", /** @type {EventListener} */ (resolve));
      script.addEventListener("error", reject);
      document.head.append(script);
    }).finally(() => script.remove());
    const unpacked = (await fetch(detail)).body?.pipeThrough(new DecompressionStream("gzip"));
    const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer());
    return /** @type {Checker} */ (instance.exports);
  }

  /**
   * Gives the progress, a summary, and each line's verdict as HTML: see `derivation/page.rs`.
   * @param {string[]} request The exercise, then the lines.
   */
  async function ask(request) {
    try {
      checker ??= load();
      const { memory, reserve, mark } = await checker;
      /** @param {number} length */
      const buffer = (length) => {
        const start = reserve(length);
        return new Uint8Array(memory.buffer, start, length);
      };
      const bytes = new TextEncoder().encode(request.join("\n"));
      buffer(bytes.length).set(bytes);
      return new TextDecoder().decode(buffer(mark())).split("\n");
    } catch {
      checker = undefined;
      return ["Open", "检查程序没能载入或运行。你写的内容还在，按回车再试一次。"];
    }
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Name
   * @param {Name} name
   * @param {object} properties
   */
  const element = (name, properties) => Object.assign(document.createElement(name), properties);

  /** @param {HTMLElement} box */
  function open(box) {
    const exercise = box.dataset.exercise ?? "";
    const key = `logitbook-derivation-${exercise}`;
    const rows = element("div", {});
    const summary = element("p", { role: "status", textContent: "一行写一步，按回车检查。" });
    const symbols = element("div", { className: "lb-symbols" });
    const inputs = () => [...rows.querySelectorAll("input")];
    /** @type {WeakMap<Element, string>} */
    const shown = new WeakMap();
    let timer = 0;

    async function answer() {
      clearTimeout(timer);
      const asked = inputs();
      const [progress, words, ...verdicts] = await ask([exercise, ...asked.map((i) => i.value)]);
      box.dataset.progress = progress;
      summary.textContent = words;
      asked.forEach((input, at) => {
        const [place, html] = [input.nextElementSibling, verdicts[at] ?? ""];
        if (!place || (shown.get(place) ?? "") === html) return;
        shown.set(place, html);
        place.innerHTML = html;
        for (const link of place.querySelectorAll("a")) {
          if (!chapters.has(link.getAttribute("href")?.split("#")[0] ?? ""))
            link.replaceWith(...link.childNodes);
        }
      });
    }

    /** Keeps an empty line at the end, since a finger has no Enter to make one with. */
    function number() {
      if (inputs().at(-1)?.value !== "") rows.append(row(""));
      inputs().forEach((input, at) => {
        input.ariaLabel = `第 ${at + 1} 行`;
        input.placeholder = at ? "下一步" : "第一步";
      });
    }

    function changed() {
      number();
      try {
        const lines = inputs().map((input) => input.value);
        localStorage.setItem(key, lines.join("\n").trimEnd());
      } catch {
        // Storage can be forbidden; the lines then last for this page.
      }
      clearTimeout(timer);
      timer = setTimeout(answer, PAUSE);
    }

    /** @param {string} value */
    function row(value) {
      const form = element("form", {});
      const input = element("input", { value, spellcheck: false, autocapitalize: "off" });
      input.setAttribute("autocorrect", "off");
      input.autocomplete = "off";
      input.enterKeyHint = "enter";
      const neighbour = (/** @type {number} */ by) => inputs()[inputs().indexOf(input) + by];
      form.append(input, element("div", { ariaLive: "polite" }));
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        if (input.value && neighbour(1)?.value) form.after(row(""));
        changed();
        neighbour(1)?.focus();
        answer();
      });
      input.addEventListener("input", changed);
      input.addEventListener("paste", (event) => {
        const [first, ...others] = event.clipboardData?.getData("text").split(/\r?\n/) ?? [];
        if (others.length === 0) return;
        event.preventDefault();
        form.after(...others.slice(0, 100).map(row));
        insert(input, first);
      });
      input.addEventListener("keydown", (event) => {
        const removes = event.key === "Backspace" && input.value === "";
        const by = removes || event.key === "ArrowUp" ? -1 : Number(event.key === "ArrowDown");
        if (event.isComposing || by === 0 || !neighbour(by)) return;
        event.preventDefault();
        neighbour(by).focus();
        if (removes) {
          form.remove();
          changed();
        }
      });
      return form;
    }

    /**
     * @param {HTMLInputElement} input
     * @param {string} text
     */
    function insert(input, text) {
      input.focus();
      input.setRangeText(text, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
      changed();
    }

    /** @param {string | null} saved */
    function restore(saved) {
      rows.replaceChildren(...(saved ?? "").split("\n").map(row));
      number();
      if (saved) answer();
    }

    for (const symbol of SYMBOLS) {
      const button = element("button", { type: "button", textContent: symbol, tabIndex: -1 });
      // The input keeps the focus, so the phone's keyboard stays up.
      button.addEventListener("mousedown", (event) => event.preventDefault());
      button.addEventListener("click", () => {
        const all = inputs();
        insert(all.find((i) => i === document.activeElement) ?? all[all.length - 1], symbol);
      });
      symbols.append(button);
    }
    box.append(box.querySelector("template")?.content ?? "", rows, symbols, summary);
    box.addEventListener("focusin", () => checker ?? answer());
    // Another tab may have the same exercise open.
    addEventListener("storage", (event) => event.key === key && restore(event.newValue));
    try {
      restore(localStorage.getItem(key));
    } catch {
      restore(null);
    }
  }

  for (const box of document.querySelectorAll("[data-exercise]")) {
    if (box instanceof HTMLElement) open(box);
  }
});
