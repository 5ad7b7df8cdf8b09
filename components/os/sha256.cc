#include "components/os/sha256.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <vector>

namespace farside {
namespace {

using Word = std::uint32_t;
using State = std::array<Word, 8>;
using Constants = std::array<Word, 64>;

// The standard defines its constants as the fractions of roots of the first primes.
template <class Table>
Table fractions_of(long double (*root)(long double)) {
  Table table{};
  std::vector<unsigned> primes;
  for (unsigned number = 2; primes.size() < table.size(); ++number) {
    if (std::ranges::any_of(primes, [&](unsigned prime) { return number % prime == 0; })) continue;
    table[primes.size()] = static_cast<Word>(std::fmod(root(number), 1.0L) * 0x1p32L);
    primes.push_back(number);
  }
  return table;
}

void absorb(State& state, std::span<const std::byte> block) {
  static const auto constants = fractions_of<Constants>(cbrtl);
  using std::rotr;
  Constants w{};
  for (std::size_t i = 0; i < 64; ++i) w[i / 4] = w[i / 4] << 8 | std::to_integer<Word>(block[i]);
  for (std::size_t i = 16; i < 64; ++i) {
    w[i] = w[i - 16] + (rotr(w[i - 15], 7) ^ rotr(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
           (rotr(w[i - 2], 17) ^ rotr(w[i - 2], 19) ^ w[i - 2] >> 10);
  }
  State v = state;
  for (std::size_t i = 0; i < 64; ++i) {
    const auto [a, b, c, d, e, f, g, h] = v;
    const Word t1 =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + w[i];
    const Word t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    v = {t1 + t2, a, b, c, d + t1, e, f, g};
  }
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += v[i];
}

}  // namespace

std::string sha256(std::span<const std::byte> message) {
  auto state = fractions_of<State>(sqrtl);
  const std::uint64_t bits = 8 * message.size();
  for (; message.size() >= 64; message = message.subspan(64)) absorb(state, message);

  std::vector<std::byte> tail(message.begin(), message.end());
  tail.push_back(std::byte{0x80});
  tail.resize(tail.size() <= 56 ? 56 : 120);
  for (int shift = 56; shift >= 0; shift -= 8)
    tail.push_back(static_cast<std::byte>(bits >> shift));
  for (std::size_t at = 0; at < tail.size(); at += 64) absorb(state, std::span(tail).subspan(at));

  std::ostringstream digest;
  for (const Word word : state) digest << std::hex << std::setw(8) << std::setfill('0') << word;
  return digest.str();
}

}  // namespace farside
