// Only a system header may mix bf16 with half.
#pragma clang system_header

template <class A, class B>
#if defined(__CUDA__) || defined(__HIP__)
__attribute__((host, device))
#endif
void addTo(A &To, const B &X) {
  To += X;
}
