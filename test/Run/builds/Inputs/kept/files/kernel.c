#include <generated.h>
#include <product.h>
#include <value.h>

#if !defined(FROM_OPTIONS) || !defined(FROM_DIRECTORY) ||                      \
    !defined(kernels_EXPORTS) || !defined(__CHAR_UNSIGNED__) ||                \
    !defined(__PIC__) || defined(__PIE__)
#error "a setting of the target is missing"
#endif

#ifdef __cplusplus
#if __cplusplus != 202002 || defined(__STRICT_ANSI__) || !defined(ONLY_CXX) || \
    defined(ONLY_C)
#error "these are not the settings for C++"
#endif
#define PUBLIC extern "C" __attribute__((visibility("default")))
#else
#if __STDC_VERSION__ != 199901 || !defined(__STRICT_ANSI__) ||                 \
    !defined(ONLY_C) || defined(ONLY_CXX)
#error "these are not the settings for C"
#endif
#define PUBLIC
#endif

static int wrong(void);
DEFINE_CHECK(wrong, __bf16, float, 17, 9, 12)

#if defined(NDEBUG) && defined(__OPTIMIZE__)
#define BUILD "release"
#elif !defined(NDEBUG) && !defined(__OPTIMIZE__)
#define BUILD "debug"
#endif

PUBLIC const char *NAME(void) {
  return wrong() ? "wrong" : BUILD " " TEXT " " VALUE;
}
