// The studio's window, which ties its parts together.

import { byId, rove } from "./dom.js";
import { onFrame, requestFrame } from "./frames.js";
import type { Session } from "./sessions/session.js";
import { installShortcuts } from "./shortcuts.js";
import { Transport } from "./transport.js";
import { Viewport } from "./viewport.js";

/** A tab of the inspector. */
export interface Panel {
  /** Shown instead of the main one while the panel is open. */
  readonly session?: Session;
  open?(): void;
  close?(): void;
  /** Called after each frame while it is open. */
  refresh?(now: number): void;
}

/** Joins the viewport, the transport and the inspector's panels around a main session. */
export class Studio {
  readonly viewport: Viewport;
  readonly transport: Transport;
  readonly #main: Session;
  readonly #panels = new Map<string, Panel>();
  #open: Panel | undefined;

  constructor(main: Session) {
    this.#main = main;
    this.transport = new Transport(main);
    this.viewport = new Viewport(main);
    installShortcuts(this.transport);
    onFrame((now) => {
      this.transport.advance(now);
      this.viewport.draw(now);
      this.#open?.refresh?.(now);
    });
  }

  /** Each is keyed by the start of its elements' ids. The first opens. */
  addPanels(panels: Record<string, Panel>): void {
    for (const [name, panel] of Object.entries(panels)) {
      this.#panels.set(name, panel);
      const tab = byId(`${name}-tab`);
      tab.hidden = false;
      tab.onclick = tab.onfocus = () => this.openPanel(name);
    }
    rove(byId("tabs"), ["ArrowLeft", "ArrowRight"]);
    this.#openFirstPanel();
  }

  openPanel(name: string): void {
    const panel = this.#panels.get(name);
    if (panel === this.#open) return;
    this.#open?.close?.();
    this.#open = panel;
    for (const other of this.#panels.keys()) {
      const tab = byId(`${other}-tab`);
      tab.ariaSelected = String(other === name);
      tab.tabIndex = other === name ? 0 : -1;
      byId(`${other}-panel`).hidden = other !== name;
    }
    const session = panel?.session ?? this.#main;
    this.transport.show(session);
    this.viewport.show(session);
    byId("monitor").classList.toggle("idle", session !== this.#main);
    panel?.open?.();
    requestFrame();
  }

  /** Leaves a panel that has taken over the viewport. */
  showMain(): void {
    if (this.#open?.session) this.#openFirstPanel();
  }

  #openFirstPanel(): void {
    const [first = ""] = this.#panels.keys();
    this.openPanel(first);
  }
}
