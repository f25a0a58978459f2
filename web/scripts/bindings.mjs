// Writes the TypeScript view of the C API, so that tsc notices when a header changes and no offset is kept by hand.

const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

function typeScriptType(headers, type, isInput) {
  if (type === "void") return "void";
  if (type === "bool") return "boolean";
  if (type === "string") return "string | null";
  if (type.startsWith("*")) {
    const struct = `${type.slice(1)}_input`;
    return isInput ? `number | null | ${struct}` : "number";
  }
  if (headers.enums.has(type)) return isInput ? `${type} | number` : type;
  if (headers.structs.has(type)) return isInput ? `${type}_input` : type;
  return "number";
}

function fieldType(headers, field, isInput) {
  if (field.type === "char") return "string";
  const type = typeScriptType(headers, field.type, isInput);
  if (!field.length) return type;
  return isInput ? `ArrayLike<${type}>` : `${type}[]`;
}

/** The structs and enums among `types`, and those that they contain. */
function reachable(headers, types) {
  const found = new Set(types.map((type) => type.replace("*", "")));
  for (const type of found) {
    for (const field of headers.structs.get(type)?.fields ?? []) found.add(field.type.replace("*", ""));
  }
  const among = (map) => [...map].filter(([name]) => found.has(name));
  return { structs: among(headers.structs), enums: among(headers.enums) };
}

function declareStruct(headers, name, { fields }) {
  const output = fields.map((field) => `${camelCase(field.name)}: ${fieldType(headers, field, false)};`);
  const input = fields.map((field) => `${camelCase(field.name)}?: ${fieldType(headers, field, true)} | undefined;`);
  return `export interface ${name} { ${output.join(" ")} }\nexport interface ${name}_input { ${input.join(" ")} }`;
}

function declareFunction(headers, name, { result, parameters }) {
  const list = parameters
    .filter(({ type }) => type !== "error")
    .map((parameter) => `${camelCase(parameter.name)}_: ${typeScriptType(headers, parameter.type, true)}`);
  return `    ${name}(${list.join(", ")}): ${typeScriptType(headers, result, false)};`;
}

const layoutOf = ({ size, fields }) => [
  size,
  ...fields.map(({ name, type, offset, length }) => [camelCase(name), type, offset, ...(length ? [length] : [])]),
];
const table = (entries, convert) => Object.fromEntries(entries.map(([name, value]) => [name, convert(value)]));

/**
 * `mentioned` is every C name in the TypeScript sources. Only those are bound, so the linker drops the rest.
 * Returns their types as TypeScript, the tables that codecs.ts works from, and C that fails to compile if a layout is wrong.
 */
export function generateBindings(headers, mentioned) {
  const functions = mentioned
    .filter((name) => headers.functions.has(name))
    .map((name) => [name, headers.signature(name)]);
  const typesOf = ({ result, parameters }) => [result, ...parameters.map(({ type }) => type)];
  const { structs, enums } = reachable(headers, [...mentioned, ...functions.flatMap(([, value]) => typesOf(value))]);

  const typeScript = [
    "// Generated from the C headers by web/scripts/bindings.mjs.",
    ...enums.map(([name, values]) => `export type ${name} = ${values.map((value) => `"${value}"`).join(" | ")};`),
    ...structs.map(([name, struct]) => declareStruct(headers, name, struct)),
    `export interface Structs { ${structs.map(([name]) => `${name}: ${name};`).join(" ")} }`,
    `export interface Inputs { ${structs.map(([name]) => `${name}: ${name}_input;`).join(" ")} }`,
    "export interface Functions {",
    ...functions.map(([name, signature]) => declareFunction(headers, name, signature)),
    "}",
  ];
  const checks = structs.flatMap(([name, { size, fields }]) => [
    `_Static_assert(sizeof(${name}) == ${size}, "${name}");`,
    ...fields.map((field) => `_Static_assert(offsetof(${name}, ${field.name}) == ${field.offset}, "${name}");`),
  ]);
  return {
    tables: {
      enums: table(enums, (values) => values),
      layouts: table(structs, layoutOf),
      signatures: table(functions, (value) => typesOf(value).join(" ")),
    },
    typeScript: `${typeScript.join("\n")}\n`,
    checks: `#include "glue.h"\n${checks.join("\n")}\n`,
  };
}
