// ViennaCL's dense products and its sparse conjugate-gradient solver, against plain loops in double.
#define CL_TARGET_OPENCL_VERSION 120
#define VIENNACL_WITH_OPENCL
#include <cmath>
#include <cstdio>
#include <limits>
#include <map>
#include <random>
#include <vector>
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

namespace {

template <typename T> using Rows = std::vector<std::vector<T>>;

template <typename T> Rows<T> randomRows(size_t rows, size_t columns) {
  std::mt19937 generator(rows * 1000 + columns);
  std::uniform_real_distribution<T> values(-1, 1);
  Rows<T> result(rows, std::vector<T>(columns));
  for (auto &row : result)
    for (T &value : row) value = values(generator);
  return result;
}

// A NaN counts as the worst error.
void note(double &worst, double error) { worst = std::isnan(error) ? INFINITY : std::fmax(worst, std::fabs(error)); }

template <typename T> bool report(const char *what, double error, double epsilons) {
  const bool passed = error < epsilons * std::numeric_limits<T>::epsilon();
  std::printf("%s %s in %s: error %.1e\n", passed ? "ok" : "failed", what, sizeof(T) == 4 ? "float" : "double", error);
  return passed;
}

template <typename T> bool multiplyDense() {
  constexpr size_t rows = 70, inner = 133, columns = 45;
  const Rows<T> a = randomRows<T>(rows, inner), b = randomRows<T>(inner, columns);
  viennacl::matrix<T> left(rows, inner), right(inner, columns);
  viennacl::vector<T> vector(inner);
  viennacl::copy(a, left);
  viennacl::copy(b, right);
  viennacl::copy(a[0], vector);
  const viennacl::matrix<T> matrixProduct = viennacl::linalg::prod(left, right);
  const viennacl::vector<T> vectorProduct = viennacl::linalg::prod(left, vector);
  Rows<T> c(rows, std::vector<T>(columns));
  std::vector<T> y(rows);
  viennacl::copy(matrixProduct, c);
  viennacl::copy(vectorProduct, y);

  double matrixError = 0, vectorError = 0;
  for (size_t i = 0; i < rows; i++) {
    double sum = 0;
    for (size_t k = 0; k < inner; k++) sum += static_cast<double>(a[i][k]) * a[0][k];
    note(vectorError, y[i] - sum);
    for (size_t j = 0; j < columns; j++) {
      sum = 0;
      for (size_t k = 0; k < inner; k++) sum += static_cast<double>(a[i][k]) * b[k][j];
      note(matrixError, c[i][j] - sum);
    }
  }
  const bool matrixPassed = report<T>("matrix times matrix", matrixError, 2 * inner);
  return report<T>("matrix times vector", vectorError, 2 * inner) && matrixPassed;
}

// A screened Poisson equation on a grid, whose right side is made from a known solution.
template <typename T> bool solveSparse() {
  constexpr unsigned side = 24, size = side * side;
  const std::vector<T> solution = randomRows<T>(1, size)[0];
  std::vector<std::map<unsigned, T>> entries(size);
  std::vector<T> b(size), x(size);
  for (unsigned i = 0; i < size; i++) {
    entries[i][i] = 6;
    if (i % side > 0) entries[i][i - 1] = entries[i - 1][i] = -1;
    if (i >= side) entries[i][i - side] = entries[i - side][i] = -1;
  }
  for (unsigned i = 0; i < size; i++)
    for (const auto &entry : entries[i]) b[i] += entry.second * solution[entry.first];

  viennacl::compressed_matrix<T> matrix(size, size);
  viennacl::vector<T> rightSide(size);
  viennacl::copy(entries, matrix);
  viennacl::copy(b, rightSide);
  const viennacl::linalg::cg_tag settings(10 * std::numeric_limits<T>::epsilon(), 100);
  const viennacl::vector<T> found = viennacl::linalg::solve(matrix, rightSide, settings);
  viennacl::copy(found, x);
  double error = 0;
  for (unsigned i = 0; i < size; i++) note(error, x[i] - solution[i]);
  return report<T>("conjugate gradients", error, 500);
}

} // namespace

int main() {
  try {
    int failures = 0;
    for (const auto test : {multiplyDense<float>, solveSparse<float>, multiplyDense<double>, solveSparse<double>})
      failures += test() ? 0 : 1;
    return failures;
  } catch (const std::exception &error) {
    std::printf("failed: %s\n", error.what());
    return 1;
  }
}
