// Implements the C renderer's OpenGL ES 3 calls on WebGL 2. C has numbers ("names") for objects and addresses for
// arrays, where WebGL has objects and typed arrays.
import type { Heap } from "./marshal.js";

type Gl = WebGL2RenderingContext;

/** Images whose pixels the browser would not give, by the address of the pixels that stand in for them. */
export const bitmapsByAddress = new Map<number, ImageBitmap>();

/** The names by which the C renderer knows one context's objects. Name 0 is no object. */
export class GlNames {
  readonly gl: Gl;
  readonly skipRestore: boolean;
  readonly #objects = new Map<number, object>();
  readonly #names = new WeakMap<object, number>();
  readonly #borrowed: number[] = [];
  #last = 0;

  constructor(gl: Gl, skipRestore: boolean) {
    this.gl = gl;
    this.skipRestore = skipRestore;
  }

  add(object: object | null): number {
    if (!object) return 0;
    this.#objects.set(++this.#last, object);
    this.#names.set(object, this.#last);
    return this.#last;
  }

  get<Kind>(name: number): Kind {
    return (this.#objects.get(name) ?? null) as Kind;
  }

  take<Kind>(name: number): Kind {
    const object = this.get<Kind>(name);
    this.#objects.delete(name);
    return object;
  }

  /** An object of the page's own gets a name only until returnBorrowed(), so that it can still be garbage collected. */
  nameOf(object: object): number {
    const known = this.#names.get(object) ?? 0;
    if (this.#objects.has(known)) return known;
    this.#borrowed.push(this.add(object));
    return this.#last;
  }

  returnBorrowed(): void {
    for (const name of this.#borrowed.splice(0)) this.#objects.delete(name);
  }

  clear(): void {
    this.#objects.clear();
  }
}

/** These take only numbers, and are the same in both APIs. */
const DIRECT = (
  "activeTexture blendEquationSeparate blendFuncSeparate blitFramebuffer checkFramebufferStatus " +
  "colorMask disable drawArraysInstanced enable enableVertexAttribArray generateMipmap isEnabled pixelStorei scissor " +
  "texParameteri vertexAttribDivisor vertexAttribPointer viewport"
).split(" ");
const KINDS = ["Buffer", "Framebuffer", "Texture", "VertexArray"] as const;

type Import = (...values: number[]) => unknown;

/** The imports, by their names without "gl". They act on whichever context `current` gives. */
export function glImports(heap: () => Heap, current: () => GlNames): Record<string, Import> {
  const gl = () => current().gl;
  const object = <Kind>(name: number) => current().get<Kind>(name);
  const bytes = (address: number, count: number) => new Uint8Array(heap().bytes.buffer, address >>> 0, count);
  const floats = (address: number, count: number) => new Float32Array(heap().bytes.buffer, address >>> 0, count);
  const integers = (address: number, count: number) => new Int32Array(heap().bytes.buffer, address >>> 0, count);
  const text = (address: number) => heap().string(address >>> 0) ?? "";

  function parameter(name: number): ArrayLike<number> {
    // Chromium waits for the GPU to answer this one, which would cost more than the drawing.
    if (name === gl().SCISSOR_BOX && current().skipRestore && !gl().isEnabled(gl().SCISSOR_TEST)) return [0, 0, 0, 0];
    const value = gl().getParameter(name);
    if (value?.length) return value;
    return [value && typeof value === "object" ? current().nameOf(value) : Number(value)];
  }

  // Asking about a format makes the page wait for the GPU, so each attachment is asked about once.
  const formats = new WeakMap<object, Record<number, number>>();
  function attachmentValue(target: number, attachment: number, name: number): number {
    const ask = (what: number) => gl().getFramebufferAttachmentParameter(target, attachment, what);
    if (attachment === gl().BACK || name === gl().FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return ask(name);
    const storage = ask(gl().FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) ?? {};
    const known = formats.get(storage) ?? {};
    formats.set(storage, known);
    known[name] ??= ask(name);
    return known[name] ?? 0;
  }

  function storeLog(log: string | null, size: number, address: number): void {
    new TextEncoder().encodeInto(
      log ?? "",
      bytes(address, size)
        .fill(0)
        .subarray(0, size - 1),
    );
  }

  const imports: Record<string, Import> = {
    AttachShader: (program, shader) => gl().attachShader(object(program), object(shader)),
    BindBuffer: (target, buffer) => gl().bindBuffer(target, object(buffer)),
    BindFramebuffer: (target, framebuffer) => gl().bindFramebuffer(target, object(framebuffer)),
    BindSampler: (unit, sampler) => gl().bindSampler(unit, object(sampler)),
    BindTexture: (target, texture) => gl().bindTexture(target, object(texture)),
    BindVertexArray: (array) => gl().bindVertexArray(object(array)),
    BufferData: (target, size, data, usage) => gl().bufferData(target, bytes(data, size), usage),
    ClearBufferfv: (buffer, index, value) => gl().clearBufferfv(buffer, index, floats(value, 4)),
    CompileShader: (shader) => gl().compileShader(object(shader)),
    CreateProgram: () => current().add(gl().createProgram()),
    CreateShader: (type) => current().add(gl().createShader(type)),
    DeleteProgram: (program) => gl().deleteProgram(current().take(program)),
    DeleteShader: (shader) => gl().deleteShader(current().take(shader)),
    FramebufferTexture2D: (target, attachment, kind, texture, level) =>
      gl().framebufferTexture2D(target, attachment, kind, object(texture), level),
    GetFramebufferAttachmentParameteriv: (target, attachment, name, address) =>
      integers(address, 1).fill(attachmentValue(target, attachment, name)),
    GetIntegerv: (name, address) => {
      const values = parameter(name);
      integers(address, values.length).set(values);
    },
    GetProgramInfoLog: (program, size, _, log) => storeLog(gl().getProgramInfoLog(object(program)), size, log),
    GetProgramiv: (program, name, address) =>
      integers(address, 1).fill(Number(gl().getProgramParameter(object(program), name))),
    GetShaderInfoLog: (shader, size, _, log) => storeLog(gl().getShaderInfoLog(object(shader)), size, log),
    GetString: () => heap().copy("OpenGL ES 3.0 (WebGL 2)").data,
    GetUniformLocation: (program, name) => current().add(gl().getUniformLocation(object(program), text(name))) || -1,
    LinkProgram: (program) => gl().linkProgram(object(program)),
    ShaderSource: (shader, count, pieces) =>
      gl().shaderSource(object(shader), Array.from(integers(pieces, count), text).join("")),
    TexImage2D: (target, level, internalFormat, width, height, border, format, type, address) => {
      const bitmap = bitmapsByAddress.get(address >>> 0);
      if (bitmap) return gl().texImage2D(target, level, internalFormat, format, type, bitmap);
      const pixels = address ? bytes(address, width * height * 4) : null;
      gl().texImage2D(target, level, internalFormat, width, height, border, format, type, pixels);
    },
    Uniform1i: (location, value) => gl().uniform1i(object(location), value),
    Uniform4fv: (location, count, values) => gl().uniform4fv(object(location), floats(values, count * 4)),
    UseProgram: (program) => gl().useProgram(object(program)),
  };
  for (const name of DIRECT) {
    imports[name.charAt(0).toUpperCase() + name.slice(1)] = (...values) =>
      (gl()[name as keyof Gl] as Import)(...values);
  }
  // The renderer makes and deletes objects one at a time.
  for (const kind of KINDS) {
    imports[`Gen${kind}s`] = (_, names) => integers(names, 1).fill(current().add(gl()[`create${kind}`]()));
    imports[`Delete${kind}s`] = (_, names) => gl()[`delete${kind}`](current().take(integers(names, 1)[0] ?? 0));
  }
  return imports;
}
