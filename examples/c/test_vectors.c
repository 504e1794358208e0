/* A native test that needs only a C compiler and the files that `regcheck export DIR --expected` wrote.
 *
 *   cc test_vectors.c -o test_vectors -lm
 *   ./test_vectors DIR
 *
 * `fit` stands in for your library: least squares by Givens rotations. Replace it and `result`.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 64, BEFORE_X = 3, LONGEST_LINE = 8192 };

typedef struct {
    char id[LONGEST_LINE], heading[LONGEST_LINE], *names[BEFORE_X + MOST_COLUMNS];
    int p, n_obs;
    double coefficients[MOST_COLUMNS], ss_residual;
} Fit;

static void give_up(const char *problem, const char *what) {
    fprintf(stderr, "%s: %s\n", problem, what);
    exit(2);
}

/* Reads a line and splits it in place. A cell that holds a comma or a quote stands in quotes. */
static int read_cells(FILE *file, char *line, char **cells, int most) {
    if (!fgets(line, LONGEST_LINE, file)) return 0;
    int count = 1, is_quoted = 0;
    char *out = cells[0] = line;
    for (char *in = line; *in && *in != '\r' && *in != '\n'; in++) {
        if (*in == '"' && is_quoted && in[1] == '"') {
            *out++ = *in++;
        } else if (*in == '"') {
            is_quoted = !is_quoted;
        } else if (*in == ',' && !is_quoted) {
            if (count == most) give_up("too many columns after", cells[0]);
            *out++ = '\0';
            cells[count++] = out;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return count;
}

static double number(const char *cell) { return strcmp(cell, "NA") ? strtod(cell, NULL) : NAN; }

static FILE *open_table(const char *folder, const char *inner, const char *name) {
    char path[3 * LONGEST_LINE];
    snprintf(path, sizeof path, "%s/%s%s.csv", folder, inner, name);
    FILE *file = fopen(path, "r");
    if (!file) give_up("cannot open", path);
    return file;
}

static void fit(Fit *model, const char *folder, const char *id) {
    char line[LONGEST_LINE], *cells[BEFORE_X + MOST_COLUMNS];
    double r[MOST_COLUMNS][MOST_COLUMNS + 1] = {{0}}, row[MOST_COLUMNS + 1];
    FILE *design = open_table(folder, "design/", id);
    memset(model, 0, sizeof *model);
    strcpy(model->id, id);
    int p = model->p = read_cells(design, model->heading, model->names, BEFORE_X + MOST_COLUMNS) - BEFORE_X;
    while (read_cells(design, line, cells, BEFORE_X + MOST_COLUMNS)) {
        double root = sqrt(number(cells[1])), sum = row[p] = root * (number(cells[0]) - number(cells[2]));
        for (int j = 0; j < p; j++) sum += row[j] = root * number(cells[BEFORE_X + j]);
        if (isnan(sum) || root == 0) continue;
        for (int j = 0; j < p; j++) {
            if (row[j] == 0) continue;
            double length = hypot(r[j][j], row[j]), c = r[j][j] / length, s = row[j] / length;
            for (int k = j; k <= p; k++) {
                double above = r[j][k];
                r[j][k] = c * above + s * row[k];
                row[k] = c * row[k] - s * above;
            }
        }
        model->ss_residual += row[p] * row[p];
        model->n_obs++;
    }
    for (int j = p - 1; j >= 0; j--) {
        for (int k = j + 1; k < p; k++) r[j][p] -= r[j][k] * model->coefficients[k];
        model->coefficients[j] = r[j][p] / r[j][j];
    }
    fclose(design);
}

/* Whether the library has this element, and if so its value. */
static int result(const Fit *model, const char *quantity, const char *label, double *value) {
    if (!strcmp(quantity, "n_obs")) return *value = model->n_obs, 1;
    if (!strcmp(quantity, "sigma")) return *value = sqrt(model->ss_residual / (model->n_obs - model->p)), 1;
    for (int j = 0; j < model->p && !strcmp(quantity, "coefficients"); j++) {
        if (!strcmp(label, model->names[BEFORE_X + j])) return *value = model->coefficients[j], 1;
    }
    return 0;
}

int main(int count, char **words) {
    if (count != 2) give_up("usage", "test_vectors DIR");
    static Fit model;
    char line[LONGEST_LINE], *cells[6], element[LONGEST_LINE] = "", previous[LONGEST_LINE] = "";
    int checked = 0, failed = 0, passes = 1;
    double yours = 0;
    FILE *expected = open_table(words[1], "", "expected");
    read_cells(expected, line, cells, 6); /* case, quantity, label, r, low, high */
    for (;;) {
        int has_row = read_cells(expected, line, cells, 6) == 6;
        if (has_row) snprintf(element, sizeof element, "%s/%s[%s]", cells[0], cells[1], cells[2]);
        /* An element with two right answers has two rows, so its verdict waits for the next element. */
        int is_new = !has_row || strcmp(element, previous);
        if (is_new && !passes) {
            printf("FAIL %s: %.17g\n", previous, yours);
            failed++, passes = 1;
        }
        if (!has_row) break;
        strcpy(previous, element);
        if (strcmp(cells[0], model.id)) fit(&model, words[1], cells[0]);
        if (!result(&model, cells[1], cells[2], &yours)) continue;
        if (is_new) checked++, passes = 0;
        double low = number(cells[4]), high = number(cells[5]);
        passes |= isnan(low) ? isnan(yours) : low <= yours && yours <= high;
    }
    printf("%d checked, %d failed\n", checked, failed);
    return failed || !checked;
}
