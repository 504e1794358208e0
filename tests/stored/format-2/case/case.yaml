format: 2
purpose: Two rows of weight 0; catches their being counted in the degrees of freedom.
tags: [weights]
source: Made for regcheck from seeded random numbers
licence: Same terms as regcheck
model:
  formula: y ~ x
  weights: w
  level: 0.95
  tol: 1.0e-07
  rows: 20
  new_rows: 2
  columns: [(Intercept), x]
  terms: [x]
  assign: [0, 1]
  factors: []
  types: {x: number, y: number, w: number}
versions: {R: 4.2.2, lmtest: 0.9-40, sandwich: 3.0-2, car: 3.1-1}
crc32: {data.csv: ef47a5c7, new-data.csv: 9e062194, design.f64: 76befdcd, vectors.f64: 1f3303c1}
values:
  n_obs: {value: 18.0, noise: 0.0}
  rank: {value: 2.0, noise: 0.0}
  df_model: {value: 1.0, noise: 0.0}
  df_residual: {value: 16.0, noise: 0.0}
  sigma: {value: 1.1849538406270492, noise: 5.7e-15}
  residual_variance: {value: 1.4041156044167944, noise: 1.3e-14}
  r_squared: {value: 0.716372895453785, noise: 1.4e-15}
  adj_r_squared: {value: 0.6986462014196466, noise: 1.5e-15}
  f_statistic: {value: 40.412097939648504, noise: 3.6e-13}
  f_p_value: {value: 9.51446898183879e-06, noise: 5.0e-19}
  ss_total: {value: 79.209106994949, noise: 2.0e-13}
  ss_regression: {value: 56.74325732428029, noise: 6.8e-14}
  ss_residual: {value: 22.46584967066871, noise: 2.2e-13}
  t_critical: {value: 2.119905299221254, noise: 0.0}
  log_likelihood: {value: -20.846137259263628, noise: 8.6e-14}
  aic: {value: 47.692274518527256, noise: 1.7e-13}
  bic: {value: 50.36338979221575, noise: 1.7e-13}
  coefficients:
    value: [3.4795932249541823, 0.37235689715647313]
    noise: [1.3e-15, 2.3e-16]
  std_errors:
    value: [0.37196864862732376, 0.05857384103836736]
    noise: [1.8e-15, 2.8e-16]
  t_values:
    value: [9.354533608665484, 6.357051041139164]
    noise: [4.2e-14, 3.2e-14]
  p_values:
    value: [6.893461253571874e-08, 9.514468981838774e-06]
    noise: [4.3e-21, 5.5e-19]
  conf_lower:
    value: [2.69105491558495, 0.2481859011434948]
    noise: [2.9e-15, 6.7e-16]
  conf_upper:
    value: [4.268131534323414, 0.49652789316945145]
    noise: [4.7e-15, 5.2e-16]
  vcov:
    value: [0.13836067556163745, -0.019237700959654068, -0.019237700959654068, 0.0034308948539879284]
    noise: [1.4e-15, 1.6e-16, 1.6e-16, 3.6e-17]
  anova_df:
    value: [1.0, 16.0]
    noise: [0.0, 0.0]
  anova_sum_sq:
    value: [56.74325732428029, 22.46584967066871]
    noise: [6.8e-14, 2.2e-13]
  anova_mean_sq:
    value: [56.74325732428029, 1.4041156044167944]
    noise: [6.8e-14, 1.3e-14]
  anova_f:
    value: [40.41209793964853, .nan]
    noise: [3.9e-13, 0.0]
  anova_p_value:
    value: [9.514468981838774e-06, .nan]
    noise: [5.4e-19, 0.0]
  type2_sum_sq:
    value: [56.743257324280286, 22.46584967066871]
    noise: [6.8e-14, 2.2e-13]
  type2_f:
    value: [40.41209793964853, .nan]
    noise: [3.9e-13, 0.0]
  type2_p_value:
    value: [9.514468981838774e-06, .nan]
    noise: [5.4e-19, 0.0]
  type3_sum_sq:
    value: [56.743257324280286, 22.46584967066871]
    noise: [6.8e-14, 2.2e-13]
  type3_f:
    value: [40.41209793964853, .nan]
    noise: [3.9e-13, 0.0]
  type3_p_value:
    value: [9.514468981838774e-06, .nan]
    noise: [5.4e-19, 0.0]
  fitted: {start: 0, length: 20}
  residuals: {start: 40, length: 20}
  leverage: {start: 80, length: 20, unchecked: R omits rows of weight 0}
  rstandard: {start: 120, length: 20, unchecked: R omits rows of weight 0}
  rstudent: {start: 160, length: 20, unchecked: R omits rows of weight 0}
  cooks_distance: {start: 200, length: 20, unchecked: R omits rows of weight 0}
  dffits: {start: 240, length: 20, unchecked: R omits rows of weight 0}
  covratio: {start: 280, length: 20, unchecked: R omits rows of weight 0}
  dfbetas: {start: 320, length: 40, unchecked: R omits rows of weight 0}
  predicted: {start: 400, length: 2}
  se_fit: {start: 404, length: 2}
  mean_lower: {start: 408, length: 2}
  mean_upper: {start: 412, length: 2}
  prediction_lower: {start: 416, length: 2}
  prediction_upper: {start: 420, length: 2}
  residual_quantiles:
    value: [-2.3486012456256513, -0.4860356330659368, -0.017773870839417116, 0.6753643919050991, 2.257977949181522]
    noise: [2.0e-14, 2.2e-14, 1.6e-14, 1.9e-14, 2.1e-14]
inapplicable:
- {quantities: correlation x_mean y_mean sxx syy sxy, reason: 'it needs one numeric predictor, with no weights or offset'}
- {quantities: durbin_watson durbin_watson_p_greater durbin_watson_p_less durbin_watson_p_two_sided qq_line_intercept qq_line_slope
    qq_theoretical, reason: R is a reference only for unweighted fits}
- {quantities: breusch_pagan breusch_pagan_df breusch_pagan_p_value, reason: 'bptest is a reference only with an intercept,
    a predictor and no weights'}
- {quantities: shapiro_w shapiro_p_value, reason: 'shapiro.test needs 3 to 5,000 unweighted residuals'}
- {quantities: hc0_std_errors hc0_p_values hc0_vcov hc1_std_errors hc1_p_values hc1_vcov hc2_std_errors hc2_p_values hc2_vcov
    hc3_std_errors hc3_p_values hc3_vcov hac_std_errors hac_p_values hac_vcov, reason: 'sandwich is no reference with a row
    of weight 0, or with no residual to spare'}
- {quantities: cluster_std_errors cluster_p_values cluster_vcov, reason: 'it needs a case with clusters, a residual to spare
    and no row of weight 0'}
- {quantities: vif, reason: 'car''s vif needs an intercept, two terms, a residual to spare and no aliased column'}
- {quantities: smooth_by_index smooth_by_fitted, reason: the smoother needs 8 unweighted residuals}
seal: '6eeaa5c7'
