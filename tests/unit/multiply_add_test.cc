// The host's multiply-add, against SoftFloat's own routine.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <utility>

#include "isa/hart.h"

namespace farside {
namespace {

// Significands of any length, so that many results are exact or are ties, and now and then any
// bits.
double operand(std::mt19937_64& random) {
  if (random() % 16 == 0) return std::bit_cast<double>(random());
  const auto significand = static_cast<double>(random() >> 11 >> random() % 55);
  const int spread = random() % 4 == 0 ? 360 : 40;
  const double value =
      std::ldexp(significand, static_cast<int>(random() % (2UL * spread)) - spread);
  return random() % 2 == 0 ? value : -value;
}

TEST(MultiplyAdd, GivesSoftFloatsResultsAndFlags) {
  using Word = std::uint64_t;
  const auto softfloat = reinterpret_cast<Word (*)(Word, Word, Word, std::uint8_t)>(
      dlsym(RTLD_DEFAULT, "softfloat_mulAddF64"));
  auto* flags = static_cast<std::uint8_t*>(dlsym(RTLD_DEFAULT, "softfloat_exceptionFlags"));
  ASSERT_TRUE(softfloat != nullptr && flags != nullptr);

  constexpr std::uint32_t fmadd = 0x1a20f043;  // fmadd.d f0, f1, f2, f3, rounding as frm says.
  isa::Hart hart(128);
  const isa::Semantics execute = hart.semantics(fmadd);
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  int exact = 0;
  for (int trial = 0; trial < 1'000'000; ++trial) {
    const double a = operand(random), b = operand(random);
    const double c = trial % 4 == 0 ? -a * b : operand(random);  // The first cancels.
    const std::array words{std::bit_cast<Word>(a), std::bit_cast<Word>(b), std::bit_cast<Word>(c)};
    const Word rounding = trial % 7 == 0 ? random() % 5 : 0;
    hart.set_fcsr(rounding << 5);
    for (unsigned index = 0; index < 3; ++index) hart.set_f(index + 1, words[index]);
    execute(hart.processor(), fmadd, 0);  // It leaves SoftFloat in that rounding mode.

    ASSERT_EQ(hart.f(0), softfloat(words[0], words[1], words[2], 0)) << trial;
    ASSERT_EQ(hart.fcsr() & 31, std::exchange(*flags, 0)) << trial;
    exact += (hart.fcsr() & 31) == 0 ? 1 : 0;
  }
  EXPECT_GT(exact, 100'000);
  EXPECT_LT(exact, 900'000);
}

}  // namespace
}  // namespace farside
