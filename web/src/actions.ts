// Replays an actions file on an animator.
import type { Animator } from "./animator.js";
import { type FileContents, toBytes } from "./files.js";
import { c, heap } from "./native.js";
import { Resource } from "./resource.js";

/** An actions file, as `reel trace` reads it: calls on an animator, one JSON object a line. */
export class Actions extends Resource {
  /** `file` is for messages. */
  constructor(text: FileContents, file = "actions") {
    super(
      heap.scoped(() => c.reel_web_actions_create(heap.copy(toBytes(text)), file)),
      c.reel_web_actions_destroy,
    );
  }

  /**
   * Makes the calls up to the next update, and gives the milliseconds to advance the animator by, or null at the end.
   * A refused or malformed line throws; calling again goes on after it.
   */
  next(animator: Animator): number | null {
    return heap.scoped(() => {
      const ms = heap.temporary(8);
      for (;;) {
        const result = c.reel_actions_next(this.pointer, animator.pointer, ms);
        if (result === "end") return null;
        if (result === "update") return heap.view.getFloat64(ms, true);
      }
    });
  }

  /** Starts again from the first line. */
  rewind(): void {
    heap.write("reel_actions", this.pointer, { position: 0, line: 0 });
  }
}
