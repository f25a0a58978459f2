// The one kind of error that the package throws.
/** Bad input or a refused call. Warnings have the same form, but are not thrown. */
export class ReelError extends Error {
  override readonly name = "ReelError";
  /** For programs, as the command line prints it: "bad_format", "unknown_animation" and so on. */
  readonly code: string;
  /** In text, from 1; otherwise 0. */
  readonly line: number;
  readonly column: number;

  constructor(code: string, message: string, line = 0, column = 0) {
    super(message);
    this.code = code;
    this.line = line;
    this.column = column;
  }
}
