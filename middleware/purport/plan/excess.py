"""How many limits and exclusions one query may set. Each is a clause that the cluster must run."""

from collections import Counter
from dataclasses import replace

from purport.model.exclusion import Exclusion
from purport.model.size import Size
from purport.plan.plan import Plan

EXCESS = "excess"  # the kind under which the interpretation lists what was left out
MOST_SIZE_BOUNDS = 8  # each is some dozens of phrases
MOST_EXCLUSIONS = 100
MOST_LIMITS = 200
_MOST = {Size: MOST_SIZE_BOUNDS, Exclusion: MOST_EXCLUSIONS}


def without_excess(plan: Plan) -> Plan:
    """Each kind is counted apart, so that no heap of sizes or exclusions crowds out a price."""
    if len(plan.binding) <= MOST_SIZE_BOUNDS:
        return plan
    counts: Counter[type] = Counter()
    kept, left_out = [], []
    for reading in plan.binding:
        kind = type(reading.meaning)
        counts[kind] += 1
        if counts[kind] <= _MOST.get(kind, MOST_LIMITS):
            kept.append(reading)
        else:
            left_out.append((EXCESS, str(reading.meaning)))
    return replace(plan, binding=tuple(kept), relaxed=(*plan.relaxed, *left_out))
