"""The fitted model as users see it."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from regcheck.core.marginal import Marginal
from regcheck.core.robust import Robust
from regcheck.model.arrays import new_model_matrix
from regcheck.model.problem import Array
from regcheck.summary import summary_text


class Fit(Robust, Marginal):
    """Each quantity is an attribute of the same name, worked out on first use."""

    def vary(self, **changes: Any) -> "Fit":
        """The fit of the same problem with some of its fields changed."""
        return Fit(self.problem._replace(**changes))

    def predict(self, new_x: ArrayLike, interval: Literal["confidence", "prediction"] | None = None) -> Array:
        """Predictions for new rows. With an interval, three columns as in R: fit, lower and upper."""
        at = self.vary(new_x=new_model_matrix(new_x, self.problem), new_offset=None)
        at.solution, at.variance, at.df_residual = self.solution, self.variance, self.df_residual
        match interval:
            case None:
                return at.predicted
            case "confidence":
                return np.column_stack([at.predicted, at.mean_lower, at.mean_upper])
            case "prediction":
                return np.column_stack([at.predicted, at.prediction_lower, at.prediction_upper])
        raise ValueError(f"interval is {interval!r}, but must be 'confidence', 'prediction' or None")

    def __repr__(self) -> str:
        is_weighted = self.problem.weights is not None
        return summary_text(lambda name: np.ravel(getattr(self, name)).tolist(), self.problem.columns, is_weighted)
