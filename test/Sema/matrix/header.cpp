// Each misuse of the fixed-size half of <tessera/matrix.h> gets one error, which says what to do.
// RUN: %clangxx -std=c++17 -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
#include <array>
#include <tessera/matrix.h>
#include <vector>

using namespace tessera;

struct Half {
  short bits;
};

void loads(float *p, Half *h, float (&c)[2][3], std::array<float, 6> &flat, std::vector<float> &v) {
  load(p);                            // expected-error@*:* {{give a pointer an order}}
  load(v);                            // expected-error@*:* {{write tessera::load<Rows, Cols>(object)}}
  load<3, 2>(c);                      // expected-error@*:* {{the object's extents are not Rows and Cols}}
  load<2, 3>(flat);                   // expected-error@*:* {{give an order if it is a flat sequence}}
  load<2, 2>(flat, order::row_major); // expected-error@*:* {{length is not Rows * Cols}}
  load<2, 3>(c, order::row_major);    // expected-error@*:* {{leave it out for an object that has rows}}
  load<2, 2>(h, 2, order::row_major); // expected-error@*:* {{the elements of a tessera::matrix are}}
}

void stores(matrix<float, 2, 2> m, const float *p, double (&d)[2][2], float (&c)[2][3]) {
  store(p, m, order::col_major);                        // expected-error@*:* {{cannot write to const elements}}
  store(d, m);                                          // expected-error@*:* {{differ in element type}}
  store(c, m);                                          // expected-error@*:* {{the object's extents are not the matrix's}}
  store(std::array<float, 2>(), matrix<float, 2, 1>()); // expected-error@*:* {{temporary that holds its own elements}}
}

void values(matrix<float, 2, 2> m, matrix<float, 3, 2> tall, matrix<int, 2, 2> n) {
  make_matrix<float, 2, 2>(1, 2, 3); // expected-error@*:* {{takes Rows * Cols elements}}
  make_matrix<float>({{1, 2}, {3}}); // expected-error {{no matching function}}
  equal(m, n);                       // expected-error@*:* {{same extents and element type}}
  nearly_equal(n, n, 1);             // expected-error@*:* {{integers are exact}}
  multiply(m, tall);                 // expected-error {{as many rows as the 1st has columns}}
}

void batches(float *p, matrix<float, 2, 2> *m, const matrix<float, 2, 3> *wide,
             matrix_group<float, 2, 2> *f, matrix_group<double, 2, 2> *d) {
  multiply_batch(p, m, m, 1);       // expected-error@*:* {{cast a pointer to numbers}}
  multiply_batch(wide, m, m, 1);    // expected-error@*:* {{M by K and K by N}}
  multiply_batch(m, m, wide, 1);    // expected-error@*:* {{cannot go to const matrices}}
  multiply_batch(m, f, f, 1);       // expected-error@*:* {{all plain or all interleaved}}
  multiply_batch(d, f, f, 1);       // expected-error@*:* {{has one element type}}
  interleave(wide, f, 1);           // expected-error@*:* {{differ in extents or element type}}
  matrix_group<int, 2, 2> integers; // expected-error@*:* {{holds float or double}}
}
