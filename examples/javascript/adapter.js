// An adapter for ml.js. Install with `npm ci`, then: regcheck run -- node adapter.js
import MLR from "ml-regression-multivariate-linear";
import { isPlain, serve } from "./serve.js";

await serve("ml.js", "ml-regression-multivariate-linear", (request) => {
  const { y, intercept, new_x } = request;
  // The library adds its own intercept, and puts it last. R has it first.
  const predictors = (rows) => rows.map((row) => row.slice(intercept ? 1 : 0));
  const inOrder = (values) => (intercept ? [values.at(-1), ...values.slice(0, -1)] : values);
  const x = predictors(request.x);
  if (!isPlain(request) || !x[0].length) return { skip: "no weights, offset, missing values or intercept alone" };
  const fit = new MLR(x, y.map((value) => [value]), { intercept });
  return {
    coefficients: inOrder(fit.weights),
    std_errors: inOrder(fit.stdErrors),
    t_values: inOrder(fit.tStats),
    sigma: fit.stdError,
    fitted: fit.predict(x),
    predicted: new_x && !new_x.flat().includes(null) ? fit.predict(predictors(new_x)) : undefined,
  };
});
