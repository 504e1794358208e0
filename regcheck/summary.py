"""The layout that R users know from summary(), for a recorded case and for the core alike."""

import math
from collections.abc import Callable, Iterable, Sequence

Values = Callable[[str], Sequence[float]]

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


def number(value: float, digits: int = 4) -> str:
    return "NA" if math.isnan(value) else f"{value:.{digits}g}".replace("inf", "Inf")


def p_value(value: float) -> str:
    return "<2e-16" if value < 2e-16 else number(value)


def aligned(rows: Iterable[Sequence[str]], align: str, gap: str = "  ") -> list[str]:
    """Pads columns to the left or right, as each letter of `align` says."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        gap.join(
            cell.ljust(width) if side == "l" else cell.rjust(width)
            for cell, width, side in zip(row, widths, align, strict=True)
        ).rstrip()
        for row in rows
    ]


def summary_text(values: Values, columns: Sequence[str], is_weighted: bool) -> str:
    def scalar(name: str, digits: int = 4) -> str:
        return number(values(name)[0], digits)

    quantiles = [["Min", "1Q", "Median", "3Q", "Max"], [number(value) for value in values("residual_quantiles")]]
    table = zip(columns, *map(values, ("coefficients", "std_errors", "t_values", "p_values")), strict=True)
    rows = [
        [name, number(estimate, 7), number(error, 7), number(t), p_value(p), _stars(p)]
        for name, estimate, error, t, p in table
    ]
    aliased = len(columns) - int(values("rank")[0])
    df = scalar("df_residual", 15)
    lines = [
        "Weighted Residuals:" if is_weighted else "Residuals:",
        *aligned(quantiles, "rrrrr"),
        "",
        "Coefficients:" + (f" ({aliased} not defined because of singularities)" if aliased else ""),
        *aligned([["", "Estimate", "Std. Error", "t value", "Pr(>|t|)", ""], *rows], "lrrrrl"),
        "",
        f"Residual standard error: {scalar('sigma')} on {df} degrees of freedom",
    ]
    if values("df_model")[0]:
        lines += [
            f"Multiple R-squared: {scalar('r_squared')},  Adjusted R-squared: {scalar('adj_r_squared')}",
            f"F-statistic: {scalar('f_statistic')} on {scalar('df_model')} and {df} DF,  "
            f"p-value: {p_value(values('f_p_value')[0])}",
        ]
    return "\n".join(lines)


def _stars(p: float) -> str:
    return next((stars for bound, stars in _STARS if p < bound), "")
