// A search as a shell command, in which no text can be anything but text. It never holds a login.

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

export function curl(index, body, headers = []) {
  const url = new URL(`../${encodeURIComponent(index)}/_search?pretty`, location.href).href;
  const options = ["Content-Type: application/json", ...headers].map((header) => `-H ${quoted(header)}`);
  return ["curl", quoted(url), ...options, "--data-raw", quoted(JSON.stringify(body))].join(" ");
}
