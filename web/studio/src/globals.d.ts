/** The player, whose script comes before this one in the page. */
declare const reel: typeof import("../../src/api.js");

/** What the script of a gallery's entry sets. */
declare const reelProject: import("./project.js").Project;
