"""Holds a bound against a title on an index that has no facts.

Analyzed words cannot: they lose `in` and cut `1/2` in two. A `regexp` can, but reads every title in the index, where a
script reads only those that the query's words match. It scans by hand because clusters limit or forbid regexes in
scripts, and its source never changes, so the cluster compiles it once.
"""

from purport.model.json import Json
from purport.model.size import Bound, SizeSpellings
from purport.understand.size_terms import BY_CUSTOM

_LARGEST = 1e15
_SOURCE = """
boolean among(String text, int at, String marks) { return marks.indexOf(text.substring(at, at + 1)) >= 0; }
boolean digit(String text, int at) { return Character.isDigit(text.charAt(at)); }
boolean letter(String text, int at) { return Character.isLetter(text.charAt(at)) && !among(text, at, 'x'); }
int past(String text, int at, String marks) { return among(text, at, marks) ? at + 1 : at; }
int numeralEnd(String text, int at) {
  while (digit(text, at) || (digit(text, at + 1) && among(text, at, '.,'))) { at++; }
  return at;
}
double numeral(String digits) {
  boolean decimalComma = digits.contains(',') && digits.length() - digits.lastIndexOf(',') <= 3;
  try { return Double.parseDouble(digits.replace(',', decimalComma ? '.' : '')); }
  catch (NumberFormatException e) { return 0; }
}
String nameAt(String text, int at, List names) {
  for (String name : names) { if (text.startsWith(name, at) && !letter(text, at + name.length())) { return name; } }
  return null;
}
for (String field : params.fields) {
  if (!doc.containsKey(field)) { continue; }
  String text = ' ' + String.join(' | ', doc[field]);
  for (String name : params.skip) { text = text.replace(' ' + name, ' '); }
  int length = text.length();
  text = text.toLowerCase(Locale.ROOT) + '        ';
  List values = []; List unsaid = []; int named = -1; int feetEnd = -9;
  for (int at = 1; at < length;) {
    if (!digit(text, at)) { at++; continue; }
    int start = among(text, at - 1, '.') && among(text, at - 2, ' (x') ? at - 1 : at;
    at = numeralEnd(text, at);
    double whole = 0; double value = numeral(text.substring(start, at));
    int above = numeralEnd(text, past(text, at, '- '));
    if (above > at + 1 && among(text, above, '/')) {
      whole = value; value = numeral(text.substring(at + 1, above)); at = above;
    }
    int below = among(text, at, '/') ? numeralEnd(text, at + 1) : at;
    if (below > at + 1) {
      double divisor = numeral(text.substring(at + 1, below));
      value = divisor > value && divisor <= 64 ? value / divisor : divisor; at = below;
    }
    int next = past(text, at, '- ');
    String unit = letter(text, start - 1) ? null : nameAt(text, next, params.names);
    if (unit == null || (unit == 'in' && text.startsWith('1 ', past(text, next + 2, '- ')))) {
      boolean isPart = among(text, next, 'x×') && !among(text, start - 1, '#');
      if (isPart) { unsaid.add(whole + value); } else { unsaid.clear(); }
      continue;
    }
    double base = params.bases[unit];
    for (double other : unsaid) { if (params.chains) { values.add(other * base); } }
    unsaid.clear();
    boolean isInchesOfFeet = start == feetEnd && base < params.foot;
    values.add((whole + value) * base + (isInchesOfFeet ? (double) values.remove(values.size() - 1) : 0));
    at = past(text, past(text, next + unit.length(), '.'), ' ');
    feetEnd = base == params.foot ? at : -9;
    if (named < 0 && nameAt(text, past(text, at, '('), params.axis) != null) { named = values.size() - 1; }
  }
  if (values.isEmpty()) { continue; }
  if (named < 0 && (params.pick == 'least' || params.pick == 'most')) { values.sort(null); }
  double extent = values[named >= 0 ? named : params.pick == 'first' || params.pick == 'least' ? 0 : values.size() - 1];
  return params.low <= extent && extent <= params.high;
}
return false;
"""


def bound_script(bound: Bound, fields: list[str], known: SizeSpellings) -> Json:
    """The first of the keyword fields that states such a quantity decides."""
    units = [written for written in known.units if written.unit.dimension == bound.dimension]
    bases = {
        name.replace(" ", gap): written.unit.base
        for written in units
        for name in written.names
        for gap in (" ", ". ", ".", "-", "")
    }
    params = {
        "fields": fields,
        "names": sorted(bases, key=len, reverse=True),
        "bases": bases,
        "skip": [name.upper() for name in known.names if " " not in name],
        "chains": bound.dimension == "length",
        "foot": next((written.unit.base for written in units if written.unit.label == "ft"), 0),
        "axis": list(known.axes.get(bound.axis or "", ())),
        "pick": BY_CUSTOM.get(bound.axis or "", "most"),
        "low": bound.low,
        "high": min(bound.high, _LARGEST),
    }
    return {"script": {"script": {"source": _SOURCE, "params": params}}}
