// A resident sparse matrix, a user-defined reduction, and virtual calls and std::function in
// kernels. The program's std::string instances also serve LLVM's own constructors, before main.
// trace:
// audit:
#include <functional>
#include <iostream>
#include <random>
#include <string>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};

struct Square : Shape {
  explicit Square(double length) : side(length) {}
  double area() const override { return side * side; }
  double side;
};

struct Point {
  double x, y, z;
  Point operator+(const Point &other) const { return {x + other.x, y + other.y, z + other.z}; }
};
#pragma omp declare reduction(+: Point: omp_out = omp_out + omp_in) initializer(omp_priv = Point{})

class Matrix {
public:
  explicit Matrix(int size) : n(size), columns(new int[3 * n]), values(new double[3 * n]) {
    for (int i = 0; i < 3 * n; i++) {
      columns[i] = (i / 3 + i % 3) % n;
      values[i] = 0.3;
    }
#pragma omp target enter data map(to: this[:1], columns[:3 * n], values[:3 * n])
  }
  ~Matrix() {
#pragma omp target exit data map(delete: columns[:3 * n], values[:3 * n], this[:1])
    delete[] columns;
    delete[] values;
  }
  void multiply(const double *x, double *y) const {
#pragma omp target teams distribute parallel for map(to: x[:n]) map(from: y[:n])
    for (int row = 0; row < n; row++) {
      y[row] = 0;
      for (int k = 3 * row; k < 3 * row + 3; k++)
        y[row] += values[k] * x[columns[k]];
    }
  }

private:
  int n, *columns;
  double *values;
};

int main() {
  const int n = 2000;
  Matrix matrix(n);
  std::vector<double> first(n), second(n);
  std::mt19937 random(1);
  for (double &value : first)
    value = static_cast<double>(random() % 100);
  double *x = first.data(), *y = second.data();
#pragma omp target data map(tofrom: x[:n]) map(alloc: y[:n])
  for (int step = 0; step < 6; step++) {
    matrix.multiply(x, y);
    std::swap(x, y);
  }

  std::vector<Point> cloud(100, Point{1, 2, 3});
  Point *points = cloud.data(), total{};
#pragma omp target teams distribute parallel for map(to: points[:100]) reduction(+: total)
  for (int i = 0; i < 100; i++)
    total = total + points[i];

  double areas[64];
#pragma omp target teams distribute map(from: areas)
  for (int team = 0; team < 8; team++) {
    double tile[8];
    Square square(team);
    const Shape &shape = square;
    std::function<double(int)> area = [&](int i) { return shape.area() + i; };
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 8; i++)
      tile[i] = area(i);
#pragma omp simd
    for (int i = 0; i < 8; i++)
      areas[8 * team + i] = tile[i];
  }
  std::cout << std::to_string(first[5]) + std::string(40, ' ') << total.z << areas[63] << '\n';
}
