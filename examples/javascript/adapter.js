// An adapter for ml.js. Install with `npm ci`, then: regcheck run -- node adapter.js
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import MLR from "ml-regression-multivariate-linear";

const { name, version } = createRequire(import.meta.url)("ml-regression-multivariate-linear/package.json");
console.log(JSON.stringify({ meta: { name, version } }));

function answer({ x, y, new_x, weights }) {
  if (weights || [...x.flat(), ...y].includes(null)) return { skip: "no weights or missing values" };
  // x already holds the column of ones, if the model has one.
  const fit = new MLR(x, y.map((value) => [value]), { intercept: false });
  return {
    coefficients: fit.weights,
    std_errors: fit.stdErrors,
    sigma: fit.stdError,
    fitted: fit.predict(x),
    predicted: new_x ? fit.predict(new_x) : undefined,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ [request.case]: answer(request) }));
}
