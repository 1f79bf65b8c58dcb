// Numbers, prices and JSON as people read them.

export const number = (value, digits = 0) => value.toLocaleString(undefined, { maximumFractionDigits: digits });

export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export const milliseconds = (value) => `${number(value, value < 1 ? 2 : value < 10 ? 1 : 0)} ms`;

export function money(amount, currency) {
  const style = /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency } : { minimumFractionDigits: 2 };
  return amount.toLocaleString(undefined, style);
}

/** Offsets from the API count code points, which a JavaScript string does not. */
export const slice = (text, start, end) => Array.from(text).slice(start, end).join("");

/** A whole number too long for a double, such as an id in a filter, keeps its digits. */
export function parseJson(text) {
  const isLong = (value, context) => typeof value === "number" && /^-?\d{16,}$/.test(context?.source);
  return JSON.parse(text, (_, value, context) => (isLong(value, context) ? JSON.rawJSON(context.source) : value));
}

const WIDTH = 72;

/** Indented where it does not fit on a line, with vectors and pictures cut short. */
export function pretty(value, indent = "") {
  const flat = JSON.stringify(value);
  if (typeof value === "string" && flat.length > 600) return `${flat.slice(0, 600)}…"`;
  if (flat.length + indent.length <= WIDTH || typeof value !== "object" || value === null || JSON.isRawJSON?.(value)) return flat;
  const isList = Array.isArray(value);
  if (isList && value.length > 32 && typeof value[0] === "number") return `[${value.slice(0, 3)},… ${value.length} numbers]`;
  const [only, ...others] = Object.entries(value);
  if (only && !isList && !others.length) return `{${JSON.stringify(only[0])}: ${pretty(only[1], indent)}}`;
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(([key, item]) => inner + (isList ? "" : `${JSON.stringify(key)}: `) + pretty(item, inner));
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}
