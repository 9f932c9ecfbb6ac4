"""Why a search found no answer."""

import numpy as np

from frpbond.arrays import Mask
from frpbond.workflows.design.search import STRENGTH, STRESS, Check, Search

LEVEL = 0.01  # a resistance has levelled off once no further FRP adds more than this share


def why_none(search: Search) -> str:
    scan, method, name = search.scan, search.method, search.unknown.meaning
    middle = int(np.argmax(np.cumsum(scan.possible) > scan.possible.sum() // 2))
    if not scan.possible.any():
        reason = method.problem.evaluate(method.code, scan.columns).reason(middle) if method.code else ""
        return (
            f"{method.name} does not cover this member: {reason or f'it gives no resistance for any {name}'}"
        )
    limits = [check for check in scan.checks if check.name not in (STRENGTH, STRESS) and not check.waived]
    for check in limits:
        if check.broken[scan.possible].all():
            return f"no {name} will do: {_breach(check, scan.possible)}"
    usable = scan.possible & scan.strength.in_domain
    if not usable.any():
        remark = _nearest_remark(search, scan.possible)
        return f"no {name} puts this member inside the model's domain, so there is no answer: {remark}"
    strong = usable & ~np.any(
        [check.broken for check in scan.checks if check.name in (STRENGTH, STRESS)], axis=0
    )
    if not strong.any():
        within = usable & ~np.any([check.broken for check in limits], axis=0)
        return _too_weak(search, within if within.any() else usable)
    check = max(limits, key=lambda check: check.broken[strong].sum())
    where = "" if method.code else " in the model's domain"
    return f"no {name}{where} carries the load within the limits: {_breach(check, strong)}"


def _breach(check: Check, rows: Mask) -> str:
    """At the trial that comes nearest to the limit."""
    gap = np.where(rows & check.broken, np.nan_to_num(abs(check.value - check.bound), posinf=1e300), np.inf)
    nearest, quantity = check.at(int(np.argmin(gap))), check.quantity
    if np.isinf(nearest.bound):
        return f"the member needs the {check.name}"
    side = "below" if check.relation == "≥" else "above"
    value, bound = quantity.show(nearest.value), quantity.show(nearest.bound)
    return f"{quantity.name} = {value} is {side} {bound}, the {check.name}"


def _nearest_remark(search: Search, rows: Mask) -> str:
    """The domain check of the trial that is least remote, among those whose unknown is in range."""
    model, columns = search.method.model, search.scan.columns
    values = columns[search.unknown.input]
    low, high = model.domain.span(search.unknown.input)
    outside = (values < low) | (values > high)
    remoteness = model.domain.remoteness(model.predictor.as_tested(columns)) + 1e9 * outside
    row = int(np.argmin(np.where(rows, remoteness, np.inf)))
    return model.domain_remark(columns, row)


def _too_weak(search: Search, usable: Mask) -> str:
    scan, method, unknown = search.scan, search.method, search.unknown
    show = method.problem.quantity("load").show
    best = int(np.argmax(np.where(usable, scan.resistance, -1.0)))
    most = show(scan.resistance[best])
    where = "" if method.code else " in the model's domain"
    start = f"no {unknown.meaning}{where} carries {show(search.load)}"
    if scan.strength.value[usable].max() >= search.load:
        cap = scan.checks[1].at(best)
        return f"{start}: the FRP reaches {cap.quantity.show(cap.bound)} under {most}. Use more FRP, or a stronger one"
    quantity, strength = scan.symbol("ffd")
    if scan.stress[best] > strength[best]:
        return f"{start}: the FRP reaches its design strength of {quantity.show(strength[best])} under {most}"
    with np.errstate(all="ignore"):
        curve = scan.strength.value if method.code else _medians(search)
    curve = np.where(scan.possible, curve, 0.0)
    level = int(np.argmax(curve >= (1 - LEVEL) * curve.max()))
    last = scan.values[scan.possible][-1]
    if (
        scan.strength.value[best] * curve.max() / curve[best] < search.load
        and 0 < scan.values[level] < last / 2
        and not unknown.whole
    ):
        return (
            f"no {unknown.meaning} can carry {show(search.load)}: strength has levelled off by "
            f"{unknown.quantity.show(scan.values[level], 3)}, at a design resistance of {most}{_mode(search, best)}. "
            "Change the FRP or the member"
        )
    beyond = "" if method.code else ". The model gives no answer beyond its tests"
    at = f"{unknown.name} = {unknown.quantity.show(scan.values[best])}"
    return f"{start}: the most is {most}, at {at}{_mode(search, best)}{beyond}"


def _medians(search: Search) -> np.ndarray:
    """Unlike the fractiles, they do not fall away from the tests."""
    columns, method = search.scan.columns, search.method
    return method.model.predictor.median(columns) * method.force(columns)


def _mode(search: Search, row: int) -> str:
    code = search.method.code
    words = code.words.items() if code else ()
    return "".join(f", where {choices[int(search.scan.terms[term][row])]} governs" for term, choices in words)
