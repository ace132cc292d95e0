// Comforts for the chapter that this script ends: copy buttons, and boxes that show they scroll.
(() => {
  const chapter = document.currentScript?.parentElement;
  if (!chapter) return;

  /** @param {Element} code */
  async function copy(code) {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      return "已复制";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      return "已选中，请手动复制";
    }
  }

  for (const code of chapter.querySelectorAll(".lb-code code")) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "lb-copy";
    button.textContent = "复制";
    button.ariaLive = "polite";
    button.addEventListener("click", async () => {
      button.textContent = await copy(code);
      setTimeout(() => {
        button.textContent = "复制";
      }, 2000);
    });
    code.closest(".lb-code")?.append(button);
  }

  /**
   * Lets the keyboard reach a box that scrolls, and shades the edge that hides something.
   * @param {Element} box
   */
  function mark(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    if (hidden > 0 || box.scrollHeight > box.clientHeight + 8) box.setAttribute("tabindex", "0");
    else box.removeAttribute("tabindex");
    box.classList.toggle("lb-more", hidden - box.scrollLeft > 4);
  }

  const boxes = chapter.querySelectorAll(
    "pre, .katex-display, .lb-table, .lb-output, .lb-text > :has(.lb-math)",
  );
  const observer = new ResizeObserver((changes) => {
    for (const change of changes) mark(change.target);
  });
  for (const box of boxes) {
    observer.observe(box);
    box.addEventListener("scroll", () => mark(box));
  }
  document.fonts.addEventListener("loadingdone", () => boxes.forEach(mark));
})();
