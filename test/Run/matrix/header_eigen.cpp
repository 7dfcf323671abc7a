// Each kind of Eigen's objects is read and written where Eigen itself reads and writes it.
// REQUIRES: eigen
// RUN: %clangxx -std=c++17 -O1 %eigen %s -o %t && %t
// RUN: not --crash %t wrong 2>&1 | FileCheck %s
// CHECK: needs an object of 3x3 elements, but has one of 3x2
#include <Eigen/Core>
#include <cassert>
#include <tessera/matrix.h>

template <class Object, class M>
void compare(const Object &object, const M &m) {
  for (int i = 0; i < object.rows(); ++i)
    for (int j = 0; j < object.cols(); ++j)
      assert(m[i][j] == object(i, j));
}

// `part` lies in `whole`, none of whose elements is zero.
template <int Rows, int Cols, class Whole, class Part>
void check(Whole &whole, Part &&part) {
  for (int i = 0; i < whole.size(); ++i)
    whole.data()[i] = i + 1;
  auto m = tessera::load<Rows, Cols>(part);
  compare(part, m);
  tessera::store(static_cast<Part &&>(part), tessera::negative(m));
  compare(part, tessera::negative(m));
  int changed = 0;
  for (int i = 0; i < whole.size(); ++i)
    changed += whole.data()[i] != i + 1;
  assert(changed == Rows * Cols);
}

template <class Derived> auto generic(const Eigen::MatrixBase<Derived> &base) {
  return tessera::load(base);
}

int main(int argc, char **) {
  using namespace Eigen;
  Matrix<double, 5, 7> p;
  Matrix<float, Dynamic, Dynamic, RowMajor> d(4, 6);
  if (argc > 1)
    tessera::store(d.block(0, 0, 3, 2), tessera::identity_matrix<float, 3>());

  check<5, 7>(p, p);
  check<3, 3>(p, p.block<3, 3>(1, 3));
  check<3, 2>(p, p.block<2, 3>(1, 3).transpose());
  check<1, 7>(p, p.row(2));
  check<5, 1>(p, p.diagonal());
  check<5, 2>(p, Ref<MatrixXd>(p.rightCols<2>()));
  check<2, 3>(p, Map<Matrix<double, 2, 3>, 0, InnerStride<2>>(p.data()));
  check<3, 2>(
      p, Map<MatrixXd, 0, Stride<Dynamic, Dynamic>>(p.data(), 3, 2, {1, 4}));
  check<4, 6>(d, d.array());
  check<2, 3>(d, d.block(1, 2, 2, 3));
  check<4, 1>(d, d.col(5));
  compare(p.transpose(), generic(p.transpose()));
  compare(p + p, tessera::load((p + p).eval()));
}
