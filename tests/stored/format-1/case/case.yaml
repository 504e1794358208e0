format: 1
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
versions: {R: 4.2.2, lmtest: 0.9-40}
crc32: {design.f64: 76befdcd, vectors.f64: fd6b15dc}
values:
  n_obs: {value: 18.0, noise: 0.0}
  rank: {value: 2.0, noise: 0.0}
  df_model: {value: 1.0, noise: 0.0}
  df_residual: {value: 16.0, noise: 0.0}
  sigma: {value: 1.1849538406270492, noise: 2.0e-15}
  r_squared: {value: 0.716372895453785, noise: 1.0e-15}
  adj_r_squared: {value: 0.6986462014196466, noise: 1.0e-15}
  f_statistic: {value: 40.412097939648504, noise: 1.7e-13}
  f_p_value: {value: 9.51446898183879e-06, noise: 2.2e-19}
  ss_total: {value: 79.209106994949, noise: 1.3e-13}
  ss_regression: {value: 56.74325732428029, noise: 1.2e-13}
  ss_residual: {value: 22.46584967066871, noise: 7.8e-14}
  t_critical: {value: 2.119905299221254, noise: 0.0}
  log_likelihood: {value: -20.846137259263628, noise: 2.8e-14}
  aic: {value: 47.692274518527256, noise: 5.7e-14}
  bic: {value: 50.36338979221575, noise: 5.7e-14}
  coefficients:
    value: [3.4795932249541823, 0.37235689715647313]
    noise: [1.8e-15, 2.8e-16]
  std_errors:
    value: [0.37196864862732376, 0.05857384103836736]
    noise: [7.2e-16, 9.7e-17]
  t_values:
    value: [9.354533608665484, 6.357051041139164]
    noise: [1.8e-14, 9.8e-15]
  p_values:
    value: [6.893461253571874e-08, 9.514468981838774e-06]
    noise: [1.7e-21, 1.9e-19]
  conf_lower:
    value: [2.69105491558495, 0.2481859011434948]
    noise: [2.2e-15, 2.8e-16]
  conf_upper:
    value: [4.268131534323414, 0.49652789316945145]
    noise: [1.8e-15, 3.3e-16]
  vcov:
    value: [0.13836067556163745, -0.019237700959654068, -0.019237700959654068, 0.0034308948539879284]
    noise: [5.8e-16, 6.9e-17, 6.9e-17, 1.0e-17]
  anova_df:
    value: [1.0, 16.0]
    noise: [0.0, 0.0]
  anova_sum_sq:
    value: [56.74325732428029, 22.46584967066871]
    noise: [1.2e-13, 7.8e-14]
  anova_mean_sq:
    value: [56.74325732428029, 1.4041156044167944]
    noise: [1.2e-13, 4.9e-15]
  anova_f:
    value: [40.41209793964853, .nan]
    noise: [1.1e-13, 0.0]
  anova_p_value:
    value: [9.514468981838774e-06, .nan]
    noise: [1.6e-19, 0.0]
  fitted: {start: 0, length: 20}
  residuals: {start: 40, length: 20}
  leverage: {start: 80, length: 20, unchecked: R omits rows of weight 0}
  rstandard: {start: 120, length: 20, unchecked: R omits rows of weight 0}
  rstudent: {start: 160, length: 20, unchecked: R omits rows of weight 0}
  cooks_distance: {start: 200, length: 20, unchecked: R omits rows of weight 0}
  predicted:
    value: [3.8519501221106554, 5.899913056471258]
    noise: [1.3e-15, 1.8e-15]
  mean_lower:
    value: [3.1705525113570143, 5.513497461292703]
    noise: [1.8e-15, 1.8e-15]
  mean_upper:
    value: [4.533347732864296, 6.2863286516498125]
    noise: [1.8e-15, 1.8e-15]
  prediction_lower:
    value: [1.249183115124164, 3.3583760410190244]
    noise: [4.4e-15, 4.4e-15]
  prediction_upper:
    value: [6.454717129097147, 8.44145007192349]
    noise: [4.4e-15, 3.6e-15]
  residual_quantiles:
    value: [-2.3486012456256513, -0.4860356330659368, -0.017773870839417116, 0.6753643919050991, 2.257977949181522]
    noise: [4.0e-15, 4.1e-15, 2.4e-15, 2.6e-15, 5.8e-15]
