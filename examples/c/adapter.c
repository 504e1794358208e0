/* An adapter for GSL's gsl_multifit_linear. It reads the requests with cJSON.
 *
 *   cc adapter.c -o adapter -lgsl -lcjson -lm
 *   regcheck run -- ./adapter
 */
#include <cjson/cJSON.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit.h>
#include <gsl/gsl_version.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define GET cJSON_GetObjectItemCaseSensitive

/* Copies a list of numbers, or of rows, and returns how many it held. A missing value becomes NaN. */
static size_t flatten(const cJSON *list, double *out) {
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, list) {
        if (cJSON_IsArray(item)) count += flatten(item, out + count);
        else out[count++] = cJSON_GetNumberValue(item);
    }
    return count;
}

static int has_null(const cJSON *list) {
    const cJSON *item;
    cJSON_ArrayForEach(item, list) if (cJSON_IsNull(item) || has_null(item)) return 1;
    return 0;
}

/* printf's own nan and inf are not JSON. */
static void print_numbers(const char *before, const char *name, const double *values, size_t count) {
    printf("%s\"%s\": [", before, name);
    for (size_t i = 0; i < count; i++) {
        if (i) printf(", ");
        if (isfinite(values[i])) printf("%.17g", values[i]);
        else printf("%s", isnan(values[i]) ? "null" : values[i] > 0 ? "\"Inf\"" : "\"-Inf\"");
    }
    printf("]");
}

static void print_answer(const cJSON *request) {
    size_t n = cJSON_GetArraySize(GET(request, "y")), p = cJSON_GetArraySize(GET(request, "columns"));
    if (cJSON_IsArray(GET(request, "offset")) || n < p || has_null(GET(request, "x")) || has_null(GET(request, "y")) ||
        has_null(GET(request, "weights"))) {
        printf("\"skip\": \"GSL takes no offset or missing values, and needs a row for each column\"");
        return;
    }
    gsl_matrix *x = gsl_matrix_alloc(n, p), *vcov = gsl_matrix_alloc(p, p);
    gsl_vector *y = gsl_vector_alloc(n), *weights = gsl_vector_alloc(n), *residuals = gsl_vector_alloc(n);
    gsl_vector *beta = gsl_vector_alloc(p);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(n, p);
    double ss_residual;
    flatten(GET(request, "x"), x->data); /* GSL's users supply the column of ones too */
    flatten(GET(request, "y"), y->data);

    int status = flatten(GET(request, "weights"), weights->data)
                     ? gsl_multifit_wlinear(x, weights, y, beta, vcov, &ss_residual, work)
                     : gsl_multifit_linear(x, y, beta, vcov, &ss_residual, work);
    if (status) {
        printf("\"error\": \"%s\"", gsl_strerror(status));
    } else {
        gsl_multifit_linear_residuals(x, y, beta, residuals);
        print_numbers("", "coefficients", beta->data, p);
        print_numbers(", ", "vcov", vcov->data, p * p);
        print_numbers(", ", "residuals", residuals->data, n);
        print_numbers(", ", "ss_residual", &ss_residual, 1);
    }

    gsl_multifit_linear_free(work);
    gsl_matrix_free(x), gsl_matrix_free(vcov);
    gsl_vector_free(y), gsl_vector_free(weights), gsl_vector_free(residuals), gsl_vector_free(beta);
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    gsl_set_error_handler_off(); /* return a status, where GSL would abort */
    printf("{\"meta\": {\"name\": \"GSL\", \"version\": \"%s\"}}\n", gsl_version);
    while (getline(&line, &room, stdin) > 0) {
        cJSON *request = cJSON_Parse(line);
        char *id = cJSON_PrintUnformatted(GET(request, "case"));
        printf("{%s: {", id);
        print_answer(request);
        printf("}}\n");
        fflush(stdout);
        free(id);
        cJSON_Delete(request);
    }
    free(line);
    return 0;
}
