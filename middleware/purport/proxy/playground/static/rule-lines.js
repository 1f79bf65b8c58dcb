// Rules written for the user. A query or an id is escaped, so that it cannot become more of a rule.

const oneLine = (text) => text.trim().replace(/\s+/g, " ");
const escaped = (text) => oneLine(text).replace(/[\\,^"“*#[\]]|=(?=>)/g, "\\$&");

export const pinRule = (query, id) => `pin: [${escaped(query)}] => ${escaped(id)}`;

export const buryRule = (query, id) => `bury^9: [${escaped(query)}] => _id:"${oneLine(id).replace(/["“\\]/g, "\\$&")}"`;

export const PATTERNS = [
  ["synonym: sofa, couch", "Each also finds the other"],
  ["replace: telly => tv", "Read other words instead"],
  ["boost^2: laptop => brand:Acme", "Lift these products"],
  ["bury: laptop => sleeve", "Lower these products"],
  ["pin: [laptop] => 1001, 1002", "These ids come first"],
  ["filter: laptop => -refurbished", "Show only these"],
  ["redirect: [returns] => /help", "Send the shopper on"],
  ["literal: under armour", "Never a price or a size"],
];
