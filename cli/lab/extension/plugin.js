// What the book adds to JupyterLab. JupyterLab loads an extension as a container of modules; this
// one imports nothing, so the container is written out at the end and there is no build step.
(() => {
  /**
   * The few parts of JupyterLab's objects that are used here.
   * @typedef {{connect: (slot: (sender: unknown, args: any) => void) => void}} Signal
   * @typedef {{
   *   path: string,
   *   ready: Promise<void>,
   *   isDisposed: boolean,
   *   model: {dirty: boolean, readOnly: boolean, contentChanged: Signal},
   *   contentsModel: {writable: boolean} | null,
   *   sessionContext: {ready: Promise<void>, session: {kernel: Kernel | null} | null},
   *   save: () => Promise<void>,
   * }} Context
   * @typedef {{
   *   node: HTMLElement,
   *   model: {sharedModel: {getSource: () => string}, outputs?: {fromJSON: (all: object[]) => void}},
   * }} Cell
   * @typedef {{status: string, requestExecute: (content: object) => {onIOPub: (message: any) => void}}} Kernel
   * @typedef {{widgets?: Cell[], activeCell?: Cell, activeCellIndex: number, scrollToItem: (index: number, align: string) => Promise<void>}} Content
   * @typedef {{context?: Context, content: Content, revealed: Promise<void>}} Widget
   * @typedef {{
   *   shell: {currentWidget: Widget | null, currentChanged: Signal},
   *   commands: {execute: (id: string) => Promise<unknown>, commandExecuted: Signal},
   * }} App
   */

  const SAVE_DELAY = 400;
  /** How long the keys must rest before a derivation is answered, unless a line has been ended. */
  const PAUSE = 700;

  /** @param {number} milliseconds */
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  /**
   * Saves each edit within a second. JupyterLab's own timer waits at least ten times as long as
   * the last save took, whatever its setting.
   * @param {Context} context
   */
  async function saveEdits(context) {
    await context.ready;
    let [changed, saving] = [false, false];
    context.model.contentChanged.connect(async () => {
      changed = true;
      if (saving || !context.contentsModel?.writable) return;
      saving = true;
      try {
        // An edit made during a save is not in it, although the save marks the document clean.
        while (changed) {
          await sleep(SAVE_DELAY);
          changed = false;
          if (!context.isDisposed) await context.save();
        }
        saving = false;
      } catch {
        // JupyterLab has told the reader why, and should not do so again at each key.
        while (context.model.dirty && !context.isDisposed) await sleep(1000);
        saving = false;
      }
    });
  }

  /**
   * Answers the lines of a derivation while they are typed, without the reader running the cell.
   * @param {Context} context
   * @param {Content} content
   */
  async function answerDerivations(context, content) {
    await context.ready;
    const sourceOf = (/** @type {Cell} */ cell) => cell.model.sharedModel.getSource();
    const seen = new WeakMap(content.widgets?.map((cell) => [cell, sourceOf(cell)]));
    context.model.contentChanged.connect(async () => {
      const cell = content.activeCell;
      if (!cell?.model.outputs) return;
      const [before, code] = [seen.get(cell) ?? "", sourceOf(cell)];
      if (code === before || !/^\s*\/\*\s*推导/.test(code)) return;
      seen.set(cell, code);
      if (code.split("\n").length === before.split("\n").length) await sleep(PAUSE);
      const show = (/** @type {object} */ data) =>
        cell.model?.outputs?.fromJSON([{ output_type: "display_data", data, metadata: {} }]);
      if (context.sessionContext.session?.kernel?.status !== "idle")
        show({ "text/plain": "等内核空下来就检查……" });
      await context.sessionContext.ready;
      const kernel = context.sessionContext.session?.kernel;
      if (!kernel || seen.get(cell) !== code) return;
      kernel.requestExecute({ code, store_history: false }).onIOPub = ({ header, content }) => {
        if (header.msg_type === "execute_result") show(content.data);
      };
    });
  }

  /**
   * JupyterLab looks for an anchor among the cells that it has drawn, and a notebook that it has
   * just opened has none.
   * @param {Widget} widget
   * @param {string} anchor
   */
  async function showAnchor(widget, anchor) {
    await Promise.all([widget.context?.ready, widget.revealed]);
    const { content } = widget;
    const cells = content.widgets ?? [];
    const index = cells.findIndex((cell) =>
      cell.model.sharedModel.getSource().includes(`id="${anchor}"`),
    );
    if (index < 0) return;
    content.activeCellIndex = index;
    await content.scrollToItem(index, "start");

    // Formulas and figures above it change height as they are drawn, so hold it in place for a while.
    let held = true;
    const release = () => {
      held = false;
    };
    const gestures = ["wheel", "keydown", "pointerdown"];
    for (const gesture of gestures) window.addEventListener(gesture, release, true);
    const name = CSS.escape(anchor);
    for (let turn = 0; held && turn < 40; turn++) {
      const mark = cells[index].node.querySelector(`[id="${name}"], [data-jupyter-id="${name}"]`);
      if (mark?.checkVisibility()) mark.parentElement?.scrollIntoView({ block: "start" });
      else content.scrollToItem(index, "start");
      await sleep(100);
    }
    for (const gesture of gestures) window.removeEventListener(gesture, release, true);
  }

  /** @param {App} app */
  function activate({ shell, commands }) {
    /** @type {WeakSet<Context>} */
    const watched = new WeakSet();
    shell.currentChanged.connect(() => {
      const { context, content } = shell.currentWidget ?? {};
      if (context && content && !watched.has(context)) {
        watched.add(context);
        saveEdits(context);
        answerDerivations(context, content);
      }
    });

    commands.commandExecuted.connect(async (_, { id, args, result }) => {
      if (id !== "rendermime:handle-local-link" || !args.id) return;
      await result;
      // The linked document becomes the current one a moment later.
      for (let turn = 0; turn < 100; turn++) {
        const widget = shell.currentWidget;
        if (widget && widget.context?.path === args.path)
          return showAnchor(widget, args.id.replace("#", ""));
        await sleep(20);
      }
    });

    // A slider turns JupyterLab's shortcuts off, so that it gets the arrow keys.
    window.addEventListener(
      "keydown",
      (event) => {
        const isInSlider =
          event.target instanceof Element && event.target.closest(".logitbook-slider");
        if (isInSlider && event.key === "Enter" && event.shiftKey) {
          event.preventDefault();
          event.stopPropagation();
          commands.execute("notebook:run-cell-and-select-next");
        }
      },
      true,
    );
  }

  const plugin = { id: "logitbook:plugin", autoStart: true, activate };
  const container = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
  const page = /** @type {{_JUPYTERLAB?: object}} */ (window);
  page._JUPYTERLAB = { ...page._JUPYTERLAB, logitbook: container };
})();
