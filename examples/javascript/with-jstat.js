// An adapter for jStat. Install with `npm ci`, then: regcheck run -- node with-jstat.js
import jStat from "jstat";
import { isPlain, serve } from "./serve.js";

await serve("jStat", "jstat", (request) => {
  if (!isPlain(request)) return { skip: "no weights, offset or missing values" };
  const fit = jStat.models.ols(request.y, request.x); // its users supply the column of ones too
  const limits = (side) => (request.level === 0.95 ? fit.t.interval95.map((pair) => pair[side]) : undefined);
  return {
    coefficients: fit.coef,
    std_errors: fit.t.se,
    t_values: fit.t.t,
    p_values: fit.t.p,
    conf_lower: limits(0),
    conf_upper: limits(1),
    n_obs: fit.nobs,
    df_model: fit.df_model,
    df_residual: fit.df_resid,
    sigma: fit.t.sigmaHat,
    r_squared: fit.R2,
    adj_r_squared: fit.adjust_R2,
    f_statistic: fit.f.F_statistic,
    f_p_value: fit.f.pvalue,
    ss_total: fit.SST,
    ss_regression: fit.SSE, // its E is for explained, and its R for residual
    ss_residual: fit.SSR,
    fitted: fit.predict,
    residuals: fit.resid,
  };
});
