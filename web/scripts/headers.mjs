// Reads C headers, through clang, into the structs, enums and functions that they declare, laid out for wasm32.
import { execFileSync } from "node:child_process";

const SCALARS = {
  void: "void",
  _Bool: "bool",
  bool: "bool",
  char: "char",
  uint8_t: "u8",
  uint16_t: "u16",
  int: "i32",
  int32_t: "i32",
  uint32_t: "u32",
  size_t: "u32",
  uint64_t: "u64",
  int64_t: "i64",
  float: "f32",
  double: "f64",
};
const SIZES = { bool: 1, char: 1, u8: 1, u16: 2, u64: 8, i64: 8, f64: 8 };

const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const alignUp = (offset, alignment) => Math.ceil(offset / alignment) * alignment;

/** REEL_ROOT_AUTO and REEL_ROOT_KEEP give "auto" and "keep". */
function shortNames(constants) {
  const words = constants.map((name) => name.toLowerCase().split("_"));
  let shared = 0;
  while (words.every((name) => name.length > shared + 1 && name[shared] === words[0][shared])) shared++;
  return words.map((name) => name.slice(shared).join("_"));
}

/**
 * A type is a scalar such as "f32", "string", "error" for `reel_error *`, the name of a struct or an enum, or "*" and a
 * struct's name for a const pointer to one. Every other pointer is "u32".
 */
export class Headers {
  structs = new Map();
  enums = new Map();
  functions = new Map();
  #aliases = new Map();

  constructor(clang, flags, file) {
    const json = execFileSync(clang, [...flags, "-fsyntax-only", "-Xclang", "-ast-dump=json", file], {
      maxBuffer: 1 << 28,
      stdio: "pipe",
    });
    for (const node of JSON.parse(json).inner) {
      if (!node.name?.startsWith("reel_")) continue;
      if (node.kind === "RecordDecl" && node.completeDefinition) this.#addStruct(node);
      else if (node.kind === "EnumDecl") this.#addEnum(node);
      else if (node.kind === "TypedefDecl") this.#aliases.set(node.name, node.type.qualType);
      else if (node.kind === "FunctionDecl" && !node.inline) this.functions.set(node.name, node);
    }
  }

  /** Resolved on demand, so that a function which nothing calls may use any type. */
  signature(name) {
    const node = this.functions.get(name);
    const parameters = children(node, "ParmVarDecl").map((parameter) => ({
      name: parameter.name,
      type: this.#resolve(parameter.type.qualType),
    }));
    const result = this.#resolve(node.type.qualType.split("(")[0].trim());
    if (parameters.slice(0, -1).some(({ type }) => type === "error")) throw new Error(`${name}: the error is not last`);
    for (const type of [result, ...parameters.map((parameter) => parameter.type)]) {
      if (this.structs.get(type)?.fields.length === 1) {
        throw new Error(`${name}: ${type} has one field, and the ABI may pass it as a scalar`);
      }
    }
    return { result, parameters };
  }

  #resolve(spelling) {
    if (/^const char \*(const)?$/.test(spelling)) return "string";
    if (spelling === "reel_error *") return "error";
    const pointee = spelling.match(/^const (?:struct )?(\w+) \*$/)?.[1];
    if (this.structs.has(pointee)) return `*${pointee}`;
    if (spelling.includes("*")) return "u32";
    const name = spelling.replace(/^(const|struct|enum) /, "");
    if (this.structs.has(name) || this.enums.has(name)) return name;
    if (name in SCALARS) return SCALARS[name];
    const alias = this.#aliases.get(name);
    if (alias && !alias.endsWith(` ${name}`)) return this.#resolve(alias);
    throw new Error(`the bindings have no rule for the type "${spelling}"`);
  }

  #addStruct(node) {
    const struct = { fields: [], size: 0, alignment: 1 };
    for (const field of children(node, "FieldDecl")) {
      const [, element, length] = field.type.qualType.match(/^(.*?) ?(?:\[(\d+)\])?$/);
      const type = this.#resolve(element);
      const size = this.structs.get(type)?.size ?? SIZES[type] ?? 4;
      const alignment = this.structs.get(type)?.alignment ?? size;
      const offset = alignUp(struct.size, alignment);
      struct.fields.push({ name: field.name, type, offset, length: Number(length ?? 0) });
      struct.size = offset + size * Number(length ?? 1);
      struct.alignment = Math.max(struct.alignment, alignment);
    }
    struct.size = alignUp(struct.size, struct.alignment);
    this.structs.set(node.name, struct);
  }

  /** One that counts from 0 crosses as text; one of flags stays a number. */
  #addEnum(node) {
    const constants = children(node, "EnumConstantDecl");
    const counts = constants.every((constant) => !constant.inner?.some((child) => child.kind !== "FullComment"));
    if (counts) this.enums.set(node.name, shortNames(constants.map((constant) => constant.name)));
    else SCALARS[node.name] = "u32";
  }
}
