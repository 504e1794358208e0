// An adapter for Commons Math's OLSMultipleLinearRegression or, given the word "simple", its SimpleRegression.
// It reads the requests with Gson. With Debian's jars:
//
//   regcheck run -- java -cp /usr/share/java/commons-math3.jar:/usr/share/java/gson.jar Adapter.java
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.annotations.SerializedName;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;
import org.apache.commons.math3.stat.regression.SimpleRegression;

public class Adapter {
    record Request(@SerializedName("case") String id, Double[][] x, Double[] y,
                   Double[] weights, Double[] offset, String[] columns, boolean intercept) {}

    public static void main(String[] words) throws IOException {
        boolean simple = Arrays.asList(words).contains("simple");
        Gson gson = new GsonBuilder().serializeSpecialFloatingPointValues().create();
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        String name = simple ? "Commons Math SimpleRegression" : "Commons Math";
        Properties jar = new Properties();
        jar.load(Adapter.class.getResourceAsStream("/META-INF/maven/org.apache.commons/commons-math3/pom.properties"));
        out.println(gson.toJson(Map.of("meta", Map.of("name", name, "version", jar.get("version")))));
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(line -> {
            Request request = gson.fromJson(line, Request.class);
            out.println(gson.toJson(Map.of(request.id, answer(request, simple))));
        });
    }

    static Map<String, Object> answer(Request request, boolean simple) {
        Stream<Double> values = Stream.concat(Stream.of(request.y), Stream.of(request.x).flatMap(Stream::of));
        if (request.weights != null || request.offset != null || values.anyMatch(Objects::isNull)) {
            return Map.of("skip", "no weights, offset or missing values");
        }
        // The library adds its own intercept, so the column of ones is left out.
        int first = request.intercept ? 1 : 0, predictors = request.columns.length - first;
        if (simple ? predictors != 1 : predictors == 0 || request.y.length <= predictors) {
            return Map.of("skip", simple ? "it fits one predictor" : "it needs a predictor, and more rows than those");
        }
        double[][] x = Stream.of(request.x).map(row -> numbers(row, first)).toArray(double[][]::new);
        double[] y = numbers(request.y, 0);
        try {
            return simple ? simple(x, y, request.intercept) : multiple(x, y, request.intercept);
        } catch (RuntimeException refusal) {
            return Map.of("error", refusal.toString());
        }
    }

    static double[] numbers(Double[] boxed, int first) {
        return Stream.of(boxed).skip(first).mapToDouble(value -> value).toArray();
    }

    static Map<String, Object> multiple(double[][] x, double[] y, boolean intercept) {
        OLSMultipleLinearRegression fit = new OLSMultipleLinearRegression();
        fit.setNoIntercept(!intercept);
        fit.newSampleData(y, x);
        Map<String, Object> values = new HashMap<>();
        values.put("coefficients", fit.estimateRegressionParameters());
        values.put("std_errors", fit.estimateRegressionParametersStandardErrors());
        values.put("vcov", fit.estimateRegressionParametersVariance());
        values.put("residuals", fit.estimateResiduals());
        values.put("sigma", fit.estimateRegressionStandardError());
        values.put("r_squared", fit.calculateRSquared());
        values.put("adj_r_squared", fit.calculateAdjustedRSquared());
        values.put("ss_total", fit.calculateTotalSumOfSquares());
        values.put("ss_residual", fit.calculateResidualSumOfSquares());
        if (y.length <= 500) { // it forms the whole hat matrix
            double[][] hat = fit.calculateHat().getData();
            values.put("leverage", IntStream.range(0, y.length).mapToDouble(row -> hat[row][row]).toArray());
        }
        return values;
    }

    static Map<String, Object> simple(double[][] x, double[] y, boolean intercept) {
        SimpleRegression fit = new SimpleRegression(intercept);
        for (int row = 0; row < y.length; row++) {
            fit.addData(x[row][0], y[row]);
        }
        int first = intercept ? 0 : 1;
        Map<String, Object> values = new HashMap<>();
        values.put("coefficients", numbers(new Double[] {fit.getIntercept(), fit.getSlope()}, first));
        values.put("std_errors", numbers(new Double[] {fit.getInterceptStdErr(), fit.getSlopeStdErr()}, first));
        values.put("f_p_value", fit.getSignificance()); // with one predictor, the slope's p-value is the model's
        values.put("n_obs", fit.getN());
        values.put("residual_variance", fit.getMeanSquareError());
        values.put("r_squared", fit.getRSquare());
        values.put("correlation", fit.getR());
        values.put("ss_total", fit.getTotalSumSquares());
        values.put("ss_regression", fit.getRegressionSumSquares());
        values.put("ss_residual", fit.getSumSquaredErrors());
        return values;
    }
}
