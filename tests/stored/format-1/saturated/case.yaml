format: 1
purpose: As many coefficients as rows; catches inference reported with no degrees of freedom.
tags: [degenerate, multiple]
source: Made for regcheck from seeded random numbers
licence: Same terms as regcheck
model:
  formula: y ~ x + z
  level: 0.95
  tol: 1.0e-07
  rows: 3
  new_rows: 0
  columns: [(Intercept), x, z]
  terms: [x, z]
  assign: [0, 1, 2]
  factors: []
versions: {R: 4.2.2, lmtest: 0.9-40}
crc32: {design.f64: f5962d16, vectors.f64: 9a8683b8}
values:
  n_obs: {value: 3.0, noise: 0.0}
  rank: {value: 3.0, noise: 0.0}
  df_model: {value: 2.0, noise: 0.0}
  df_residual: {value: 0.0, noise: 0.0}
  sigma: {value: .nan, noise: 0.0}
  r_squared: {value: 1.0, noise: 0.0}
  adj_r_squared: {value: .nan, noise: 0.0}
  f_statistic: {value: .nan, noise: 0.0}
  f_p_value: {value: .nan, noise: 0.0}
  ss_total: {value: 2.007352666666667, noise: 1.0e-14}
  ss_regression: {value: 2.007352666666667, noise: 1.0e-14}
  ss_residual: {value: 0.0, noise: 4.5e-16}
  t_critical: {value: .nan, noise: 0.0}
  log_likelihood: {value: .inf, noise: .inf, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  aic: {value: -.inf, noise: .inf, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  bic: {value: -.inf, noise: .inf, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  breusch_pagan: {value: .nan, noise: .inf, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  breusch_pagan_df: {value: 2.0, noise: 0.0}
  breusch_pagan_p_value: {value: .nan, noise: .inf, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding
      error'}
  qq_line_intercept: {value: 0.0, noise: 2.3e-15}
  qq_line_slope: {value: 0.0, noise: 2.3e-15}
  coefficients:
    value: [1.860112018245709, 0.7729067883376525, 0.0703129981156184]
    noise: [9.8e-15, 2.3e-15, 2.4e-15]
  std_errors:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  t_values:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  p_values:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  conf_lower:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  conf_upper:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  vcov:
    value: [.nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
  anova_df:
    value: [1.0, 1.0, 0.0]
    noise: [0.0, 0.0, 0.0]
  anova_sum_sq:
    value: [1.9949288298401087, 0.01242383682655811, 0.0]
    noise: [1.0e-14, 8.4e-16, 4.5e-16]
  anova_mean_sq:
    value: [1.9949288298401087, 0.01242383682655811, .nan]
    noise: [1.0e-14, 8.4e-16, 0.0]
  anova_f:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  anova_p_value:
    value: [.nan, .nan, .nan]
    noise: [0.0, 0.0, 0.0]
  fitted: {start: 0, length: 3}
  residuals: {start: 6, length: 3}
  leverage: {start: 12, length: 3}
  rstandard: {start: 18, length: 3, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  rstudent: {start: 24, length: 3, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  cooks_distance: {start: 30, length: 3, unchecked: 'the fit is perfect, so this is a ratio or logarithm of rounding error'}
  residual_quantiles:
    value: [0.0, 0.0, 0.0, 0.0, 0.0]
    noise: [2.3e-15, 2.3e-15, 2.3e-15, 2.3e-15, 2.3e-15]
  qq_theoretical: {start: 36, length: 3}
