#include "limpid/core/training/kernels.hpp"

namespace limpid {

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> supported{&portable_kernels};
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v3")) supported.push_back(&avx2_kernels);
  if (__builtin_cpu_supports("x86-64-v4")) supported.push_back(&avx512_kernels);
#endif
  return supported;
}

const Kernels& kernels() {
  static const Kernels& widest = *supported_kernels().back();
  return widest;
}

}  // namespace limpid
