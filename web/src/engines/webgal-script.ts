// Carries a SWF figure's -skin and -fade through the engine. WebGAL keeps a figure's -motion and -expression, in its
// saved games too. It has no -fade, and before 4.6 no -skin. So as a scene is fetched, a SWF figure's -skin is renamed
// -expression, and its -fade is appended to its -motion.

/** A statement, with the lines that continue it, up to its comment. */
const FIGURE_STATEMENT = /^\uFEFF?changeFigure:(?:\\\r?\n|\r?\n(?= +-)|\\;|[^;\r\n])*/gm;
const SWF_CONTENT = /^[^:]*:[^\r\n]*?\.swf(?![^\s\\?#])/i;
const FADE_MARK = "@fade=";

function rewriteStatement(statement: string): string {
  if (!SWF_CONTENT.test(statement)) return statement;
  const fade = statement.match(/\s-fade=([\d.]+)(?![^\s\\])/)?.[1];
  const dressed = statement.replace(/(?<=\s-)skin(?=\s*=)/, "expression");
  if (fade === undefined) return dressed;
  return dressed.replace(/(\s-motion\s*=.*?)(?=\s+-|\s*\\?$)/m, `$1${FADE_MARK}${fade}`);
}

export const rewriteScene = (scene: string): string => scene.replace(FIGURE_STATEMENT, rewriteStatement);

/** Takes a rewritten -motion apart. */
export function readMotion(text: string): { name: string; fadeMs: number | undefined } {
  const [name = "", fade] = text.split(FADE_MARK);
  return { name, fadeMs: fade === undefined ? undefined : Number(fade) || 0 };
}

/** The engine fetches its scenes with XMLHttpRequest. */
export function rewriteFetchedScenes(): void {
  const { prototype } = XMLHttpRequest;
  const original = Object.getOwnPropertyDescriptor(prototype, "responseText");
  Object.defineProperty(prototype, "responseText", {
    ...original,
    get(this: XMLHttpRequest) {
      const text: string = original?.get?.call(this);
      return /\/game\/scene\//.test(this.responseURL) ? rewriteScene(text) : text;
    },
  });
}
