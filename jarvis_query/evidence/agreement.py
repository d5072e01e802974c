"""Whether a claimed quantity is a fair way to write a paper's."""

import math
from enum import IntEnum

from jarvis_query.evidence.quantities import Form, Hedge, Quantity
from jarvis_query.evidence.units import PERCENT, TIMES, conversion

_SLACK = 1 + 1e-9
# The largest relative errors: of `2,200` for 2,212, of `4` for 3.9, of `about 60` for 55, and of `a third` for 31%.
_ROUND_FIGURE = 0.05
_LAST_DIGIT = 0.15
_HEDGED = 0.11
_FRACTION = 0.1
_BOUNDED_FRACTION = 0.35


class Agreement(IntEnum):
    NONE = 0
    BOUNDED = 1
    ROUNDED = 2
    EXACT = 3


def agreement(claimed: Quantity, stated: Quantity) -> Agreement:
    """How closely the two agree, signs aside."""
    wanted = abs(claimed.value)
    best = Agreement.NONE
    for factor in _factors(claimed, stated):
        value = abs(stated.value) * factor
        if wanted / 2 <= value <= wanted * 2:
            best = max(best, _agreement(claimed, stated, value))
    return best


def rounding_reach(claimed: Quantity) -> float:
    """How far from the claimed value the paper's can be, if the claim rounds it."""
    if claimed.hedge not in (Hedge.OVER, Hedge.UNDER):
        return _tolerance(claimed, is_exact=True)
    wanted = abs(claimed.value)
    return _BOUNDED_FRACTION * wanted if claimed.form is Form.FRACTION else min(_coarse_step(claimed), wanted / 2)


def is_cut_short(claimed: Quantity, stated: Quantity) -> bool:
    """Whether it is `50` for 50.6: the paper's value with its last digits dropped, where rounding would go up."""
    is_same_kind = claimed.unit == stated.unit or None in (claimed.unit, stated.unit)
    is_coarser = stated.step < claimed.step <= claimed.value / 10
    return is_same_kind and is_coarser and 0 < stated.value - claimed.value < claimed.step


def are_alike(claimed: Quantity, stated: Quantity) -> bool:
    """Whether the paper's quantity is of the kind that the claimed one is, whatever their values."""
    if claimed.is_year or stated.is_year:
        return claimed.is_year == stated.is_year
    if claimed.unit and stated.unit:
        return claimed.dimension == stated.dimension
    # `14 times a year` may be the paper's `14 visits`.
    is_bare = claimed.dimension in (None, TIMES) and stated.unit is None
    return is_bare and (claimed.step < 1) == (stated.step < 1)


def meets_bound(claimed: Quantity, stated: Quantity) -> bool:
    """Whether a claim such as `over 100` is true of the paper's value, however far off it is."""
    factors = _factors(claimed, stated)
    if not factors or {claimed.hedge, stated.hedge} == {Hedge.OVER, Hedge.UNDER}:
        return False
    value = stated.value * factors[0]
    return (
        value > claimed.value if claimed.hedge is Hedge.OVER else claimed.hedge is Hedge.UNDER and value < claimed.value
    )


def _factors(claimed: Quantity, stated: Quantity) -> list[float]:
    """What the paper's value may be multiplied by to be in the claim's unit."""
    if claimed.unit and stated.unit:
        factor = conversion(stated.unit, claimed.unit)
        return [factor] if factor else []
    if claimed.dimension == PERCENT and stated.step < 1 and abs(stated.value) <= 1:
        return [100, 1]
    if stated.dimension == PERCENT and claimed.step < 1 and abs(claimed.value) <= 1:
        return [0.01, 1]
    return [] if Form.FRACTION in (claimed.form, stated.form) else [1]


def _agreement(claimed: Quantity, stated: Quantity, value: float) -> Agreement:
    wanted = abs(claimed.value)
    hedges = {claimed.hedge, stated.hedge}
    if hedges == {Hedge.OVER, Hedge.UNDER} and claimed.dimension != "time":
        return Agreement.NONE
    if math.isclose(wanted, value):
        return Agreement.EXACT
    if claimed.is_year or stated.is_year or not value or not wanted:
        return Agreement.NONE
    if claimed.hedge in (Hedge.OVER, Hedge.UNDER):
        beyond = value - wanted if claimed.hedge is Hedge.OVER else wanted - value
        if 0 < beyond * _SLACK < rounding_reach(claimed) and len(hedges - {Hedge.NONE, Hedge.ABOUT}) == 1:
            return Agreement.BOUNDED
        # `Over 12 weeks` and `up to 5 mg` need not be bounds at all.
        return Agreement.ROUNDED if abs(beyond) <= min(claimed.step / 2, 0.01 * wanted) else Agreement.NONE
    tolerance = _tolerance(claimed, is_exact=stated.hedge is not Hedge.ABOUT)
    return Agreement.ROUNDED if abs(wanted - value) <= tolerance * _SLACK else Agreement.NONE


def _tolerance(claimed: Quantity, *, is_exact: bool) -> float:
    """`is_exact` is false if the paper gives its own value as approximate."""
    wanted = abs(claimed.value)
    is_hedged = claimed.hedge is Hedge.ABOUT
    if claimed.form is Form.FRACTION:
        return (_HEDGED if is_hedged else _FRACTION) * min(wanted, 100 - wanted)
    if is_hedged and is_exact:
        return min(max(claimed.step, _coarse_step(claimed) / 2), _HEDGED * wanted)
    last_digit = min(claimed.step / 2, _LAST_DIGIT * wanted)
    # `Twenty` and `20` are counts as often as they are round figures.
    is_round = wanted >= 100 * claimed.step or is_hedged
    return max(last_digit, min(_coarse_step(claimed) / 2, _ROUND_FIGURE * wanted)) if is_round else last_digit


def _coarse_step(claimed: Quantity) -> float:
    """The step that a writer may have rounded to: 1,000 for `2,000`, 500 for `2,500`, and 1 for `58`."""
    steps = round(abs(claimed.value) / claimed.step)
    if claimed.step < 1 and steps % 10 == 0:
        return claimed.step
    coarse = claimed.step
    while steps and steps % 10 == 0:
        steps //= 10
        coarse *= 10
    is_half_way = steps % 10 == 5 and steps < 100 and claimed.hedge is not Hedge.NONE
    return 5 * coarse if is_half_way else coarse
