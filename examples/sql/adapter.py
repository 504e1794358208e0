"""An adapter for DuckDB's regr_* functions: regcheck run -- python adapter.py"""

import json
import sys

import duckdb

QUERY = """
SELECT [regr_intercept(y, x), regr_slope(y, x)] AS coefficients, regr_r2(y, x) AS r_squared,
       regr_count(y, x) AS n_obs, regr_avgx(y, x) AS x_mean, regr_avgy(y, x) AS y_mean,
       regr_sxx(y, x) AS sxx, regr_syy(y, x) AS syy, regr_sxy(y, x) AS sxy, corr(y, x) AS correlation
FROM (SELECT unnest($x::DOUBLE[]) AS x, unnest($y::DOUBLE[]) AS y)
"""

database = duckdb.connect()
print(json.dumps({"meta": {"name": "DuckDB", "version": duckdb.__version__}}))
for line in sys.stdin:
    request = json.loads(line)
    if request["assign"] != [0, 1] or request["weights"] or request["offset"]:
        answer = {"skip": "regr_* fit one predictor and an intercept, without weights or an offset"}
    else:
        result = database.execute(QUERY, {"x": [row[1] for row in request["x"]], "y": request["y"]})
        answer = {column[0]: value for column, value in zip(result.description, result.fetchall()[0], strict=True)}
    print(json.dumps({request["case"]: answer}), flush=True)
